"""`machine: fourq`, the processor of Järvinen et al. 2016."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from isosim.algorithms.fourq.parameters import BASIS, ELL, OFFSET
from isosim.algorithms.fourq.scalars import digit_columns
from isosim.algorithms.workload import Workload
from isosim.experiments.backend import Build, EngineName
from isosim.experiments.keys import integer_key, key
from isosim.experiments.machines._scheduler_keys import SchedulerKey, SchedulerKeys, scheduler_key
from isosim.models.fourq.disassembly import disassemble
from isosim.models.fourq.machine import FIELD_BITS, HOST_BITS, FourQMachine
from isosim.models.fourq.scalar_unit import SCALAR_BITS, ScalarUnit
from isosim.models.fourq.structure import structure
from isosim.models.image import Image
from isosim.models.listing import listing
from isosim.models.structure import Structure
from isosim.models.words import ceil_div
from isosim.simulator.engine import Engine
from isosim.simulator.fourq.native import FourQNative
from isosim.simulator.fourq.scalar_unit import recode
from isosim.strategies.analysis import Analysis
from isosim.strategies.fourq.compiler import analyse, compile_program
from isosim.strategies.fourq.lowering import Inversion
from isosim.strategies.walks import WalkOptions

if TYPE_CHECKING:
    from isosim.simulator.fourq.system import SteadyState

_scalar_unit = partial(ScalarUnit, ELL, BASIS, OFFSET)


@dataclass(frozen=True)
class FourQBuild(Build):
    machine: FourQMachine
    image: Image

    def engine(self, name: EngineName) -> Engine:
        if name == "native":
            return FourQNative(self.machine, self.image)
        from isosim.simulator.fourq.reference import FourQReference

        return FourQReference(self.machine, self.image)

    def structure(self) -> Structure:
        return structure(self.machine, self.image)

    def listing(self) -> str:
        return listing(self.image, partial(disassemble, self.image))

    @property
    def scalar_unit_cycles(self) -> int:
        """They are the same for every scalar."""
        unit = self.machine.scalar_unit
        return 0 if unit is None else recode(unit, 0).cycles

    def steady_state(self, cycles: int) -> "SteadyState":
        """All the cores at work, each taking `cycles` for an operation."""
        from isosim.simulator.fourq.system import Operation, steady_state

        port = next(iter(self.image.tasks.values()))
        written, read = (
            sum(map(len, variables.values())) * ceil_div(FIELD_BITS, HOST_BITS)
            for variables in (port.inputs, port.outputs)
        )
        written += ceil_div(SCALAR_BITS, HOST_BITS)
        operation = Operation(written, self.scalar_unit_cycles, cycles, read)
        return steady_state(self.machine.cores, operation)

    def system_figures(self, cycles: int, clock_mhz: float | None) -> Mapping[str, float]:
        state, figures = self.steady_state(cycles), {}
        if clock_mhz is not None:
            figures["operations_per_second"] = round(clock_mhz * 1e6 / state.interval, 1)
            figures["latency_ms"] = round(state.latency / clock_mhz / 1000, 6)
        figures["latency_cycles"] = round(state.latency)
        figures["core_utilisation"] = round(state.core_utilisation, 4)
        if self.machine.scalar_unit is not None:
            figures["scalar_unit_utilisation"] = round(state.scalar_unit_utilisation, 4)
        return figures

    def basis(self) -> Mapping[str, str]:
        return dict.fromkeys(("operations_per_second", "latency_ms"), "estimated")

    def notes(self) -> tuple[str, ...]:
        if self.machine.scalar_unit is None:
            return ()
        return (
            f"The scalar unit takes {self.scalar_unit_cycles:,} cycles beside the core. Of these, "
            f"{self.machine.scalar_unit.control_cycles} (scalar_control_cycles) are not simulated.",
        )


class FourQKeys(SchedulerKeys):
    paper = "jarvinen2016"
    optimized: ClassVar[Mapping[str, object]] = {"scheduler": "search", "inversion": "overlapped"}

    cores: int = integer_key(1, "The cores that share one scalar unit and one host", 1, 256)
    scheduler: SchedulerKey = scheduler_key("list")
    inversion: Inversion = key(
        "chain", "In GF(p): 138 products in a row, or 126 squarings with 125 products between"
    )
    scalar_control_cycles: int = integer_key(
        120, "The scalar unit's cycles beyond its counted steps, fitted to the paper's", 0, 1000
    )

    @classmethod
    def refit(cls) -> Mapping[str, float]:
        from isosim.experiments.comparison import published_table

        cycles = {row["operation"]: row["cycles"] for row in published_table("jarvinen2016-table3")}
        counted = recode(_scalar_unit(0), 0).cycles
        return {"scalar_control_cycles": int(cycles["Scalar unit"]) - counted}

    def machine(self, workload: Workload) -> FourQMachine:
        recodes = any(task.recode is digit_columns for task in workload.program.tasks)
        return FourQMachine(
            _scalar_unit(self.scalar_control_cycles) if recodes else None, self.cores
        )

    def compile(self, workload: Workload, walks: WalkOptions) -> Image:
        machine, scheduler = self.machine(workload), self.tuned_scheduler()
        return compile_program(workload.program, machine, scheduler, self.inversion)

    def analyse(self, workload: Workload, walks: WalkOptions) -> Analysis:
        return analyse(workload.program, self.inversion)

    def load(self, workload: Workload, image: Image) -> FourQBuild:
        return FourQBuild(self.machine(workload), image)


KEYS = FourQKeys
