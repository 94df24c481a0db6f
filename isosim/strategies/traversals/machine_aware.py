"""The optimal strategy under the machine's own cycles, within its queue and its registers."""

from isosim.errors import InfeasibleError
from isosim.strategies.traversal import Splits, WalkProblem, cheapest


def choose(problem: WalkProblem) -> Splits:
    """The splits whose stages take the fewest cycles, if the machine gives its cycles."""
    if problem.stage_cycles is None:
        raise InfeasibleError(
            "strategy: machine-aware needs the cycles of each routine, which this machine's "
            "compiler does not give; use ratio, with strategy_ratio"
        )
    return cheapest(problem.length, problem.stage_cycles())
