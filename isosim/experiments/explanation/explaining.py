"""Explains one design."""

import io
import os
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from isosim.design.point import Design
from isosim.errors import CheckError, InputError
from isosim.experiments.config.axes import axis_name, on_technology
from isosim.experiments.config.loading import Source, load_config
from isosim.experiments.config.outputs import check_outputs
from isosim.experiments.evaluation.evaluating import execute, summarise
from isosim.experiments.evaluation.result import Result
from isosim.experiments.evaluation.sampling import ONE_SAMPLE, draw_inputs, varies
from isosim.experiments.evaluation.workers import job_count
from isosim.experiments.explanation.changes import TIME, Change, objective_of, try_changes
from isosim.experiments.explanation.key_dependence import KeyDependence, key_dependence
from isosim.experiments.explanation.routines import (
    RoutineReport,
    UnitUse,
    report_routines,
    total_uses,
)
from isosim.experiments.explanation.timing import SecretTiming, secret_timing
from isosim.registry.plugins import blaming
from isosim.simulator.activity import Activity
from isosim.simulator.observer import Observer
from isosim.simulator.reference import Selector
from isosim.strategies.expansion import WalkTree
from isosim.writing import write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE_FORMATS = (".png", ".svg", ".pdf")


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

    @property
    def best_change(self) -> Change | None:
        """The best that gains anything, and that does not outgrow the device."""
        allowed = (change for change in self.changes if change.fits or not self.result.fits)
        return next((change for change in allowed if change.gain > 1), None)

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
            **{name: getattr(self.result, name) for name in ("design", "cycles", "time_ms")},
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
    config: Source = None,
    *,
    seed: int | None = None,
    changes: bool = True,
    objective: str = TIME,
    jobs: int | None = None,
    **keys: Any,
) -> Explanation:
    """Explain the config's `design`, with `keys` over it.

    `changes` costs a simulation each, on `jobs` processes: by default, one for each core.
    """
    return explain_config(config, keys, seed, changes, objective=objective, jobs=jobs)


def explain_config(
    source: Source,
    overrides: Mapping[str, Any],
    seed: int | None,
    changes: bool,
    routine: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    objective: str = TIME,
    jobs: int | None = None,
) -> Explanation:
    """A wrong `routine` is refused before the changes are simulated."""
    config, jobs = load_config(source, overrides), job_count(jobs)
    design, seed = config.design(), config.settings.seed if seed is None else seed
    (objective,) = on_technology([axis_name(objective)], design.device.technology)
    with config.base.locating(), blaming(design.plugins):
        explanation = replace(_explain(design, seed), objective=objective)
        explanation.routine(routine)
        if objective != TIME and objective_of(explanation.result, objective) is None:
            raise InputError(f"objective: {objective} is unknown for this design; try cycles")
        if changes:
            trial = try_changes(design, explanation.result, objective, seed, jobs, progress)
            explanation = replace(explanation, changes=trial.changes, changes_tried=trial.tried)
    return explanation


def check_figure_name(out: str | os.PathLike[str] | None) -> None:
    """Refuses a format that cannot be written, before any time goes into the design."""
    if out is not None and Path(out).suffix.lower() not in FIGURE_FORMATS:
        raise InputError(f"{out}: a figure's name ends in {', '.join(FIGURE_FORMATS)}")


def _explain(design: Design, seed: int) -> Explanation:
    build, workload = design.build(), design.workload.workload()
    execution = execute(workload, build, draw_inputs(workload, None, seed))
    if not execution.verified:
        raise CheckError("the outputs differ from the plain evaluation")
    result, observer = summarise(design, build, execution), Observer(build.engine("simpy"))
    if varies(workload, None, seed):
        result = replace(result, notes=[ONE_SAMPLE, *result.notes])
    selectors = {
        step.entry: Selector(0 if step.key_step else step.index, 0)
        for port in build.image.tasks.values()
        for step in observer.steps(port)
    }
    activities = {
        observer.routine_names[entry]: observer.activity(entry, selector)
        for entry, selector in selectors.items()
    }
    schedules, walks = design.machine.analyse(workload, design.workload.walks())
    totalled = [profile for profile in result.routines if profile.phase in workload.counted_phases]
    routines = report_routines(totalled, result.cycles, activities, schedules)
    phases = [
        _phase(name, result, name in workload.counted_phases, execution.host.hash_cycles[name])
        for name in result.phases
    ]
    units = total_uses(routines, result.cycles)
    keyed = key_dependence(observer)
    timing = secret_timing(workload, keyed, seed)
    return Explanation(result, phases, routines, units, keyed, timing, [], list(walks), activities)


def _phase(name: str, result: Result, totalled: bool, hashing: int) -> Phase:
    spent = {
        profile.routine: profile.calls * profile.cycles
        for profile in result.routines
        if profile.phase == name
    }
    routines = dict(sorted(spent.items(), key=lambda item: -item[1]))
    cycles = result.phases[name]
    return Phase(name, cycles, totalled, routines, cycles - sum(spent.values()) - hashing, hashing)


def _saved(figure: "Figure", out: str | os.PathLike[str] | None, result: Result) -> "Figure":
    check_figure_name(out)
    check_outputs([out], result.design)
    if out is not None:
        image = io.BytesIO()
        figure.savefig(image, format=Path(out).suffix[1:].lower(), dpi=200)
        write_whole(Path(out), image.getvalue())
    return figure
