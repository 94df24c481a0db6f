"""The word-serial core with its program: its engines, its figures and its Verilog."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from isosim.design.machine import Build, EngineName
from isosim.machines.word_serial.engine.native import native_engine
from isosim.machines.word_serial.model import inventory, storage
from isosim.machines.word_serial.model.encoding import Op, disassemble, encoding, published_cycles
from isosim.machines.word_serial.model.keccak import UNITS
from isosim.machines.word_serial.model.machine import WordSerialMachine
from isosim.machines.word_serial.model.published import is_published, published_structure
from isosim.machines.word_serial.model.timing import Form, work
from isosim.models import keccak
from isosim.models.image import Image
from isosim.models.jobs import Job
from isosim.models.keccak import SOFTWARE_PERMUTATION_CYCLES
from isosim.models.listing import listing
from isosim.models.technologies.calibration import Calibration, Estimate
from isosim.models.technologies.devices import Device
from isosim.models.technologies.energy import Events
from isosim.models.technologies.structure import Structure
from isosim.models.technologies.technology import Technology
from isosim.simulator.engine import Engine, RoutineUse

if TYPE_CHECKING:
    from isosim.rtl.package import Hardware

FITTED_HOST_CYCLES = 33
"""From `isosim calibrate --machine word-serial`."""

_TIMED = Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.SQUARE, Op.COPY


@dataclass(frozen=True)
class WordSerialBuild(Build):
    """One core, with the image that was compiled for it."""

    machine: WordSerialMachine
    image: Image
    hashes: bool
    hash_unit: keccak.HashUnit
    """The one that is built."""
    assumed_mhz: float | None
    """With None, the clock is estimated."""

    def engine(self, name: EngineName) -> Engine:
        """The native or the SimPy engine. SimPy is imported only when it is asked for."""
        if name == "native":
            return native_engine(self.machine, self.image)
        from isosim.machines.word_serial.engine.reference import WordSerialReference

        return WordSerialReference(self.machine, self.image)

    def structure(self, technology: Technology) -> Structure:
        """That of our Verilog, or else of the published coprocessor with its host."""
        if self.hash_unit == "none" and is_published(self.machine, technology):
            return published_structure(self.machine, self.image, technology)
        return inventory.structure(self.machine, self.image, technology, self.keccak_unit)

    def estimate(self, calibration: Calibration, device: Device) -> Estimate:
        """A clock that the design assumes takes the place of the estimate."""
        own = super().estimate(calibration, device)
        if self.assumed_mhz is None:
            return own
        return own._replace(
            clock_mhz=self.assumed_mhz,
            basis={**own.basis, "clock_mhz": "assumed"},
            errors={figure: error for figure, error in own.errors.items() if figure != "clock_mhz"},
            extrapolated=tuple(dict.fromkeys((*own.extrapolated, "clock_mhz"))),
            outside=(*own.outside, "frequency_mhz"),
        )

    def events(self, uses: Sequence[RoutineUse]) -> Events:
        """The instructions of these calls, their steps, and their accesses to the RAM."""
        return inventory.events(self.machine, self.image, uses)

    def rom_bits(self) -> int:
        """As the Verilog holds both ROMs. A loadable core has RAMs of a fixed size for them."""
        if job := self.job():
            return sum(memory.depth * memory.width for memory in job.memories[:2])
        return storage.program_bits(self.machine, self.image)

    def ram_bits(self, technology: Technology) -> int:
        """Those of the registers and the key, in each copy of the RAM."""
        return storage.ram(self.machine, self.image).bits

    def listing(self) -> str:
        """The program and the strategy ROM as text, routine by routine."""
        code = encoding(self.machine, self.image.registers_used)
        return listing(self.image, partial(disassemble, code, self.image))

    def job(self) -> Job | None:
        """The moduli and the program, if the core is loadable."""
        return storage.job(self.machine, self.image)

    def hardware(self, technology: Technology) -> "Hardware":
        """The core's Verilog."""
        from isosim.machines.word_serial.rtl.hardware import hardware

        return replace(hardware(self.machine, self.image), hashes=self.hash_unit != "none")

    @property
    def keccak_unit(self) -> keccak.KeccakUnit:
        """The one that is built."""
        return UNITS[self.hash_unit]

    def hash_cycles(self, absorbed_bytes: int, squeezed_bytes: int) -> int:
        """Those of the Keccak unit. The published design has none, and its host's cycles count."""
        if self._counts_software:
            return SOFTWARE_PERMUTATION_CYCLES * keccak.permutations(absorbed_bytes, squeezed_bytes)
        return self.keccak_unit.busy_cycles(absorbed_bytes, squeezed_bytes)

    def system_figures(self, cycles: int, clock_mhz: float | None) -> Mapping[str, float]:
        """The cycles of each field operation from the RAM to the RAM, without the host's."""
        machine = self.machine

        def lasts(op: Op) -> int:
            paced = published_cycles(machine, op, machine.primes[0], machine.prime_bits)
            return max(machine.is_paced * paced, work(machine, Form(op)).lasts(0))

        return {f"{op.name.lower()}_cycles": lasts(op) for op in _TIMED}

    def notes(self) -> tuple[str, ...]:
        """Says which cycles the core only waits for, and which are not simulated."""
        notes, host_cycles = [], self.machine.host_cycles
        origin = "fitted to published totals" if host_cycles == FITTED_HOST_CYCLES else "given"
        if self.machine.is_paced or host_cycles:
            pace = "lasts as long as in the published coprocessor, and " * self.machine.is_paced
            notes.append(
                f"Each field operation {pace}waits {host_cycles} cycles for the host ({origin}). "
                "With `pacing: none` and `host_cycles: 0` the same core runs at its own speed."
            )
        if self.hashes and self._counts_software:
            notes.append(
                "SHAKE256 runs on the host, and is not simulated: each permutation is charged an "
                f"estimated {SOFTWARE_PERMUTATION_CYCLES:,} cycles."
            )
        return tuple(notes)

    @property
    def _counts_software(self) -> bool:
        return self.hash_unit == "none" and self.machine.is_paced
