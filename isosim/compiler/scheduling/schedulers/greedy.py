"""Koziel et al. 2018, Algorithm 1: operations in source order, then repair of the parity."""

from isosim.kernel.schedule import Problem


def schedule(problem: Problem) -> list[int]:
    """The cycle in which each operation starts. The kernel's `greedy.rs` does the work."""
    return problem.greedy()
