"""The FourQ core, as tables for the kernel."""

from functools import partial

from isosim.machines.fourq.engine.scalar_unit import run_beside
from isosim.machines.fourq.model.encoding import (
    INSTRUCTION,
    PARTIAL_PRODUCTS,
    AdderOp,
    MultiplierOp,
)
from isosim.machines.fourq.model.machine import (
    ACCUMULATIONS,
    READ_CYCLES,
    REGISTERS,
    SEQUENCER,
    FourQMachine,
)
from isosim.models.image import Image, Port
from isosim.simulator.engine import TaskRun
from isosim.simulator.native import NativeEngine


class FourQNative(NativeEngine):
    """The kernel's model `fourq`. The scalar unit is not in the kernel, and runs in Python."""

    def __init__(self, machine: FourQMachine, image: Image) -> None:
        tables = {
            "registers": REGISTERS,
            "scratch_base": image.scratch_base,
            "recoding": machine.recoding(image),
            "read_cycles": READ_CYCLES,
            "partial_products": [
                (op.value, steps.cycles.start, steps.cycles.stop)
                for op, steps in zip(PARTIAL_PRODUCTS, ACCUMULATIONS, strict=True)
            ],
            "fields": INSTRUCTION.fields,
            "codes": {op.name.lower(): op.value for op in (*AdderOp, *MultiplierOp)},
        }
        super().__init__("fourq", tables, SEQUENCER, image)
        self._scalar_unit, self._image = machine.scalar_unit, image

    def run(self, port: Port, key: int, trace: bool = False) -> TaskRun:
        """Runs a task on the key's recoded digits, or on its bits if there is no scalar unit."""
        core = partial(super().run, port, trace=trace)
        return run_beside(core, self._scalar_unit, self._image, port, key)
