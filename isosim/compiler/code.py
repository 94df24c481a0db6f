"""Straight-line code over GF(p): what a routine is between lowering and assembly."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeAlias

from isosim.algorithms.state import Choice, Location
from isosim.models.opcodes import Opcode


class Cell(NamedTuple):
    """The real (0) or imaginary (1) part of a location. A word of two registers is part 0."""

    location: Location
    part: int


class Constant(NamedTuple):
    """A reduced element, before conversion to the machine's representation."""

    value: int
    imaginary: int = 0
    """Only a word of two registers has any."""
    modulus: int = 0
    """That of its task, where that is not the program's. It decides the representation."""


ZERO = Constant(0)

Operand: TypeAlias = int | Cell | Constant
"""A value by its number, a cell as the routine found it, or a constant.

A value is one result of one operation. It keeps its number wherever that operation moves.
"""


def is_indexed(operand: Operand) -> bool:
    """Whether it is in the slot of the queue that the call's index picks."""
    if not isinstance(operand, Cell) or not isinstance(operand.location, Choice):
        return False
    return operand.location.by == "index"


def values_among(operands: Iterable[Operand]) -> list[int]:
    """Those that operations give."""
    return [operand for operand in operands if isinstance(operand, int)]


class Form(NamedTuple):
    """One way to compute an operation's results."""

    opcode: Opcode
    operands: tuple[Operand, ...]


class Operation(NamedTuple):
    """One use of an opcode, which has no cycle and no register yet."""

    opcode: Opcode
    operands: tuple[Operand, ...]
    results: tuple[int, ...]
    """The values that it gives."""
    after: tuple[int, ...] = ()
    """Values that it waits for without using them."""
    alternative: Form | None = None
    """Another way to the same results. A scheduler that searches settles which is computed."""

    @property
    def awaited(self) -> list[int]:
        """The values that must be there before it starts, in either form."""
        every = self.operands + self.after + (self.alternative.operands if self.alternative else ())
        return [operand for operand in every if isinstance(operand, int)]


@dataclass(frozen=True, eq=False)
class Code:
    """Operations in an order that can be run as it stands. Each is known by its position.

    A cell is the target of at most one value, and no later operation reads its old content.
    """

    operations: tuple[Operation, ...]
    targets: Mapping[int, Cell]
    """Where a value is stored. One without a target gets a scratch register."""
    ordering: tuple[tuple[int, int], ...] = ()
    """Each (first, then) that must start in this order, so that they can share a register."""

    @cached_property
    def producers(self) -> dict[int, int]:
        """The operation that gives each value, in the order of the operations."""
        operations = enumerate(self.operations)
        return {value: at for at, operation in operations for value in operation.results}

    @cached_property
    def needs(self) -> list[list[int]]:
        """For each operation, those that must finish first."""
        producers = self.producers
        return [[producers[value] for value in each.awaited] for each in self.operations]

    @cached_property
    def predecessors(self) -> list[set[int]]:
        """For each operation, those that it needs, and those that read what it overwrites."""
        predecessors = list(map(set, self.needs))
        for reader, writer in self.overwrites:
            predecessors[writer].add(reader)
        return predecessors

    def home(self, operand: Operand) -> Operand:
        """The target of a value that has one. Any other operand is its own home."""
        return self.targets.get(operand, operand) if isinstance(operand, int) else operand

    @cached_property
    def inputs(self) -> list[Cell | Constant]:
        """The cells and constants that are read, each once, in the order of their first use."""
        operands = chain.from_iterable([operation.operands for operation in self.operations])
        return [operand for operand in dict.fromkeys(operands) if not isinstance(operand, int)]

    @cached_property
    def constants(self) -> list[Constant]:
        """Those among the `inputs`."""
        return [content for content in self.inputs if isinstance(content, Constant)]

    @cached_property
    def overwrites(self) -> list[tuple[int, int]]:
        """Each (reader, writer) of one cell, where the reader needs the old content."""
        writers = {cell: self.producers[value] for value, cell in self.targets.items()}
        return [
            (reader, writer)
            for reader, (_, operands, _, _, other) in enumerate(self.operations)
            for operand in (operands + other.operands if other else operands)
            if type(operand) is Cell and (writer := writers.get(operand, reader)) != reader
        ]

    @cached_property
    def followers(self) -> list[list[int]]:
        """For each operation, those that have it among their `predecessors`."""
        followers: list[list[int]] = [[] for _ in self.operations]
        for at, predecessors in enumerate(self.predecessors):
            for first in predecessors:
                followers[first].append(at)
        return followers

    def modulo(self, modulus: int) -> "Code":
        """The same code, with its constants marked as those of a task with this modulus."""

        def marked(operands: tuple[Operand, ...]) -> tuple[Operand, ...]:
            return tuple(
                each._replace(modulus=modulus)
                if isinstance(each, Constant) and each != ZERO
                else each
                for each in operands
            )

        operations = tuple(
            each._replace(
                operands=marked(each.operands),
                alternative=(form := each.alternative) and Form(form.opcode, marked(form.operands)),
            )
            for each in self.operations
        )
        return replace(self, operations=operations)

    def at(self, positions: Iterable[int]) -> "Code":
        """The operations at these positions, which must hold all that they need."""
        operations = tuple(map(self.operations.__getitem__, positions))
        # The same object keeps what has been worked out about it.
        return self if operations == self.operations else Code(operations, self.targets)
