"""De Feo, Jao and Plût's optimal strategy for a cost ratio, within the queue's depth."""

import numpy as np

from isosim.caches import cached
from isosim.strategies.traversal import Splits, WalkProblem, cheapest, leaves, unfold

_EVALUATION = 1000
"""Costs are integers in thousandths of an evaluation, so that ties are exact."""


def choose(problem: WalkProblem) -> Splits:
    """The cheapest splits when a multiplication costs `problem.ratio` evaluations."""
    return _choose(WalkProblem(problem.length, 0, problem.queue_depth, problem.ratio))


@cached(256)
def _choose(problem: WalkProblem) -> Splits:
    multiplication = round(problem.ratio * _EVALUATION)
    free = _unbounded(problem.length, multiplication)
    if max(leaf.queued for leaf in leaves(problem.length, free)) <= problem.queue_depth:
        return free
    evaluations = np.arange(problem.queue_depth + 1.0) * _EVALUATION
    multiplications = np.arange(problem.length) * multiplication
    return cheapest(problem.length, np.add.outer(evaluations, multiplications))


def _unbounded(length: int, multiplication: int) -> Splits:
    """With a queue of any depth, a subtree's best split follows from its size alone."""
    cost, best = np.zeros((2, length + 1), dtype=np.int64)
    for size in range(2, length + 1):
        split = np.arange(1, size)
        work = split * multiplication + (size - split) * _EVALUATION
        total = cost[size - 1 : 0 : -1] + cost[1:size] + work
        best[size], cost[size] = total.argmin() + 1, total.min()
    return unfold(length, lambda size, _: int(best[size]))
