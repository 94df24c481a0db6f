"""The search's units of work. Each is pure, so any worker can do it, and the store can keep it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from isosim.design.point import Design, resolve
from isosim.errors import InfeasibleError
from isosim.experiments.config.loading import Settings
from isosim.experiments.exploration.climbing import Climber
from isosim.experiments.exploration.drafting import Draft, Forecaster
from isosim.experiments.exploration.families import Choice, Chosen
from isosim.experiments.exploration.goals import Aims, Goal, Guess
from isosim.experiments.sweeps.points import calibration_digest, point_key, reason_of
from isosim.registry.fingerprints import digest

_KEPT_FORECASTS = 24
"""Of each climb, for the front between the goals."""


class Climb(NamedTuple):
    """Which choices of a draft are to be improved, and for what."""

    choices: Sequence[Choice]
    aims: Aims
    goals: Sequence[Goal]
    probes: int
    """Those of its `Forecaster`."""


class Step(NamedTuple):
    """Drafts one design, and perhaps climbs from it."""

    key: str
    """What the store keeps its answer under."""
    keys: Chosen
    climb: Climb | None


class Answer(NamedTuple):
    """What a step found."""

    key: str
    draft: Guess | None = None
    about_cycles: Sequence[str] = ()
    host_tasks: Sequence[str] = ()
    """Those that the machine leaves to the host."""
    clock_basis: str = ""
    can_forecast: bool = False
    summits: Sequence[Guess] = ()
    """The best forecast for each goal."""
    front: Sequence[Guess] = ()
    forecasts: int = 0
    reason: str = ""
    """Why there is no draft."""
    has_failed: bool = False
    """Whether that is a fault, and not a design that cannot be built."""

    @staticmethod
    def parse(text: bytes | None) -> "Answer | None":
        """From the JSON of its fields. None if there is none, or if it is damaged."""
        with suppress(ValidationError):
            return _ANSWER.validate_json(text or "")
        return None


_ANSWER = TypeAdapter(Answer)


class Steps:
    """Makes the steps for one job, and tells workers how to do them."""

    def __init__(self, given: Mapping[str, Any], settings: Settings) -> None:
        self._given, self._settings = given, settings
        path = given.get("calibration")
        self.calibrations = {path: calibration_digest(path)}

    def step(self, keys: Chosen, climb: Climb | None = None) -> Step:
        """Its key covers all that its answer depends on."""
        settings, (calibration,) = self._settings, self.calibrations.values()
        point = point_key(self.design(keys), calibration, settings)
        return Step(digest(point, keys, climb, settings.weights)[:32], keys, climb)

    def design(self, keys: Chosen) -> Design:
        """From the search's keys and the user's."""
        return resolve({**keys, **self._given})

    def design_of(self, step: Step) -> Design:
        """The one that it drafts."""
        return self.design(step.keys)

    def work_for(self, step: Step) -> Callable[[Design], Answer]:
        """What a worker does with that design."""
        return partial(_answer, step, self._settings)

    def lost(self, step: Step, reason: str) -> Answer:
        """For a step that its worker died on."""
        return Answer(step.key, reason=reason, has_failed=True)


def _answer(step: Step, settings: Settings, design: Design) -> Answer:
    try:
        draft = Draft(design, step.keys, settings)
        answer = Answer(
            step.key,
            draft.guess,
            draft.about_cycles(),
            draft.host.own_tasks,
            draft.result.basis.get("clock_mhz", ""),
            draft.can_forecast,
        )
        if step.climb is None or not draft.can_forecast:
            return answer
        choices, aims, goals, probes = step.climb
        climber = Climber(Forecaster(draft, probes), choices, aims)
        summits = [climber.climb(step.keys, goal) for goal in goals]
        front = aims.spread_front(filter(None, climber.seen.values()), _KEPT_FORECASTS)
        return answer._replace(summits=summits, front=front, forecasts=len(climber.seen))
    except Exception as error:
        is_fault = not isinstance(error, InfeasibleError)
        return Answer(step.key, reason=reason_of(error), has_failed=is_fault)
