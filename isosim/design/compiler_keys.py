"""The keys of a machine that uses the shared compiler, as the systolic core does."""

from abc import abstractmethod
from collections.abc import Mapping
from functools import partial
from typing import Annotated, ClassVar, Literal, TypeAlias

from pydantic import Field

from isosim.algorithms.addition_chains import CHAINS
from isosim.algorithms.program import Program
from isosim.algorithms.workload import Workload
from isosim.compiler.driver import Compilation, Compiler
from isosim.compiler.rom_limit.search import RomSearch
from isosim.compiler.target import Target
from isosim.design.hardware_keys import HardwareKeys
from isosim.design.keys import ADDED, key
from isosim.design.scheduler_keys import SchedulerKeys
from isosim.errors import InputError
from isosim.models.image import Image
from isosim.strategies.expansion import WalkOptions
from isosim.strategies.stages import RoutineCycles

_MOST_KBIT = 1_000_000
_Kbit: TypeAlias = Annotated[int, Field(ge=1, le=_MOST_KBIT)]
RomLimit: TypeAlias = Annotated[_Kbit | Literal["none"], ADDED]


class CompilerKeys(SchedulerKeys, HardwareKeys):
    """A subclass adds its hardware's keys, and the methods `target` and `load`."""

    optimized: ClassVar[Mapping[str, object]] = {
        "scheduler": "search",
        "strategy": "machine-aware",
        "overlap": True,
        "inversion": "shallow",
        "formulas": "shallow",
    }
    program_keys = ("overlap",)

    overlap: bool = key(False, "Run point multiplications beside pending evaluations, for more ROM")
    inversion: Literal["window", "short", "shallow"] = key(
        "window", "The addition chain: 4-bit windows, few products, or few products in a row"
    )
    rom_limit_kbit: RomLimit = key(
        "none",
        "The most ROM of one core, in 1,000 bits. The compiler gives up cycles to stay within it",
        f"an integer from 1 to {_MOST_KBIT:,}, or none",
    )

    @abstractmethod
    def target(self, workload: Workload) -> Target:
        """What the compiler may rely on, with these keys and for this workload's prime."""

    def compile(self, workload: Workload, walks: WalkOptions) -> Image:
        """Raises `InfeasibleError` if the workload does not fit the register file or the ROM."""
        return self.compilation(workload, walks).image

    def routine_cycles(self, workload: Workload) -> RoutineCycles:
        """Those of its first schedule, with the controller's for the call."""
        return self._compiler(self._checked(self.target(workload)), workload.program).cycles

    def compilation(self, workload: Workload, walks: WalkOptions) -> Compilation:
        """Of the fastest program within the ROM's limit."""
        walks = walks._replace(overlap=self.overlap)
        if self.rom_limit_kbit == "none":
            return self._settled_compilation(workload, workload.program, walks)
        search = RomSearch(
            compile=partial(self._settled_compilation, workload),
            rom_bits=lambda image: self.load(workload, image).rom_bits(),
            chain=CHAINS[self.inversion],
            has_inverter=self._checked(self.target(workload)).instructions.inverts,
        )
        return search.fastest(workload.program, walks, self.rom_limit_kbit)

    def _settled_compilation(
        self, workload: Workload, program: Program, walks: WalkOptions
    ) -> Compilation:
        """Of the workload's program, or an equal one. A machine may settle keys of its own here."""
        return self._compiler(self._checked(self.target(workload)), program).compile(program, walks)

    def _compiler(self, target: Target, program: Program) -> Compiler:
        return Compiler(target, program.modulus, self.tuned_scheduler(), CHAINS[self.inversion])

    def _checked(self, target: object) -> Target:
        if not isinstance(target, Target):
            raise InputError(
                f"machine: {type(self).__name__}.target must return a Target, not {target!r}"
            )
        return target
