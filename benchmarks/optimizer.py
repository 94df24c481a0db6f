"""The CPU time of `optimized` points."""

import json
import tempfile
from pathlib import Path

import isosim
from benchmarks.measuring import cpu_seconds, report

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


def main() -> None:
    """Prints the CPU time of a point, with its part of the start-up and the report."""
    with tempfile.TemporaryDirectory() as scratch:
        config, out = Path(scratch) / "config.yaml", Path(scratch) / "out"
        config.write_text(json.dumps({"version": 1, "design": DESIGN, "sweep": SWEEP}))
        seconds = cpu_seconds(["sweep", config, "--out", out, "--jobs", 1])
        points = len(isosim.load_sweep(out).rows)
    report(f"an optimized point at {DESIGN['prime']}, of {points}", seconds / points, "s")
