"""Simulates a design again with one key changed, for each key that leaves the problem alone."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from isosim.design.keys import Keys
from isosim.design.point import Design
from isosim.errors import CheckError, InputError
from isosim.experiments.config.axes import AXES
from isosim.experiments.config.loading import Settings
from isosim.experiments.evaluation.evaluating import Evaluation, summarise
from isosim.experiments.evaluation.host import Host
from isosim.experiments.evaluation.sampling import draw_samples, plain_result
from isosim.experiments.evaluation.workers import spread
from isosim.models.technologies.area import Area

TIME = "time_ms"
"""The objective if none is named."""
_GAIN_OF_NOTHING = 1e9
"""That of a change which needs none of a resource. JSON has no infinity."""

_COUNT_LIMIT = 16
"""A machine's integer up to this is also tried one step up: 8 multipliers to 10, not only 16."""

DRAFT = {"search_steps": 0}
"""With these keys, a design that searches for its schedules compiles several times as quickly."""
_DRAFT_ERROR = 0.03
"""A draft's gain may be too low by about this, and by what the search gains on the design."""

_OUTCOMES = ("cycles", "time_ms", "area", "energy_uj")
_NOT_TRIED = (
    ("scheduler", "exact"),  # It takes minutes.
    ("strategy", "isogeny"),  # These two are quadratic baselines.
    ("strategy", "multiplication"),
    ("hash_unit", "none"),  # It only moves work to the host, where it is not counted.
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
    fits: bool | None
    extrapolated: list[str]
    routines: dict[str, int]
    """The cycles of one call of each."""
    objective: float | None
    """The figure that the changes are ranked by."""
    gain: float
    """How many times better than the design's own that figure is."""
    broken_limits: list[str]
    implied: dict[str, object]
    """What else is different, such as the ports. None is a key that the design no longer has."""
    is_allowed: bool
    """It meets the config's limits, and it fits the device, or is as unknown as the design is."""
    is_draft: bool = False
    """It was compiled without a search, by the keys that `implied` names. Its `speedup` and `gain`
    are then against the design's own draft."""


def try_changes(
    base: Evaluation,
    settings: Settings,
    objective: str,
    jobs: int,
    progress: Callable[[int, int], None],
    drafts: bool,
) -> tuple[list[Change], int]:
    """The changes from the best in `objective` down, and how many were tried to find them.

    One is left out if it cannot be built, changes nothing, or would gain by doing another job.
    With `drafts`, only those that may be the best get the design's own search for schedules.
    """
    candidates, effective = list(_candidates(base.design)), base.design.effective().id
    drafted = None
    if drafts and (own_draft := _drafted(base.design)):
        with suppress(InputError):  # If only the search makes it fit, no draft is of any use.
            drafted = _on_same_samples(own_draft, base, settings.seed)
        if drafted:  # It takes the place of a longer and a shorter search.
            candidates = [each for each in candidates if each[0] not in DRAFT]
            candidates += [(key, value, own_draft) for key, value in DRAFT.items()]

    def outcome(at: int, may_draft: bool) -> Change | None:
        key, value, changed = candidates[at]
        if changed.effective().id == effective:
            return None
        draft = _drafted(changed) if drafted and may_draft else None
        try:
            found = _on_same_samples(draft or changed, base, settings.seed)
        except InputError:
            return None
        if found is None:
            return None
        now, then = base.result, found.result
        if not then.verified:
            raise CheckError(f"with {key} = {value}, the outputs differ from the plain evaluation")
        if draft and drafted:
            if then.routines == drafted.result.routines:
                return outcome(at, may_draft=False)  # The design's own schedules serve it too.
            change = _change(key, value, found, drafted, settings, objective)
            return replace(change, implied=change.implied | DRAFT, is_draft=True)
        if all(vars(then)[name] == vars(now)[name] for name in _OUTCOMES):
            return None
        return _change(key, value, found, base, settings, objective)

    # The workload's keys go first, while the caches still hold this machine's routines.
    machine_keys, total = type(base.design.machine).model_fields, len(candidates)
    waiting = sorted(range(total), key=lambda at: candidates[at][0] in machine_keys)
    outcomes = spread(partial(outcome, may_draft=True), waiting, jobs, progress)
    doubt = _DRAFT_ERROR + (abs(1 - base.result.cycles / drafted.result.cycles) if drafted else 0)
    while True:
        changes = [change for at in sorted(outcomes) if (change := outcomes[at])]
        changes.sort(key=lambda change: -change.gain)
        best = next((change.gain for change in changes if change.is_allowed), 0)
        close = (change for change in changes if change.gain >= (1 - doubt) * best)
        unfinished = [change for change in close if change.is_draft]
        if not unfinished:
            return changes, total
        outcomes |= spread(
            partial(outcome, may_draft=False),
            [at for at in waiting if outcomes[at] in unfinished],
            jobs,
            lambda done, count: progress(total - count + done, total),
        )


def _drafted(design: Design) -> Design | None:
    """None if it does not search, or hardly."""
    if not DRAFT.keys() <= design.own_keys():
        return None
    draft = design.changed(**DRAFT)
    return None if draft.effective().id == design.effective().id else draft


def _on_same_samples(design: Design, base: Evaluation, seed: int) -> Evaluation | None:
    """None if the design rightly has other inputs or outputs than `base`, which is verified."""
    workload = design.workload.workload()
    drawn = draw_samples(workload, None, seed, len(base.executions))
    if drawn != [each.inputs for each in base.executions]:
        return None
    build, executions = design.build(), []
    for known in base.executions:
        host = Host(build, workload.program.modulus, "native", program=workload.program)
        outputs = workload.perform(host, known.inputs)
        # The known outputs are those of a plain evaluation, so the same ones need no other.
        is_same = outputs == known.outputs
        if not is_same and outputs == plain_result(workload, known.inputs).outputs:
            return None
        executions.append(known._replace(outputs=outputs, verified=is_same, host=host))
    return Evaluation(design, build, executions, summarise(design, build, *executions))


def _change(
    key: str, value: object, found: Evaluation, base: Evaluation, settings: Settings, objective: str
) -> Change:
    result, figures = found.result, found.result.figures(settings.weights)
    speedup = base.result.cycles / result.cycles
    if base.result.clock_mhz and result.clock_mhz:
        speedup *= result.clock_mhz / base.result.clock_mhz
    now, then = base.result.figures(settings.weights)[objective], figures[objective]
    if objective == TIME:  # Cycles stand in for it where a clock is unknown.
        gain = speedup
    elif now is None or then is None:
        gain = 0.0
    else:
        better, worse = (then, now) if AXES[objective].maximise else (now, then)
        gain = better / worse if worse else _GAIN_OF_NOTHING if better else 1.0
    before, after = ({**all_keys(side.design), **side.build.implied()} for side in (base, found))
    moved = {name: after.get(name) for name in before if after.get(name) != before[name]}
    broken_limits = settings.broken_limits(figures)
    may_fit = result.fits or (result.fits is None and base.result.fits is None)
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
        broken_limits=broken_limits,
        implied={name: choice for name, choice in moved.items() if name != key},
        is_allowed=may_fit and not broken_limits,
    )


def all_keys(design: Design) -> dict[str, object]:
    """Each key with its value, and with the defaults that a design does not list."""
    own, defaults = design.own_keys(), design.machine.added_defaults()
    unlisted = {name: value for name, value in defaults.items() if name in own}
    return design.as_dict() | unlisted | design.as_dict()


def _candidates(design: Design) -> Iterator[tuple[str, object, Design]]:
    for group in (design.machine, design.workload):
        for key in type(group).model_fields:
            if key in design.machine.assumptions:
                continue
            for value in _other_values(design, group, key):
                if (key, value) not in _NOT_TRIED and (changed := _with(design, key, value)):
                    yield key, value, changed
    gated = not design.common.clock_gating
    if design.device.clock_gate and (changed := _with(design, "clock_gating", gated)):
        yield "clock_gating", gated, changed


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
