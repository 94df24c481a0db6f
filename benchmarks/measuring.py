"""Timing, and one line for each figure."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

ISOSIM = str(Path(sys.executable).with_name("isosim"))
ROOT = Path(__file__).parent.parent
MISSED: list[str] = []
"""The figures that have missed their targets so far."""


def seconds(work: Callable[[], object], runs: int = 1) -> float:
    """The least of several runs, as other work on the machine can only add time."""

    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(runs))


def command_seconds(command: Sequence[object], runs: int = 1, folder: Path | None = None) -> float:
    """The least time of several runs of a command, which must succeed."""
    words = list(map(str, command))
    return seconds(lambda: subprocess.run(words, cwd=folder, check=True, capture_output=True), runs)


def cpu_seconds(arguments: Sequence[object]) -> float:
    """The CPU time of an `isosim` command and its workers, on one core."""
    core = min(os.sched_getaffinity(0))
    words = list(map(str, ["taskset", "--cpu-list", core, ISOSIM, *arguments]))
    return child_seconds(lambda: subprocess.run(words, check=True, capture_output=True))


def child_seconds(work: Callable[[], object]) -> float:
    """The CPU time of the processes that this work starts and waits for."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def report(
    what: str, value: float, unit: str, least: float | None = None, most: float | None = None
) -> None:
    """Prints one figure, and whether it meets its target if it has one."""
    verdict = ""
    if least is not None:
        verdict = _verdict(what, f"at least {least:g}", is_met=value >= least)
    elif most is not None:
        verdict = _verdict(what, f"at most {most:g}", is_met=value <= most)
    print(f"  {what:<62}{value:>12,.2f} {unit:<8}{verdict}", flush=True)


def _verdict(what: str, target: str, is_met: bool) -> str:
    if not is_met:
        MISSED.append(f"{what.strip()} ({target})")
    return f"{target}: {'met' if is_met else 'MISSED'}"
