"""Small sweeps, made-up rows, and sweeps in a process of their own."""

import csv
import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from isosim.experiments.config.loading import Settings
from isosim.experiments.results.front import Sweep, as_row
from isosim.experiments.results.measurements import KeptMeasurement
from tests.support import ROOT, TOY21

TOY = {"prime": TOY21, "radix_bits": 8}
AWKWARD_NAME = '=1+1 </script><img src=x onerror="alert(1)"> $\\frac$ & |a_b| \'%#'
SPREAD = {"samples": 8, "cycles_min": 750, "cycles_max": 1500, "cycles_deviation": 200.0}
"""For an `outcome`, whose 1,000 cycles are then a mean."""

PLUG_IN = """\
import os, signal, time
from isosim.strategies.traversal import unfold

def choose(problem):
    {body}
    return unfold(problem.length, lambda size, _: size // 2)
"""


def write_config(folder, sweep, plug_in=None, design=TOY, **settings):
    """`plug_in` is a line that a strategy runs first. It can read `problem.ratio`."""
    if plug_in is not None:
        (folder / "own.py").write_text(PLUG_IN.format(body=plug_in))
        design = design | {"strategy": "own:choose"}
    path = folder / "space.yaml"
    path.write_text(json.dumps({"design": design, "sweep": sweep, **settings}, indent=1))
    return path


def results(folder):
    with Path(folder, "results.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def outcome(number, problem="SIDH p751", status="ok", keys=None, **figures):
    design = {"machine": "systolic", "multipliers": number} | (keys or {})
    point = {"id": f"d{number}", "design": design, "problem": problem}
    return point | {"status": status, "reason": "", "cycles": 1000} | figures


def measured_outcome(number, estimate, routed=None, device="lfe5u-85f", tool="a router"):
    """`estimate` and `routed` are (LUTs, MHz). At 1,000 cycles, the time is 1 / MHz."""
    luts, clock = estimate
    row = outcome(number, keys={"device": device}, luts=luts, clock_mhz=clock, time_ms=1 / clock)
    if routed:
        figures = dict(zip(("luts", "clock_mhz"), routed, strict=False))
        basis = "routed" if "clock_mhz" in figures else "synthesised"
        row["measured"] = KeptMeasurement(1, "", basis, tool, figures)
    return row


def made_up(outcomes, **settings):
    parsed = Settings.parse(settings)
    return Sweep(parsed, [as_row(one, parsed) for one in outcomes])


@contextmanager
def started(*words, preexec_fn=lambda: None, **options):
    """`isosim` in a process group of its own, as an interactive shell starts it."""

    def prepare():
        # A script's background job ignores SIGINT, and its children would inherit that.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        preexec_fn()

    process = subprocess.Popen(
        [sys.executable, "-m", "isosim", *map(str, words)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        start_new_session=True,
        preexec_fn=prepare,
        **options,
    )
    with process:
        try:
            yield process
        finally:
            process.kill()


def stored(folder):
    with suppress(sqlite3.OperationalError):
        address = f"{Path(folder, 'sweep.sqlite').as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as store:
            return store.execute("SELECT count(*) FROM outcomes").fetchone()[0]
    return 0


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
