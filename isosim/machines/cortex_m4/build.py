"""The Cortex-M4 with its program: its engines, its figures and its assembly."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from isosim.design.machine import Build, EngineName
from isosim.machines.cortex_m4.engine.core import KernelRun
from isosim.machines.cortex_m4.engine.native import native_engine
from isosim.machines.cortex_m4.model.disassembly import disassemble
from isosim.machines.cortex_m4.model.encoding import INSTRUCTION, registers_used
from isosim.machines.cortex_m4.model.processor import Processor
from isosim.machines.cortex_m4.model.sources import source_files
from isosim.machines.cortex_m4.model.thumb import WORD_BITS, WORD_BYTES, Kernel
from isosim.models import keccak
from isosim.models.image import Image
from isosim.models.listing import listing
from isosim.models.technologies.area import UNKNOWN_AREA
from isosim.models.technologies.calibration import Calibration, Estimate
from isosim.models.technologies.devices import Device
from isosim.models.technologies.technology import Technology
from isosim.models.words import operand_words
from isosim.simulator.engine import Engine

PUBLISHED_CLOCKS_MHZ = (24, 168)
"""Seo et al. measure at both. At the first, the flash has no wait states."""


class Field(NamedTuple):
    """The kernels that a program calls for one modulus, and their simulated runs."""

    kernels: Mapping[str, Kernel]
    runs: Mapping[str, KernelRun]
    multiplication: str


@dataclass(frozen=True)
class CortexBuild(Build):
    """A protocol on the Cortex-M4, with the kernels that it calls and their simulated runs."""

    processor: Processor
    image: Image
    hashes: bool
    fields: Mapping[int, Field]
    """By modulus. The program's comes first."""
    clock_mhz: float

    def engine(self, name: EngineName) -> Engine:
        """The native or the SimPy engine. SimPy is imported only when it is asked for."""
        if name == "native":
            return native_engine(self.processor, self.image)
        from isosim.machines.cortex_m4.engine.reference import ProcessorReference

        return ProcessorReference(self.processor, self.image)

    def listing(self) -> str:
        """The program and the strategy ROM as text, routine by routine."""
        return listing(self.image, partial(disassemble, self.image))

    def hash_cycles(self, absorbed_bytes: int, squeezed_bytes: int) -> int:
        """An estimate of its permutations alone, as they run in software that is not simulated."""
        return keccak.SOFTWARE_PERMUTATION_CYCLES * keccak.permutations(
            absorbed_bytes, squeezed_bytes
        )

    def estimate(self, calibration: Calibration, device: Device) -> Estimate:
        """The clock that the design gives. A microcontroller takes no part of an FPGA."""
        return Estimate(UNKNOWN_AREA, self.clock_mhz, {}, {}, {}, ())

    def system_figures(self, cycles: int, clock_mhz: float | None) -> Mapping[str, float]:
        """Each kernel's cycles, and the memory that code, stack and data take."""
        runs = self.fields[self.processor.modulus].runs
        multiply = runs["multiply"].total
        return {
            **{f"{name}_cycles": run.total.cycles for name, run in runs.items()},
            "multiply_loads": multiply.loads,
            "multiply_stores": multiply.stores,
            "kernel_code_bytes": self._code_bytes,
            "kernel_stack_bytes": self._stack_bytes,
            "data_bytes": self._data_bytes,
        }

    def rom_bits(self) -> int:
        """The field operations and the steps, with the kernels' code and the constants."""
        image = self.image
        constant_bytes = self._element_bytes * len(image.constants)
        tables = (
            len(image.program) * INSTRUCTION.width + len(image.strategy) * image.step_format.width
        )
        return tables + 8 * (self._code_bytes + constant_bytes)

    def ram_bits(self, technology: Technology) -> int:
        """The field elements, and the kernels' stack."""
        return 8 * (self._data_bytes + self._stack_bytes)

    @property
    def _element_bytes(self) -> int:
        return WORD_BYTES * operand_words(self.processor.modulus, WORD_BITS)

    @property
    def _code_bytes(self) -> int:
        return sum(
            kernel.code_bytes for field in self.fields.values() for kernel in field.kernels.values()
        )

    @property
    def _stack_bytes(self) -> int:
        return max(run.stack_bytes for field in self.fields.values() for run in field.runs.values())

    @property
    def _data_bytes(self) -> int:
        return self._element_bytes * (registers_used(self.image) - len(self.image.constants))

    def basis(self) -> Mapping[str, str]:
        """The clock counts as published only if it is one that the paper measures at."""
        clock = "published" if self.clock_mhz in PUBLISHED_CLOCKS_MHZ else "estimated"
        return {"clock_mhz": clock, "time_ms": "simulated"}

    def notes(self) -> tuple[str, ...]:
        """Says that each kernel runs once and is then charged, and what is not modelled."""
        notes = [
            "The kernels take constant time, so each field operation is charged its simulated "
            "kernel's cycles and call overhead. The engine computes the values as whole numbers.",
            "A processor has no FPGA area, and `device` does not apply to it.",
        ]
        if self.clock_mhz > PUBLISHED_CLOCKS_MHZ[0]:
            notes.append("The flash's wait states at this clock are not modelled.")
        if self.hashes:
            notes.append(
                "SHAKE256 runs in software, and is not simulated: each permutation is charged an "
                f"estimated {keccak.SOFTWARE_PERMUTATION_CYCLES:,} cycles."
            )
        return tuple(notes)

    def software(self) -> Mapping[str, str]:
        """`field.S` and `field.h`, with each kernel's cycles. A second modulus has `field_m2.S`."""
        files: dict[str, str] = {}
        for number, (modulus, field) in enumerate(self.fields.items()):
            facts = {
                name: f"{run.total.cycles} cycles (simulated), {run.stack_bytes} bytes of stack"
                for name, run in field.runs.items()
            }
            facts["multiply"] += f"; by {field.multiplication}"
            files |= source_files(
                modulus, field.kernels, facts, f"_m{number + 1}" if number else ""
            )
        return files

    def export_notes(self) -> tuple[str, ...]:
        """Says that only the kernels are exported as code."""
        return (
            "The export holds the field kernels and their C header. The protocol that calls them "
            "is in listing.txt, and is not exported as code.",
        )
