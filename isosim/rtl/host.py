"""The host port's commands, and the stimulus file that makes the test bench play the host."""

from collections.abc import Iterable, Iterator
from enum import IntEnum

from isosim.simulator.engine import Transaction

HOST_BITS = 32


class HostCommand(IntEnum):
    """The values of the port `command_i`. An export's README describes each."""

    NONE = 0
    SHIFT = 1
    STORE = 2
    LOAD = 3
    KEY = 4
    START = 5


def stimulus(transactions: Iterable[Transaction]) -> str:
    """The text of the file, from what the simulator's host wrote and read."""
    lines = [line for transaction in transactions for line in _lines(transaction)]
    checks = sum(action == "expect" for action, _, _ in lines)
    return "".join(
        f"{action} {at} {value:x}\n" for action, at, value in [*lines, ("end", checks, 0)]
    )


def _lines(transaction: Transaction) -> Iterator[tuple[str, int, int]]:
    for register, value in transaction.written.items():
        yield "write", register, value
    yield "key", 0, transaction.key
    yield "run", transaction.port.first_step, transaction.run.cycles
    for register, value in transaction.read.items():
        yield "expect", register, value
