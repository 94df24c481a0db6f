"""Whole commands, from a new process."""

import compileall
import sys
from pathlib import Path

import isosim
from benchmarks.measuring import ISOSIM, command_seconds, report


def main() -> None:
    """Prints the times of `isosim --help` and of `isosim run`."""
    compileall.compile_dir(Path(isosim.__file__).parent, quiet=1)  # As pip does for a wheel.
    bare = command_seconds([sys.executable, "-c", "import click"], 9)
    ratio = command_seconds([ISOSIM, "--help"], 9) / bare
    report("isosim --help, as long as a Python that imports Click", ratio, "times", most=5)
    for preset, most in (("koziel2018", 1), ("optimized", 5)):
        taken = command_seconds([ISOSIM, "run", "--set", f"preset={preset}"], 7)
        report(f"isosim run at p751 with {preset}", taken, "s", most=most)
