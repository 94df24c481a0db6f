"""The kernel's build from nothing, and its engine's speed, against the released version's."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measuring import report
from benchmarks.released import COMMIT, ROOT, build_kernel, released
from isosim.kernel._native import ARITHMETIC_PATHS

PRIMES = "p434", "p503", "p610", "p751", "p1019", "p1533"
"""Those that the released version names."""
ROUNDS = 7

_TIMER = """
import os, sys, time
import isosim

assert os.path.samefile(isosim.__path__[0], "isosim"), "another isosim was imported"
time.perf_counter = time.process_time
for line in sys.stdin:
    prime, os.environ["ISOSIM_ARITHMETIC"] = line.split()
    workload = "sike" if prime == "p610" else "sidh"  # sidh needs an even power of two.
    result = isosim.run({"design": {"prime": prime, "workload": workload}})
    assert result.verified
    print(result.engine_seconds, flush=True)
"""


@contextmanager
def engine_timer(root: Path) -> Iterator[Callable[[str, str], float]]:
    """For a prime and a path, the CPU time of this checkout's engine in a key exchange."""
    command, pipe = [sys.executable, "-c", _TIMER], subprocess.PIPE
    with subprocess.Popen(command, cwd=root, stdin=pipe, stdout=pipe, text=True) as process:

        def timer(prime: str, path: str) -> float:
            assert process.stdin is not None
            assert process.stdout is not None
            print(prime, path, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield timer


def main() -> None:
    """Prints the CPU time of both builds, and then how the engines compare on each path."""
    old = released()
    with tempfile.TemporaryDirectory() as target:
        seconds = build_kernel(ROOT, Path(target))
    report(f"build of {COMMIT}, on one core", old.build_seconds, "s")
    report("build of this version", seconds, "s")
    report("  as long", seconds / old.build_seconds, "times", most=0.5)
    with engine_timer(old.root) as theirs, engine_timer(ROOT) as ours:
        for prime in PRIMES:
            for path in ARITHMETIC_PATHS:
                old_path = "adx" if path == "avx512" else path  # The release lacks that one.
                rounds = [(theirs(prime, old_path), ours(prime, path)) for _ in range(ROUNDS)]
                before, now = map(min, zip(*rounds, strict=True))
                report(f"engine at {prime}, {path}, as fast as {COMMIT}", before / now, "times", 1)
