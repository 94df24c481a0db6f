"""Every command's CPU time on one core, from the shell and from Python, beside its engine's."""

import compileall
import csv
import json
import math
import multiprocessing
import os
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from types import MappingProxyType
from typing import Any, NamedTuple
from unittest.mock import patch

import isosim
from benchmarks.engine import bare_loop
from benchmarks.measuring import ROOT, cpu_seconds, report
from isosim.caches import clear_caches
from isosim.simulator.native import NativeEngine

Keys = Mapping[str, object]


class Case(NamedTuple):
    """One use of a command, which is also one call of the function of that name."""

    command: str
    label: str
    arguments: tuple[str | Keys, ...] = ()
    """A mapping stands for a file with that config."""
    options: Keys = MappingProxyType({})
    most_loops: float | None = None
    """The target for the command line, as a multiple of the bare loop's time."""
    from_shell: bool = True
    """The longest run only from Python, as the shell would add no more than the imports."""


def run(label: str, most_loops: float | None = None, **keys: object) -> Case:
    """`isosim run` of one design."""
    return Case("run", label, ({"design": keys},), most_loops=most_loops)


# Without transcripts in the plain evaluation, the run took 71.5 times as long as the loop. Without
# drafts, the explanation took 57 times as long. The targets are a sixth and a third of those.
CSIDH_LOOPS, EXPLAIN_LOOPS = 11.9, 19
LOOP = 2**511 - 187, 1_000_000, 1_000_000
"""The modulus, the products and the additions of the bare loop."""

SMALL = {"design": {"workload": "x25519"}}
LARGE = {"design": {"workload": "sqisign", "preset": "optimized"}}
FEW = SMALL | {"sweep": {"multipliers": [2, 4], "radix_bits": [16, 24]}}
MANY = {
    "design": {"prime": "p434", "scheduler": "list"},
    "sweep": {
        "multipliers": {"from": 2, "to": 20, "step": 2},
        "radix_bits": [16, 17, 20, 24, 32],
        "strategy_ratio": [1, 2],
    },
}
TINY = {"workload": "chain", "prime": {"e2": 4, "e3": 1, "f": 1}, "chain_length": 2}
TINY |= {"multipliers": 2, "radix_bits": 4, "registers": "auto"}
ON_CELLS, ON_ECP5 = ({"design": TINY | {"device": name}} for name in ("osu018", "lfe5u-85f"))

WORKLOADS = [
    run("chain, p434", workload="chain", prime="p434"),
    run("chain, p1533", workload="chain", prime="p1533"),
    run("csidh, 3 degrees, 16 samples", workload="csidh", degrees=[3, 5, 7]),
    run("csidh, 512, 16 samples", CSIDH_LOOPS, workload="csidh"),
    run("ecc, P-224", workload="ecc", curve="P-224"),
    run("ecc, P-521", workload="ecc", curve="P-521"),
    run("ecdsa, P-224", workload="ecdsa", curve="P-224"),
    run("ecdsa, P-521", workload="ecdsa", curve="P-521"),
    run("fourq, ladder", workload="fourq", method="ladder"),
    run("sidh, p434", prime="p434"),
    run("sidh, p1533", prime="p1533"),
    run("sike, p434", workload="sike", prime="p434"),
    run("sike, p751", workload="sike", prime="p751"),
    run("sqisign, level 1", workload="sqisign", level=1),
    run("sqisign, level 5", workload="sqisign", level=5),
    run("x25519", workload="x25519"),
    run("x448", workload="x448"),
]
MACHINES = [
    run("systolic, optimized, sidh p751", preset="optimized"),
    run("carmela, sike p434", machine="carmela", prime="p434"),
    run("carmela, optimized, sike p751", machine="carmela", preset="optimized"),
    run("fourq", machine="fourq"),
    run("fourq, optimized", machine="fourq", preset="optimized"),
    run("word-serial, x25519", machine="word-serial", workload="x25519"),
    run("word-serial, sqisign", machine="word-serial", workload="sqisign"),
    run("cortex-m4, sike p434", machine="cortex-m4", prime="p434"),
    run("cortex-m4, sike p751", machine="cortex-m4"),
]
OTHERS = [
    Case("explain", "x25519", (SMALL,)),
    Case("explain", "sqisign, optimized", (LARGE,), most_loops=EXPLAIN_LOOPS),
    Case("gains", "x25519", (SMALL,)),
    Case("gains", "sqisign", ({"design": {"workload": "sqisign"}},)),
    Case("sweep", "4 points of x25519", (FEW,), {"out": "few"}),
    Case("sweep", "100 points of sidh p434", (MANY,), {"out": "many"}),
    Case("compare", "two of the 4", ("few:fastest", "few:smallest")),
    Case("compare", "two of the 100", ("many:fastest", "many:smallest")),
    Case("pareto", "4 points", ("few",)),
    Case("pareto", "100 points", ("many",)),
    Case("plot", "4 points", ("few",), {"out": "few.png"}),
    Case("plot", "100 points", ("many",), {"out": "many.png"}),
    Case("export", "x25519", (SMALL,), {"out": "small"}),
    Case("export", "sqisign, optimized", (LARGE,), {"out": "large"}),
    Case("kat", "6 signatures of sqisign", (str(ROOT / "tests/data/sqisign_edges.rsp"),)),
    Case("reproduce", "jarvinen2016", ("jarvinen2016",)),
    Case("reproduce", "koziel2018", ("koziel2018",), from_shell=False),
    Case("calibrate", "fourq", (), {"machine": "fourq"}),
    Case("calibrate", "systolic", (), {"machine": "systolic"}, from_shell=False),
    Case("init", "starter", ("starter",), {"out": "starter.yaml"}),
]
WITH_TOOLS = [
    Case("cosim", "Verilator", ("ecp5",)),
    Case("route", "Yosys and nextpnr", ("ecp5",), {"seeds": 1}),
    Case("synth", "Yosys and OpenSTA", ("cells",)),
    Case("power", "Yosys, OpenSTA and Verilator", ("cells",)),
    Case("confirm", "Yosys, OpenSTA and Verilator", ("tiny",), {"energy": False}),
    Case(
        "characterise",
        "Yosys and OpenSTA",
        ("osu018",),
        {"designs": "tiny.csv", "out": "fit.json", "cosim": False, "energy": False},
    ),
]


