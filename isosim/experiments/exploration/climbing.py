"""Improves a design's hardware for a goal, on forecasts alone."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from heapq import nsmallest
from operator import itemgetter
from typing import TypeAlias

from isosim.errors import InfeasibleError
from isosim.experiments.exploration.families import Choice, Chosen
from isosim.experiments.exploration.goals import Aims, Goal, Guess, clock_weight

_PERIODS = (0.65, 0.85, 1.15, 1.35)
"""The periods that are aimed at, as multiples of the design's own."""
_OVERSHOOT = 3
"""What a path beyond such a period costs, against the period itself."""
_EXCESS = 0.5
"""What a broken limit costs, against the goal, in a change that a second one is to mend."""
_MENDED = 2
"""So many such changes are tried, and as many that gain cycles but lose more clock."""
_FIRST = itemgetter(0)

_Rank: TypeAlias = Callable[[Guess], tuple[float, ...]]


class Climber:
    """Changes one choice at a time, and several where one alone cannot gain.

    The clock is that of the slowest path, so a faster one may need a change in each unit, and a
    slower one only pays if each unit makes use of it. So the climber also aims at other periods:
    for a fixed period, each unit can be chosen by itself.
    """

    def __init__(
        self, forecast: Callable[[Chosen], Guess], choices: Sequence[Choice], aims: Aims
    ) -> None:
        self._forecast, self._choices, self._aims = forecast, choices, aims
        self.seen: dict[frozenset[object], Guess | None] = {}
        """Each design that was forecast, or None if it cannot be built."""

    def climb(self, start: Chosen, goal: Goal) -> Guess:
        """From the best design that has been seen, to one that no move improves."""
        rank = partial(self._rank, goal)
        self._guess(start)
        best = min(filter(None, self.seen.values()), key=rank)
        while True:
            moved = self._combined(best, rank)
            if moved is best:
                moved = min([best, *self._leaps(best, goal)], key=rank)
            if moved is best:
                return best
            best = moved

    def _leaps(self, base: Guess, goal: Goal) -> list[Guess]:
        """To other periods, and through designs that would gain but for a limit or the clock."""
        period, rank = max(base.paths_ns.values(), default=0), partial(self._rank, goal)
        aimed = (partial(self._rank_at, goal, factor * period) for factor in _PERIODS if period)
        leaps = [self._combined(base, each) for each in aimed]
        own, too_large, too_slow = self._aims.score(base, goal), [], []
        for _, near in self._neighbours(base):
            excess, cost = self._aims.score(near, goal)
            at_own_clock = cost + clock_weight(goal) * math.log(_clock(near) / _clock(base))
            if cost < own.cost:
                too_large.append((_EXCESS * excess + cost, near))
            elif at_own_clock < own.cost and excess <= own.excess:
                too_slow.append((at_own_clock, near))
        blocked = nsmallest(_MENDED, too_large, _FIRST) + nsmallest(_MENDED, too_slow, _FIRST)
        return leaps + [self._combined(near, rank) for _, near in blocked]

    def _combined(self, base: Guess, rank: _Rank) -> Guess:
        """Makes the changes that gain alone, from the best on, as long as they still gain."""
        own, best = rank(base), base
        gaining = [(rank(near), change) for change, near in self._neighbours(base)]
        changed: set[str] = set()
        for _, change in sorted((pair for pair in gaining if pair[0] < own), key=lambda p: p[0]):
            if changed.isdisjoint(change):
                trial = self._guess(best.keys | change)
                if trial and rank(trial) < rank(best):
                    best = trial
                    changed.update(change)
        return best

    def _neighbours(self, base: Guess) -> list[tuple[Chosen, Guess]]:
        changes = (change for choice in self._choices for change in choice)
        others = (change for change in changes if not change.items() <= base.keys.items())
        return [(change, near) for change in others if (near := self._guess(base.keys | change))]

    def _guess(self, keys: Chosen) -> Guess | None:
        name = frozenset(keys.items())
        if name not in self.seen:
            try:
                self.seen[name] = self._forecast(keys)
            except InfeasibleError:
                self.seen[name] = None
        return self.seen[name]

    def _rank(self, goal: Goal, guess: Guess) -> tuple[float, float, int]:
        """Of equal designs, the one with earlier alternatives wins."""
        places = (
            place
            for choice in self._choices
            for place, alternative in enumerate(choice)
            if alternative.items() <= guess.keys.items()
        )
        return *self._aims.score(guess, goal), sum(places)

    def _rank_at(self, goal: Goal, period: float, guess: Guess) -> tuple[float, float]:
        """As if the clock had this period, with a price on each path that is longer."""
        excess, cost = self._aims.score(guess, goal)
        lengths = [math.log(delay / period) for delay in guess.paths_ns.values() if delay > 0]
        overshoot = sum(length for length in lengths if length > 0)
        own = math.log(1000 / guess.figures.get("clock_mhz", 1000 / period) / period)
        return excess, cost + clock_weight(goal) * (_OVERSHOOT * overshoot - own)


def _clock(guess: Guess) -> float:
    """A forecast without a clock loses none."""
    return guess.figures.get("clock_mhz", 1)
