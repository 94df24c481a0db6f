"""Measures designs of a sweep, and stores the results beside the estimates."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from isosim.errors import InputError
from isosim.experiments.config import folder
from isosim.experiments.exports.campaign import Campaign, Candidate, Failure, Finished
from isosim.experiments.exports.exporting import config_of
from isosim.experiments.exports.measuring import sources_in
from isosim.experiments.results.front import Row, Sweep, distinct, feasible, load_sweep
from isosim.experiments.results.store import exclusive, open_store
from isosim.experiments.sweeps.outputs import write_outputs


@dataclass(frozen=True)
class Confirmation:
    """What `confirm` did."""

    sweep: Sweep
    """Each row that has been measured, now or before, has its figures under `measured`."""
    confirmed: list[str]
    """The ids of the chosen points that were measured."""
    failures: dict[str, str]
    """The reason for each of the others, by its id."""


def confirm(
    directory: str | os.PathLike[str],
    *,
    points: str | Iterable[str] = (),
    all_points: bool = False,
    x: str | None = None,
    y: str | None = None,
    problem: str | None = None,
    shared_front: bool | None = None,
    weights: Mapping[str, float] | None = None,
    seeds: int = 1,
    timeout: float | None = None,
    jobs: int | None = None,
    energy: bool = True,
    progress: Callable[[int, int], None] = lambda done, total: None,
    notify: Callable[[str], None] = lambda message: print(message, file=sys.stderr),
) -> Confirmation:
    """Export, co-simulate and measure a sweep's front, some `points`, or all feasible ones.

    Running it again resumes. A design that fails is in `failures`, and is no exception.
    In standard cells, each design's energy is measured too, unless `energy` is false.
    """
    path = Path(directory)

    def load() -> Sweep:
        return load_sweep(path, problem=problem, shared_front=shared_front, weights=weights)

    with open_store(path):  # A folder without a sweep gets its message, and no lock.
        pass
    with exclusive(path):
        swept = load()
        named = [points] if isinstance(points, str) else list(points)
        rows = _chosen(swept, named, all_points, swept.objectives(x, y))
        candidates = [
            Candidate(row["id"], config_of(swept, row), path / folder.CONFIRMED / row["id"], row)
            for row in rows
        ]
        campaign = Campaign(seeds, timeout, jobs, progress, notify, energy=energy)
        campaign.check(candidates)
        failures = _measure(path, campaign, candidates)
        if not swept.unfinished:  # An unfinished sweep has no outputs, and gets none.
            write_outputs(load_sweep(path), path)
        confirmed = [row["id"] for row in rows if row["id"] not in failures]
        return Confirmation(load(), confirmed, failures)


def _chosen(
    swept: Sweep, points: Sequence[str], all_points: bool, objectives: Sequence[str]
) -> list[Row]:
    if points and all_points:
        raise InputError("give --point or --all, not both")
    if points:
        rows = list({row["id"]: row for row in map(swept.choose, points)}.values())
        for row in rows:
            if not row["verified"]:
                raise InputError(f"--point {row['id']} cannot be built: {row['reason']}")
        return rows
    rows = distinct(feasible(swept.rows)) if all_points else swept.front(objectives)
    if not feasible(swept.rows):
        raise InputError("this sweep has no feasible point; --point takes any that was built")
    if not rows:
        raise InputError(
            f"no feasible point has an estimate of {' and '.join(objectives)}, so the front is "
            "empty; give --all or --point"
        )
    return rows


def _measure(path: Path, campaign: Campaign, candidates: Sequence[Candidate]) -> dict[str, str]:
    """Stores each measurement as soon as it is there. Returns the reason for each failure."""
    with open_store(path) as store:
        keys = store.keys_by_id()
    failures = {}

    def record(index: int, outcome: Finished | Failure) -> None:
        candidate = candidates[index]
        with open_store(path, write=True) as store:
            key = keys[candidate.name]
            if isinstance(outcome, Finished):
                store.put_measurement(key, outcome.measurement)
                return
            failures[candidate.name] = outcome.reason
            # A failure loses no earlier measurement, unless that was of other Verilog.
            earlier = store.measurements().get(key)
            if earlier and earlier.sources != (sources_in(candidate.directory) or earlier.sources):
                store.drop_measurement(key)

    campaign.run(candidates, record)
    return failures
