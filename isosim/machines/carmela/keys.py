"""`machine: carmela`, the SIKE processor of Massolino et al. 2020."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Literal

from isosim.algorithms.workload import Workload
from isosim.design.hardware_keys import HardwareKeys
from isosim.design.keys import key
from isosim.design.machine import Build, EngineName
from isosim.machines.carmela.compiler.compiler import CarmelaCompiler
from isosim.machines.carmela.compiler.scheduling import SchedulerName
from isosim.machines.carmela.engine.native import native_engine
from isosim.machines.carmela.model.disassembly import disassemble
from isosim.machines.carmela.model.machine import BUS_BITS, CONTROL_CYCLES, CarmelaMachine
from isosim.machines.carmela.model.overheads import executed_opcodes, fitted_cycles
from isosim.machines.carmela.model.structure import structure
from isosim.models import keccak
from isosim.models.image import Image
from isosim.models.listing import listing
from isosim.models.technologies.structure import Structure
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div
from isosim.simulator.engine import Engine
from isosim.strategies.walks.expansion import WalkOptions


@dataclass(frozen=True)
class CarmelaBuild(Build):
    """Carmela with one workload in its ROMs."""

    machine: CarmelaMachine
    image: Image

    def engine(self, name: EngineName) -> Engine:
        """The native or the SimPy engine. SimPy is imported only when it is asked for."""
        if name == "native":
            return native_engine(self.machine, self.image)
        from isosim.machines.carmela.engine.reference import CarmelaReference

        return CarmelaReference(self.machine, self.image)

    def structure(self, technology: Technology) -> Structure:
        """The parts to estimate. Only the two ROMs depend on the workload."""
        return structure(self.machine.mac_bits, self.image, technology)

    def listing(self) -> str:
        """The program and the strategy ROM as text, routine by routine."""
        return listing(self.image, partial(disassemble, self.image))

    def hash_cycles(self, absorbed_bytes: int, squeezed_bytes: int) -> int:
        """The permutations, and a cycle for each word that crosses the local bus."""
        moved = sum(ceil_div(8 * size, BUS_BITS) for size in (absorbed_bytes, squeezed_bytes))
        permutations = keccak.permutations(absorbed_bytes, squeezed_bytes)
        return keccak.PERMUTATION_CYCLES * permutations + moved

    def cycle_notes(self, cycles: int, calls: Mapping[int, int]) -> tuple[str, ...]:
        """Says how much of this run's time rests on fitted overheads."""
        fitted = sum(
            count * fitted_cycles(executed_opcodes(self.image, entry))
            for entry, count in calls.items()
        )
        return (
            f"{fitted / cycles:.1%} of the cycles are the control processor's overheads, which are "
            f"fitted to published cycles and not simulated: {CONTROL_CYCLES.issue} for each "
            f"batch, {CONTROL_CYCLES.call} for each call and {CONTROL_CYCLES.select} for each "
            "load of the pointer. `isosim calibrate --machine carmela` refits them.",
        )


class CarmelaKeys(HardwareKeys):
    """The MAC's width, and how the compiler fills its batches."""

    paper = "massolino2020"
    optimized: ClassVar[Mapping[str, object]] = {
        "formulas": "shallow",
        "scheduler": "search",
        "field_forms": "mixed",
        "strategy": "machine-aware",
        "overlap": True,
        "parallel_evaluations": 4,
        "point_formulas": "minus3",
    }

    mac_bits: Literal[64, 128, 256] = key(256, "The word of the multiplier-accumulator")
    scheduler: SchedulerName = key(
        "greedy",
        "How products fill their batches: in source order, by the longest path, or the best of "
        "several orders",
    )
    field_forms: Literal["schoolbook", "mixed"] = key(
        "schoolbook",
        "Four products in GF(p) for each product or square in GF(p²), or fewer wherever the "
        "further additions cost less",
    )

    overlap: bool = key(
        False, "Fill the idle lanes of a walk with pending evaluations, for more ROM"
    )

    def machine(self, workload: Workload) -> CarmelaMachine:
        """The hardware's timing at the workload's prime."""
        return CarmelaMachine(workload.program.modulus, self.mac_bits)

    def compile(self, workload: Workload, walks: WalkOptions) -> Image:
        """Packs the workload's routines into batches, and encodes them."""
        compiler = CarmelaCompiler(
            self.machine(workload), self.scheduler, self.field_forms == "mixed"
        )
        return compiler.compile(workload.program, walks._replace(overlap=self.overlap))

    def load(self, workload: Workload, image: Image) -> CarmelaBuild:
        """Pairs the hardware with an image, which may be one that was compiled earlier."""
        return CarmelaBuild(self.machine(workload), image)


KEYS = CarmelaKeys
