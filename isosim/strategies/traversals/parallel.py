"""Hutchinson and Karabina's strategy for a cost ratio and `parallel_evaluations` cores."""

from isosim.strategies.lockstep import Cores
from isosim.strategies.traversal import Splits, WalkProblem

_EVALUATION = 1000


def choose(problem: WalkProblem) -> Splits:
    """The cheapest splits when a round of `problem.cores` evaluations costs as much as one."""
    multiplication = round(problem.ratio * _EVALUATION)
    cores = Cores(problem.cores, multiplication, _EVALUATION, problem.passengers)
    return cores.strategy(problem.length, problem.queue_depth)
