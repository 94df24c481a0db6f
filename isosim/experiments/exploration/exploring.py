"""Explores a job into an ordinary sweep's folder. An exploration that is stopped resumes."""

import json
import os
import shlex
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from isosim.errors import InputError
from isosim.experiments.calibration.calibrating import calibrate
from isosim.experiments.config import folder
from isosim.experiments.config.loading import Config, Source, load_config
from isosim.experiments.config.notices import warn
from isosim.experiments.exploration.families import Chosen, families
from isosim.experiments.exploration.goals import Aims
from isosim.experiments.exploration.jobs import device_of_job, with_aims, with_keys, with_space
from isosim.experiments.exploration.leaders import (
    Leader,
    about_machines,
    figures_of,
    leading_rows,
    limits_of,
)
from isosim.experiments.exploration.searching import ROUNDS, Search
from isosim.experiments.exploration.steps import Answer, Step, Steps
from isosim.experiments.exports.confirming import confirm as confirm_points
from isosim.experiments.exports.measuring import check_limits
from isosim.experiments.results.front import Sweep
from isosim.experiments.results.store import exclusive, open_store
from isosim.experiments.sweeps.cluster import workers_for
from isosim.experiments.sweeps.sweeping import sweep
from isosim.rtl.flows.flow import flow_of

MOST_REFITS = 2


@dataclass(frozen=True)
class Exploration:
    """What `explore` found."""

    sweep: Sweep
    """The designs that got the full optimiser, each of which was executed and verified."""
    leaders: list[Leader]
    """It is empty if no design meets the limits."""
    counts: dict[str, int]
    """The designs that were `offered`, `forecast`, `drafted` and `verified`."""
    notes: list[str]
    """Sentences on the machines that are left out, or that do less of the job than others."""
    failures: dict[str, str] = field(default_factory=dict)
    """With `confirm`: the reason for each design that could not be measured, by its id."""


def explore(
    config: Source | Config = None,
    *,
    out: str | os.PathLike[str],
    limits: Mapping[str, float] | None = None,
    objectives: Sequence[str] | str = (),
    confirm: bool = False,
    seeds: int = 1,
    timeout: float | None = None,
    jobs: int | None = None,
    cluster: object = None,
    seed: int | None = None,
    samples: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    notify: Callable[[str], None] = lambda message: print(message, file=sys.stderr),
    **keys: Any,
) -> Exploration:
    """Finds the front for the config's `design` with `keys` over it, and chooses all other keys.

    With `confirm`, it measures the leaders with `seeds` and `timeout`, refits, and searches again.
    """
    loaded = load_config(config, keys).with_draw(seed, samples)
    job = with_aims(loaded, limits or {}, objectives)
    directory, places = Path(out), _Places(jobs, cluster, progress, notify)
    if not confirm:
        if (seeds, timeout) != (1, None):
            raise InputError("--seeds and --timeout are for the tools; give --confirm too")
        return _Round(job, directory, places).explore()
    check_limits(seeds, timeout)
    return _confirmed(job, directory, places, seeds, timeout)


class _Places(NamedTuple):
    """Where the work is done, and who hears of it."""

    jobs: int | None
    cluster: object
    progress: Callable[[int, int], None]
    notify: Callable[[str], None]


def _confirmed(
    job: Config, directory: Path, places: _Places, seeds: int, timeout: float | None
) -> Exploration:
    """Each round's sweep takes in the designs that were measured before, so the last has all."""
    if "calibration" in job.base.values:
        raise InputError(
            "calibration: --confirm makes its own from what it measures; leave out one of the two"
        )
    flow_of(device_of_job(job)).prepare()
    tried, measured, failures, refits = list[Chosen](), list[Chosen](), dict[str, str](), 0
    while True:
        search = _Round(job, directory, places)
        found = search.explore(also=measured)
        # The tools measure one core.
        singles = {search.id_of(keys): keys for keys in map(search.one_core, found.leaders)}
        new = [keys for keys in singles.values() if keys not in tried]
        tried, measured = tried + new, measured + new
        if not measured:
            return found
        if not singles.keys() <= {row["id"] for row in found.sweep.rows}:
            found = search.explore(also=measured)
        done = confirm_points(
            directory,
            points=list(map(search.id_of, measured)),
            seeds=seeds,
            timeout=timeout,
            jobs=places.jobs,
            progress=places.progress,
            notify=places.notify,
        )
        failures |= done.failures
        if not new or not done.confirmed or refits == MOST_REFITS:
            leaders = search.leaders(done.sweep, by_measurement=True)
            return replace(found, sweep=done.sweep, leaders=leaders, failures=failures)
        measured = [keys for keys in measured if search.id_of(keys) in done.confirmed]
        refits += 1
        fit = directory.resolve() / f"calibration-{refits}.json"
        places.notify(f"Refitting to {len(measured)} measured designs, into {fit.name}")
        calibrate([directory], out=fit)
        job = with_keys(job, {"calibration": str(fit)})


