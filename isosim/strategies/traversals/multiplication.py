"""Queue one point, and multiply all the way down from it for each isogeny."""

from isosim.strategies.traversal import Splits, WalkProblem, unfold


def choose(problem: WalkProblem) -> Splits:
    """Splits n leaves at n − 1: the fewest evaluations, and the most multiplications."""
    return unfold(problem.length, lambda size, _: size - 1)
