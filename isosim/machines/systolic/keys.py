"""`machine: systolic`, the core of Koziel et al. 2018."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import model_serializer

from isosim.algorithms.workload import Workload
from isosim.design.keys import integer_key, key
from isosim.design.machine import Build, EngineName
from isosim.errors import InfeasibleError
from isosim.machines.systolic.compiler_keys import CompilerKeys
from isosim.machines.systolic.engine.native import native_engine
from isosim.machines.systolic.model.disassembly import disassemble
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.model.multiplier import KEYS as MULTIPLIER_KEYS
from isosim.machines.systolic.model.multiplier import MIN_RADIX_BITS, keys_of
from isosim.machines.systolic.model.multipliers.pipelined import MAX_DEPTH
from isosim.machines.systolic.model.structure import structure
from isosim.machines.systolic.multiplier_key import ACCEPTS, MultiplierKey
from isosim.models import keccak
from isosim.models.image import Image
from isosim.models.listing import listing
from isosim.models.technologies.structure import Structure
from isosim.models.technologies.technology import Technology
from isosim.simulator.engine import Engine
from isosim.strategies.walks.expansion import WalkOptions

if TYPE_CHECKING:
    from isosim.rtl.flows.characterisation import Probe
    from isosim.rtl.package import Hardware


@dataclass(frozen=True)
class SystolicBuild(Build):
    """One core, with the image that was compiled for it."""

    machine: SystolicMachine
    image: Image
    hashes: bool

    def engine(self, name: EngineName) -> Engine:
        """The native kernel, or the SimPy reference."""
        if name == "native":
            return native_engine(self.machine, self.image)
        from isosim.machines.systolic.engine.reference import SystolicReference

        return SystolicReference(self.machine, self.image)

    def structure(self, technology: Technology) -> Structure:
        """The core's parts, and a Keccak unit if the workload hashes."""
        return structure(self.machine, self.image, technology, self.hashes)

    def listing(self) -> str:
        """The microcode as text."""
        return listing(self.image, partial(disassemble, self.machine, self.image))

    def hash_cycles(self, absorbed_bytes: int, squeezed_bytes: int) -> int:
        """Those of one SHAKE256 on the Keccak unit."""
        return keccak.PERMUTATION_CYCLES * keccak.permutations(absorbed_bytes, squeezed_bytes)

    def hardware(self, technology: Technology) -> "Hardware | None":
        """The core's Verilog, or None if its multiplier has none."""
        from isosim.machines.systolic.rtl.hardware import hardware

        return hardware(self.machine, technology)

    def export_notes(self) -> tuple[str, ...]:
        """What the Verilog leaves out."""
        note = (
            "This core holds the isogeny operations only: hashing is left to the host. "
            "The Keccak unit's cycles and area are in isosim's totals, and not in this Verilog."
        )
        return (note,) if self.hashes else ()


class SystolicKeys(CompilerKeys):
    """The design keys of the core's hardware."""

    paper = "koziel2018"

    multiplier: MultiplierKey = key(
        "systolic", "The paper's arrays, one wide pipelined multiplier, or your own", ACCEPTS
    )
    multipliers: int = key(
        8,
        "Products in flight, two to a systolic array; or the copies of your own multiplier",
        "an integer from 1 to 128, even for systolic arrays",
        ge=1,
        le=128,
    )
    radix_bits: int = integer_key(
        16, "The word of one processing element of an array", MIN_RADIX_BITS, 64
    )
    zero_words: Literal["keep", "drop"] = key("keep", "An array's DSPs for the zero words of p + 1")
    multiplier_interval: int = integer_key(
        1, "For the pipelined multiplier: the cycles between two products' starts", 1, 64
    )
    multiplier_depth: int = integer_key(
        1,
        "The register levels of a product: more give a faster clock. Arrays take 1 or 2.",
        1,
        MAX_DEPTH,
    )
    adders: int = integer_key(
        1, "A second adder comes with a register file of four read and two write ports", 1, 2
    )
    adder_bits: int = integer_key(256, "The bits that an adder handles in one cycle", 8, 8192)
    adder_style: Literal["ripple", "fast"] = key("ripple", "One carry chain, or carry-select")
    inversion_unit: bool = key(False, "A constant-time divstep inverter, in place of a power")
    registers: int = integer_key(256, "The register file's depth", 1, 16384)

    @classmethod
    def probes(cls) -> Iterable["Probe"]:
        """The modules whose cost Yosys measures for the Xilinx models."""
        from isosim.machines.systolic.rtl.probes import probes

        return probes()

    def check(self) -> None:
        """Refuses a key of another multiplier, and half an array."""
        for name in self.foreign_keys():
            if getattr(self, name) != SystolicKeys.model_fields[name].default:
                own = ", ".join(keys_of(self.multiplier))
                raise InfeasibleError(
                    f"{name}: not a key of this multiplier, which has {own}; "
                    "leave it out, or set `multiplier`"
                )
        if self.multiplier == "systolic" and self.multipliers % 2:
            raise InfeasibleError(
                f"multipliers: must be even, as each array holds two; try {self.multipliers + 1}"
            )

    def foreign_keys(self) -> list[str]:
        """Those of other multipliers."""
        own = keys_of(self.multiplier)
        return [name for name in MULTIPLIER_KEYS if name not in own]

    @model_serializer(mode="wrap")
    def _without_foreign_defaults(self, dump: Callable[[Self], dict[str, Any]]) -> dict[str, Any]:
        """A result shows no value for a key that had no part in it.

        Nor does it show the default depth, so that designs from before that key keep their ids.
        """
        fields = SystolicKeys.model_fields
        optional = (*self.foreign_keys(), "multiplier_depth")
        idle = {name for name in optional if getattr(self, name) == fields[name].default}
        return {name: value for name, value in dump(self).items() if name not in idle}

    def machine(self, workload: Workload) -> SystolicMachine:
        """The core that these keys give, for the workload's prime."""
        names = SystolicKeys.model_fields.keys() - CompilerKeys.model_fields.keys()
        hardware = {name: getattr(self, name) for name in names}
        return SystolicMachine(workload.program.modulus, **hardware)

    def compile(self, workload: Workload, walks: WalkOptions) -> Image:
        """The workload as the words of this core's ROMs."""
        return self.compile_for(self.machine(workload), workload, walks)

    def load(self, workload: Workload, image: Image) -> SystolicBuild:
        """This core, with an image that was compiled before."""
        return SystolicBuild(self.machine(workload), image, workload.hashes)


KEYS = SystolicKeys
