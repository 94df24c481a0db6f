"""`machine: carmela`, the SIKE processor of Massolino et al. 2020."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from isosim.algorithms.workload import Workload
from isosim.design.hardware_keys import LoadableKeys
from isosim.design.keys import ADDED, integer_key, key
from isosim.design.machine import Build, EngineName
from isosim.design.offers import Offer
from isosim.machines.carmela.compiler.compiler import CarmelaCompiler
from isosim.machines.carmela.compiler.scheduling import SchedulerName
from isosim.machines.carmela.engine.native import native_engine
from isosim.machines.carmela.model import inventory
from isosim.machines.carmela.model.disassembly import disassemble
from isosim.machines.carmela.model.events import events
from isosim.machines.carmela.model.job import job
from isosim.machines.carmela.model.machine import (
    BUS_BITS,
    CONTROL_CYCLES,
    LEAST_CONTROL_CYCLES,
    CarmelaMachine,
    ControlCycles,
)
from isosim.machines.carmela.model.overheads import executed_opcodes, overhead_cycles
from isosim.machines.carmela.model.structure import structure
from isosim.models import keccak
from isosim.models.image import Image
from isosim.models.jobs import Job
from isosim.models.listing import listing
from isosim.models.technologies.energy import Events
from isosim.models.technologies.structure import Structure
from isosim.models.technologies.technology import Technology
from isosim.models.technologies.xilinx import Xilinx
from isosim.models.words import ceil_div
from isosim.simulator.engine import Engine, RoutineUse
from isosim.strategies.expansion import WalkOptions

if TYPE_CHECKING:
    from isosim.rtl.package import Hardware

_MOST_CONTROL_CYCLES = 255


@dataclass(frozen=True)
class CarmelaBuild(Build):
    """Carmela with one workload in its ROMs."""

    machine: CarmelaMachine
    image: Image
    hashes: bool = False
    """Whether the workload does, or a later job may."""
    hash_unit: keccak.HashUnit = "parallel"

    def engine(self, name: EngineName) -> Engine:
        """The native or the SimPy engine. SimPy is imported only when it is asked for."""
        if name == "native":
            return native_engine(self.machine, self.image)
        from isosim.machines.carmela.engine.reference import CarmelaReference

        return CarmelaReference(self.machine, self.image)

    def structure(self, technology: Technology) -> Structure:
        """The paper's design on the AMD devices that it was built for, and otherwise ours."""
        if not isinstance(technology, Xilinx):
            unit = self.keccak_unit if self.hashes else keccak.NO_UNIT
            return inventory.structure(self.machine, self.image, technology, unit)
        return structure(self.machine, self.image, technology, self.keccak_unit)

    def hardware(self, technology: Technology) -> "Hardware | None":
        """The core's Verilog, or None if the tasks' digits differ in width."""
        from isosim.machines.carmela.rtl.hardware import hardware

        return hardware(self.machine, self.image, technology, self.hashes)

    def job(self) -> Job | None:
        """The prime, its passes and the program, if the core is loadable."""
        return job(self.machine, self.image)

    def export_notes(self) -> tuple[str, ...]:
        """Where the estimate is of something other than the Verilog."""
        origin = (
            "This Verilog is isosim's own design of the paper's architecture. On an AMD device, "
            "the estimated area and clock are those of the paper's design, and not of this one."
        )
        hashing = (
            "The simulated cycles of a hash include its transfers over the paper's 16-bit bus. "
            "This core takes those words from its host, 32 bits at a time."
            if self.hashes
            else "The paper's design always has a Keccak unit. This workload needs none, so any "
            "hashing is left to the host."
        )
        return (origin,) if self.keccak_unit is keccak.NO_UNIT else (origin, hashing)

    def events(self, uses: Sequence[RoutineUse]) -> Events:
        """The words that are fetched, the MAC's passes, and its writes."""
        return events(self.machine, self.image, uses)

    def rom_bits(self) -> int:
        """Those of our Verilog, on every device."""
        return sum(
            rom.bits for rom in inventory.program_memories(self.machine, self.image).values()
        )

    def ram_bits(self, technology: Technology) -> int:
        """Those of our Verilog's MAC RAM, on every device."""
        return inventory.mac_ram(self.machine).bits

    def listing(self) -> str:
        """The program and the strategy ROM as text, routine by routine."""
        return listing(self.image, partial(disassemble, self.image))

    @property
    def keccak_unit(self) -> keccak.KeccakUnit:
        """The one that the key `hash_unit` names."""
        return keccak.UNITS[self.hash_unit]

    def hash_cycles(self, absorbed_bytes: int, squeezed_bytes: int) -> int:
        """The permutations, and a cycle for each word that crosses the local bus to them."""
        if self.keccak_unit is keccak.NO_UNIT:
            return 0
        moved = sum(ceil_div(8 * size, BUS_BITS) for size in (absorbed_bytes, squeezed_bytes))
        return self.keccak_unit.busy_cycles(absorbed_bytes, squeezed_bytes) + moved

    def cycle_notes(self, cycles: int, calls: Mapping[int, int]) -> tuple[str, ...]:
        """Says how much of this run's time the controller takes, and whether that is fitted."""
        control = self.machine.control
        spent = sum(
            count * overhead_cycles(control, executed_opcodes(self.image, entry))
            for entry, count in calls.items()
        )
        origin = (
            "These are fitted to published cycles, and `isosim calibrate --machine carmela` "
            "refits them."
            if control == CONTROL_CYCLES
            else "This controller is our own, and not the paper's."
        )
        return (
            f"{spent / cycles:.1%} of the cycles are the control processor's overheads: "
            f"{control.issue} for each batch, {control.call} for each call and {control.select} "
            f"for each load of the pointer. {origin}",
        )


