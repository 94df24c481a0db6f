"""Halve every subtree."""

from isosim.strategies.traversal import Splits, WalkProblem, unfold


def choose(problem: WalkProblem) -> Splits:
    """Splits n leaves at n / 2, rounded down, whatever the costs."""
    return unfold(problem.length, lambda size, _: size // 2)