class _Round:
    """One search, and the sweep of its finalists."""

    def __init__(self, job: Config, directory: Path, places: _Places) -> None:
        self._job, self._directory, self._places = job, directory, places
        given = job.base.point(0)
        with job.base.locating():
            self._families = families(given)
        has_cores = all("cores" in family.free_keys for family in self._families)
        self._aims = Aims.of(job.settings, device_of_job(job), has_cores)
        self._steps = Steps(given, job.settings)
        self._answers: dict[str, Answer] = {}
        self._keys: dict[str, Chosen] = {}
        """Those of each finalist, by its id."""
        self._stage = self._shown = 0

    def explore(self, also: Sequence[Chosen] = ()) -> Exploration:
        """`also` are further finalists."""
        places = self._places
        with self._runner() as run:
            search = Search(self._families, self._aims, self._steps, run)
            for _ in search.rounds():
                self._stage += 1
        self._keys = {self.id_of(keys): keys for keys in (*also, *search.finalists())}
        swept = sweep(
            with_space(self._job, self._keys.values()),
            self._directory,
            jobs=places.jobs,
            cluster=places.cluster,
            progress=self._show_progress,
            notify=lambda message: None,
        )
        answers = self._answers.values()
        if faults := [answer.reason for answer in answers if answer.has_failed]:
            warn(
                f"{len(faults):,} drafts failed, so the search may have missed designs: {faults[0]}"
            )
        counts = {
            "offered": sum(family.size for family in self._families),
            "forecast": sum(answer.forecasts for answer in answers),
            "drafted": len(search.drafts),
            "verified": sum(row["verified"] for row in swept.rows),
        }
        firsts = defaultdict[str, list[Answer]](list)
        for family, answer in search.firsts:
            firsts[self._steps.design(family.first).common.machine].append(answer)
        notes = list(about_machines(firsts, self._aims))
        return Exploration(swept, self.leaders(swept), counts, notes)

    def one_core(self, leader: Leader) -> Chosen:
        """The keys of a single copy of a leader."""
        keys = self._keys[leader.row["id"]]
        return {name: 1 if name == "cores" else value for name, value in keys.items()}

    def id_of(self, keys: Chosen) -> str:
        """Of the design that these keys give with the user's."""
        return self._steps.design(keys).id

    def leaders(self, swept: Sweep, by_measurement: bool = False) -> list[Leader]:
        """Each design once, with all its titles."""
        rows = leading_rows(swept, self._aims, by_measurement)
        by_id = {row["id"]: row for row in rows.values()}
        with self._runner() as run:
            drafts = run([self._steps.step(self._keys[name]) for name in by_id])
        leaders, shown = [], str(self._directory)
        shown = f"./{shown}" if shown.startswith("-") else shown  # Or it would be an option.
        for (name, row), draft in zip(by_id.items(), drafts, strict=True):
            titles = [title for title in rows if rows[title] is row]
            figures = list(figures_of(row, self._aims, draft.clock_basis))
            limits = [
                *draft.about_cycles,
                *(f"The host does the task {task}, uncounted." for task in draft.host_tasks),
                *limits_of(row, self._directory, swept, self._aims),
            ]
            keys = {"preset": row["design"]["preset"], **self._keys[name]}
            command = shlex.join(["isosim", "export", shown, "--point", name, "--out", name])
            leaders.append(Leader(titles, row, keys, figures, limits, command))
        return leaders

    @contextmanager
    def _runner(self) -> Iterator[Callable[[Sequence[Step]], list[Answer]]]:
        """Gives the function that answers steps, from the store where it can."""
        directory, places, answers = self._directory, self._places, self._answers
        workers = workers_for(self._steps, places.jobs, places.cluster, places.notify)
        folder.check_folder(directory)
        directory.mkdir(parents=True, exist_ok=True)
        with exclusive(directory), workers as pool, open_store(directory, write=True) as store:

            def run(steps: Sequence[Step]) -> list[Answer]:
                for step in steps:
                    if step.key not in answers and (kept := Answer.parse(store.step(step.key))):
                        answers[step.key] = kept
                waiting = list(
                    {step.key: step for step in steps if step.key not in answers}.values()
                )
                for done, answer in enumerate(chain.from_iterable(pool.run(waiting)), 1):
                    answers[answer.key] = answer
                    if not answer.has_failed:
                        store.put_step(answer.key, json.dumps(answer))
                    self._show_progress(done, len(waiting))
                return [answers[step.key] for step in steps]

            yield run

    def _show_progress(self, done: int, total: int) -> None:
        """In percent, with an equal share for each round and for the sweep. It never goes back."""
        self._shown = max(self._shown, 100 * (self._stage * total + done) // ((ROUNDS + 1) * total))
        self._places.progress(min(self._shown, 100), 100)
