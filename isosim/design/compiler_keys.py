"""The keys of a machine that uses the shared compiler, as the systolic core does."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Literal

from isosim.algorithms.addition_chains import CHAINS
from isosim.algorithms.workload import Workload
from isosim.compiler.driver import Compilation, Compiler
from isosim.compiler.scheduling.analysis import Analysis
from isosim.compiler.target import Target
from isosim.design.hardware_keys import HardwareKeys
from isosim.design.keys import key
from isosim.design.scheduler_keys import SchedulerKeys
from isosim.errors import InputError
from isosim.models.image import Image
from isosim.strategies.expansion import WalkOptions


class CompilerKeys(SchedulerKeys, HardwareKeys):
    """A subclass adds its hardware's keys, and the methods `target` and `load`."""

    optimized: ClassVar[Mapping[str, object]] = {
        "scheduler": "search",
        "strategy": "machine-aware",
        "overlap": True,
        "inversion": "shallow",
        "formulas": "shallow",
    }

    overlap: bool = key(False, "Run point multiplications beside pending evaluations, for more ROM")
    inversion: Literal["window", "short", "shallow"] = key(
        "window", "The addition chain: 4-bit windows, few products, or few products in a row"
    )

    @abstractmethod
    def target(self, workload: Workload) -> Target:
        """What the compiler may rely on, with these keys and for this workload's prime."""

    def compile(self, workload: Workload, walks: WalkOptions) -> Image:
        """Raises `InfeasibleError` if the workload does not fit the register file."""
        return self._compilation(self.target(workload), workload, walks).image

    def analyse(self, workload: Workload, walks: WalkOptions) -> Analysis:
        """For `explain`: the strategy of each walk, and each routine's schedule and bounds."""
        return self._compilation(self.target(workload), workload, walks).analysis()

    def _compilation(self, target: object, workload: Workload, walks: WalkOptions) -> Compilation:
        if not isinstance(target, Target):
            raise InputError(
                f"machine: {type(self).__name__}.target must return a Target, not {target!r}"
            )
        modulus = workload.program.modulus
        compiler = Compiler(target, modulus, self.tuned_scheduler(), CHAINS[self.inversion])
        return compiler.compile(workload.program, walks._replace(overlap=self.overlap))
