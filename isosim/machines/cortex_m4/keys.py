"""`machine: cortex-m4`, the microcontroller of Seo et al. 2021."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, NamedTuple

from isosim.algorithms.outline import uses_tests
from isosim.algorithms.workload import Workload
from isosim.caches import cached
from isosim.design.keys import key
from isosim.design.processor_keys import ProcessorBuild, ProcessorKeys, frequency_key
from isosim.errors import InfeasibleError
from isosim.machines.cortex_m4.compiler.kernels import field_kernels
from isosim.machines.cortex_m4.engine.core import KernelRun, run_kernel
from isosim.machines.cortex_m4.model import timing
from isosim.machines.cortex_m4.model.sources import source_files
from isosim.machines.cortex_m4.model.thumb import WORD_BITS, WORD_BYTES, Kernel
from isosim.models.image import Image
from isosim.models.processor.encoding import registers_used
from isosim.models.processor.machine import Processor, operand_words
from isosim.models.technologies.area import UNKNOWN_AREA
from isosim.models.technologies.calibration import Calibration, Estimate
from isosim.models.technologies.devices import Device
from isosim.models.technologies.technology import Technology
from isosim.simulator.processor.operations import TESTS, check, sample_operands
from isosim.simulator.residues import Residues

PUBLISHED_CLOCKS_MHZ = (24, 168)
"""Seo et al. measure at both. At the first, the flash has no wait states."""

_CONTENDERS = ("refined-operand-caching", "wide-operand-scanning")


@cached(64)
def simulate_kernels(modulus: int, multiplication: str, overlap: bool) -> dict[str, KernelRun]:
    """Runs each field kernel once, instruction by instruction, and checks its value."""
    field, runs = Residues(modulus, _montgomery_bits(modulus)), {}
    for name, kernel in field_kernels(modulus, multiplication).items():
        operands = sample_operands(modulus, name)
        runs[name] = run_kernel(kernel, operands, overlap)
        check(field, name, operands, runs[name].value)
    return runs


def _montgomery_bits(modulus: int) -> int:
    return WORD_BITS * operand_words(modulus, WORD_BITS)


class Field(NamedTuple):
    """The kernels that a program calls for one modulus, and their simulated runs."""

    kernels: Mapping[str, Kernel]
    runs: Mapping[str, KernelRun]
    multiplication: str


@dataclass(frozen=True)
class CortexBuild(ProcessorBuild):
    """A protocol on the Cortex-M4, with the kernels that it calls and their simulated runs."""

    fields: Mapping[int, Field]
    """By modulus. The program's comes first."""
    clock_mhz: float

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
        """With the kernels' code and the constants, which lie in flash too."""
        constant_bytes = self._element_bytes * len(self.image.constants)
        return super().rom_bits() + 8 * (self._code_bytes + constant_bytes)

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
        return (*notes, *super().notes())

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


class CortexKeys(ProcessorKeys):
    """The method of multiplication, the timing of memory accesses, and the clock."""

    paper = "seo2021"
    assumptions = ("frequency_mhz",)
    optimized: ClassVar[Mapping[str, object]] = {
        **ProcessorKeys.optimized,
        "multiplication": "fastest",
    }

    multiplication: Literal[
        "operand-scanning",
        "product-scanning",
        "hybrid-scanning",
        "operand-caching",
        "refined-operand-caching",
        "wide-operand-scanning",
        "fastest",
    ] = key("refined-operand-caching", "The order of the word products in a multiplication")
    access_overlap: bool = key(
        True, "Whether LDR and STR overlap by Arm's rules, or each takes two cycles"
    )
    frequency_mhz: float = frequency_key(24.0, "The clock, which turns cycles into time")

    def processor(self, modulus: int) -> Processor:
        """Charges each field operation its simulated kernel, and the call of that kernel."""
        method = self._method(modulus)
        kernels = field_kernels(modulus, method)
        calls = {
            name: timing.call_cycles(kernels[name].operands) + run.total.cycles
            for name, run in simulate_kernels(modulus, method, self.access_overlap).items()
        }
        return Processor(modulus, _montgomery_bits(modulus), timing.costs(calls), timing.SEQUENCER)

    def load(self, workload: Workload, image: Image) -> CortexBuild:
        """Pairs an image with the kernels for each of the workload's moduli."""
        program, fields = workload.program, {}
        unused = () if uses_tests(program) else TESTS
        for modulus in (program.modulus, *map(program.modulus_of, program.tasks)):
            if _montgomery_bits(modulus) != _montgomery_bits(program.modulus):
                raise InfeasibleError(
                    "workload: on this machine, its moduli must have the same number of words"
                )
            method = self._method(modulus)
            runs = simulate_kernels(modulus, method, self.access_overlap)
            runs = {name: run for name, run in runs.items() if name not in unused}
            kernels = {name: field_kernels(modulus, method)[name] for name in runs}
            fields[modulus] = Field(kernels, runs, method)
        first, *others = map(self.processor, fields)
        processor = replace(first, others=tuple(others))
        return CortexBuild(processor, image, workload.hashes, fields, self.frequency_mhz)

    def _method(self, modulus: int) -> str:
        def cycles(method: str) -> int:
            return simulate_kernels(modulus, method, self.access_overlap)["multiply"].total.cycles

        is_open = self.multiplication == "fastest"
        return min(_CONTENDERS, key=cycles) if is_open else self.multiplication


KEYS = CortexKeys
