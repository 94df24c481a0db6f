"""Explains one design."""

import io
import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from isosim.errors import CheckError, InputError
from isosim.experiments.config.axes import axis_name, on_technology
from isosim.experiments.config.loading import Config, Source, load_config
from isosim.experiments.config.outputs import check_outputs
from isosim.experiments.evaluation.calibration_files import load_calibration
from isosim.experiments.evaluation.energy import call_events, components_uj, routine_uses
from isosim.experiments.evaluation.evaluating import Evaluation, routine_profiles
from isosim.experiments.evaluation.result import Result, RoutineProfile
from isosim.experiments.evaluation.running import evaluate_config
from isosim.experiments.evaluation.workers import job_count
from isosim.experiments.explanation.changes import TIME, Change, try_changes
from isosim.experiments.explanation.key_dependence import KeyDependence, key_dependence
from isosim.experiments.explanation.routines import (
    RoutineReport,
    UnitUse,
    report_routines,
    total_uses,
)
from isosim.experiments.explanation.timing import SecretTiming, secret_timing
from isosim.models.technologies.structure import rounded
from isosim.registry.plugins import blaming
from isosim.simulator.activity import Activity
from isosim.simulator.observer import Observer
from isosim.simulator.reference import Selector
from isosim.strategies.expansion import WalkTree
from isosim.writing import write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE_FORMATS = (".png", ".svg", ".pdf")
_FROM_RESULT = ("design", "cycles", "time_ms", "energy_uj", "power_mw", "components_uj")
_BETWEEN_CALLS = "(controller and hashing)"


@dataclass(frozen=True)
class Phase:
    """One phase's cycles, split between its routines, the controller and hashing."""

    phase: str
    cycles: int
    totalled: bool
    """Whether it is part of the design's `cycles`."""
    routines: dict[str, int]
    """The cycles of all the calls of each."""
    controller: int
    """The cycles between calls."""
    hashing: int


@dataclass(frozen=True)
class Explanation:
    """Cycles, utilisation and key dependence are simulated. Clock and area are estimated."""

    result: Result
    phases: list[Phase]
    routines: list[RoutineReport]
    units: list[UnitUse]
    key_dependence: list[KeyDependence]
    timing: SecretTiming
    changes: list[Change]
    walks: list[WalkTree] = field(repr=False)
    _activities: dict[str, Activity] = field(repr=False)
    changes_tried: int = 0
    """Also counts those that `changes` leaves out, such as one that cannot be built."""
    objective: str = TIME
    """The figure that `changes` are ranked by."""
    objective_value: float | None = None
    """The design's own."""
    routines_uj: dict[str, float] = field(default_factory=dict)
    """The energy of each routine's calls, and of the cycles between them, if it is known."""

    @property
    def best_change(self) -> Change | None:
        """The best within the device and the limits. It must gain, unless the design is outside."""
        least_gain = 0 if self.result.exceeded or self.result.broken_limits else 1
        allowed = (change for change in self.changes if change.is_allowed)
        return next((change for change in allowed if change.gain > least_gain), None)

    def routine(self, name: str | None = None) -> RoutineReport:
        """Without a name, the one with the largest share."""
        for report in self.routines:
            if name is None or report.routine.lower() == name.lower():
                return report
        names = ", ".join(report.routine for report in self.routines)
        raise InputError(f"unknown routine {name!r}; choose {names}")

    def gantt(
        self, routine: str | None = None, out: str | os.PathLike[str] | None = None
    ) -> "Figure":
        """Draws each unit's work in one call of the routine, and saves it if `out` is given."""
        from isosim.experiments.explanation.figures import gantt

        report = self.routine(routine)
        title = f"{report.routine} of {self.result.problem}: {report.cycles:,} cycles"
        return _saved(gantt(title, self._activities[report.routine]), out, self.result)

    def triangle(self, out: str | os.PathLike[str] | None = None) -> "Figure":
        """Draws the strategy of each walk, and saves it if `out` is given."""
        from isosim.experiments.explanation.figures import triangles

        if not self.walks:
            raise InputError(f"{self.result.problem} has no isogenies, so no strategy to draw")
        return _saved(triangles(self.walks), out, self.result)

    def as_dict(self) -> dict[str, Any]:
        """As JSON holds it."""

        def plain(change: Change) -> dict[str, Any]:
            return asdict(change) | {"area": change.area.as_dict()}

        tables = "phases", "routines", "units", "key_dependence"
        return {
            **{name: getattr(self.result, name) for name in _FROM_RESULT},
            "routines_uj": self.routines_uj,
            **{name: list(map(asdict, getattr(self, name))) for name in tables},
            "timing": asdict(self.timing),
            "changes": list(map(plain, self.changes)),
            "changes_tried": self.changes_tried,
            "objective": self.objective,
            "best_change": self.best_change and plain(self.best_change),
            "walks": [walk._asdict() for walk in self.walks],
            "basis": self.result.basis,
        }


