"""Simulates a design again with one key changed, for each key that leaves the problem alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from isosim.design.keys import Keys
from isosim.design.point import Design
from isosim.errors import CheckError, InputError
from isosim.experiments.config.axes import AXES, Weights, axis_values
from isosim.experiments.evaluation.evaluating import evaluate_same_job
from isosim.experiments.evaluation.result import Result
from isosim.experiments.evaluation.workers import spread
from isosim.models.technologies.area import Area

TIME = "time_ms"
"""The objective if none is named."""
_GAIN_OF_NOTHING = 1e9
"""That of a change which needs none of a resource. JSON has no infinity."""

_COUNT_LIMIT = 16
"""A machine's integer up to this is also tried one step up: 8 multipliers to 10, not only 16."""

_NOT_TRIED = (
    ("scheduler", "exact"),  # It takes minutes.
    ("strategy", "isogeny"),  # These two are quadratic baselines.
    ("strategy", "multiplication"),
)


@dataclass(frozen=True)
class Change:
    """What the design gives with `key` set to `value`."""

    key: str
    value: object
    cycles: int
    time_ms: float | None
    speedup: float
    """In time, or in cycles where a clock is unknown."""
    area: Area
    fits: bool
    extrapolated: list[str]
    routines: dict[str, int]
    """The cycles of one call of each."""
    objective: float | None = None
    """The figure that the changes are ranked by."""
    gain: float = 1.0
    """How many times better than the design's own that figure is."""


class Trial(NamedTuple):
    """The changes that made a difference, and how many were tried to find them."""

    changes: list[Change]
    tried: int


def try_changes(
    design: Design,
    base: Result,
    objective: str,
    seed: int,
    jobs: int,
    progress: Callable[[int, int], None],
) -> Trial:
    """From the best in `objective` down. One that cannot be built, or changes nothing, is left out.

    So is one with other inputs or outputs, as it would gain by doing another job.
    """
    candidates, effective = list(_candidates(design)), design.effective().id

    def outcome(at: int) -> Change | None:
        key, value, changed = candidates[at]
        if changed.effective().id == effective:
            return None
        try:
            result = evaluate_same_job(changed, base, seed)
        except InputError:
            return None
        if result is None:
            return None
        if not result.verified:
            raise CheckError(f"with {key} = {value}, the outputs differ from the plain evaluation")
        if (result.cycles, result.time_ms, result.area) == (base.cycles, base.time_ms, base.area):
            return None
        return _change(key, value, result, base, objective)

    # The workload's keys go first, while the caches still hold this machine's routines.
    machine_keys = type(design.machine).model_fields
    in_turn = sorted(range(len(candidates)), key=lambda at: candidates[at][0] in machine_keys)
    outcomes = spread(outcome, in_turn, jobs, progress)
    changes = [change for at in sorted(outcomes) if (change := outcomes[at])]
    return Trial(sorted(changes, key=lambda change: -change.gain), len(candidates))


def objective_of(result: Result, objective: str) -> float | None:
    """The result's value on one of the axes."""
    return axis_values(result.figures(), Weights())[objective]


def _change(key: str, value: object, result: Result, base: Result, objective: str) -> Change:
    speedup = base.cycles / result.cycles
    if base.clock_mhz and result.clock_mhz:
        speedup *= result.clock_mhz / base.clock_mhz
    now, then = objective_of(base, objective), objective_of(result, objective)
    if objective == TIME:  # Cycles stand in for it where a clock is unknown.
        gain = speedup
    elif now is None or then is None:
        gain = 0.0
    else:
        better, worse = (then, now) if AXES[objective].maximise else (now, then)
        gain = better / worse if worse else _GAIN_OF_NOTHING if better else 1.0
    return Change(
        key=key,
        value=value,
        cycles=result.cycles,
        time_ms=result.time_ms,
        speedup=speedup,
        area=result.area,
        fits=result.fits,
        extrapolated=result.extrapolated,
        routines={profile.routine: profile.cycles for profile in result.routines},
        objective=then,
        gain=gain,
    )


def _candidates(design: Design) -> Iterator[tuple[str, object, Design]]:
    for group in (design.machine, design.workload):
        for key in type(group).model_fields:
            if key in design.machine.assumptions:
                continue
            for value in _other_values(design, group, key):
                if (key, value) not in _NOT_TRIED and (changed := _with(design, key, value)):
                    yield key, value, changed


def _other_values(design: Design, group: Keys, key: str) -> list[object]:
    now, values = getattr(group, key), group.choices(key)
    is_open = now not in values  # A key may take a number beside its choices, such as `auto`.
    values += design.machine.also_tried.get(key, ())
    if is_open and type(now) is float:
        values += [now / 2, now * 2]
    elif is_open and type(now) is int:
        values += [now // 2, now * 2]
        if group is design.machine and now <= _COUNT_LIMIT:
            # Some counts must be even, so the next valid one may be two further on.
            valid = [count for count in (now + 1, now + 2) if _with(design, key, count)]
            values += valid[:1]
    return [value for value in dict.fromkeys(values) if value != now]


def _with(design: Design, key: str, value: object) -> Design | None:
    """A key that the new value rules out, as a multiplier does another's radix, is reset."""
    keys = {key: value}
    while True:
        try:
            changed = design.changed(**keys)
            changed.check()
        except InputError as error:
            if error.key in keys or error.key not in type(design.machine).model_fields:
                return None
            keys[error.key] = None
        else:
            return changed if changed.workload.problem == design.workload.problem else None
