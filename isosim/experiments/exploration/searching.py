"""The rounds of an exploration, which end in the designs that get the full optimiser.

Each choice follows from the answers alone, so the search resumes by replaying itself from the
store, and does not depend on the number of workers.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from operator import or_
from typing import NamedTuple, TypeAlias

from isosim.errors import InputError
from isosim.experiments.config.axes import AXES, ENERGY_FIGURES
from isosim.experiments.exploration.families import Choice, Chosen, Family
from isosim.experiments.exploration.goals import Aims, Goal, Guess, Score
from isosim.experiments.exploration.steps import Answer, Climb, Step, Steps

_PROGRAM_ROUNDS, _ROM_ROUNDS = 4, 3
ROUNDS = 3 + _PROGRAM_ROUNDS + _ROM_ROUNDS
_FIRST_PROBES, _LATER_PROBES = 5, 12
_FRONT_POINTS = 10
_COUNTS_OF_CORES = 5

# Each of these is a share of a goal's figure.
_FAMILY_DOUBT = 0.35
"""A family is climbed for a goal if its first climb came so near to the best design."""
_FORECAST_DOUBT = 0.2
"""A summit is drafted if it is so near to the best design for its goal."""
_DRAFT_DOUBT = 0.02
"""The full optimiser gains more on some designs than on others, by about this much."""
_LEAST_GAIN = 0.003
"""A goal that gains less in a round is left alone."""
_NEW_PROGRAM = 0.015
"""After moves that gain so much, other hardware may suit the program."""

_ROM_LIMIT = "rom_limit_kbit"
_PACKED, _LEANER = (0.9,), (0.85, 0.7)
"""The first limit on the ROM, which packing mostly meets, and the further ones, as shares of it."""


class _Found(NamedTuple):
    family: Family
    guess: Guess
    can_forecast: bool


class _Start(NamedTuple):
    """Where a climb begins."""

    family: Family
    keys: Chosen
    choices: Sequence[Choice]
    goals: Sequence[Goal]


class _Pursuit(NamedTuple):
    """A goal that is still gaining."""

    goal: Goal
    earlier: Chosen | None = None
    """The keys of its best draft a round ago."""


_Moves: TypeAlias = Callable[[_Found, _Pursuit], list[Chosen]]


class Search:
    """Holds all that has been found. `run` gives the answer to each of some steps.

    A *summit* is the forecast at which a climb ends, and a *move* a change that must be drafted.
    """

    def __init__(
        self,
        families: Sequence[Family],
        aims: Aims,
        steps: Steps,
        run: Callable[[Sequence[Step]], list[Answer]],
    ) -> None:
        self._families, self._aims, self._steps, self._run = families, aims, steps, run
        self.drafts: dict[frozenset[object], _Found] = {}
        self.firsts: list[tuple[Family, Answer]] = []
        """Each family, with the answer for the design that its search began at."""
        self._guesses: list[tuple[Family, Guess]] = []
        """The drafts, and the forecasts on each climb's front."""

    def rounds(self) -> Iterator[None]:
        """Yields `ROUNDS` times. The ROM comes last, as packing it makes each draft slow."""
        first, *others = main = self._aims.main_goals()
        self._begin(first)
        yield
        self._climb(self._contenders(first, [*others, *self._aims.between_goals()]), _FIRST_PROBES)
        yield
        pursuits = list(map(_Pursuit, main))
        for count in range(_PROGRAM_ROUNDS):
            pursuits = self._improve(pursuits, self._program_moves, always_climbs=count == 0)
            yield
        self._climb([start for goal in main for start in self._runner_up(goal)], _LATER_PROBES)
        yield
        pursuits = list(map(_Pursuit, main))
        for _ in range(_ROM_ROUNDS):
            pursuits = self._improve(pursuits, self._rom_moves)
            yield

    def finalists(self) -> list[Chosen]:
        """The two best drafts for each main goal, and a spread of the front between them."""
        aims, chosen = self._aims, []
        for goal in aims.main_goals():
            by_score = {aims.score(each.guess, goal): each for each in self._ranked(goal)[::-1]}
            for score in sorted(by_score)[:2]:
                if _is_near(score, min(by_score), _DRAFT_DOUBT):
                    chosen.append(aims.best_form(by_score[score].guess, goal))
        guesses = (guess for _, guess in self._guesses)
        forms = (form for guess in guesses for form in aims.with_cores(guess, _COUNTS_OF_CORES))
        chosen += aims.spread_front(forms, _FRONT_POINTS)
        # If no design has the objectives' figures, the sweep says why.
        return [guess.keys for guess in chosen] or [family.first for family in self._families]

    def _begin(self, goal: Goal) -> None:
        """Climbs from each family's first design, with a ROM within its limit if that can be."""
        bits, answers = self._aims.limits.get("rom_bits"), dict[int, Answer]()
        for rom in *([{_ROM_LIMIT: max(1, int(bits / 1000))}] if bits else []), {}:
            waiting = [
                _Start(each, each.first | rom, each.hardware, [goal])
                for each in self._families
                if rom.keys() <= each.free_keys
                and not (id(each) in answers and answers[id(each)].draft)
            ]
            climbed = self._climb(waiting, _FIRST_PROBES, doubt=math.inf)
            answers.update(zip((id(start.family) for start in waiting), climbed, strict=True))
        self.firsts = [(each, answers[id(each)]) for each in self._families]
        drafts = [answer.draft for answer in answers.values() if answer.draft]
        for name in (*self._aims.objectives, *self._aims.limits) if drafts else ():
            if name not in self._aims.usual and not any(name in each.figures for each in drafts):
                raise InputError(
                    f"{name}: no design has this figure on this device, so it can be neither an "
                    "objective nor a limit"
                )

    def _contenders(self, first: Goal, goals: Sequence[Goal]) -> list[_Start]:
        """Each family's best draft for the first goal, with the others that it may be best for."""
        bests = {id(found.family): found for found in self._ranked(first)[::-1]}.values()

        def best(goal: Goal, family: Family | None = None) -> Score:
            seen = (guess for own, guess in self._guesses if family is None or own is family)
            return min(self._aims.score(guess, goal) for guess in seen)

        def contends(family: Family, goal: Goal) -> bool:
            return _is_near(best(goal, family), best(goal), _FAMILY_DOUBT)

        return [
            _Start(family, guess.keys, family.hardware, own)
            for family, guess, _ in bests
            if (own := [goal for goal in goals if contends(family, goal)])
        ]

    def _runner_up(self, goal: Goal) -> Iterator[_Start]:
        """The second-best family may still win, with the program that the best has found."""
        ranked, score = self._ranked(goal), partial(self._aims.score, goal=goal)
        rival = next((each for each in ranked if each.family is not ranked[0].family), None)
        if rival and _is_near(score(rival.guess), score(ranked[0].guess), _FAMILY_DOUBT):
            moves = (move for choice in rival.family.program for move in choice)
            shared = [move for move in moves if move.items() <= ranked[0].guess.keys.items()]
            keys = reduce(or_, shared, rival.guess.keys)
            yield _Start(rival.family, keys, rival.family.hardware, [goal])

    def _improve(
        self, pursuits: Sequence[_Pursuit], moves: _Moves, always_climbs: bool = False
    ) -> list[_Pursuit]:
        """Tries moves on each goal's best draft, alone and then together, and climbs on."""
        bases = [(each, ranked[0]) for each in pursuits if (ranked := self._ranked(each.goal))]
        tries = [(pursuit.goal, base, moves(base, pursuit)) for pursuit, base in bases]
        self._draft((base.family, base.guess.keys | one) for _, base, own in tries for one in own)
        self._draft((base.family, self._together(own, base, goal)) for goal, base, own in tries)
        starts = []
        for goal, base, _ in tries:
            if always_climbs or self._has_gained(goal, base, _NEW_PROGRAM):
                family, (keys, _, _), _ = self._ranked(goal)[0]
                nearby = [_nearby(choice, keys) for choice in family.hardware]
                starts.append(_Start(family, keys, nearby, [goal]))
        self._climb(starts, _LATER_PROBES)
        gaining = ((goal, base) for goal, base, _ in tries if self._has_gained(goal, base))
        return [_Pursuit(goal, base.guess.keys) for goal, base in gaining]

    def _together(self, moves: Sequence[Chosen], base: _Found, goal: Goal) -> Chosen:
        """The keys after all the moves that gained. Of two for one key, the better is made."""
        keys, own = base.guess.keys, self._aims.score(base.guess, goal)
        drafts = ((self.drafts.get(frozenset((keys | move).items())), move) for move in moves)
        scored = [(self._aims.score(found.guess, goal), move) for found, move in drafts if found]
        for score, move in sorted(scored, key=lambda pair: pair[0], reverse=True):
            keys = keys | move if score < own else keys
        return keys

    def _has_gained(self, goal: Goal, earlier: _Found, least: float = _LEAST_GAIN) -> bool:
        then, now = (
            self._aims.score(each.guess, goal) for each in (earlier, self._ranked(goal)[0])
        )
        return not _is_near(then, now, least)

    def _program_moves(self, base: _Found, pursuit: _Pursuit) -> list[Chosen]:
        """Of the choices that no forecast sees. After a round, those that did not move are left."""
        (goal, earlier), keys = pursuit, base.guess.keys
        factors = {factor for name in (*goal, *self._aims.limits) for factor in AXES[name].factors}
        choices = base.family.program
        if not base.can_forecast or not factors.isdisjoint(ENERGY_FIGURES):
            choices = [*choices, *base.family.hardware]
        elif earlier:
            choices = [each for each in choices if any(keys[k] != earlier.get(k) for k in each[0])]
        return [move for choice in choices for move in _nearby(choice, keys)]

    def _rom_moves(self, base: _Found, _: _Pursuit) -> list[Chosen]:
        """The sizes that are worth trying only show once there is a program."""
        if _ROM_LIMIT not in base.family.free_keys:
            return []
        shares = _LEANER if _ROM_LIMIT in base.guess.keys else _PACKED
        kbit = base.guess.figures["rom_bits"] / 1000
        return [{_ROM_LIMIT: max(1, int(share * kbit))} for share in shares]

    def _climb(
        self, starts: Sequence[_Start], probes: int, doubt: float = _FORECAST_DOUBT
    ) -> list[Answer]:
        """From each start, for its goals. The summits that may lead are drafted."""
        aims, summits = self._aims, []
        climbs = ((each.keys, Climb(each.choices, aims, each.goals, probes)) for each in starts)
        answers = self._run([self._steps.step(keys, climb) for keys, climb in climbs])
        for (family, _, _, goals), answer in zip(starts, answers, strict=True):
            self._keep(family, answer)
            summits += [(family, *pair) for pair in zip(goals, answer.summits, strict=False)]
        promising = []
        for family, goal, summit in summits:
            rivals = *(each for _, _, each in summits), *(one.guess for one in self.drafts.values())
            best = min(aims.score(rival, goal) for rival in rivals)
            if goal in aims.main_goals() and _is_near(aims.score(summit, goal), best, doubt):
                promising.append((family, summit.keys))
        self._draft(promising)
        return answers

    def _draft(self, designs: Iterable[tuple[Family, Chosen]]) -> None:
        new = [pair for pair in designs if frozenset(pair[1].items()) not in self.drafts]
        answers = self._run([self._steps.step(keys) for _, keys in new])
        for (family, _), answer in zip(new, answers, strict=True):
            self._keep(family, answer)

    def _keep(self, family: Family, answer: Answer) -> None:
        if answer.draft:
            found = _Found(family, answer.draft, answer.can_forecast)
            self.drafts.setdefault(frozenset(answer.draft.keys.items()), found)
            self._guesses += ((family, guess) for guess in (answer.draft, *answer.front))

    def _ranked(self, goal: Goal) -> list[_Found]:
        """The drafts that have the goal's figures, from the best on, and equal ones by age."""
        usable = [each for each in self.drafts.values() if goal.keys() <= each.guess.figures.keys()]
        return sorted(usable, key=lambda found: self._aims.score(found.guess, goal))


def _is_near(score: Score, best: Score, doubt: float) -> bool:
    """Where even the best breaks a limit, only the distance from the limits counts."""
    if best.excess:
        return score.excess <= best.excess + doubt
    return (score.excess <= 0 or math.isinf(doubt)) and score.cost <= best.cost + doubt


def _nearby(choice: Choice, keys: Chosen) -> Choice:
    """Of each key that is a row of numbers, the design's own and the two beside it."""
    near = choice
    for name in choice[0]:
        row = list(dict.fromkeys(each[name] for each in choice))
        if keys[name] in row and all(type(value) is int for value in row):
            at = row.index(keys[name])
            near = [each for each in near if each[name] in row[max(at - 1, 0) : at + 2]]
    return near
