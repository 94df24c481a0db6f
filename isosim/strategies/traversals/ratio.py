"""De Feo, Jao and Plût's optimal strategy for a cost ratio, within the queue's depth."""

import numpy as np
from numpy.typing import NDArray

from isosim.caches import cached
from isosim.strategies.traversal import Splits, WalkProblem, leaves, unfold

_EVALUATION = 1000
"""Costs are integers in thousandths of an evaluation, so that ties are exact."""

_UNREACHABLE = 1 << 50


def choose(problem: WalkProblem) -> Splits:
    """The cheapest splits when a multiplication costs `problem.ratio` evaluations."""
    return _choose(WalkProblem(problem.length, 0, problem.queue_depth, problem.ratio))


@cached(256)
def _choose(problem: WalkProblem) -> Splits:
    multiplication = round(problem.ratio * _EVALUATION)
    free = _best_splits(problem.length, multiplication, None)
    splits = unfold(problem.length, lambda size, _: int(free[0, size]))
    if max(leaf.queued for leaf in leaves(problem.length, splits)) <= problem.queue_depth:
        return splits
    bounded = _best_splits(problem.length, multiplication, problem.queue_depth)
    return unfold(problem.length, lambda size, queued: int(bounded[queued, size]))


def _best_splits(length: int, multiplication: int, depth: int | None) -> NDArray[np.int64]:
    """The best split by (points already queued, leaves). With no depth there is one row."""
    rows = depth or 1
    cost = np.full((rows + 1, length + 1), _UNREACHABLE)
    cost[:, 1] = 0
    best = np.zeros((rows, length + 1), dtype=np.int64)
    # The first subtree is walked with one more point in the queue.
    first, second = cost[1:] if depth else cost[:1], cost[:rows]
    for size in range(2, length + 1):
        split = np.arange(1, size)
        work = split * multiplication + (size - split) * _EVALUATION
        total = first[:, size - 1 : 0 : -1] + second[:, 1:size] + work
        best[:, size] = total.argmin(axis=1) + 1
        cost[:rows, size] = total.min(axis=1)
    return best
