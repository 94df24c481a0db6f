"""What the search aims at, and how it ranks the designs that it has figures for."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from isosim.experiments.config.axes import AXES, MEMORY_FIGURES, on_technology
from isosim.experiments.config.loading import Settings
from isosim.experiments.exploration.families import Chosen
from isosim.models.technologies.devices import Device

ROOMY = 0.8
"""A design that uses more than this share of any resource leaves the router little room."""
_CLOCK_LOST_WHEN_FULL = 0.03
"""The search prefers room by this much. No reported figure includes it."""
_TIE_BREAK = 0.003
"""The weight of the other objectives in a goal that has only one."""
_THROUGHPUT = "operations_per_second"
_MOST_CORES = 256

Goal: TypeAlias = Mapping[str, float]
"""The figures whose weighted geometric mean is to be as good as it can be."""


class Guess(NamedTuple):
    """A design with the figures of a draft or a forecast. They steer, and are never reported."""

    keys: Chosen
    figures: Mapping[str, float]
    """Each axis that is known."""
    paths_ns: Mapping[str, float]


class Score(NamedTuple):
    """Less is better. Both parts are logarithms."""

    excess: float
    """How far the limits and the device's capacities are exceeded."""
    cost: float


@dataclass(frozen=True)
class Aims:
    """The objectives and the limits of one exploration."""

    objectives: tuple[str, ...]
    usual: tuple[str, str]
    """The technology's figure of area, and time."""
    limits: Mapping[str, float]
    capacity: Mapping[str, float]
    chooses_cores: bool

    @staticmethod
    def of(settings: Settings, device: Device, may_choose_cores: bool) -> "Aims":
        """`settings` must hold the objectives, and not leave them to the technology."""
        objectives = on_technology(settings.objectives, device.technology)
        capacity = {name: most for name, most in device.capacity.items() if most is not None}
        chooses = _THROUGHPUT in (*objectives, *settings.limits) and may_choose_cores
        usual = device.technology.usual_area, "time_ms"
        return Aims(objectives, usual, settings.limits, capacity, chooses)

    def main_goals(self) -> list[Goal]:
        """Each objective alone and all together, and the same for area and time."""
        goals: list[Goal] = []
        for names in self.objectives, self.usual:
            alone = ({**dict.fromkeys(names, _TIE_BREAK), name: 1} for name in names)
            together = dict.fromkeys(names, 1 / len(names))
            goals += [goal for goal in (together, *alone) if goal not in goals]
        return goals

    def between_goals(self) -> list[Goal]:
        """Those that fill the front between the main goals' designs."""
        names = self.objectives
        return [{**dict.fromkeys(names, 0.25), name: 0.75} for name in names] if names[1:] else []

    def score(self, guess: Guess, goal: Goal) -> Score:
        """With the number of cores that suits the goal, if the search chooses it."""
        return min(self._score(each.figures, goal) for each in self.with_cores(guess, steps=1))

    def best_form(self, guess: Guess, goal: Goal) -> Guess:
        """The design that has that score."""
        return min(self.with_cores(guess, 1), key=lambda each: self._score(each.figures, goal))

    def fill(self, figures: Mapping[str, Any]) -> dict[str, float]:
        """The share of each of the device's resources that a design uses."""
        known = (name for name in self.capacity if figures.get(name))
        return {name: figures[name] / max(self.capacity[name], 1e-9) for name in known}

    def with_cores(self, guess: Guess, steps: int) -> list[Guess]:
        """Copies of one core, from the fewest that are fast enough to the most that fit."""
        figures = guess.figures
        if not self.chooses_cores or _THROUGHPUT not in figures:
            return [guess]
        bounds = (*self.capacity.items(), *self.limits.items())
        growing = [(most, figures.get(name)) for name, most in bounds if _grows(name)]
        fitting = (most // used for most, used in growing if used)
        most = max(1, int(min([_MOST_CORES, *fitting])))
        least = math.ceil(self.limits.get(_THROUGHPUT, 0) / figures[_THROUGHPUT])
        spread = np.geomspace(min(max(least, 1), most), most, steps + 1)
        return [_copies(guess, cores) for cores in sorted({round(count) for count in spread})]

    def spread_front(self, guesses: Iterable[Guess], count: int) -> list[Guess]:
        """Up to `count` of the guesses that no other beats, as far from each other as can be."""
        scored = [
            (guess, [self._score(guess.figures, {name: 1}) for name in self.objectives])
            for guess in guesses
        ]
        scored = [pair for pair in scored if not any(score.excess for score in pair[1])]
        scored.sort(key=lambda pair: pair[1])
        costs = np.array([[score.cost for score in scores] for _, scores in scored])
        front: list[int] = []
        for at in range(len(scored)):  # In this order, none beats one that came before.
            if not (costs[front] <= costs[at]).all(axis=1).any():
                front.append(at)
        chosen = front[:1]
        while len(chosen) < min(count, len(front)):
            gaps = np.abs(costs[front, None] - costs[chosen]).sum(axis=2).min(axis=1)
            chosen.append(front[int(gaps.argmax())])
        return [scored[at][0] for at in chosen]

    def _score(self, figures: Mapping[str, float], goal: Goal) -> Score:
        if not all(name in figures for name in (*goal, *self.limits)):
            return Score(math.inf, math.inf)
        shares = self.fill(figures).values()
        over = [_cost(name, figures[name]) - _cost(name, at) for name, at in self.limits.items()]
        excess = sum(max(0, each) for each in (*over, *map(math.log, shares)))
        crowding = min(1, max(0, (max(shares, default=0) - ROOMY) / (1 - ROOMY)))
        cost = sum(weight * _cost(name, figures[name]) for name, weight in goal.items())
        cost += clock_weight(goal) * _CLOCK_LOST_WHEN_FULL * crowding
        return Score(round(excess, 9), round(cost, 9))


def clock_weight(goal: Goal) -> float:
    """The power of the clock's period in the goal."""
    timed = {"time_ms", "clock_mhz", "latency_ms", _THROUGHPUT}
    return sum(weight for name, weight in goal.items() if timed.intersection(AXES[name].factors))


def _cost(name: str, value: float) -> float:
    """A count may be 0, which has no logarithm."""
    return math.log(max(value, 1e-9)) * (-1 if AXES[name].maximise else 1)


def _grows(name: str) -> bool:
    """Whether each further core adds as much to this figure as the first, and so can run out."""
    return AXES[name].needs_area or name in (*MEMORY_FIGURES, "power_mw")


def _copies(guess: Guess, cores: int) -> Guess:
    figures = {
        name: value * cores if _grows(name) or name == _THROUGHPUT else value
        for name, value in guess.figures.items()
    }
    return Guess(guess.keys | {"cores": cores}, figures, guess.paths_ns)


def known(figures: Mapping[str, Any]) -> dict[str, float]:
    """Those of the axes that have a value."""
    return {name: figures[name] for name in AXES if figures.get(name) is not None}
