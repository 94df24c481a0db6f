"""What an operation computes. One declaration serves the compiler, the engines and the listing."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple


class Kind(IntEnum):
    """The basic operations in GF(p). The numbers stay, so they may serve as a machine's codes."""

    ADD = 1
    SUBTRACT = 2
    MULTIPLY = 3
    INVERT = 4
    """Of the left operand. The right one is ignored."""
    IF_ZERO = 5
    """The right operand if the left register holds 0 or p, and otherwise 0."""
    IF_ODD = 6
    """The right operand if the left register, which is at most p, is odd and not p. Otherwise 0."""


COMMUTING = (Kind.ADD, Kind.MULTIPLY)


class Expression:
    """A formula over an operation's operands `A` to `D`, written with +, − and *."""

    def __add__(self, other: "Expression") -> "Term":
        return Term(Kind.ADD, self, other)

    def __sub__(self, other: "Expression") -> "Term":
        return Term(Kind.SUBTRACT, self, other)

    def __mul__(self, other: "Expression") -> "Term":
        return Term(Kind.MULTIPLY, self, other)


@dataclass(frozen=True)
class Input(Expression):
    """One of the operands, counted from 0."""

    number: int


@dataclass(frozen=True)
class Term(Expression):
    """One basic operation."""

    kind: Kind
    left: Expression
    right: Expression


A, B, C, D = map(Input, range(4))

REDUCED = 2
"""A bound is a multiple of p that a value stays below. This one is that of variables and constants,
and of all that the basic opcodes take and give."""


def width(bound: int, modulus: int) -> int:
    """The bits of a value with this bound."""
    return (bound * modulus - 1).bit_length()


class Step(NamedTuple):
    """A term whose sides are places in a list: an opcode's operands, then its earlier steps."""

    kind: Kind
    left: int
    right: int


@dataclass(frozen=True, eq=False)
class Opcode:
    """One thing that a unit can do, with any number of operands and results.

    Opcodes are compared by identity, so declare each once, as a constant of its module.
    """

    name: str
    results: tuple[Term, ...]
    accepts: int = REDUCED
    """The largest bound that an operand may have."""
    gives: int = REDUCED
    """The bound of each result."""

    def __post_init__(self) -> None:
        # Then no result can be needed for an operand, so one operation can give them all.
        if any(_inputs(result) != set(range(self.operands)) for result in self.results):
            raise ValueError(f"{self.name}: each result must use all operands, from A on")

    @cached_property
    def operands(self) -> int:
        """How many it takes."""
        return 1 + max(number for result in self.results for number in _inputs(result))

    @cached_property
    def kind(self) -> Kind | None:
        """The basic operation that it is, if it is just one."""
        first = self.results[0].kind
        return first if self.results == (Term(first, A, B),) else None

    @cached_property
    def places(self) -> dict[Expression, int]:
        """Where each operand and each term is in the list that `steps` fill."""
        places: dict[Expression, int] = {Input(at): at for at in range(self.operands)}

        def visit(expression: Expression) -> None:
            if isinstance(expression, Term):
                visit(expression.left)
                visit(expression.right)
                places.setdefault(expression, len(places))

        for result in self.results:
            visit(result)
        return places

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """Its distinct terms, each after its own sides, for an engine to evaluate."""
        terms = (term for term in self.places if isinstance(term, Term))
        return tuple(Step(t.kind, self.places[t.left], self.places[t.right]) for t in terms)

    def count(self, *kinds: Kind) -> int:
        """How many of its steps are of these kinds."""
        return sum(step.kind in kinds for step in self.steps)


def _inputs(expression: Expression) -> set[int]:
    if isinstance(expression, Input):
        return {expression.number}
    assert isinstance(expression, Term)
    return _inputs(expression.left) | _inputs(expression.right)


BASIC = {kind: Opcode(kind.name.lower(), (Term(kind, A, B),)) for kind in Kind}
"""The opcodes that a routine is lowered to. Every machine has the first three."""

ADD, SUBTRACT, MULTIPLY, INVERT, IF_ZERO, IF_ODD = BASIC.values()
TESTS = (IF_ZERO, IF_ODD)
ON_ADDER = (ADD, SUBTRACT, *TESTS)
