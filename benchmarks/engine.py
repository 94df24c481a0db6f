"""The native engine at p751 with 8 multipliers, against bare gmpy2 and against Verilator."""

import os
import tempfile
from pathlib import Path
from unittest import mock

import gmpy2

import isosim
from benchmarks.measuring import command_seconds, report, seconds
from isosim.kernel._native import ARITHMETIC_PATHS
from isosim.rtl.cosimulation import build

DESIGN = {"preset": "koziel2018", "prime": "p751", "multipliers": 8}
RUNS, ROUNDS = 7, 25


def bare_loop(products: int, additions: int) -> object:
    """Montgomery products by mask and shift, and sums with a conditional subtraction."""
    p, bits = gmpy2.mpz(2) ** 372 * 3**239 - 1, 768
    mask, twice = (gmpy2.mpz(1) << bits) - 1, 2 * p
    inverse, a, b = gmpy2.invert(-p, mask + 1), p // 3, p // 7
    for _ in range(products):
        wide = a * b
        a = (wide + ((wide & mask) * inverse & mask) * p) >> bits
    for _ in range(additions):
        b += a
        if b >= twice:
            b -= twice
    return b


def engine_seconds(design: dict[str, object], runs: int = RUNS) -> float:
    """Loading the image, decoding and checking it, and executing every operation."""
    results = [isosim.run({"design": design}) for _ in range(runs)]
    if not all(result.verified for result in results):
        raise isosim.CheckError(f"{design} gave a wrong result")
    return min(result.engine_seconds for result in results)


def path_seconds(path: str) -> float:
    """The engine's time for one exchange, on one of the kernel's arithmetic paths."""
    with mock.patch.dict(os.environ, ISOSIM_ARITHMETIC=path):
        return engine_seconds(DESIGN, 1)


def main() -> None:
    """Prints the time of each arithmetic path, beside those of gmpy2 and Verilator."""
    result = isosim.run({"design": DESIGN})
    counts = result.operations["mul"], result.operations["add"]
    # In turns, so that a busy spell of the machine does not fall on one of them alone.
    rounds = [
        (seconds(lambda: bare_loop(*counts)), *map(path_seconds, ARITHMETIC_PATHS))
        for _ in range(ROUNDS)
    ]
    loop, *natives = map(min, zip(*rounds, strict=True))
    report("bare gmpy2 loop", 1000 * loop, "ms")
    for path, native in zip(ARITHMETIC_PATHS, natives, strict=True):
        report(f"native engine, {path}", 1000 * native, "ms")
        report(
            "  as fast as the loop",
            loop / native,
            "times",
            6 if path == ARITHMETIC_PATHS[-1] else 2.5,
        )
    with tempfile.TemporaryDirectory() as scratch:
        folder = isosim.export({"design": DESIGN}, out=scratch).directory
        verilator = command_seconds([build(folder)], folder=Path(scratch))
    report("Verilator on the export, built and without a trace", verilator, "s")
    report("  the native engine is as fast", verilator / native, "times", 200)
