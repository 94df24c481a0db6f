"""Fits anew the overheads, in cycles, that a machine's model takes from its paper's totals.

A paper that has any gives them in the `refit.py` of its folder.
"""

from collections.abc import Callable

from isosim.design.machine import MACHINES
from isosim.registry import Registry

_REFITS = Registry[Callable[[], dict[str, float]]](
    "refit", ["experiments/reproductions/*/refit.py"], "refit"
)


def refitted_overheads(machine: str | None = None) -> dict[str, dict[str, float]]:
    """The fitted cycles by each overhead's design key, for one machine or for all."""
    names = [MACHINES.canonical(machine)] if machine else MACHINES.names()
    papers = {name: MACHINES[name].paper for name in names}
    return {name: _REFITS[paper]() for name, paper in papers.items() if paper in _REFITS.names()}
