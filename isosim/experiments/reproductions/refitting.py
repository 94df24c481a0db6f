"""Fits anew the design keys whose defaults come from a paper's cycles."""

from collections.abc import Callable

from isosim.design.machine import MACHINES
from isosim.registry import Registry

_REFITS = Registry[Callable[[], dict[str, float]]](
    "refit", ["experiments/reproductions/*/refit.py"], "refit"
)


def refitted_keys(machine: str | None = None) -> dict[str, dict[str, float]]:
    """The fitted value of each such key, for one machine or for each that has any."""
    names = [MACHINES.canonical(machine)] if machine else MACHINES.names()
    papers = {name: MACHINES[name].paper for name in names}
    return {name: _REFITS[paper]() for name, paper in papers.items() if paper in _REFITS.names()}