class CarmelaKeys(LoadableKeys):
    """The MAC's width, the controller's overheads, and how the compiler fills its batches."""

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
    draft_keys: ClassVar[Mapping[str, object]] = {"scheduler": "list", "field_forms": "schoolbook"}
    also_tried: ClassVar[Mapping[str, tuple[object, ...]]] = {
        f"{name}_cycles": (least,) for name, least in LEAST_CONTROL_CYCLES._asdict().items()
    }

    # By default, a loadable core takes all four sets of SIKE.
    max_program_words: Annotated[int, ADDED] = LoadableKeys.with_default("max_program_words", 2048)
    max_steps: Annotated[int, ADDED] = LoadableKeys.with_default("max_steps", 10_240)
    mac_bits: Literal[64, 128, 256] = key(256, "The word of the multiplier-accumulator")
    issue_cycles: Annotated[int, ADDED] = integer_key(
        CONTROL_CYCLES.issue,
        "The controller's cycles before each batch; the default is fitted",
        LEAST_CONTROL_CYCLES.issue,
        _MOST_CONTROL_CYCLES,
    )
    call_cycles: Annotated[int, ADDED] = integer_key(
        CONTROL_CYCLES.call,
        "The controller's cycles for each call and its return; the default is fitted",
        LEAST_CONTROL_CYCLES.call,
        _MOST_CONTROL_CYCLES,
    )
    select_cycles: Annotated[int, ADDED] = integer_key(
        CONTROL_CYCLES.select,
        "The controller's cycles for each load of the pointer register; the default is fitted",
        LEAST_CONTROL_CYCLES.select,
        _MOST_CONTROL_CYCLES,
    )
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
        control = ControlCycles(self.issue_cycles, self.call_cycles, self.select_cycles)
        return CarmelaMachine(workload.program.modulus, self.mac_bits, control, self.capacity())

    def compile(self, workload: Workload, walks: WalkOptions) -> Image:
        """Packs the workload's routines into batches, and encodes them."""
        compiler = CarmelaCompiler(
            self.machine(workload), self.scheduler, self.field_forms == "mixed"
        )
        image = compiler.compile(workload.program, walks._replace(overlap=self.overlap))
        job(compiler.machine, image)  # It refuses one that is too large.
        return image

    def load(self, workload: Workload, image: Image) -> CarmelaBuild:
        """Pairs the hardware with an image, which may be one that was compiled earlier."""
        hashes = workload.hashes or self.loadable
        return CarmelaBuild(self.machine(workload), image, hashes, self.hash_unit)

    def offers(self, workload: Workload, technology: Technology) -> list[Offer]:
        """The paper's two cores, on the devices that it has estimates for."""
        first = {"mac_bits": 128, "overlap": False, "parallel_evaluations": 2, "method": "ladder"}
        return [Offer(first, {"mac_bits": (128, 256)})] if isinstance(technology, Xilinx) else []


KEYS = CarmelaKeys
