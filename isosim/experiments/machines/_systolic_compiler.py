"""The keys that steer the systolic core's compiler."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, ClassVar, Literal

from isosim.algorithms.chains import CHAINS
from isosim.algorithms.workload import Workload
from isosim.experiments.backend import MachineKeys
from isosim.experiments.keys import integer_key, key, name_in
from isosim.models.image import Image
from isosim.models.systolic.machine import SystolicMachine
from isosim.strategies.analysis import Analysis
from isosim.strategies.scheduling import SCHEDULERS, Optimiser
from isosim.strategies.systolic.compiler import Compiler
from isosim.strategies.walks import WalkOptions


class CompilerKeys(MachineKeys):
    optimized: ClassVar[Mapping[str, object]] = {
        "formulas": "shallow",
        "scheduler": "search",
        "strategy": "machine-aware",
        "overlap": True,
        "inversion": "shallow",
    }

    scheduler: Annotated[str, name_in(SCHEDULERS)] = key(
        "greedy", "How a routine's operations get their cycles", " or ".join(SCHEDULERS.names())
    )
    search_steps: int = integer_key(
        Optimiser.steps, "For `search` and `exact`: the moves tried on a routine", 0, 10_000_000
    )
    search_seed: int = integer_key(0, "For `search` and `exact`: draws the moves", 0, 2**31 - 1)
    solver_budget: float = key(
        Optimiser.solver_budget,
        "For `exact`: CP-SAT's deterministic seconds for a routine",
        "a number from 0 to 3,600",
        ge=0,
        le=3600,
    )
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
        scheduler = SCHEDULERS[self.scheduler]
        if isinstance(scheduler, Optimiser):
            scheduler = replace(
                scheduler,
                steps=self.search_steps,
                seed=self.search_seed,
                solver_budget=self.solver_budget,
            )
        return Compiler(machine, scheduler, CHAINS[self.inversion])
