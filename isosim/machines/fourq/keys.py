"""`machine: fourq`, the processor of Järvinen et al. 2016."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from isosim.algorithms.workload import Workload
from isosim.compiler.scheduling.analysis import Analysis
from isosim.design.hardware_keys import HashingKeys
from isosim.design.keys import integer_key, key
from isosim.design.machine import Build, EngineName
from isosim.design.offers import Choices, Offer
from isosim.design.scheduler_keys import SchedulerKey, SchedulerKeys
from isosim.machines.fourq.compiler.compiler import analyse, compile_program, lattice_of
from isosim.machines.fourq.compiler.lowering import Inversion
from isosim.machines.fourq.engine.native import FourQNative
from isosim.machines.fourq.engine.scalar_unit import recode
from isosim.machines.fourq.engine.system import JobCycles, SteadyState, steady_state
from isosim.machines.fourq.model import inventory
from isosim.machines.fourq.model.disassembly import disassemble
from isosim.machines.fourq.model.machine import FIELD_BITS, HOST_BITS, FourQMachine
from isosim.machines.fourq.model.scalar_unit import SCALAR_BITS, ScalarUnit
from isosim.machines.fourq.model.structure import RAM_BITS, rom_bits, structure
from isosim.models import keccak
from isosim.models.image import Image
from isosim.models.listing import listing
from isosim.models.technologies.energy import Events
from isosim.models.technologies.structure import Structure
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div
from isosim.simulator.engine import Engine, RoutineUse
from isosim.strategies.expansion import WalkOptions

if TYPE_CHECKING:
    from isosim.rtl.package import Hardware


@dataclass(frozen=True)
class FourQBuild(Build):
    """The FourQ processor with one workload in its ROM."""

    machine: FourQMachine
    image: Image
    hash_unit: keccak.HashUnit = "none"
    """The cores share it. A workload that does not hash has none."""

    def engine(self, name: EngineName) -> Engine:
        """The native or the SimPy engine. SimPy is imported only when it is asked for."""
        if name == "native":
            return FourQNative(self.machine, self.image)
        from isosim.machines.fourq.engine.reference import FourQReference

        return FourQReference(self.machine, self.image)

    def structure(self, technology: Technology) -> Structure:
        """The parts to estimate: the cores with their memories, and the scalar unit."""
        return structure(self.machine, self.image, technology, self.keccak_unit)

    def events(self, uses: Sequence[RoutineUse]) -> Events:
        """Those of the RAM, the adder and the multiplier."""
        return inventory.events(self.image, uses)

    def rom_bits(self) -> int:
        """Each core has its own ROMs."""
        return self.machine.cores * rom_bits(self.image)

    def ram_bits(self, technology: Technology) -> int:
        """The cores' RAMs, without the scalar unit's digits."""
        return self.machine.cores * RAM_BITS

    def listing(self) -> str:
        """The program and the strategy ROM as text, routine by routine."""
        return listing(self.image, partial(disassemble, self.image))

    def hardware(self, technology: Technology) -> "Hardware":
        """The Verilog of all the cores, with the scalar unit if they have one."""
        from isosim.machines.fourq.rtl.hardware import hardware

        cycles, engine = self.scalar_unit_cycles, self.engine("native")
        core = hardware(self.machine, self.image, technology, cycles, engine)
        return replace(core, hashes=self.hash_unit != "none")

    @property
    def keccak_unit(self) -> keccak.KeccakUnit:
        """The one that is built."""
        return keccak.UNITS[self.hash_unit]

    def hash_cycles(self, absorbed_bytes: int, squeezed_bytes: int) -> int:
        """Those of one SHAKE256 on the Keccak unit."""
        return self.keccak_unit.busy_cycles(absorbed_bytes, squeezed_bytes)

    @property
    def scalar_unit_cycles(self) -> int:
        """They are the same for every scalar."""
        unit = self.machine.scalar_unit
        return 0 if unit is None else recode(unit, 0).cycles

    def steady_state(self, cycles: int) -> SteadyState:
        """All the cores at work, each taking `cycles` for an operation."""
        port = next(iter(self.image.tasks.values()))
        words = ceil_div(FIELD_BITS, HOST_BITS)
        written = words * len(port.input_registers) + ceil_div(SCALAR_BITS, HOST_BITS)
        read = words * len(port.output_registers)
        operation = JobCycles(written, self.scalar_unit_cycles, cycles, read)
        return steady_state(self.machine.cores, operation)

    def system_figures(self, cycles: int, clock_mhz: float | None) -> Mapping[str, float]:
        """Throughput, latency and utilisation, with all the cores at work."""
        state, figures = self.steady_state(cycles), {}
        if clock_mhz is not None:
            figures["operations_per_second"] = round(clock_mhz * 1e6 / state.interval, 1)
            figures["latency_ms"] = round(state.latency / clock_mhz / 1000, 6)
        figures["latency_cycles"] = round(state.latency)
        figures["core_utilisation"] = round(state.core_utilisation, 4)
        if self.machine.scalar_unit is not None:
            figures["scalar_unit_utilisation"] = round(state.scalar_unit_utilisation, 4)
        return figures

    def notes(self) -> tuple[str, ...]:
        """Says how many of the scalar unit's cycles are not simulated."""
        if self.machine.scalar_unit is None:
            return ()
        return (
            f"The scalar unit takes {self.scalar_unit_cycles:,} cycles beside the core. Of these, "
            f"{self.machine.scalar_unit.control_cycles} (scalar_control_cycles) are not simulated.",
        )


