"""Halve every subtree."""

from isosim.strategies.walks.traversal import Splits, WalkProblem, unfold


def choose(problem: WalkProblem) -> Splits:
    return unfold(problem.length, lambda size, _: size // 2)
