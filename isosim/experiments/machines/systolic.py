"""`machine: systolic`, the core of Koziel et al. 2018."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

from isosim.algorithms.workload import Workload
from isosim.errors import InfeasibleError
from isosim.experiments.backend import Build, EngineName
from isosim.experiments.keys import integer_key, key
from isosim.experiments.machines._systolic_compiler import CompilerKeys
from isosim.models import keccak
from isosim.models.image import Image
from isosim.models.listing import listing
from isosim.models.structure import Structure
from isosim.models.systolic.disassembly import disassemble
from isosim.models.systolic.machine import SystolicMachine
from isosim.models.systolic.structure import structure
from isosim.simulator.engine import Engine
from isosim.simulator.systolic.native import native_engine
from isosim.strategies.walks import WalkOptions

if TYPE_CHECKING:
    from isosim.rtl.package import Hardware


@dataclass(frozen=True)
class SystolicBuild(Build):
    machine: SystolicMachine
    image: Image
    hashes: bool

    def engine(self, name: EngineName) -> Engine:
        if name == "native":
            return native_engine(self.machine, self.image)
        from isosim.simulator.systolic.reference import SystolicReference

        return SystolicReference(self.machine, self.image)

    def structure(self) -> Structure:
        core = structure(self.machine, self.image)
        hashing = (keccak.COMPONENT,) if self.hashes else ()
        return core._replace(components=core.components + hashing)

    def listing(self) -> str:
        return listing(self.image, partial(disassemble, self.machine, self.image))

    def hash_cycles(self, absorbed_bytes: int, squeezed_bytes: int) -> int:
        return keccak.PERMUTATION_CYCLES * keccak.permutations(absorbed_bytes, squeezed_bytes)

    def hardware(self) -> "Hardware":
        from isosim.rtl.systolic.hardware import hardware

        return hardware(self.machine)

    def export_notes(self) -> tuple[str, ...]:
        note = (
            "This core holds the isogeny operations only: hashing is left to the host. "
            "The Keccak unit's cycles and area are in isosim's totals, and not in this Verilog."
        )
        return (note,) if self.hashes else ()


class SystolicKeys(CompilerKeys):
    paper = "koziel2018"

    multipliers: int = key(
        8, "Products in flight, two to an array", "an integer from 2 to 128, even", ge=1, le=128
    )
    radix_bits: int = integer_key(16, "The word of one processing element", 4, 64)
    adder_bits: int = integer_key(256, "The bits that the adder handles in one cycle", 8, 8192)
    adder_style: Literal["ripple", "fast"] = key("ripple", "One carry chain, or carry-select")
    registers: int = integer_key(256, "The register file's depth", 1, 16384)
    zero_words: Literal["keep", "drop"] = key("keep", "The DSPs for the zero words of p + 1")

    def check(self) -> None:
        if self.multipliers % 2:
            raise InfeasibleError(
                f"multipliers: must be even, as each array holds two; try {self.multipliers + 1}"
            )

    def machine(self, workload: Workload) -> SystolicMachine:
        hardware = self.model_dump(exclude=set(CompilerKeys.model_fields))
        return SystolicMachine(workload.program.modulus, **hardware)

    def compile(self, workload: Workload, walks: WalkOptions) -> Image:
        return self.compile_for(self.machine(workload), workload, walks)

    def load(self, workload: Workload, image: Image) -> SystolicBuild:
        return SystolicBuild(self.machine(workload), image, workload.hashes)


KEYS = SystolicKeys
