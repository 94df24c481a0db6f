"""What a point costs in a sweep of 1,000, on one core and on two."""

import json
import tempfile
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
POINTS = 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch) / "config.yaml"
        config.write_text(json.dumps({"design": DESIGN, "sweep": SWEEP}))
        one, two = (
            command_seconds([ISOSIM, "sweep", config, "--out", f"{scratch}/{n}", "--jobs", n])
            for n in (1, 2)
        )
    alone = engine_seconds(DESIGN)
    report("a point, with start-up, store, figure and report", 1000 * one / POINTS, "ms")
    report("  as long as its execution alone", one / POINTS / alone, "times", most=3)
    report("two cores, as fast as one", one / two, "times", 1.8)
