"""`python -m benchmarks [NAME]...` prints the figures of docs/performance.md."""

import importlib
import sys

NAMES = [
    "engine",
    "build",
    "machines",
    "scaling",
    "startup",
    "points",
    "demo",
    "sweeps",
    "search",
    "schedules",
    "optimizer",
]

for name in sys.argv[1:] or NAMES:
    benchmark = importlib.import_module(f"benchmarks.{name}")
    print(f"{name}: {benchmark.__doc__}", flush=True)
    benchmark.main()
