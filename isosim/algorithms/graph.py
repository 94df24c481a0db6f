"""Dataflow graphs, and the tracing that turns a routine's body into one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from operator import add, attrgetter, methodcaller, mul, sub
from typing import NamedTuple

from isosim.algorithms.element import Element, Scalar
from isosim.algorithms.state import Location, State


class Op(Enum):
    """What a node does. `PAIR` joins a real and an imaginary part."""

    LOAD = auto()
    CONSTANT = auto()
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    SQUARE = auto()
    INVERT = auto()
    REAL = auto()
    IMAGINARY = auto()
    PAIR = auto()
    AFTER = auto()
    """The first argument, held back until the others are computed."""
    POWER = auto()
    IF_ZERO = auto()
    """The second argument if the first is zero, and otherwise zero."""
    IS_ODD = auto()


class Node(NamedTuple):
    """One value of GF(p^degree). `arguments` are the positions of earlier nodes."""

    op: Op
    degree: int
    arguments: tuple[int, ...] = ()
    location: Location | None = None
    constant: tuple[Scalar, Scalar] = (0, 0)
    exponent: int = 0


@dataclass(frozen=True)
class Graph:
    """An immutable single-assignment graph. Every load sees the state before any store."""

    nodes: tuple[Node, ...]
    stores: tuple[tuple[Location, int], ...]

    def count(self, *ops: Op) -> int:
        """How many nodes do any of these operations."""
        return sum(node.op in ops for node in self.nodes)

    @cached_property
    def raises(self) -> bool:
        """Whether it has a power or an inversion, whose code depends on the addition chain."""
        return self.count(Op.POWER, Op.INVERT) > 0

    @cached_property
    def tests(self) -> bool:
        """Whether it tests a value, which not every machine can do."""
        return self.count(Op.IF_ZERO, Op.IS_ODD) > 0

    @cached_property
    def loads(self) -> tuple[Location, ...]:
        """What it reads of the state that it finds."""
        return tuple(node.location for node in self.nodes if node.location is not None)

    @cached_property
    def locations(self) -> tuple[Location, ...]:
        """Everything that is loaded or stored, loads first, each once."""
        return tuple(dict.fromkeys([*self.loads, *(location for location, _ in self.stores)]))

    @cached_property
    def _hash(self) -> int:
        return hash((self.nodes, self.stores))

    def __hash__(self) -> int:
        return self._hash


def trace(body: Callable[[State], None]) -> Graph:
    """Runs a routine's body on symbols, and records each operation as a node."""
    tracer = _Tracer()
    body(tracer)
    stores = ((location, symbol.index) for location, symbol in tracer.stored.items())
    return Graph(tuple(tracer.nodes), tuple(stores))


def replay(node: Node, arguments: Sequence[Element], state: State) -> Element:
    """Does one node's operation again, so that a pass can make new routines of a graph's parts."""
    if node.location is not None:
        return state[node.location]
    if node.op is Op.CONSTANT:
        return state.constant(*node.constant)
    if node.op is Op.POWER:
        return arguments[0] ** node.exponent
    return _OPERATIONS[node.op](*arguments)


_OPERATIONS: dict[Op, Callable[..., Element]] = {
    Op.ADD: add,
    Op.SUBTRACT: sub,
    Op.MULTIPLY: mul,
    Op.SQUARE: methodcaller("square"),
    Op.INVERT: methodcaller("invert"),
    Op.REAL: attrgetter("real"),
    Op.IMAGINARY: attrgetter("imaginary"),
    Op.PAIR: lambda real, imaginary: real.plus_i_times(imaginary),
    Op.AFTER: lambda value, *earlier: value.after(*earlier),
    Op.IF_ZERO: lambda tested, kept: tested._kept_if_zero(kept),
    Op.IS_ODD: methodcaller("is_odd"),
}


def _check_location(location: object) -> None:
    if not isinstance(location, Location):
        raise TypeError(f"index the state with a Variable or a choice, not with {location!r}")


class _Tracer(State):
    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.loaded: dict[Location, _Symbol] = {}
        self.stored: dict[Location, _Symbol] = {}

    def emit(self, node: Node) -> "_Symbol":
        self.nodes.append(node)
        return _Symbol(self, len(self.nodes) - 1, node.degree)

    def symbol(self, value: Element | Scalar) -> "_Symbol":
        if not isinstance(value, Element):
            return self.constant(value)
        if not isinstance(value, _Symbol) or value.tracer is not self:
            raise TypeError("a routine used a value from outside its own state")
        return value

    def constant(self, real: Scalar, imaginary: Scalar = 0) -> "_Symbol":
        return self.emit(Node(Op.CONSTANT, 2 if imaginary else 1, constant=(real, imaginary)))

    def __getitem__(self, location: Location) -> Element:
        _check_location(location)
        if location in self.stored:
            return self.stored[location]
        if location not in self.loaded:
            self.loaded[location] = self.emit(Node(Op.LOAD, location.degree, location=location))
        return self.loaded[location]

    def __setitem__(self, location: Location, value: Element) -> None:
        _check_location(location)
        symbol = self.symbol(value)
        if symbol.degree > location.degree:
            raise TypeError(f"{location} holds an element of GF(p), not of GF(p²)")
        self.stored[location] = symbol


class _Symbol(Element):
    __slots__ = ("degree", "index", "tracer")

    def __init__(self, tracer: _Tracer, index: int, degree: int) -> None:
        self.tracer, self.index, self.degree = tracer, index, degree

    def _apply(self, op: Op, *others: Element | Scalar, degree: int | None = None) -> Element:
        operands = (self, *map(self.tracer.symbol, others))
        degree = degree or max(operand.degree for operand in operands)
        return self.tracer.emit(Node(op, degree, tuple(operand.index for operand in operands)))

    def __add__(self, other: Element | Scalar) -> Element:
        return self._apply(Op.ADD, other)

    def __sub__(self, other: Element | Scalar) -> Element:
        return self._apply(Op.SUBTRACT, other)

    def __mul__(self, other: Element | Scalar) -> Element:
        return self._apply(Op.MULTIPLY, other)

    def square(self) -> Element:
        return self._apply(Op.SQUARE)

    def invert(self) -> Element:
        return self._apply(Op.INVERT)

    def _power(self, exponent: int) -> Element:
        return self.tracer.emit(Node(Op.POWER, self.degree, (self.index,), exponent=exponent))

    def _kept_if_zero(self, value: Element | Scalar) -> Element:
        kept = self.tracer.symbol(value)
        return self._apply(Op.IF_ZERO, kept, degree=kept.degree)

    def is_odd(self) -> Element:
        if self.degree > 1:
            raise TypeError("is_odd and less_than are for GF(p); take .real or .imaginary first")
        return self._apply(Op.IS_ODD)

    def constant(self, real: Scalar, imaginary: Scalar = 0) -> Element:
        return self.tracer.constant(real, imaginary)

    @property
    def real(self) -> Element:
        return self._apply(Op.REAL, degree=1)

    @property
    def imaginary(self) -> Element:
        return self._apply(Op.IMAGINARY, degree=1)

    def plus_i_times(self, imaginary: Element) -> Element:
        if max(self.degree, self.tracer.symbol(imaginary).degree) > 1:
            raise TypeError("the parts of an element of GF(p²) are elements of GF(p)")
        return self._apply(Op.PAIR, imaginary, degree=2)

    def after(self, *earlier: Element) -> Element:
        return self._apply(Op.AFTER, *earlier, degree=self.degree)
