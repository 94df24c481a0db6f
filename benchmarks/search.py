"""A search with a tenth of the budget, against the whole space and against random samples."""

import statistics
from collections.abc import Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.measuring import report
from isosim.experiments.results.front import Row, non_dominated
from isosim.experiments.sweeps.sweeping import sweep

SPACE = {
    "design": {"prime": {"e2": 62, "e3": 40, "f": 5}},
    "sweep": {
        "multipliers": {"from": 2, "to": 16, "step": 2},
        "radix_bits": [8, 12, 16, 17, 23, 24, 32, 34],
        "adder_bits": [16, 32, 64, 128],
        "adder_style": ["ripple", "fast"],
        "strategy_ratio": [0.5, 1, 2, 4],
        "parallel_evaluations": [1, 3, 6],
    },
}
OBJECTIVES = ("slices", "time_ms")
SEEDS = range(5)


def hypervolume(rows: Sequence[Row], whole: Sequence[Row]) -> float:
    """The area that the rows dominate, up to 1.1 times the worst values of the whole's front."""
    front = non_dominated(whole, OBJECTIVES)
    right, top = (1.1 * max(row[name] for row in front) for name in OBJECTIVES)
    area = 0.0
    for row in non_dominated(rows, OBJECTIVES):
        if row["slices"] < right and row["time_ms"] < top:
            area += (right - row["slices"]) * (top - row["time_ms"])
            top = row["time_ms"]
    return area


def main() -> None:
    """Prints the share of the front's hypervolume that searches and random samples reach."""
    with TemporaryDirectory() as name:
        whole = sweep(SPACE, Path(name), notify=lambda _: None).rows
        budget = len(whole) // 10
        searching = SPACE | {"search": {"budget": budget}}
        searches = [sweep(searching, name, seed=seed, notify=lambda _: None).rows for seed in SEEDS]
    samples = [Random(seed).sample(whole, budget) for seed in range(100)]
    found, drawn = (
        [100 * hypervolume(rows, whole) / hypervolume(whole, whole) for rows in group]
        for group in (searches, samples)
    )
    luck = statistics.median(drawn)
    what = f"hypervolume of {budget} of {len(whole):,} points"
    report(f"{what}: worst of {len(SEEDS)} searches", min(found), "%", least=98)
    report(f"{what}: median of {len(SEEDS)} searches", statistics.median(found), "%")
    report(f"{what}: median of 100 random samples", luck, "%")
    report(f"{what}: best of 100 random samples", max(drawn), "%")
    report("the worst search over the median random sample", min(found) - luck, "points", least=0)
