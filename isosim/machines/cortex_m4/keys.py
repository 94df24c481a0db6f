"""`machine: cortex-m4`, the microcontroller of Seo et al. 2021."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar, Literal

from isosim.algorithms.addition_chains import CHAINS
from isosim.algorithms.outline import uses_tests
from isosim.algorithms.program import Routine
from isosim.algorithms.workload import Workload
from isosim.caches import cached
from isosim.compiler.control import flatten
from isosim.design.keys import key
from isosim.design.processor_keys import ProcessorKeys, frequency_key
from isosim.errors import InfeasibleError
from isosim.machines.cortex_m4.build import CortexBuild, Field
from isosim.machines.cortex_m4.compiler.kernels import field_kernels
from isosim.machines.cortex_m4.compiler.program import compile_program, routine_cycles
from isosim.machines.cortex_m4.engine.core import KernelRun, run_kernel
from isosim.machines.cortex_m4.engine.operations import TESTS, check, sample_operands
from isosim.machines.cortex_m4.model import timing
from isosim.machines.cortex_m4.model.processor import Processor
from isosim.machines.cortex_m4.model.thumb import WORD_BITS
from isosim.models.image import Image
from isosim.models.words import operand_words
from isosim.simulator.residues import Residues
from isosim.strategies.expansion import WalkOptions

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

    def compile(self, workload: Workload, walks: WalkOptions) -> Image:
        """Chooses each walk's strategy by this processor's cycles, and then encodes it all."""
        machine, chain = self.processor(workload.program.modulus), CHAINS[self.inversion]

        def cycles(routine: Routine) -> int:
            return machine.sequencer.call + routine_cycles(routine, machine, chain)

        program = flatten(workload.program, walks._replace(cycles=cycles), switches_modulus=True)
        return compile_program(program, machine.montgomery_bits, chain)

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
