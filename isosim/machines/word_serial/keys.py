"""`machine: word-serial`, a small coprocessor like those in Jao's 2018 slides."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from isosim.algorithms.workload import Workload
from isosim.caches import cached
from isosim.design.hardware_keys import HardwareKeys
from isosim.design.keys import integer_key, key
from isosim.design.processor_keys import ProcessorBuild, ProcessorKeys, frequency_key
from isosim.machines.word_serial.engine.loops import WordLoops
from isosim.machines.word_serial.model.machine import SEQUENCER, WordSerialMachine, costs, structure
from isosim.models.image import Image
from isosim.models.processor.encoding import registers_used
from isosim.models.processor.machine import Processor
from isosim.models.technologies.calibration import Calibration, Estimate
from isosim.models.technologies.devices import Device
from isosim.models.technologies.structure import Structure
from isosim.models.technologies.technology import Technology
from isosim.simulator.processor.operations import OPERATIONS, check, sample_operands
from isosim.simulator.residues import Residues

FITTED_HOST_CYCLES = 33
"""From `isosim calibrate --machine word-serial`."""


@cached(64)
def simulate_loops(machine: WordSerialMachine) -> dict[str, int]:
    """The cycles of each field operation, from one checked execution of its loops."""
    field, cycles = Residues(machine.modulus, machine.montgomery_bits), {}
    for name in OPERATIONS:
        unit, operands = WordLoops(machine), sample_operands(machine.modulus, name)
        check(field, name, operands, getattr(unit, name)(*operands))
        cycles[name] = unit.cycles
    return cycles


@dataclass(frozen=True)
class WordSerialBuild(ProcessorBuild):
    """The coprocessor and its host, with one workload."""

    machine: WordSerialMachine
    host_cycles: int
    clock_mhz: float

    def structure(self, technology: Technology) -> Structure:
        """The parts to estimate. The RAM holds the registers that the workload uses."""
        return structure(self.machine, registers_used(self.image), technology)

    def ram_bits(self, technology: Technology) -> int:
        """The coprocessor's RAM, which holds whole words. The host's memories are not counted."""
        return registers_used(self.image) * self.machine.words * self.machine.word_bits

    def estimate(self, calibration: Calibration, device: Device) -> Estimate:
        """The slides give no clock, so it is the one that the design assumes."""
        own = super().estimate(calibration, device)
        return own._replace(
            clock_mhz=self.clock_mhz,
            extrapolated=(*own.extrapolated, "clock_mhz"),
            outside=(*own.outside, "frequency_mhz"),
        )

    def system_figures(self, cycles: int, clock_mhz: float | None) -> Mapping[str, float]:
        """The cycles of each field operation, without the host's overhead."""
        return {f"{name}_cycles": count for name, count in simulate_loops(self.machine).items()}

    def notes(self) -> tuple[str, ...]:
        """Says which cycles are simulated, and which are fitted or given."""
        origin = "fitted to published totals" if self.host_cycles == FITTED_HOST_CYCLES else "given"
        return (
            "Each field operation is charged the simulated cycles of its loops, and "
            f"{self.host_cycles} for the host ({origin}). The engine computes the values as whole "
            "numbers.",
            "No clock is published, so `frequency_mhz` is assumed. The area includes the host.",
            *super().notes(),
        )


class WordSerialKeys(ProcessorKeys, HardwareKeys):
    """The coprocessor's word, and what is assumed of its host."""

    paper = "jao2018"
    assumptions = ("frequency_mhz", "host_cycles")

    word_bits: Literal[16, 32, 64] = key(32, "The width of the multiply-accumulate unit")
    zero_words: Literal["keep", "drop"] = key("keep", "The products with the zero words of p + 1")
    host_cycles: int = integer_key(
        FITTED_HOST_CYCLES,
        "The host's overhead for each operation; the default is fitted",
        0,
        10**6,
    )
    frequency_mhz: float = frequency_key(100.0, "The clock, which is assumed")

    def processor(self, modulus: int) -> Processor:
        """What each field operation costs at this prime."""
        machine = self._machine(modulus)
        charged = costs(simulate_loops(machine), self.host_cycles)
        return Processor(modulus, machine.montgomery_bits, charged, SEQUENCER)

    def load(self, workload: Workload, image: Image) -> WordSerialBuild:
        """Pairs the hardware with an image, which may be one that was compiled earlier."""
        modulus = workload.program.modulus
        processor, machine = self.processor(modulus), self._machine(modulus)
        return WordSerialBuild(
            processor, image, workload.hashes, machine, self.host_cycles, self.frequency_mhz
        )

    def _machine(self, modulus: int) -> WordSerialMachine:
        return WordSerialMachine(modulus, self.word_bits, self.zero_words == "drop")


KEYS = WordSerialKeys
