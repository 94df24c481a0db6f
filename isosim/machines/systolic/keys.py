"""`machine: systolic`, the core of Koziel et al. 2018."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import le
from typing import Annotated, ClassVar, Literal, TypeAlias

from pydantic import Field

from isosim.algorithms.outline import uses_parity, uses_tests
from isosim.algorithms.program import Program
from isosim.algorithms.workload import Workload
from isosim.compiler.driver import Compilation
from isosim.compiler.target import Target
from isosim.design.compiler_keys import CompilerKeys
from isosim.design.hardware_keys import HashingKeys
from isosim.design.keys import ADDED, integer_key, key
from isosim.design.offers import Offer
from isosim.errors import InfeasibleError
from isosim.machines.systolic.build import SystolicBuild
from isosim.machines.systolic.compiler.assembly import Assembler
from isosim.machines.systolic.compiler.target import target_of
from isosim.machines.systolic.model.machine import (
    MAX_REGISTERS,
    RegisterMemory,
    SystolicMachine,
    Word,
)
from isosim.machines.systolic.multiplier_key import ACCEPTS, MultiplierKey
from isosim.machines.systolic.offers import offers
from isosim.machines.systolic.units.adder.unit import ADDER_NAMES
from isosim.machines.systolic.units.multiplier.kinds import (
    ARITHMETIC_KEYS,
    MIN_RADIX_BITS,
    fixed_figures,
    keys_of,
)
from isosim.machines.systolic.units.multiplier.kinds import KEYS as MULTIPLIER_KEYS
from isosim.machines.systolic.units.multiplier.pipelined.dimensions import (
    MAX_DEPTH,
    MAX_KARATSUBA_LEVELS,
)
from isosim.machines.systolic.units.own_verilog import module_text
from isosim.machines.systolic.units_key import ACCEPTED_UNITS, UnitsKey
from isosim.models.image import Image
from isosim.models.technologies.technology import Technology
from isosim.registry.fingerprints import digest
from isosim.strategies.expansion import WalkOptions

_Ports: TypeAlias = Annotated[int, Field(ge=1, le=16)] | Literal["auto"]
_ACCEPTED_PORTS = "an integer from 1 to 16, or auto"

# A product in GF(p²) from three in GF(p) may reach 6p.
_LEAST_WORD_GUARD_BITS = 2


class SystolicKeys(HashingKeys, CompilerKeys):
    """The design keys of the core's hardware."""

    paper = "koziel2018"
    also_tried: ClassVar[Mapping[str, tuple[object, ...]]] = {
        "read_ports": (2, 4),
        "write_ports": (1,),
        "squarer_interval": (4,),
        "guard_bits": (4,),
    }

    multiplier: MultiplierKey = key(
        "systolic",
        "The paper's arrays, a wide pipeline, one whose reduction fits the prime, or your own",
        ACCEPTS,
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
        1, "For a wide multiplier: the cycles between two products' starts", 1, 64
    )
    multiplier_depth: Annotated[int, ADDED] = integer_key(
        1,
        "The register levels of a product: more give a faster clock. Arrays take 1 or 2",
        1,
        MAX_DEPTH,
    )
    karatsuba_levels: Annotated[int, ADDED] = integer_key(
        0,
        "For a wide multiplier: each level makes a product from three of half the width",
        0,
        MAX_KARATSUBA_LEVELS,
    )
    squarer_interval: Annotated[Annotated[int, Field(ge=1, le=64)] | Literal["none"], ADDED] = key(
        "none",
        "For the pipelined multiplier: adds a squarer, with so many cycles between two starts",
        "an integer from 1 to 64, or none",
    )
    word: Annotated[Word, ADDED] = key(
        "fp", "For the folding multiplier: an instruction works on elements of GF(p), or of GF(p²)"
    )
    guard_bits: Annotated[Annotated[int, Field(ge=0, le=10)] | Literal["auto"], ADDED] = key(
        "auto",
        "For the folding multiplier: with any, no sum is reduced. `auto` is 6 for fp2, else 0",
        "an integer from 0 to 10, or auto",
    )
    sums_of_products: Annotated[bool, ADDED] = key(
        False, "For the folding multiplier with `word: fp`: ab ± cd takes one reduction"
    )
    pipelines: Annotated[int, ADDED] = integer_key(
        1, "For `word: fp2`: with 2, each half of a product is one sum of products", 1, 2
    )
    adders: int = integer_key(
        1,
        "A modular addition takes one adder twice, or two in a row. A lazy one takes one",
        1,
        len(ADDER_NAMES),
    )
    adder_bits: int = integer_key(256, "The bits that an adder handles in one cycle", 8, 8192)
    adder_style: Literal["ripple", "fast"] = key("ripple", "One carry chain, or carry-select")
    inversion_unit: bool = key(False, "A constant-time divstep inverter, in place of a power")
    inverter_adders: Annotated[int, ADDED] = integer_key(
        1, "For that inverter: a step takes three cycles on one adder, and two on two", 1, 2
    )
    units: UnitsKey = key("none", "Further units, of your own", ACCEPTED_UNITS)
    registers: Annotated[int, Field(ge=1, le=MAX_REGISTERS)] | Literal["auto"] = key(
        256,
        "The register file's depth. `auto` is as many as the fastest code uses",
        f"an integer from 1 to {MAX_REGISTERS:,}, or auto",
    )
    read_ports: Annotated[_Ports, ADDED] = key(
        "auto",
        "Those of the register file. `auto` is two for each unit, or two for one modular adder",
        _ACCEPTED_PORTS,
    )
    write_ports: Annotated[_Ports, ADDED] = key(
        "auto",
        "`auto` is one for each unit. With both at `auto`, one modular adder has the paper's ports",
        _ACCEPTED_PORTS,
    )
    read_latency: Annotated[int, ADDED] = integer_key(
        2, "The cycles from a read to its operands", 1, 8
    )
    forwarding: Annotated[bool, ADDED] = key(
        False, "A result reaches a read that is under way, which saves `read_latency` cycles"
    )
    register_memory: Annotated[RegisterMemory, ADDED] = key(
        "block", "What the register file is made of: block RAM, LUT RAM or flip-flops"
    )
    register_banks: Annotated[Literal[1, 2, 4], ADDED] = key(
        1, "With 1, each pair of ports has a RAM. More take fewer RAMs, and may cost cycles"
    )

    def check(self) -> None:
        """Refuses a key of another multiplier, banks of flip-flops, and half an array."""
        for name in self.foreign_keys():
            if getattr(self, name) != SystolicKeys.model_fields[name].default:
                own = ", ".join(keys_of(self.multiplier))
                choice = "multiplier: folding" if name in ARITHMETIC_KEYS else "multiplier"
                raise InfeasibleError(
                    f"{name}: not a key of this multiplier, which has {own}; "
                    f"leave it out, or set `{choice}`"
                )
        self._check_arithmetic()
        if self.register_banks > 1 and self.register_memory == "flip-flops":
            raise InfeasibleError(
                "register_banks: any port reaches any flip-flop, so banks would only cost cycles; "
                "leave it out, or set `register_memory`"
            )
        if self.multiplier == "systolic" and self.multipliers % 2:
            raise InfeasibleError(
                f"multipliers: must be even, as each array holds two; try {self.multipliers + 1}"
            )

    def _check_arithmetic(self) -> None:
        is_whole, guard_bits = self.word == "fp2", self.guard_bits
        is_lazy = is_whole if guard_bits == "auto" else guard_bits > 0
        if self.pipelines > 1 and not is_whole:
            raise InfeasibleError(
                "pipelines: a second one serves the imaginary half of a word; "
                "set `word: fp2`, or halve `multiplier_interval`"
            )
        if self.sums_of_products and is_whole:
            raise InfeasibleError(
                "sums_of_products: with `word: fp2`, set `pipelines: 2` for sums of products"
            )
        if is_whole and guard_bits != "auto" and guard_bits < _LEAST_WORD_GUARD_BITS:
            raise InfeasibleError(
                f"guard_bits: `word: fp2` needs at least {_LEAST_WORD_GUARD_BITS}, "
                "to hold the sums that make a product"
            )
        if is_whole and self.units != "none":
            raise InfeasibleError(
                "units: yours take elements of GF(p), and no unit reaches one half of a word "
                "of GF(p²); leave them out, or set `word: fp`"
            )
        if is_whole and self.registers != "auto" and self.registers % 2:
            raise InfeasibleError(
                f"registers: must be even, as a word of GF(p²) takes two; try {self.registers + 1}"
            )
        if is_whole and self.register_banks > 1:
            raise InfeasibleError("register_banks: words of GF(p²) have no banks; leave it out")
        if is_lazy and self.adders > 2:
            raise InfeasibleError(
                "adders: at most 2 with guard bits, as each then takes two read ports"
            )

    def files(self) -> dict[str, str]:
        """The user's own Verilog, so that no measurement outlives an edit of it."""
        figures = fixed_figures(self.multiplier)
        if figures is None or not figures.verilog:
            return {}
        text = module_text("multiplier", figures.verilog, str(figures.module))
        return {f"the file {figures.verilog}": digest(text)}

    def idle_keys(self) -> list[str]:
        """Also the adders of an inverter that is not built."""
        return [*super().idle_keys(), *([] if self.inversion_unit else ["inverter_adders"])]

    def foreign_keys(self) -> list[str]:
        """Those of other multipliers. The squarer goes with the pipelined one."""
        own = keys_of(self.multiplier)
        squarer = [] if self.multiplier == "pipelined" else ["squarer_interval"]
        return [
            *(name for name in (*MULTIPLIER_KEYS, *ARITHMETIC_KEYS) if name not in own),
            *squarer,
        ]

    def machine(self, workload: Workload, **settled: int) -> SystolicMachine:
        """The core that these keys give, for the workload's prime.

        `settled` replaces some. Until `registers: auto` is, it has all that a word can name.
        """
        names = SystolicKeys.model_fields.keys() - CompilerKeys.model_fields.keys()
        given = {name: getattr(self, name) for name in names}
        hardware = {name: value for name, value in given.items() if value not in ("auto", "none")}
        hardware |= {"hash_unit": self.hash_unit, **settled}
        program = workload.program
        hardware |= {"tests": uses_tests(program), "tests_parity": uses_parity(program)}
        core = partial(SystolicMachine, program.modulus, **hardware)
        return core() if "registers" in hardware else core(registers=core().most_registers)

    def target(self, workload: Workload) -> Target:
        """The core's timing and its encoding."""
        return target_of(self.machine(workload))

    def load(self, workload: Workload, image: Image) -> SystolicBuild:
        """This core, with an image that was compiled before."""
        given = {name: getattr(self, name) for name in ("read_ports", "write_ports", "adders")}
        asked = {name: count for name, count in given.items() if count != "auto"}
        machine = self._holding(workload, image.registers_used or 0, image.settled_keys)
        return SystolicBuild(machine, image, workload.hashes, asked)

    def offers(self, workload: Workload, technology: Technology) -> list[Offer]:
        """One for each built-in multiplier."""
        return offers(workload, technology)

    def _settled_compilation(
        self, workload: Workload, program: Program, walks: WalkOptions
    ) -> Compilation:
        """An odd read port is only built if it slows no task.

        It frees the adders' bus of the products, but brings their factors one after the other.
        """

        def compiled(**settled: int) -> Compilation:
            compiler = self._compiler(target_of(self.machine(workload, **settled)), program)
            if self.registers == "auto":  # The words get addresses that are just wide enough.
                core = partial(self._holding, workload, settled=settled)
                compiler = replace(compiler, encoder_for=lambda used: Assembler.of(core(used)))
            compilation = compiler.compile(program, walks)
            return compilation._replace(image=replace(compilation.image, settled_keys=settled))

        ports = self.machine(workload).wiring.read_ports
        if ports == 1 or ports % 2 == 0:
            return compiled()
        found = []
        for settled in ({}, {"read_ports": ports - 1}):
            with suppress(InfeasibleError):
                found.append(compiled(**settled))
        if not found:
            return compiled()  # It gives the reason.
        is_no_slower = all(map(le, found[0].planned_cycles(), found[-1].planned_cycles()))
        return found[0] if is_no_slower else found[-1]

    def _holding(
        self, workload: Workload, used: int, settled: Mapping[str, int]
    ) -> SystolicMachine:
        """The core for a program that uses so many registers."""
        if self.registers == "auto":
            least = 2 * self.register_banks * (2 if self.word == "fp2" else 1)
            settled = {**settled, "registers": max(least, used)}
        return self.machine(workload, **settled)


KEYS = SystolicKeys
