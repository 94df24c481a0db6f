"""`python -m benchmarks [NAME]...` prints the figures of docs/performance.md.

Its exit status is 1 if a figure misses its target.
"""

import importlib
import sys

from benchmarks.measuring import MISSED

NAMES = [
    "engine",
    "folding",
    "build",
    "machines",
    "scaling",
    "startup",
    "commands",
    "points",
    "energy",
    "demo",
    "sweeps",
    "search",
    "explore",
    "schedules",
    "optimizer",
]

if __name__ == "__main__":
    for name in sys.argv[1:] or NAMES:
        benchmark = importlib.import_module(f"benchmarks.{name}")
        print(f"{name}: {benchmark.__doc__}", flush=True)
        benchmark.main()
    if MISSED:
        sys.exit(f"These figures miss their targets: {'; '.join(MISSED)}")