class FourQMachineKeys(HashingKeys, SchedulerKeys):
    """The number of cores, the scheduler, and the method of inversion."""

    paper = "jarvinen2016"
    assumptions = (*SchedulerKeys.assumptions, "scalar_control_cycles")
    optimized: ClassVar[Mapping[str, object]] = {"scheduler": "search", "inversion": "overlapped"}

    cores: int = integer_key(1, "The cores that share one scalar unit and one host", 1, 256)
    scheduler: SchedulerKey = SchedulerKeys.with_default("scheduler", "list")
    inversion: Inversion = key(
        "chain", "In GF(p): 138 products in a row, or 126 squarings with 125 products between"
    )
    scalar_control_cycles: int = integer_key(
        120, "The scalar unit's cycles beyond its counted steps, fitted to the paper's", 0, 1000
    )

    def machine(self, workload: Workload) -> FourQMachine:
        """The hardware. It has a scalar unit only if the workload recodes its scalar."""
        lattice = lattice_of(workload.program)
        if lattice is None:
            return FourQMachine(None, self.cores)
        unit = ScalarUnit(lattice.ell, lattice.basis, lattice.offset, self.scalar_control_cycles)
        return FourQMachine(unit, self.cores)

    def compile(self, workload: Workload, walks: WalkOptions) -> Image:
        """Schedules and encodes the workload. `walks` is unused, as this core runs none."""
        machine, scheduler = self.machine(workload), self.tuned_scheduler()
        return compile_program(workload.program, machine, scheduler, self.inversion)

    def analyse(self, workload: Workload, walks: WalkOptions) -> Analysis:
        """The lower bounds of each routine, for `explain`."""
        return analyse(workload.program, self.inversion)

    def load(self, workload: Workload, image: Image) -> FourQBuild:
        """Pairs the hardware with an image, which may be one that was compiled earlier."""
        hash_unit = self.hash_unit if workload.hashes else "none"
        return FourQBuild(self.machine(workload), image, hash_unit)

    def offers(self, workload: Workload, technology: Technology) -> list[Offer]:
        """Its datapath has one prime, and no key changes it."""
        choices: Choices = {"method": ("endomorphisms", "ladder")}
        return [Offer({}, choices)] if workload.program.modulus == 2**FIELD_BITS - 1 else []


KEYS = FourQMachineKeys
