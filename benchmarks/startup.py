"""Whole commands, from a new process."""

import compileall
import sys
from pathlib import Path

import isosim
from benchmarks.measuring import ISOSIM, command_seconds, cpu_seconds, report

ROUNDS = 7


def run_seconds(preset: str) -> float:
    """The CPU time of `isosim run`, on one core."""
    return cpu_seconds(["run", "--set", f"preset={preset}"])


def main() -> None:
    """Prints the times of `isosim --help` and of `isosim run`."""
    compileall.compile_dir(Path(isosim.__file__).parent, quiet=1)  # As pip does for a wheel.
    bare = command_seconds([sys.executable, "-c", "import click"], 9)
    ratio = command_seconds([ISOSIM, "--help"], 9) / bare
    report("isosim --help, as long as a Python that imports Click", ratio, "times", most=5)
    rounds = [(run_seconds("koziel2018"), run_seconds("optimized")) for _ in range(ROUNDS)]
    paper, optimized = map(min, zip(*rounds, strict=True))
    report("isosim run at p751 with koziel2018", paper, "s", most=1)
    report("isosim run at p751 with optimized", optimized, "s", most=5)
    report("  as long", optimized / paper, "times", most=2)
