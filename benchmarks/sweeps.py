"""Sweeps of many small points and of SQIsign, the report, Ctrl-C, and refusals."""

import json
import os
import signal
import subprocess
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.footprint import sweep_footprint
from benchmarks.measuring import ISOSIM, report, seconds
from tests.browser import chromium, open_report

_REFUSED = {
    "a sweep past the limit of points": (
        "sweep: {registers: {from: 1, to: 16384}, adder_bits: {from: 8, to: 8192}}"
    ),
    "an alias bomb": "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
    + "".join(f"a{at + 1}: &a{at + 1} [{', '.join([f'*a{at}'] * 9)}]\n" for at in range(30)),
    "a huge exponent": "design: {prime: {e2: 99999999999999, e3: 99999999999}}",
}


def _config(folder: Path, thousands: int) -> Path:
    """Each thousand has new hardware, so the larger sweep gains nothing from its caches."""
    space = {
        "adder_bits": {"from": 16, "to": 15 + thousands},
        "multipliers": {"from": 2, "to": 20, "step": 2},
        "radix_bits": [8, 10, 12, 14, 16],
        "strategy_ratio": {"from": 0.25, "to": 5, "step": 0.25},
    }
    path = folder / f"{thousands}.yaml"
    path.write_text(json.dumps({"design": {"prime": {"e2": 18, "e3": 13}}, "sweep": space}))
    return path


def _opening_seconds(sweep: Path) -> float:
    with chromium() as browser:
        return seconds(partial(open_report, browser.new_page(), sweep))


def _growth(folder: Path) -> None:
    small, large = (sweep_footprint(_config(folder, n), folder / str(n)) for n in (1, 10))
    report("a point of 1,000", small.seconds, "ms")
    report("a point of 10,000", large.seconds / 10, "ms", most=round(small.seconds, 2))
    report("CPU time for a point of 1,000, in the workers", small.worker_cpu_seconds, "ms")
    report("CPU time for a point of 10,000, in the workers", large.worker_cpu_seconds / 10, "ms")
    own = (large.own_cpu_seconds - small.own_cpu_seconds) / 9
    report("CPU time to plan, dispatch, store and report a further point", own, "ms")
    report("peak memory at 1,000, all processes", small.megabytes, "MB")
    report("peak memory at 10,000, all processes", large.megabytes, "MB", most=500)
    opening = min(_opening_seconds(folder / "10") for _ in range(3))
    report("opening the report of 10,000 in a fresh Chromium", opening, "s", most=3)


def _sqisign(folder: Path) -> None:
    """Its routines are the largest, so it tries the caches hardest."""
    design = {"workload": "sqisign", "multiplier": "pipelined", "scheduler": "list"}
    space = {
        "adders": [1, 2, 3, 4],
        "multiplier_interval": [1, 2, 3, 4, 7],
        "forwarding": [False, True],
        "queue_depth": [4, 5, 6, 7, 8],
    }
    config = folder / "sqisign.yaml"
    config.write_text(json.dumps({"design": design | {"registers": "auto"}, "sweep": space}))
    footprint = sweep_footprint(config, folder / "sqisign")
    report("a point of 200 of SQIsign", 1000 * footprint.seconds / 200, "ms")
    report("peak memory at those 200, all processes", footprint.megabytes, "MB", most=500)


def _interrupt(folder: Path) -> None:
    command = [ISOSIM, "sweep", _config(folder, 10), "--out", folder / "stopped"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as process:
        log = folder / "stopped/sweep.sqlite-wal"
        while process.poll() is None and not (log.exists() and log.stat().st_size > 2_000_000):
            time.sleep(0.1)
        os.killpg(process.pid, signal.SIGINT)
        report("stopping at Ctrl-C", seconds(process.wait), "s", most=2)
    assert process.returncode == 130


def _refuse(folder: Path, text: str) -> None:
    (folder / "bad.yaml").write_text(text)
    command = [ISOSIM, "sweep", "bad.yaml", "--out", "bad"]
    assert subprocess.run(command, cwd=folder, capture_output=True).returncode == 2


def main() -> None:
    """Prints how a sweep's cost grows, and how soon it stops or refuses."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        _growth(folder)
        _sqisign(folder)
        _interrupt(folder)
        for what, text in _REFUSED.items():
            report(f"refusing {what}", seconds(partial(_refuse, folder, text)), "s", most=2)
