"""`machine: cortex-m4`, the microcontroller of Seo et al. 2021."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, Literal

from isosim.algorithms.workload import Workload
from isosim.experiments.backend import MachineKeys
from isosim.experiments.keys import key
from isosim.experiments.machines._processor import ProcessorBuild
from isosim.models.area import UNKNOWN_AREA
from isosim.models.calibration import Calibration, Estimate
from isosim.models.cortex_m4 import timing
from isosim.models.cortex_m4.sources import source_files
from isosim.models.cortex_m4.thumb import WORD_BITS, WORD_BYTES, Kernel
from isosim.models.devices import Device
from isosim.models.image import Image
from isosim.models.processor.encoding import registers_used
from isosim.models.processor.machine import Processor, operand_words
from isosim.models.structure import Structure
from isosim.simulator.cortex_m4.core import KernelRun, run_kernel
from isosim.simulator.processor.residues import Residues, sample_operands
from isosim.strategies.cortex_m4.kernels import field_kernels
from isosim.strategies.processor.compiler import compile_program
from isosim.strategies.walks import WalkOptions, expand_walks

PUBLISHED_CLOCKS_MHZ = (24, 168)
"""Seo et al. measure at both. At the first, the flash has no wait states."""

_CONTENDERS = ("refined-operand-caching", "wide-operand-scanning")


@lru_cache(maxsize=64)
def simulate_kernels(modulus: int, multiplication: str, overlap: bool) -> dict[str, KernelRun]:
    field, runs = Residues(modulus, _montgomery_bits(modulus)), {}
    for name, kernel in field_kernels(modulus, multiplication).items():
        operands = sample_operands(modulus, name)
        runs[name] = run_kernel(kernel, operands, overlap)
        field.check(name, operands, runs[name].value)
    return runs


def _montgomery_bits(modulus: int) -> int:
    return WORD_BITS * operand_words(modulus, WORD_BITS)


@dataclass(frozen=True)
class CortexBuild(ProcessorBuild):
    kernels: Mapping[str, Kernel]
    runs: Mapping[str, KernelRun]
    multiplication: str
    clock_mhz: float

    def structure(self) -> Structure:
        return Structure("cortex-m4", (), {}, {})

    def estimate(self, calibration: Calibration, device: Device) -> Estimate:
        return Estimate(UNKNOWN_AREA, self.clock_mhz, {}, {}, {}, ())

    def system_figures(self, cycles: int, clock_mhz: float | None) -> Mapping[str, float]:
        element_bytes = WORD_BYTES * self.kernels["copy"].operand_words
        multiply = self.runs["multiply"].total
        return {
            **{f"{name}_cycles": run.total.cycles for name, run in self.runs.items()},
            "multiply_loads": multiply.loads,
            "multiply_stores": multiply.stores,
            "kernel_code_bytes": sum(kernel.code_bytes for kernel in self.kernels.values()),
            "kernel_stack_bytes": max(run.stack_bytes for run in self.runs.values()),
            "data_bytes": element_bytes * (self.processor.registers - len(self.image.constants)),
        }

    def basis(self) -> Mapping[str, str]:
        clock = "published" if self.clock_mhz in PUBLISHED_CLOCKS_MHZ else "estimated"
        return {"clock_mhz": clock, "time_ms": "simulated"}

    def notes(self) -> tuple[str, ...]:
        notes = [
            "The kernels take constant time, so each field operation is charged its simulated "
            "kernel's cycles and call overhead. The engine computes the values as whole numbers.",
            "A processor has no FPGA area, and `device` does not apply to it.",
        ]
        if self.clock_mhz > PUBLISHED_CLOCKS_MHZ[0]:
            notes.append("The flash's wait states at this clock are not modelled.")
        return (*notes, *super().notes())

    def software(self) -> Mapping[str, str]:
        facts = {
            name: f"{run.total.cycles} cycles (simulated), {run.stack_bytes} bytes of stack"
            for name, run in self.runs.items()
        }
        facts["multiply"] += f"; by {self.multiplication}"
        return source_files(self.processor.modulus, self.kernels, facts)

    def export_notes(self) -> tuple[str, ...]:
        return (
            "The export holds the field kernels and their C header. The protocol that calls them "
            "is in listing.txt, and is not exported as code.",
        )


class CortexKeys(MachineKeys):
    paper = "seo2021"
    optimized: ClassVar[Mapping[str, object]] = {"multiplication": "fastest"}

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
        True, "Whether consecutive LDR and STR overlap, or each takes two cycles"
    )
    clock_mhz: float = key(
        24.0,
        "The clock, which turns cycles into time",
        "a number from 0.001 to 1,000",
        ge=0.001,
        le=1000,
    )

    def compile(self, workload: Workload, walks: WalkOptions) -> Image:
        program = expand_walks(workload.program, walks)
        return compile_program(program, _montgomery_bits(program.modulus))

    def load(self, workload: Workload, image: Image) -> CortexBuild:
        modulus = workload.program.modulus
        methods = _CONTENDERS if self.multiplication == "fastest" else (self.multiplication,)
        runs = {one: simulate_kernels(modulus, one, self.access_overlap) for one in methods}
        method = min(runs, key=lambda one: runs[one]["multiply"].total.cycles)
        kernels = field_kernels(modulus, method)
        calls = {
            name: timing.call_cycles(kernels[name].operands) + run.total.cycles
            for name, run in runs[method].items()
        }
        processor = Processor(
            modulus,
            _montgomery_bits(modulus),
            registers_used(image),
            timing.costs(calls),
            timing.SEQUENCER,
        )
        return CortexBuild(
            processor, image, workload.hashes, kernels, runs[method], method, self.clock_mhz
        )


KEYS = CortexKeys
