"""Fits anew the overheads, in cycles, that a machine's model takes from its paper's totals.

A paper that has any gives them in the `refit.py` of its folder.
"""

from collections.abc import Callable, Mapping

from isosim.design.machine import MACHINES
from isosim.registry import Registry

_REFITS = Registry[Callable[[], dict[str, float]]](
    "refit", ["experiments/reproductions/*/refit.py"], "refit"
)


def refitted_overheads(machine: str | None = None) -> dict[str, dict[str, float]]:
    """The fitted cycles of each overhead, for one machine or for each that has any."""
    names = [MACHINES.canonical(machine)] if machine else MACHINES.names()
    papers = {name: MACHINES[name].paper for name in names}
    return {name: _REFITS[paper]() for name, paper in papers.items() if paper in _REFITS.names()}


def design_keys_among(overheads: Mapping[str, Mapping[str, float]]) -> dict[str, dict[str, float]]:
    """The overheads that a design can set, by machine. The others are constants of the model."""
    keys: dict[str, dict[str, float]] = {}
    for machine, fitted in overheads.items():
        for name, cycles in fitted.items():
            if name in MACHINES[machine].model_fields:
                keys.setdefault(machine, {})[name] = cycles
    return keys
