"""Looks for the front of a large space with Optuna's NSGA-II.

The choices follow from the seed and the results alone, so a search resumes by replaying itself
from the store, and does not depend on the number of workers.
"""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from isosim.errors import ToolError
from isosim.experiments.config.loading import Config
from isosim.experiments.results.front import Row, candidates, costs
from isosim.experiments.sweeps.planning import Plan
from isosim.experiments.sweeps.points import PointTask

_GENERATIONS = 25
_LEAST_POPULATION = 8
_IDLE_ROUNDS = 3
"""After so many generations with nothing new, points are drawn at random."""


def search(plan: Plan, budget: int, evaluate: Callable[[Sequence[PointTask]], list[Row]]) -> None:
    """Evaluates `budget` different designs, or all that there are."""
    config, objectives = plan.config, plan.config.settings.objectives
    if budget >= config.size:
        evaluate(plan.tasks(range(config.size)))
        return
    population = max(budget // _GENERATIONS, _LEAST_POPULATION)
    study, genes = _study(len(objectives), population, plan.seed), _Genes(config)
    known: dict[str, list[float]] = {}
    random, idle = Random(plan.seed), 0
    while len(known) < budget and idle < 20 * _IDLE_ROUNDS:
        if idle >= _IDLE_ROUNDS:
            for _ in range(population):
                study.enqueue_trial(genes.draw(random))
        trials = [study.ask(genes.distributions) for _ in range(population)]
        positions = [genes.position(trial.params) for trial in trials]
        tasks = [plan.task(position, config.design_at(position)) for position in positions]
        new = list({task.key: task for task in tasks if task.key not in known}.values())
        new = new[: budget - len(known)]
        for task, row in zip(new, evaluate(new), strict=True):
            usable = candidates([row], objectives)
            known[task.key] = costs(row, objectives) if usable else [math.inf] * len(objectives)
        for trial, task in zip(trials, tasks, strict=True):
            if task.key in known:
                study.tell(trial, known[task.key])
        idle = 0 if new else idle + 1


def _study(objectives: int, population: int, seed: int) -> Any:
    try:
        import optuna
    except ImportError:
        raise ToolError("search needs Optuna: pip install 'isosim[search]'") from None
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.NSGAIISampler(population_size=population, seed=seed % 2**32)
    return optuna.create_study(directions=["minimize"] * objectives, sampler=sampler)


class _Genes:
    """A gene for the block, and one for each swept key. Blocks share those that they agree on."""

    def __init__(self, config: Config) -> None:
        from optuna.distributions import IntDistribution

        self._blocks = config.blocks
        self._sizes = {"block": len(config.blocks)} | {
            f"{name} of {len(values)}": len(values)
            for block in config.blocks
            for name, values in block.values.items()
        }
        self._sizes = {gene: size for gene, size in self._sizes.items() if size > 1}
        self.distributions = {
            gene: IntDistribution(0, size - 1) for gene, size in self._sizes.items()
        }

    def draw(self, random: Random) -> dict[str, int]:
        return {gene: random.randrange(size) for gene, size in self._sizes.items()}

    def position(self, genes: dict[str, int]) -> int:
        at = genes.get("block", 0)
        block = self._blocks[at]
        choices = {
            name: genes.get(f"{name} of {len(values)}", 0) for name, values in block.values.items()
        }
        return sum(earlier.size for earlier in self._blocks[:at]) + block.index(choices)