def all_seconds() -> float:
    """The CPU time of this process, and of those that it has waited for."""
    return time.process_time() + sum(os.times()[2:4])


@contextmanager
def share_of(owner: type, *methods: str) -> Iterator[Any]:
    """Adds up the CPU time within these methods in its `value`, in forked workers too."""
    total = multiprocessing.get_context("fork").Value("d", 0.0)

    def timed(method: Callable[..., object]) -> Callable[..., object]:
        def call(*arguments: object, **options: object) -> object:
            start = all_seconds()
            try:
                return method(*arguments, **options)
            finally:
                total.value += all_seconds() - start

        return call

    with ExitStack() as patches:
        for name in methods:
            patches.enter_context(patch.object(owner, name, timed(getattr(owner, name))))
        yield total


def written(case: Case) -> list[str]:
    """The case's arguments, with each config in a file of the working folder."""
    for config in (each for each in case.arguments if not isinstance(each, str)):
        Path("config.yaml").write_text(json.dumps(config))
    return [each if isinstance(each, str) else "config.yaml" for each in case.arguments]


def from_shell(case: Case) -> float:
    """In a new process, so with the imports."""
    options = (word for name, value in case.options.items() for word in (f"--{name}", value))
    return cpu_seconds([case.command, *written(case), *options])


def from_python(case: Case, owner: type, *methods: str) -> tuple[float, float]:
    """With empty caches: the whole call, and the part of it within those methods."""
    function, arguments = getattr(isosim, case.command), written(case)
    clear_caches()
    with share_of(owner, *methods) as share, redirect_stderr(StringIO()):
        start = all_seconds()
        result = function(*arguments, **case.options)
        seconds = all_seconds() - start
    if getattr(result, "failures", None) or not getattr(result, "match", True):
        raise isosim.CheckError(f"{case.command} failed: {result}")
    return seconds, share.value


def loop_seconds() -> float:
    """The yardstick for the targets, as the engine's own time depends on the processor's kind."""
    start = time.process_time()
    bare_loop(*LOOP)
    return time.process_time() - start


def time_commands(cases: list[Case], folder: Path) -> None:
    """The two ways work in folders of their own, so that neither resumes the other's sweep."""
    for case in cases:
        loops = [loop_seconds()] if case.most_loops else []
        with chdir(folder / "shell"):
            shell = from_shell(case) if case.from_shell else math.nan
        with chdir(folder / "python"):
            python, engine = from_python(case, NativeEngine, "__init__", "run")
        times = f"{shell:>8.2f}{python:>8.2f}{engine:>8.3f}".replace("nan", "   ")
        print(f"  {case.command:<13}{case.label:<34}{times}", flush=True)
        if case.most_loops:
            loop = (loops[0] + loop_seconds()) / 2
            what = f"  {case.command} of {case.label}, as long as the loop"
            report(what, shell / loop, "times", most=case.most_loops)


def time_tools() -> None:
    """From Python, on a core for a prime of 6 bits."""
    isosim.export(ON_ECP5, out="ecp5")
    isosim.export(ON_CELLS, out="cells")
    with redirect_stderr(StringIO()):
        isosim.sweep(ON_CELLS, "tiny")
    with Path("tiny.csv").open("w", newline="") as file:
        csv.writer(file).writerows([TINY, map(json.dumps, TINY.values())])
    for case in WITH_TOOLS:
        # A tool's time counts as this process's once it has been waited for.
        whole, tools = from_python(case, subprocess.Popen, "wait")
        print(f"  {case.command:<13}{case.label:<34}{whole - tools:>8.2f}{tools:>8.2f}", flush=True)


def main() -> None:
    """Prints both tables, in seconds."""
    compileall.compile_dir(Path(isosim.__file__).parent, quiet=1)  # As pip does for a wheel.
    cores = os.sched_getaffinity(0)
    with TemporaryDirectory() as name, chdir(name), ExitStack() as pinned:
        os.sched_setaffinity(0, {min(cores)})
        pinned.callback(os.sched_setaffinity, 0, cores)
        for way in "shell", "python":
            Path(way).mkdir()
        report("the loop: a million products and sums of 511 bits in gmpy2", loop_seconds(), "s")
        print(f"  {'':<47}{'shell':>8}{'Python':>8}{'engine':>8}")
        time_commands([*WORKLOADS, *MACHINES, *OTHERS], Path(name))
        print(f"  {'schema':<47}{cpu_seconds(['schema']):>8.2f}")
        print(f"  {'':<47}{'isosim':>8}{'tools':>8}")
        time_tools()
