"""What an operation computes. One declaration serves the compiler, the engines and the listing."""

from collections.abc import Sequence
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


class Exact(IntEnum):
    """Steps on whole integers, for an opcode that reduces less often than the basic ones do."""

    SUM = 7
    """left + right, which must be below `limit`·p."""
    DIFFERENCE = 8
    """left − right + `offset`·p. It must be below `limit`·p, and `right` below `offset`·p."""
    WIDE_PRODUCT = 9
    """left·right, at twice the width. Only `REDUCE` takes it."""
    REDUCE = 10
    """The sum of two wide products, brought below 2p as the product of a `Kind.MULTIPLY` is."""
    CLEAR = 11
    """0. Both sides are ignored."""


COMMUTING = (Kind.ADD, Kind.MULTIPLY)
PRODUCTS = (Kind.MULTIPLY, Exact.WIDE_PRODUCT)
ADDITIONS = (Kind.ADD, Kind.SUBTRACT, Kind.IF_ZERO, Kind.IF_ODD, Exact.SUM, Exact.DIFFERENCE)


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
    """One of the operands' registers, counted from 0. A word of two has its real part first."""

    number: int


@dataclass(frozen=True)
class Term(Expression):
    """One basic operation, or one exact step."""

    kind: Kind | Exact
    left: Expression
    right: Expression
    offset: int = 0
    limit: int = 0


A, B, C, D = map(Input, range(4))

REDUCED = 2
"""A bound is a multiple of p that a value stays below. This one is that of all that the basic
opcodes take and give."""


def width(bound: int, modulus: int) -> int:
    """The bits of a value with this bound."""
    return (bound * modulus - 1).bit_length()


class Step(NamedTuple):
    """A term whose sides are places in a list: an opcode's operands, then its earlier steps."""

    kind: Kind | Exact
    left: int
    right: int
    offset: int = 0
    limit: int = 0

    def bound(self, left: int, right: int) -> int | None:
        """That of its result, from those of its sides. None if they are too large for it."""
        match self.kind:
            case Exact.SUM:
                return left + right if left + right <= self.limit else None
            case Exact.DIFFERENCE:
                # 0 − 0 + kp is not below kp.
                bound = max(left, 1) + self.offset
                return bound if right <= self.offset and bound <= self.limit else None
            case Exact.CLEAR:
                return 0
            case Kind.IF_ZERO | Kind.IF_ODD:
                return right if left <= REDUCED else None
            case Kind.ADD | Kind.SUBTRACT | Kind.INVERT:
                return REDUCED if max(left, right) <= REDUCED else None
        return REDUCED


@dataclass(frozen=True, eq=False)
class Opcode:
    """One thing that a unit can do, with any number of operands and results.

    Opcodes are compared by identity, so declare each once, as a constant of its module.
    """

    name: str
    results: tuple[Term, ...]
    """For each register that it gives, the expression that fixes every bit of it."""
    accepts: int = REDUCED
    """The largest bound that an operand may have."""
    parts: int = 1
    """The registers of each operand and of each result."""
    means: Term | None = None
    """What it computes in the field, if its `results` are in exact steps or in parts."""
    is_symmetric: bool = False
    """Whether its two operands may change places, although it is no basic sum or product."""

    def __post_init__(self) -> None:
        # Then no result can be needed for an operand, so one operation can give them all.
        every = set(range(self.operands))
        if self.parts == 1 and any(_inputs(result) != every for result in self.results):
            raise ValueError(f"{self.name}: each result must use all operands, from A on")

    @cached_property
    def operands(self) -> int:
        """How many it takes."""
        return 1 + max(at for result in self.results for at in _inputs(result)) // self.parts

    @cached_property
    def pattern(self) -> "Opcode":
        """An opcode of basic operations that gives the same elements, for selection to match."""
        return Opcode(self.name, (self.means,)) if self.means else self

    @cached_property
    def kind(self) -> Kind | None:
        """The basic operation that it is, if it is just one."""
        results = self.pattern.results
        return next((kind for kind in Kind if results == (Term(kind, A, B),)), None)

    @cached_property
    def commutes(self) -> bool:
        """Whether it gives the same element if its two operands change places."""
        return self.is_symmetric or self.kind in COMMUTING

    def bound(self, operands: Sequence[int]) -> int | None:
        """That of its results, from those of its operands. None if it cannot take those."""
        if max(operands) > self.accepts:
            return None
        bounds = [bound for bound in operands for _ in range(self.parts)]
        for step in self.steps:
            if (bound := step.bound(bounds[step.left], bounds[step.right])) is None:
                return None
            bounds.append(bound)
        return max(bounds[self.places[result]] for result in self.results)

    @cached_property
    def places(self) -> dict[Expression, int]:
        """Where each operand's register and each term is in the list that `steps` fill."""
        places: dict[Expression, int] = {Input(at): at for at in range(self.operands * self.parts)}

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
        places = self.places
        return tuple(
            Step(term.kind, places[term.left], places[term.right], term.offset, term.limit)
            for term in places
            if isinstance(term, Term)
        )

    @cached_property
    def used_inputs(self) -> tuple[int, ...]:
        """The places of the operands' registers that its results depend on."""
        steps = [step for step in self.steps if step.kind is not Exact.CLEAR]
        sides = {step.left for step in steps}
        sides |= {step.right for step in steps if step.kind is not Kind.INVERT}
        return tuple(place for place in range(self.operands * self.parts) if place in sides)

    def count(self, *kinds: Kind | Exact) -> int:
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
