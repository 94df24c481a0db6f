"""The time and the memory of a sweep, with all its processes."""

import subprocess
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.measuring import ISOSIM


class Footprint(NamedTuple):
    """What one sweep took."""

    seconds: float
    worker_cpu_seconds: float
    own_cpu_seconds: float
    """Of the process that plans, dispatches, stores, and writes the outputs."""
    megabytes: float
    """The peak of the processes' resident memory together. Pages that they share count in each."""


def sweep_footprint(config: Path, out: Path) -> Footprint:
    """That of `isosim sweep`."""
    return footprint(["sweep", str(config)], out)


def footprint(words: list[str], out: Path) -> Footprint:
    """Runs a command with two jobs, and samples its memory ten times a second."""
    command = [ISOSIM, *words, "--out", str(out), "--jobs", "2"]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.status() != psutil.STATUS_ZOMBIE:
        peak = max(peak, sum(map(_resident, (process, *process.children()))))
        time.sleep(0.1)
    seconds, cpu = time.perf_counter() - start, process.cpu_times()
    if status := process.wait():
        raise subprocess.CalledProcessError(status, command)
    workers = cpu.children_user + cpu.children_system
    return Footprint(seconds, workers, cpu.user + cpu.system, peak / 1e6)


def _resident(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0
