"""Draws cycles from each routine of a run, and says how well their energy stands for the whole."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from isosim.models.words import ceil_div
from isosim.rtl.power.pricing import Figures
from isosim.rtl.power.recording import Moments

DEFAULT_WINDOWS = 8192
LEAST_WINDOWS = 8
"""Of any one routine, so that its spread is known as well."""
_DEVIATIONS = 1.96
"""A normal variable lies within so many standard deviations of its mean 95% of the time."""


class Routine(NamedTuple):
    """A part of a run that is sampled by itself."""

    moments: Sequence[range]
    cycles: int
    """How many cycles of the run those stand for."""


class Share(NamedTuple):
    """What one routine takes in the whole run."""

    cycles: int
    windows: int
    energy_uj: float
    sampling_error_uj: float
    """Half the width of the 95% confidence interval."""


class Sample:
    """A stratified random sample: each routine has windows in proportion to its cycles."""

    def __init__(self, routines: Mapping[str, Routine], windows: int, seed: int) -> None:
        self._routines = routines
        self.cycles = sum(routine.cycles for routine in routines.values())
        random = np.random.default_rng(seed)
        self._drawn = {
            name: _draw(routine.moments, ceil_div(windows * routine.cycles, self.cycles), random)
            for name, routine in routines.items()
        }
        self.moments: Moments = np.concatenate(list(self._drawn.values()))
        """The cycle that each window measures."""
        counts = [len(drawn) for drawn in self._drawn.values()]
        cycles = np.array([routine.cycles for routine in routines.values()])
        self.weights: Figures = np.repeat(cycles / counts, counts)
        """The cycles that each window stands for."""

    def shares(self, pj: Figures) -> dict[str, Share]:
        """From the energy of each window, with the dearest routine first."""
        shares, first = {}, 0
        for name, drawn in self._drawn.items():
            routine, uj = self._routines[name], pj[first : first + len(drawn)] / 1e6
            first += len(drawn)
            unseen = 1 - len(drawn) / sum(map(len, routine.moments))
            deviation = np.sqrt(uj.var(ddof=1) / len(drawn) * unseen) if unseen else 0
            energy, error = routine.cycles * uj.mean(), routine.cycles * _DEVIATIONS * deviation
            shares[name] = Share(routine.cycles, len(drawn), float(energy), float(error))
        return dict(sorted(shares.items(), key=lambda item: -item[1].energy_uj))


def _draw(stretches: Sequence[range], wanted: int, random: np.random.Generator) -> Moments:
    """No moment comes twice."""
    ends = np.cumsum([len(stretch) for stretch in stretches])
    chosen = random.choice(ends[-1], min(ends[-1], max(wanted, LEAST_WINDOWS)), replace=False)
    at = np.searchsorted(ends, chosen, side="right")
    moments: Moments = np.array([stretch.stop for stretch in stretches])[at] - ends[at] + chosen
    return moments
