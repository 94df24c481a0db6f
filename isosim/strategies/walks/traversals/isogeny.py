"""Queue every multiple once, and push them all through each isogeny. Needs a long queue."""

from isosim.strategies.walks.traversal import Problem, Splits, unfold


def choose(problem: Problem) -> Splits:
    return unfold(problem.length, lambda size, _: 1)