def explain(
    config: Source | Config = None,
    *,
    seed: int | None = None,
    samples: int | None = None,
    changes: bool = True,
    drafts: bool = True,
    objective: str = TIME,
    jobs: int | None = None,
    routine: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    **keys: Any,
) -> Explanation:
    """Explain the config's `design`, with `keys` over it.

    `changes` costs a simulation each, on `jobs` processes: by default, one for each core. A
    `routine` that the design lacks is refused before that. With `drafts`, and no `routine`, only
    the changes that may be the best get the design's own search for schedules.
    """
    loaded, jobs = load_config(config, keys).with_draw(seed, samples), job_count(jobs)
    settings, design = loaded.settings, loaded.design()
    (objective,) = on_technology([axis_name(objective)], design.device.technology)
    base = evaluate_config(loaded)
    if not base.result.verified:
        raise CheckError("the outputs differ from the plain evaluation")
    own = base.result.figures(settings.weights)[objective]
    if objective != TIME and own is None:
        raise InputError(f"objective: {objective} is unknown for this design; try cycles")
    with loaded.base.locating(), blaming(design.plugins):
        found = replace(_explain(base, settings.seed), objective=objective, objective_value=own)
        found.routine(routine)
        if not changes:
            return found
        ranked, tried = try_changes(
            base, settings, objective, jobs, progress, drafts and not routine
        )
    return replace(found, changes=ranked, changes_tried=tried)


def check_figure_name(out: str | os.PathLike[str] | None) -> None:
    """Refuses a format that cannot be written, before any time goes into the design."""
    if out is not None and Path(out).suffix.lower() not in FIGURE_FORMATS:
        raise InputError(f"{out}: a figure's name ends in {', '.join(FIGURE_FORMATS)}")


def _explain(base: Evaluation, seed: int) -> Explanation:
    design, build, executions, result = base
    workload, observer = design.workload.workload(), Observer(build.engine("simpy"))
    selectors = {
        step.entry: Selector(0 if step.key_step else step.index, 0)
        for port in build.image.tasks.values()
        for step in observer.image.steps(port)
    }
    activities = {
        observer.routine_names[entry]: observer.activity(entry, selector)
        for entry, selector in selectors.items()
    }
    schedules, walks = design.machine.analyse(workload, design.workload.walks())
    profiles = [use for each in executions for use in routine_profiles(build, each.host)]
    totalled = [profile for profile in profiles if profile.phase in workload.counted_phases]
    routines = report_routines(totalled, len(executions), result.cycles, activities, schedules)
    phases = [_phase(name, base, profiles) for name in result.phases]
    units = total_uses(routines, result.cycles)
    keyed = key_dependence(observer)
    timing = secret_timing(workload, keyed, seed)
    found = Explanation(result, phases, routines, units, keyed, timing, [], list(walks), activities)
    return replace(found, routines_uj=_routines_uj(base))


def _routines_uj(base: Evaluation) -> dict[str, float]:
    """From the largest down, as the mean over the samples."""
    design, build, executions, result = base
    if result.energy_uj is None:
        return {}
    estimate = build.estimate(load_calibration(design.common.calibration), design.device)
    names = {entry: name for name, entry in build.image.routines.items()}
    hosts, spent = [each.host for each in executions], {}
    for use in routine_uses(hosts, design.workload.workload().counted_phases):
        parts = components_uj(estimate, call_events(build, [use]))
        spent[names[use.entry]] = sum(parts.values()) / len(hosts)
    spent[_BETWEEN_CALLS] = max(0, result.energy_uj - sum(spent.values()))
    return {name: rounded(spent[name]) for name in sorted(spent, key=lambda name: -spent[name])}


def _phase(name: str, base: Evaluation, profiles: Sequence[RoutineProfile]) -> Phase:
    """The mean over the samples, all of whose calls are in `profiles`."""
    hosts, spent = [each.host for each in base.executions], Counter[str]()
    for profile in profiles:
        if profile.phase == name:
            spent[profile.routine] += profile.calls * profile.cycles
    hashing = sum(host.hash_cycles[name] for host in hosts)
    controller = sum(host.cycles[name] for host in hosts) - spent.total() - hashing
    return Phase(
        phase=name,
        cycles=base.result.phases[name],
        totalled=name in base.design.workload.workload().counted_phases,
        routines={routine: round(cycles / len(hosts)) for routine, cycles in spent.most_common()},
        controller=round(controller / len(hosts)),
        hashing=round(hashing / len(hosts)),
    )


def _saved(figure: "Figure", out: str | os.PathLike[str] | None, result: Result) -> "Figure":
    check_figure_name(out)
    check_outputs([out], result.design)
    if out is not None:
        image = io.BytesIO()
        figure.savefig(image, format=Path(out).suffix[1:].lower(), dpi=200)
        write_whole(Path(out), image.getvalue())
    return figure
