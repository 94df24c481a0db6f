"""Straight-line code over GF(p): what a routine is between lowering and assembly."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from isosim.algorithms.state import Choice, Location


class Cell(NamedTuple):
    """The real (0) or imaginary (1) part of a location."""

    location: Location
    part: int


@dataclass(frozen=True)
class Constant:
    """A reduced element of GF(p), before conversion to the machine's representation."""

    value: int


ZERO = Constant(0)

Operand: TypeAlias = int | Cell | Constant
"""The result of the operation at that position, a cell as the routine found it, or a constant."""


def is_indexed(operand: Operand) -> bool:
    """Whether it is in the slot of the queue that the call's index picks."""
    if not isinstance(operand, Cell) or not isinstance(operand.location, Choice):
        return False
    return operand.location.by == "index"


class Kind(IntEnum):
    """What an operation computes in GF(p). The numbers stay, so they may serve as opcodes."""

    ADD = 1
    SUBTRACT = 2
    MULTIPLY = 3
    INVERT = 4
    """Of the left operand, on a machine with an inversion unit."""
    IF_ZERO = 5
    """The right operand if the left register holds 0 or p, and otherwise 0."""
    IF_ODD = 6
    """The right operand if the left register, which is at most p, is odd and not p. Otherwise 0."""


TESTS = (Kind.IF_ZERO, Kind.IF_ODD)
ON_ADDER = (Kind.ADD, Kind.SUBTRACT, *TESTS)
"""These have an addition's timing."""
COMMUTING = (Kind.ADD, Kind.MULTIPLY)


class Operation(NamedTuple):
    """One operation in GF(p), which has no cycle and no register yet."""

    kind: Kind
    left: Operand
    right: Operand
    after: tuple[int, ...] = ()
    """Results that it waits for without using them."""
    target: Cell | None = None
    """Where the result goes. With none, it gets a scratch register."""
    or_sum: tuple[int, ...] = ()
    """Two results whose sum is the same value. A scheduler settles which form is computed."""

    @property
    def operands(self) -> tuple[Operand, Operand]:
        """Left, then right."""
        return self.left, self.right

    @property
    def needs(self) -> tuple[int, ...]:
        """The positions of the operations that must finish first."""
        used: tuple[int, ...] = (self.left,) if isinstance(self.left, int) else ()
        if isinstance(self.right, int):
            used += (self.right,)
        return used + self.after + self.or_sum


@dataclass(frozen=True, eq=False)
class Code:
    """Operations in an order that can be run as it stands.

    A cell is the target of at most one operation, and no later operation reads its old value.
    """

    operations: tuple[Operation, ...]
    ordering: tuple[tuple[int, int], ...] = ()
    """Each (first, then) that must start in this order, so that they can share a register."""

    def constants(self) -> list[Constant]:
        """Those that are read, each once, in the order of their first use."""
        operands = (operand for operation in self.operations for operand in operation.operands)
        return list(dict.fromkeys(item for item in operands if isinstance(item, Constant)))

    def overwrites(self) -> Iterator[tuple[int, int]]:
        """Each (reader, writer) of one cell, where the reader needs the old value."""
        return overwrites(self.operations)


def overwrites(operations: tuple[Operation, ...] | list[Operation]) -> Iterator[tuple[int, int]]:
    """As `Code.overwrites`, for operations that are not yet in a runnable order."""
    writers = {op.target: at for at, op in enumerate(operations) if op.target is not None}
    for reader, operation in enumerate(operations):
        for operand in operation.operands:
            if isinstance(operand, Cell) and writers.get(operand, reader) != reader:
                yield reader, writers[operand]
