"""Whole commands, from a new process."""

import sys

from benchmarks.measuring import ISOSIM, command_seconds, report


def main() -> None:
    bare = command_seconds([sys.executable, "-c", "import click"], 9)
    ratio = command_seconds([ISOSIM, "--help"], 9) / bare
    report("isosim --help, as long as a Python that imports Click", ratio, "times", most=5)
    for preset, most in (("koziel2018", 1), ("optimized", 5)):
        taken = command_seconds([ISOSIM, "run", "--set", f"preset={preset}"], 3)
        report(f"isosim run at p751 with {preset}", taken, "s", most=most)
