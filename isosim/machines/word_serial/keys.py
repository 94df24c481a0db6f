"""`machine: word-serial`, a small core with one multiply-accumulate unit."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from isosim.algorithms.addition_chains import CHAINS
from isosim.algorithms.workload import Workload
from isosim.compiler.driver import Compilation
from isosim.compiler.rom_limit.search import RomSearch
from isosim.design.compiler_keys import CompilerKeys, RomLimit
from isosim.design.hardware_keys import LoadableKeys
from isosim.design.keys import ADDED, integer_key, key
from isosim.design.offers import Offer
from isosim.design.processor_keys import ProcessorKeys
from isosim.errors import InfeasibleError
from isosim.machines.word_serial.build import FITTED_HOST_CYCLES, WordSerialBuild
from isosim.machines.word_serial.compiler.driver import call_cycles, compile_program
from isosim.machines.word_serial.model.machine import MOST_MODULI, WordSerialMachine
from isosim.machines.word_serial.model.storage import job, program_bits
from isosim.machines.word_serial.offers import offers
from isosim.models.arithmetic import Arithmetic
from isosim.models.image import Image
from isosim.models.keccak import HashUnit
from isosim.models.technologies.technology import Technology
from isosim.strategies.expansion import WalkOptions
from isosim.strategies.stages import RoutineCycles


class WordSerialKeys(LoadableKeys):
    """The defaults stand for the coprocessor of Jao's slides, with its host's overhead."""

    paper = "jao2018"
    assumptions = ("frequency_mhz", "host_cycles")
    optimized: ClassVar[Mapping[str, object]] = ProcessorKeys.optimized

    inversion: Literal["window", "short"] = ProcessorKeys.with_default("inversion", "window")
    word_bits: int = integer_key(32, "The width of the RAM and of the multiplier", 16, 64)
    zero_words: Literal["keep", "drop"] = key("keep", "The products with the zero words of p + 1")
    host_cycles: int = integer_key(
        FITTED_HOST_CYCLES,
        "The idle cycles after each operation, for a host that starts it; the default is fitted",
        0,
        10**6,
    )
    frequency_mhz: Annotated[float, Field(ge=0.001, le=1000)] | Literal["auto"] = key(
        100.0,
        "The clock, which is assumed. With auto, it is estimated where there is a fit",
        "a number from 0.001 to 1,000, or auto",
    )
    pacing: Annotated[Literal["published", "none"], ADDED] = key(
        "published", "Whether each operation lasts as long as in the published coprocessor"
    )
    ram_ports: Annotated[Literal[1, 3], ADDED] = key(
        3, "One access to the RAM in a cycle, or two reads and a write from two copies of it"
    )
    guard_bits: Annotated[int, ADDED] = integer_key(
        0, "Further bits of each register. With any, additions do not reduce", 0, 12
    )
    sums_of_products: Annotated[bool, ADDED] = key(
        False, "With guard bits: a second buffer, so that ab + cd and ab − cd reduce once"
    )
    rom_limit_kbit: RomLimit = CompilerKeys.with_default("rom_limit_kbit", "none")
    hash_unit: Annotated[HashUnit, ADDED] = LoadableKeys.with_default("hash_unit", "none")
    max_key_bits: Annotated[int, ADDED] = LoadableKeys.with_default("max_key_bits", 4096)
    max_program_words: Annotated[int, ADDED] = LoadableKeys.with_default("max_program_words", 16384)
    max_steps: Annotated[int, ADDED] = LoadableKeys.with_default("max_steps", 8192)
    max_registers: Annotated[int, ADDED] = integer_key(
        256, "If loadable: the field elements that the RAM holds", 1, 4096
    )

    def check(self) -> None:
        """A negated factor may be as large as any register's bound, so it needs guard bits."""
        if self.sums_of_products and not self.guard_bits:
            raise InfeasibleError("sums_of_products: it needs guard_bits of 1 or more")

    def machine(self, workload: Workload) -> WordSerialMachine:
        """The hardware, with the workload's moduli."""
        program = workload.program
        primes = tuple(dict.fromkeys((program.modulus, *map(program.modulus_of, program.tasks))))
        if self.loadable and len(primes) > MOST_MODULI:
            raise InfeasibleError(
                f"loadable: a job may have {MOST_MODULI} moduli, not {len(primes)}"
            )
        return WordSerialMachine(
            primes,
            self.word_bits,
            drops_zero_words=self.zero_words == "drop",
            has_one_port=self.ram_ports == 1,
            arithmetic=Arithmetic(self.guard_bits, sums_products=self.sums_of_products),
            host_cycles=self.host_cycles,
            is_paced=self.pacing == "published",
            capacity=self.capacity(),
            max_registers=self.loadable * self.max_registers,
        )

    def compile(self, workload: Workload, walks: WalkOptions) -> Image:
        """Raises `InfeasibleError` if the workload exceeds the ROM's limit, or a loadable core."""
        image = self.compilation(workload, walks).image
        job(self.machine(workload), image)  # It refuses one that is too large.
        return image

    def routine_cycles(self, workload: Workload) -> RoutineCycles:
        """Those of its instructions, one after another."""
        return partial(call_cycles, self.machine(workload), CHAINS[self.inversion])

    def offers(self, workload: Workload, technology: Technology) -> list[Offer]:
        """The same in any technology."""
        return offers(workload)

    def load(self, workload: Workload, image: Image) -> WordSerialBuild:
        """Pairs the hardware with an image, which may be one that was compiled earlier."""
        hash_unit = self.hash_unit if workload.hashes or self.loadable else "none"
        assumed = None if self.frequency_mhz == "auto" else self.frequency_mhz
        return WordSerialBuild(self.machine(workload), image, workload.hashes, hash_unit, assumed)

    def compilation(self, workload: Workload, walks: WalkOptions) -> Compilation:
        """Of the fastest program within the ROM's limit."""
        machine, chain = self.machine(workload), CHAINS[self.inversion]
        compiler = partial(compile_program, machine, chain)
        if self.rom_limit_kbit == "none":
            return compiler(workload.program, walks)
        search = RomSearch(compiler, partial(program_bits, machine), chain, has_inverter=False)
        return search.fastest(workload.program, walks, self.rom_limit_kbit)


KEYS = WordSerialKeys
