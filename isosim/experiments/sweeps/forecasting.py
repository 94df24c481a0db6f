"""A dry run: how many points a sweep has left, and how long they would take."""

import math
import os
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from isosim.experiments.config import folder
from isosim.experiments.config.loading import Source, load_config
from isosim.experiments.evaluation.workers import job_count
from isosim.experiments.results.store import open_store
from isosim.experiments.sweeps.cluster import workers_for
from isosim.experiments.sweeps.planning import Plan
from isosim.experiments.sweeps.points import PointTask

_RUN = 6
"""Neighbours that are timed together, as they share caches in a sweep too."""
_PLACES = (4, 0, 7, 2, 5, 1, 6, 3)
"""Where the runs start, in eighths of the space. Any start of this order is spread out."""
_SAMPLE_SECONDS = 3.0
_MOST_LISTED = 2000
"""Listing the points of a larger space would take too long, so a sample stands for it."""
_SAMPLED_RUNS = 100


@dataclass(frozen=True)
class Forecast:
    """What a sweep has left to do, and how long that would take."""

    points: int
    """Those of the space, or a search's budget."""
    stored: int | None
    """None for a search, whose points are not known before it runs."""
    waiting: int
    workers: int = 1
    sampled: int = 0
    seconds: float = 0.0
    """For the waiting points on these workers, from the time of the sampled ones."""
    exact: bool = True
    """If not, `points` counts a repeated design each time, and `stored` comes from a sample."""


def dry_run(
    config: Source,
    out: str | os.PathLike[str] | None = None,
    *,
    jobs: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    seed: int | None = None,
    samples: int | None = None,
    counted: Callable[[Forecast], None] = lambda untimed: None,
) -> Forecast:
    """Checks the config, times a few points, and writes nothing. `counted` is told before."""
    plan, workers = Plan(load_config(config, overrides).with_draw(seed, samples)), job_count(jobs)
    size, search = plan.config.size, plan.config.settings.search
    if out is not None:
        folder.check_folder(Path(out))
    if search:
        work = _search_work(plan, min(search.budget, size))
    elif size <= _MOST_LISTED:
        work = _listed_work(plan, out)
    else:
        work = _sampled_work(plan, out)
    counted(work.counts)
    timings = _sample(plan, work.examples)
    first, *later = timings or [0.0]
    # Each worker pays once for what the first point set up.
    rounds = max(math.ceil(work.simulations / workers) - 1, 0)
    seconds = first + rounds * statistics.mean(later or [first])
    return replace(work.counts, workers=workers, sampled=len(timings), seconds=seconds)


class _Work(NamedTuple):
    counts: Forecast
    simulations: float
    """Fewer than the waiting points, if some of them differ only in keys that have no effect."""
    examples: list[PointTask]
    """Waiting points that can be timed."""


def _search_work(plan: Plan, budget: int) -> _Work:
    count = min(budget, _RUN * len(_PLACES))
    examples = plan.tasks(plan.config.size * at // count for at in range(count))
    return _Work(Forecast(budget, None, budget), budget, examples)


def _listed_work(plan: Plan, out: str | os.PathLike[str] | None) -> _Work:
    tasks = plan.tasks(range(plan.config.size))
    stored = _stored(out, tasks)
    known = {plan.simulation_of(task) for task in stored}
    needed = {plan.simulation_of(task): task for task in tasks}
    examples = [task for simulation, task in needed.items() if simulation not in known]
    count = Forecast(len(tasks), len(stored), len(tasks) - len(stored))
    return _Work(count, len(examples), examples)


def _sampled_work(plan: Plan, out: str | os.PathLike[str] | None) -> _Work:
    config = plan.config
    # Evenly spaced runs could fall in step with a key, and meet only one of its values.
    starts = sorted(Random(plan.seed).sample(range(0, config.size, _RUN), _SAMPLED_RUNS))
    positions = [at for start in starts for at in range(start, min(start + _RUN, config.size))]
    tasks = [plan.task(position, config.design_at(position)) for position in positions]
    found = _stored(out, tasks)
    waiting = [task for task in tasks if task not in found]
    scale = config.size / len(tasks)
    stored = round(len(found) * scale)
    simulations = scale * sum(1 / config.repeats_at(task.position) for task in waiting)
    examples = list({plan.simulation_of(task): task for task in waiting}.values())
    count = Forecast(config.size, stored, config.size - stored, exact=False)
    return _Work(count, simulations, examples)


def _stored(out: str | os.PathLike[str] | None, tasks: Sequence[PointTask]) -> set[PointTask]:
    if out is None or not Path(out, folder.STORE).exists():
        return set()
    with open_store(Path(out)) as store:
        return {task for task in tasks if store.finished(task.key)}


def _sample(plan: Plan, tasks: Sequence[PointTask]) -> list[float]:
    starts = (len(tasks) * place // len(_PLACES) for place in _PLACES)
    chosen = dict.fromkeys(task for start in starts for task in tasks[start : start + _RUN])
    seconds: list[float] = []
    with workers_for(plan, jobs=1) as worker:
        for task in chosen:
            start = time.perf_counter()
            list(worker.run([task]))
            seconds.append(time.perf_counter() - start)
            # The first point also fills the caches, so a second one is worth a longer wait.
            patience = _SAMPLE_SECONDS if len(seconds) > 1 else 3 * _SAMPLE_SECONDS
            if sum(seconds) > patience:
                break
    return seconds
