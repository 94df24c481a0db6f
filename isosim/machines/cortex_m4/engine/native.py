"""A processor, as tables for the kernel."""

from isosim.machines.cortex_m4.model.encoding import INSTRUCTION, POINTER, FieldOp, registers_used
from isosim.machines.cortex_m4.model.processor import Processor
from isosim.models.image import Image
from isosim.simulator.engine import Engine
from isosim.simulator.moduli import EnginePerModulus
from isosim.simulator.native import NativeEngine, to_bytes


def native_engine(machine: Processor, image: Image) -> Engine:
    """The kernel's model `processor`, with this machine's cycles for each operation."""
    if not machine.others:
        return _engine(machine, image)
    return EnginePerModulus(
        lambda modulus, image: _engine(machine.modulo(modulus), image), image, machine.modulus
    )


def _engine(machine: Processor, image: Image) -> NativeEngine:
    tables = {
        "modulus": to_bytes(machine.modulus),
        "montgomery_bits": machine.montgomery_bits,
        "registers": registers_used(image),
        "scratch_base": image.scratch_base,
        "pointer": POINTER,
        "fields": INSTRUCTION.fields,
        "codes": {op.name.lower(): op.value for op in FieldOp},
        "costs": machine.costs._asdict(),
    }
    return NativeEngine("processor", tables, machine.sequencer, image)
