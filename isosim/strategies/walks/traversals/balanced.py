"""Halve every subtree."""

from isosim.strategies.walks.traversal import Problem, Splits, unfold


def choose(problem: Problem) -> Splits:
    return unfold(problem.length, lambda size, _: size // 2)
