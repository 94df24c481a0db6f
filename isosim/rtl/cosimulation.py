"""Runs an export's test bench under Verilator, and compares it with the simulator as it goes."""

import subprocess
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from isosim.rtl.flows.tools import make
from isosim.simulator.engine import Transaction

_TESTBENCH = "build/testbench"


class Comparison(NamedTuple):
    """What a run of the Verilog beside the simulator showed."""

    difference: str | None
    """The first difference, if there is one."""
    cycles: list[int]
    """What the Verilog took for each task that it finished."""
    writes: int
    """The register writes that were compared."""
    seconds: float


def build(directory: Path) -> Path:
    """The test bench, built once for any stimulus."""
    make(directory, _TESTBENCH, "verilator")
    return (directory / _TESTBENCH).resolve()


def compare(directory: Path, stimulus: Path, transactions: Iterable[Transaction]) -> Comparison:
    """`transactions` are the simulator's, traced, for the same inputs as `stimulus`."""
    command = [str(build(directory)), "+trace", f"+stimulus={stimulus.resolve()}"]
    cycles: list[int] = []
    writes, start = 0, time.perf_counter()
    with subprocess.Popen(
        command, cwd=directory, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        assert process.stdout is not None
        # The test bench itself checks the cycles of loading a job.
        passed_over = "%Warning", "load "
        lines = (line.rstrip() for line in process.stdout if not line.startswith(passed_over))
        try:
            for transaction in transactions:
                if difference := _first_difference(transaction, lines):
                    break
                cycles.append(transaction.run.cycles)
                writes += len(transaction.run.writes)
            else:
                verdict = next(lines, "")
                difference = None if verdict.startswith("PASS") else _describe(verdict)
        finally:
            process.kill()
    return Comparison(difference, cycles, writes, time.perf_counter() - start)


def _first_difference(transaction: Transaction, lines: Iterator[str]) -> str | None:
    for expected in _expected_lines(transaction):
        actual = next(lines, "")
        if actual == expected:
            continue
        if "FAIL" in actual or not actual:
            return _describe(actual)
        cycle = min(_cycle(line, transaction.run.cycles) for line in (expected, actual))
        return (
            f"{transaction.task} first differs at cycle {cycle}: "
            f"the simulator {_action(expected)}, but the Verilog {_action(actual)}"
        )
    return None


def _expected_lines(transaction: Transaction) -> Iterator[str]:
    for cycle, register, value in transaction.run.writes:
        yield f"write {cycle} {register} {value:x}"
    yield f"cycles {transaction.run.cycles}"
    for register, value in transaction.read.items():
        yield f"read {register} {value:x}"


def _cycle(line: str, end: int) -> int:
    return int(line.split()[1]) if line.startswith(("write ", "cycles ")) else end


def _action(line: str) -> str:
    match line.split():
        case ["write", cycle, register, value]:
            return f"writes 0x{value} to register {register} in cycle {cycle}"
        case ["cycles", cycles]:
            return f"stops after {cycles} cycles"
        case ["read", register, value]:
            return f"leaves 0x{value} in register {register}"
    return f"prints {line!r}"


def _describe(line: str) -> str:
    if "FAIL: " in line:
        return "the test bench failed: " + line.partition("FAIL: ")[2]
    return f"the test bench stopped without a verdict{': ' + line if line else ''}"
