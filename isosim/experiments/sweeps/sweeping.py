"""Simulates a space into a folder. A sweep that is stopped, however rudely, resumes."""

import os
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from isosim.experiments.config import folder
from isosim.experiments.config.loading import Config, Source, load_config
from isosim.experiments.config.outputs import input_files, is_among, set_aside
from isosim.experiments.results.front import Row, Sweep, as_row, load_sweep
from isosim.experiments.results.front_tables import results_csv
from isosim.experiments.results.records import Record
from isosim.experiments.results.store import Store, exclusive, open_store
from isosim.experiments.sweeps import manifest
from isosim.experiments.sweeps.cluster import Workers, workers_for
from isosim.experiments.sweeps.outputs import write_outputs
from isosim.experiments.sweeps.planning import Plan
from isosim.experiments.sweeps.points import PointTask, copied, figures_of
from isosim.experiments.sweeps.searching import search
from isosim.writing import write_whole

_PROGRESS_SECONDS = 0.1


def sweep(
    config: Source | Config,
    out: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    cluster: object = None,
    overrides: Mapping[str, Any] | None = None,
    seed: int | None = None,
    samples: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    notify: Callable[[str], None] = lambda message: print(message, file=sys.stderr),
) -> Sweep:
    """Writes the store, `results.csv`, `manifest.yaml`, `pareto.png` and `report.html`.

    Points that the store has are not simulated again. One that fails is a row, and no exception.
    `cluster` is a Dask scheduler's address, or a cluster object.
    """
    plan = Plan(load_config(config, overrides).with_draw(seed, samples))
    directory, workers = Path(out), workers_for(plan, jobs, cluster, notify)
    folder.check_folder(directory)
    directory.mkdir(parents=True, exist_ok=True)
    with exclusive(directory):
        with workers as pool, open_store(directory, write=True) as store:
            run = _Run(plan, directory, store, pool, progress)
            if plan.config.settings.search:
                run.search(plan.config.settings.search.budget)
            else:
                run.everything()
        swept = _write_outputs(plan, directory, notify)
    notify(run.summary())
    return swept


class _Run:
    """Fills the store with the points that it lacks, and counts where each point came from."""

    def __init__(
        self,
        plan: Plan,
        directory: Path,
        store: Store,
        workers: "Workers[PointTask, Record]",
        progress: Callable[[int, int], None],
    ) -> None:
        self._plan, self._directory, self._store = plan, directory, store
        self._workers, self._progress = workers, progress
        self._settings = plan.config.settings
        self._shown = 0.0
        self._total = self._simulated = self._copied = self._found = self._damaged = 0
        self._finished_keys: dict[str, str] = {}
        """For each simulation that need not run again, the key of a point that has its result."""
        self._has_changed: dict[str, bool] = {}
        """For each plug-in that has been tried, whether it now gives other figures."""

    def everything(self) -> None:
        tasks = self._plan.tasks(range(self._plan.config.size))
        self._total = len(tasks)
        self._begin(tasks)
        self._complete(tasks)

    def search(self, budget: int) -> None:
        self._total = min(budget, self._plan.config.size)

        def evaluate(tasks: Sequence[PointTask]) -> list[Row]:
            if self._done:
                self._store.add(tasks)
            else:
                self._begin(tasks, self._total)
            self._complete(tasks)
            return [as_row(self._store.outcome(task.key), self._settings) for task in tasks]

        search(self._plan, self._total, evaluate)
        self._store.end_search()

    def summary(self) -> str:
        parts = [f"Simulated {self._simulated:,} points", f"{self._found:,} were in the store"]
        if self._copied:
            parts.append(f"{self._copied:,} differ from another only in keys that have no effect")
        if self._damaged:
            parts.append(f"{self._damaged:,} were damaged in the store, and are replaced")
        return "; ".join(parts)

    @property
    def _done(self) -> int:
        return self._simulated + self._copied + self._found

    def _begin(self, tasks: Sequence[PointTask], budget: int | None = None) -> None:
        folder.set_outputs_aside(self._directory)
        self._store.define(self._settings, tasks, budget)

    def _complete(self, tasks: Sequence[PointTask]) -> None:
        """Gives each task a record. Of those that share a simulation, only the first is run."""
        twins: dict[str, list[PointTask]] = {}  # By the key of the task that is run for them.
        waiting = []
        for simulation, group in self._missing(tasks).items():
            known_key = self._finished_keys.get(simulation)
            if known_key and (original := self._store.finished(known_key)):
                self._store.put(self._copies(original, group))
            else:
                first, *others = group
                waiting.append(first)
                twins[first.key] = others
                self._finished_keys[simulation] = first.key
        self._progress(self._done, self._total)
        for records in self._workers.run(waiting):
            copies = [
                copy for record in records for copy in self._copies(record, twins[record.key])
            ]
            self._store.put(records + copies)
            self._simulated += len(records)
            if self._done == self._total or time.monotonic() > self._shown + _PROGRESS_SECONDS:
                self._progress(self._done, self._total)
                self._shown = time.monotonic()

    def _missing(self, tasks: Sequence[PointTask]) -> dict[str, list[PointTask]]:
        """The tasks that the store has no result for, by the simulation that they need."""
        missing: dict[str, list[PointTask]] = {}
        measured = self._store.measurements()
        for task in tasks:
            simulation = self._plan.simulation_of(task)
            if (stored := self._store.finished(task.key)) and not self._is_outdated(task, stored):
                self._found += 1
                self._finished_keys[simulation] = task.key
            else:
                missing.setdefault(simulation, []).append(task)
                if self._store.is_damaged(task.key):
                    self._damaged += 1
                elif task.key in measured:  # It rests on a file that changed, as Verilog may.
                    self._store.drop_measurement(task.key)
        self._store.forget(task.key for group in missing.values() for task in group)
        return missing

    def _is_outdated(self, task: PointTask, stored: Record) -> bool:
        """The first stored point of each plug-in is simulated again, and speaks for the others.

        That shows what neither a fingerprint nor the files that it opened do, such as a database.
        """
        if not self._plan.plugins:
            return False
        plugins = list(map(str, self._plan.config.design_at(task.position).plugins))
        if untried := [name for name in plugins if name not in self._has_changed]:
            (again,) = (record for records in self._workers.run([task]) for record in records)
            self._has_changed |= dict.fromkeys(untried, figures_of(again) != figures_of(stored))
        return any(map(self._has_changed.get, plugins))

    def _copies(self, original: Record, tasks: Sequence[PointTask]) -> list[Record]:
        self._copied += len(tasks)
        design_at = self._plan.config.design_at
        return [copied(original, design_at(task.position), task.key) for task in tasks]


def _write_outputs(plan: Plan, directory: Path, notify: Callable[[str], None]) -> Sweep:
    swept = load_sweep(directory)
    made = manifest.provenance(plan, results_csv(swept, measured=False))
    manifest_text = manifest.manifest_text(plan, directory, made)
    path, inputs = directory / folder.MANIFEST, input_files(plan.config.file)
    if is_among(path, inputs) and path.read_bytes() != manifest_text.encode():
        notify(set_aside(directory, [folder.MANIFEST]))
    write_whole(path, manifest_text)
    write_outputs(swept, directory)
    folder.discard_outdated(directory)
    if plan.config.provenance:
        is_confirmed = any("measured" in row for row in swept.rows)
        aside = " (its measured columns are not compared)" if is_confirmed else ""
        notify(manifest.comparison(plan.config.provenance, made) + aside)
    return swept
