"""Queue every multiple once, and push them all through each isogeny. Needs a long queue."""

from isosim.strategies.traversal import Splits, WalkProblem, unfold


def choose(problem: WalkProblem) -> Splits:
    """Splits at 1: the fewest multiplications, and the most evaluations."""
    return unfold(problem.length, lambda size, _: 1)
