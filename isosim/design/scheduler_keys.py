"""The keys of a machine whose routines go through `SCHEDULERS`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, ClassVar

from isosim.compiler.scheduling.schedule import SCHEDULERS, Optimiser, Scheduler
from isosim.design.keys import integer_key, key, name_in
from isosim.design.machine import MachineKeys

SchedulerKey = Annotated[str, name_in(SCHEDULERS)]


class SchedulerKeys(MachineKeys):
    """The choice of scheduler, and the budgets of those that search."""

    assumptions: ClassVar[tuple[str, ...]] = ("search_seed", "solver_budget")
    draft_keys: ClassVar[Mapping[str, object]] = {"search_steps": 0, "solver_budget": 0}

    scheduler: SchedulerKey = key(
        "greedy", "How a routine's operations get their cycles", " or ".join(SCHEDULERS.names())
    )
    search_steps: int = integer_key(
        Optimiser.steps,
        "For `search` and `exact`: the most effort on one routine, in moves",
        0,
        10_000_000,
    )
    search_seed: int = integer_key(0, "For `search` and `exact`: draws the moves", 0, 2**31 - 1)
    solver_budget: float = key(
        Optimiser.solver_budget,
        "For `exact`: CP-SAT's deterministic seconds for a routine",
        "a number from 0 to 3,600",
        ge=0,
        le=3600,
    )

    def idle_keys(self) -> list[str]:
        """Only an `Optimiser` searches, and only a subclass of it can have a solver."""
        scheduler = SCHEDULERS[self.scheduler]
        if not isinstance(scheduler, Optimiser):
            return ["search_steps", "search_seed", "solver_budget"]
        return ["solver_budget"] if type(scheduler) is Optimiser else []

    def tuned_scheduler(self) -> Scheduler:
        """The chosen scheduler, with this design's budgets and seed if it searches."""
        scheduler = SCHEDULERS[self.scheduler]
        if not isinstance(scheduler, Optimiser):
            return scheduler
        return replace(
            scheduler,
            steps=self.search_steps,
            seed=self.search_seed,
            solver_budget=self.solver_budget,
        )
