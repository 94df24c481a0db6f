"""What the machines that do one field operation at a time share."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Literal

from isosim.algorithms.addition_chains import CHAINS
from isosim.algorithms.program import Routine
from isosim.algorithms.workload import Workload
from isosim.compiler.control import flatten, refuse_tests
from isosim.compiler.processor import compile_program, routine_cycles
from isosim.design.keys import key
from isosim.design.machine import Build, EngineName, MachineKeys
from isosim.models import keccak
from isosim.models.image import Image
from isosim.models.listing import listing
from isosim.models.processor.disassembly import disassemble
from isosim.models.processor.encoding import INSTRUCTION
from isosim.models.processor.machine import SOFTWARE_PERMUTATION_CYCLES, Processor
from isosim.simulator.engine import Engine
from isosim.simulator.processor.native import native_engine
from isosim.strategies.expansion import WalkOptions


@dataclass(frozen=True)
class ProcessorBuild(Build):
    """A processor with a program of field operations. `hashes` tells if that needs SHAKE256."""

    processor: Processor
    image: Image
    hashes: bool

    def engine(self, name: EngineName) -> Engine:
        """The native or the SimPy engine. SimPy is imported only when it is asked for."""
        if name == "native":
            return native_engine(self.processor, self.image)
        from isosim.simulator.processor.reference import ProcessorReference

        return ProcessorReference(self.processor, self.image)

    def rom_bits(self) -> int:
        """The program of field operations, and the steps that call its routines."""
        image = self.image
        program_bits = len(image.program) * INSTRUCTION.width
        return program_bits + len(image.strategy) * image.step_format.width

    def listing(self) -> str:
        """The program and the strategy ROM as text, routine by routine."""
        return listing(self.image, partial(disassemble, self.image))

    def hash_cycles(self, absorbed_bytes: int, squeezed_bytes: int) -> int:
        """An estimate of its permutations alone, as they run in software that is not simulated."""
        return SOFTWARE_PERMUTATION_CYCLES * keccak.permutations(absorbed_bytes, squeezed_bytes)

    def notes(self) -> tuple[str, ...]:
        """Says that hashing is estimated, if the workload hashes."""
        note = (
            "SHAKE256 runs in software, and is not simulated: each permutation is charged an "
            f"estimated {SOFTWARE_PERMUTATION_CYCLES:,} cycles."
        )
        return (note,) if self.hashes else ()


class ProcessorKeys(MachineKeys):
    """The keys and the compiler of any such machine. A subclass says what operations cost."""

    optimized: ClassVar[Mapping[str, object]] = {
        "formulas": "sike",
        "point_formulas": "minus3",
        "strategy": "machine-aware",
        "inversion": "short",
    }

    inversion: Literal["window", "short"] = key(
        "window", "The addition chain: 4-bit windows, or few products"
    )

    @abstractmethod
    def processor(self, modulus: int) -> Processor:
        """The cycles of each field operation, and of the control, for this prime."""

    def compile(self, workload: Workload, walks: WalkOptions) -> Image:
        """Chooses each walk's strategy by this processor's cycles, and then encodes it all."""
        machine, chain = self.processor(workload.program.modulus), CHAINS[self.inversion]
        if not machine.costs.if_zero:
            refuse_tests(workload.program)

        def cycles(routine: Routine) -> int:
            return machine.sequencer.call + routine_cycles(routine, machine, chain)

        program = flatten(
            workload.program,
            walks._replace(cycles=cycles),
            switches_modulus=machine.costs.if_zero > 0,
        )
        return compile_program(program, machine.montgomery_bits, chain)


def frequency_key(default: float, meaning: str) -> Any:
    """A design key for a clock in MHz that the user gives, where none can be estimated."""
    return key(default, meaning, "a number from 0.001 to 1,000", ge=0.001, le=1000)
