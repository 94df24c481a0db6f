"""The native engine on three workloads, against bare gmpy2 and against Verilator."""

import os
import tempfile
import time
from pathlib import Path
from unittest import mock

import gmpy2

import isosim
from benchmarks.measuring import command_seconds, report, seconds
from isosim.design.point import resolve
from isosim.kernel._native import ARITHMETIC_PATHS
from isosim.rtl.cosimulation import build

SIDH = {"preset": "koziel2018", "prime": "p751", "multipliers": 8}
SQISIGN = {"workload": "sqisign", "level": 1}
CSIDH = {"workload": "csidh", "degrees": 512}
RUNS = 7


def bare_loop(modulus: int, products: int, additions: int) -> object:
    """Montgomery products by mask and shift, and sums with a conditional subtraction."""
    p, bits = gmpy2.mpz(modulus), 64 * -(-(modulus.bit_length() + 2) // 64)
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


def operation_counts(result: isosim.Result) -> tuple[int, int]:
    """Its products and additions in GF(p), with the phases that its own totals leave out."""
    products = sum(routine.calls * routine.products for routine in result.routines)
    return products, sum(routine.calls * routine.additions for routine in result.routines)


def engine_seconds(design: dict[str, object], runs: int = RUNS) -> float:
    """Loading the image, decoding and checking it, and executing every operation."""
    results = [isosim.run({"design": design, "samples": 1}) for _ in range(runs)]
    if not all(result.verified for result in results):
        raise isosim.CheckError(f"{design} gave a wrong result")
    return min(result.engine_seconds for result in results)


def path_seconds(design: dict[str, object], path: str) -> float:
    """The engine's time for one run, on one of the kernel's arithmetic paths."""
    with mock.patch.dict(os.environ, ISOSIM_ARITHMETIC=path):
        return engine_seconds(design, 1)


def compare_with_loop(design: dict[str, object], rounds: int, target: float) -> float:
    """Prints each path's CPU time beside the loop's. Returns the last, which has the target."""
    result = isosim.run({"design": design, "samples": 1})
    modulus = resolve(design).workload.workload().program.modulus
    products, additions = operation_counts(result)
    print(f"  {result.problem}: {products:,} multiplications and {additions:,} additions")

    def in_turns() -> list[float]:
        """So that a busy spell of the machine does not fall on one of them alone."""
        loop = seconds(lambda: bare_loop(modulus, products, additions))
        return [loop, *(path_seconds(design, path) for path in ARITHMETIC_PATHS)]

    with mock.patch("time.perf_counter", time.process_time):
        loop, *natives = map(min, zip(*(in_turns() for _ in range(rounds)), strict=True))
    report("bare gmpy2 loop", 1000 * loop, "ms")
    for path, native in zip(ARITHMETIC_PATHS, natives, strict=True):
        least = target if path == ARITHMETIC_PATHS[-1] else 2.5
        report(f"native engine, {path}", 1000 * native, "ms")
        report("  as fast as the loop", loop / native, "times", least)
    return natives[-1]


def main() -> None:
    """Prints the time of each arithmetic path, beside those of gmpy2 and Verilator."""
    native = compare_with_loop(SIDH, rounds=25, target=6)
    with tempfile.TemporaryDirectory() as scratch:
        folder = isosim.export({"design": SIDH}, out=scratch).directory
        verilator = command_seconds([build(folder)], folder=Path(scratch))
    report("Verilator on the export, built and without a trace", verilator, "s")
    report("  the native engine is as fast", verilator / native, "times", 200)
    compare_with_loop(SQISIGN, rounds=15, target=3)
    compare_with_loop(CSIDH, rounds=RUNS, target=3)
