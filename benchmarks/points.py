"""What a point costs in a sweep of 1,000, on one core and on two."""

import json
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.engine import engine_seconds
from benchmarks.measuring import ISOSIM, command_seconds, report

DESIGN: dict[str, object] = {"prime": "p751", "scheduler": "list"}
SWEEP = {
    "multipliers": {"from": 2, "to": 20, "step": 2},
    "radix_bits": [16, 17, 20, 24, 32],
    "adder_bits": [256, 376],
    "strategy_ratio": [1, 1.25, 1.5, 1.75, 2, 2.25, 2.5, 3, 3.5, 4],
}
POINTS, ROUNDS = 1000, 3


def sweep_seconds(cores: list[int]) -> float:
    """The time of the whole sweep, pinned to these processor cores."""
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "config.yaml").write_text(json.dumps({"design": DESIGN, "sweep": SWEEP}))
        pinned = ["taskset", "--cpu-list", ",".join(map(str, cores))]
        command = [*pinned, ISOSIM, "sweep", "config.yaml", "--out", "out"]
        return command_seconds(command, folder=Path(scratch))


def separate_seconds(cores: list[int]) -> float:
    """A sweep on each core. They share nothing, so this shows what the machine itself allows."""
    with ThreadPoolExecutor() as threads:
        return max(threads.map(sweep_seconds, ([core] for core in cores)))


def main() -> None:
    """Prints the time of a point, and what a second core gains."""
    cores = sorted(os.sched_getaffinity(0))[:2]
    rounds = [
        (sweep_seconds(cores[:1]), sweep_seconds(cores), separate_seconds(cores))
        for _ in range(ROUNDS)
    ]
    one_core, two_cores, separate = map(min, zip(*rounds, strict=True))
    alone = engine_seconds(DESIGN)
    report("a point, with start-up, store, figure and report", 1000 * one_core / POINTS, "ms")
    report("  as long as its execution alone", one_core / POINTS / alone, "times", most=3)
    report("two cores, as fast as one", one_core / two_cores, "times", 1.8)
    report("two separate sweeps, as fast as one", 2 * one_core / separate, "times")
