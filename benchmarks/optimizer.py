"""The CPU time of `optimized` points and of `explain`, against the released version's."""

import csv
import json
import statistics
import tempfile
from pathlib import Path

from benchmarks.measuring import ISOSIM, command_seconds, cpu_seconds, report
from benchmarks.released import COMMIT, ROOT, released

DESIGN = {"preset": "optimized", "prime": "p751"}
SWEEP = [
    {"multipliers": [2, 4, 6, 8, 10, 12], "radix_bits": [16, 24, 32]},
    {
        "multiplier": "pipelined",
        "multiplier_interval": [1, 3, 5, 9, 12, 15],
        "adder_style": "fast",
        "adder_bits": 751,
    },
]
"""No two of these 24 cores have the same timing, so none can use another's schedules."""


def sweep(root: Path) -> tuple[float, dict[str, int]]:
    """The CPU time of this checkout's whole sweep, and the cycles of each point by its id."""
    with tempfile.TemporaryDirectory() as scratch:
        config, out = Path(scratch) / "config.yaml", Path(scratch) / "out"
        config.write_text(json.dumps({"version": 1, "design": DESIGN, "sweep": SWEEP}))
        seconds = cpu_seconds(["sweep", config, "--out", out, "--jobs", 1], root)
        with (out / "results.csv").open() as table:
            return seconds, {row["id"]: int(row["cycles"]) for row in csv.DictReader(table)}


def compare_explain(*options: str) -> None:
    """Prints the CPU time of `isosim explain` with these options, in both versions."""
    before, now = (cpu_seconds(["explain", *options], root) for root in (released().root, ROOT))
    print("  isosim explain", *options)
    report(f"at {COMMIT}", before, "s")
    report("in this version", now, "s")
    report("  as long", now / before, "times", most=0.333)
    waited = command_seconds([ISOSIM, "explain", *options])
    report("waiting for this version, which uses all cores", waited, "s")
    report("  as long", waited / before, "times")


def main() -> None:
    """Prints the cost and the cycles of a sweep's points, and then the cost of `explain`."""
    (before, old_cycles), (now, cycles) = sweep(released().root), sweep(ROOT)
    report(f"an optimized point at p751, of {len(cycles)}, at {COMMIT}", before / len(cycles), "s")
    report("the same in this version", now / len(cycles), "s")
    report("  as long", now / before, "times", most=0.2)
    ratios = [cycles[point] / old for point, old in old_cycles.items()]
    mean = statistics.geometric_mean(ratios)
    report("  more cycles, in the geometric mean", 100 * (mean - 1), "%", most=0)
    report("  more cycles, at most", 100 * (max(ratios) - 1), "%")
    compare_explain()
    compare_explain("--set", "preset=optimized", "--set", "prime=p503")
