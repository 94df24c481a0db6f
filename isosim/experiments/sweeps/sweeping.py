"""Simulates a space into a folder. A sweep that is stopped, however rudely, resumes."""

import os
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from isosim.errors import InputError
from isosim.experiments.config.files import write_whole
from isosim.experiments.config.loading import Source
from isosim.experiments.figures.report import report_html
from isosim.experiments.results.front import Row, Sweep, as_row, load_sweep
from isosim.experiments.results.front_tables import results_csv
from isosim.experiments.results.store import FILE_NAME, Store, exclusive
from isosim.experiments.sweeps import manifest
from isosim.experiments.sweeps.cluster import cluster_workers
from isosim.experiments.sweeps.planning import Plan
from isosim.experiments.sweeps.points import PointTask
from isosim.experiments.sweeps.searching import search
from isosim.experiments.sweeps.workers import LocalWorkers, Workers, job_count

_OUTPUTS = ("results.csv", "manifest.yaml", "pareto.png", "report.html")
_PROGRESS_SECONDS = 0.1


def sweep(
    config: Source,
    out: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    cluster: object = None,
    overrides: Mapping[str, Any] | None = None,
    seed: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    notify: Callable[[str], None] = lambda message: print(message, file=sys.stderr),
) -> Sweep:
    """Writes the store, `results.csv`, `manifest.yaml`, `pareto.png` and `report.html`.

    Points that the store has are not simulated again. One that fails is a row, and no exception.
    `cluster` is a Dask scheduler's address, or a cluster object.
    """
    if jobs is not None and cluster is not None:
        raise InputError("jobs: a cluster has its own workers; give jobs or cluster, not both")
    plan, directory, count = Plan(config, overrides, seed), Path(out), job_count(jobs)
    workers: AbstractContextManager[Workers] = (
        LocalWorkers(plan, count) if cluster is None else cluster_workers(plan, cluster, notify)
    )
    check_folder(directory)
    directory.mkdir(parents=True, exist_ok=True)
    with exclusive(directory):
        with workers as pool, Store(directory, write=True) as store:
            run = _Run(plan, store, pool, progress)
            run.search() if plan.config.settings.search else run.everything()
        swept = _write_outputs(plan, directory, notify)
    notify(f"Simulated {run.simulated:,} points; {run.done - run.simulated:,} were in the store")
    return swept


def check_folder(directory: Path) -> None:
    if directory.exists() and not directory.is_dir():
        raise InputError(f"{directory} is a file; a sweep needs a folder")
    if not (directory / FILE_NAME).exists():
        for path in (directory / name for name in _OUTPUTS):
            if os.path.lexists(path):
                raise InputError(f"{path} has no store beside it; move it, or name a new folder")


class _Run:
    def __init__(
        self, plan: Plan, store: Store, workers: Workers, progress: Callable[[int, int], None]
    ) -> None:
        self._plan, self._store, self._workers, self._progress = plan, store, workers, progress
        self._settings = plan.config.settings
        self._shown = 0.0
        self.done = self.simulated = self._total = 0

    def everything(self) -> None:
        tasks = self._plan.tasks(range(self._plan.config.size))
        self._total = len(tasks)
        self._store.define(self._settings.model_dump(), tasks)
        self._complete(tasks)

    def search(self) -> None:
        assert self._settings.search is not None
        self._total = min(self._settings.search.budget, self._plan.config.size)

        def evaluate(tasks: Sequence[PointTask]) -> list[Row]:
            if self.done:
                self._store.add(tasks)
            else:
                self._store.define(self._settings.model_dump(), tasks)
            self._complete(tasks)
            return [as_row(self._store.outcome(task.key), self._settings) for task in tasks]

        search(self._plan, self._total, evaluate)

    def _complete(self, tasks: Sequence[PointTask]) -> None:
        waiting = [task for task in tasks if not self._store.has(task.key)]
        self.done += len(tasks) - len(waiting)
        self._progress(self.done, self._total)
        for records in self._workers.run(waiting):
            self._store.put(records)
            self.done += len(records)
            self.simulated += len(records)
            if self.done == self._total or time.monotonic() > self._shown + _PROGRESS_SECONDS:
                self._progress(self.done, self._total)
                self._shown = time.monotonic()


def _write_outputs(plan: Plan, directory: Path, notify: Callable[[str], None]) -> Sweep:
    from isosim.experiments.figures.plotting import plot

    swept = load_sweep(directory)
    results = results_csv(swept)
    made = manifest.provenance(plan, results)
    manifest_text = manifest.manifest_text(plan, directory, made)
    write_whole(directory / "results.csv", results)
    write_whole(directory / "manifest.yaml", manifest_text)
    plot(swept, directory / "pareto.png")
    with Store(directory) as store:
        write_whole(directory / "report.html", report_html(swept, store.details(), manifest_text))
    if plan.config.provenance:
        notify(manifest.comparison(plan.config.provenance, made))
    return swept
