"""A dry run: how many points a sweep has left, and how long they would take."""

import os
import statistics
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from isosim.experiments.config.loading import Source
from isosim.experiments.results.store import FILE_NAME, Store
from isosim.experiments.sweeps.planning import Plan
from isosim.experiments.sweeps.points import PointTask
from isosim.experiments.sweeps.sweeping import check_folder
from isosim.experiments.sweeps.workers import LocalWorkers, job_count

_RUN = 6
"""Neighbours that are timed together, as they share caches in a sweep too."""
_PLACES = (4, 0, 7, 2, 5, 1, 6, 3)
"""Where the runs start, in eighths of the space. Any start of this order is spread out."""
_SAMPLE_SECONDS = 3.0


@dataclass(frozen=True)
class Forecast:
    points: int
    """Those of the space, or a search's budget."""
    stored: int | None
    """None for a search, whose points are not known before it runs."""
    waiting: int
    workers: int
    sampled: int
    seconds: float
    """For the waiting points on these workers, from the time of the sampled ones."""


def dry_run(
    config: Source,
    out: str | os.PathLike[str] | None = None,
    *,
    jobs: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    seed: int | None = None,
) -> Forecast:
    """Checks the config, times a few points, and writes nothing."""
    plan, workers = Plan(config, overrides, seed), job_count(jobs)
    size, search = plan.config.size, plan.config.settings.search
    if out is not None:
        check_folder(Path(out))
    if search:
        points = waiting = min(search.budget, size)
        count = min(points, _RUN * len(_PLACES))
        tasks, stored = plan.tasks(size * at // count for at in range(count)), None
    else:
        tasks, known = plan.tasks(range(size)), _stored(out)
        points, tasks = len(tasks), [task for task in tasks if task.key not in known]
        waiting, stored = len(tasks), points - len(tasks)
    first, *later = _sample(plan, tasks) or [0.0]
    # Each worker pays once for what the first point set up.
    rounds = max(-(-waiting // workers) - 1, 0)
    seconds = first + rounds * statistics.mean(later or [first])
    return Forecast(points, stored, waiting, workers, min(1 + len(later), waiting), seconds)


def _stored(out: str | os.PathLike[str] | None) -> set[str]:
    if out is None or not Path(out, FILE_NAME).exists():
        return set()
    with Store(Path(out)) as store:
        return store.finished()


def _sample(plan: Plan, tasks: Sequence[PointTask]) -> list[float]:
    starts = (len(tasks) * place // len(_PLACES) for place in _PLACES)
    chosen = dict.fromkeys(task for start in starts for task in tasks[start : start + _RUN])
    seconds: list[float] = []
    with LocalWorkers(plan, 1) as worker:
        for task in chosen:
            start = time.perf_counter()
            list(worker.run([task]))
            seconds.append(time.perf_counter() - start)
            if sum(seconds) > _SAMPLE_SECONDS * (1 if seconds[1:] else 3):
                break
    return seconds
