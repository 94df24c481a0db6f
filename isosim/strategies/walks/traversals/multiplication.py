"""Queue one point, and multiply all the way down from it for each isogeny."""

from isosim.strategies.walks.traversal import Problem, Splits, unfold


def choose(problem: Problem) -> Splits:
    return unfold(problem.length, lambda size, _: size - 1)
