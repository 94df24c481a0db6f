"""The keys that steer the systolic core's compiler."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Literal

from isosim.algorithms.addition_chains import CHAINS
from isosim.algorithms.workload import Workload
from isosim.design.keys import key
from isosim.design.scheduler_keys import SchedulerKeys
from isosim.machines.systolic.compiler.compiler import Compiler
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.models.image import Image
from isosim.strategies.scheduling.analysis import Analysis
from isosim.strategies.walks.expansion import WalkOptions


class CompilerKeys(SchedulerKeys):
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
    def machine(self, workload: Workload) -> SystolicMachine: ...

    def compile_for(
        self, machine: SystolicMachine, workload: Workload, walks: WalkOptions
    ) -> Image:
        options = walks._replace(overlap=self.overlap)
        return self._compiler(machine).compile(workload.program, options).image

    def analyse(self, workload: Workload, walks: WalkOptions) -> Analysis:
        options = walks._replace(overlap=self.overlap)
        return self._compiler(self.machine(workload)).analyse(workload.program, options)

    def _compiler(self, machine: SystolicMachine) -> Compiler:
        return Compiler(machine, self.tuned_scheduler(), CHAINS[self.inversion])
