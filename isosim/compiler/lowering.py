"""Lowers a graph over GF(p²) to code over GF(p). A machine overrides the forms that it prefers."""

from typing import NamedTuple, TypeAlias

from isosim.algorithms.addition_chains import ChainFinder, window_chain
from isosim.algorithms.element import Scalar
from isosim.algorithms.graph import Graph, Node, Op
from isosim.compiler.bounds import InstructionSet
from isosim.compiler.code import ZERO, Cell, Code, Constant, Form, Operand, Operation
from isosim.compiler.registers.layout import cells
from isosim.compiler.selection import select
from isosim.compiler.stores import live, place_stores
from isosim.models.opcodes import (
    ADD,
    IF_ODD,
    IF_ZERO,
    INVERT,
    MULTIPLY,
    REDUCED,
    SUBTRACT,
    Opcode,
)


class Value(NamedTuple):
    """An element of GF(p), and the results that any use of it waits for."""

    operand: Operand
    gates: tuple[int, ...] = ()


Parts: TypeAlias = tuple[Value, Value]
"""Real and imaginary. An element of GF(p) has the imaginary part `NOTHING`."""

NOTHING = Value(ZERO)
ONE = Value(Constant(1))


class LoweringOptions(NamedTuple):
    """All that a routine's code depends on, beside its graph and the machine's forms."""

    modulus: int
    chain: ChainFinder = window_chain
    """For powers, and for inversions on a machine without a unit for them."""
    instructions: InstructionSet = InstructionSet()
    montgomery_bits: int = 0
    """As the machine's. Only a test needs them."""
    shares_values: bool = False
    """Whether equal operations are computed once."""
    leaves_choices: bool = False
    """Whether an operation may have an alternative, for a scheduler that searches."""


class Lowering:
    """The forms of Koziel et al. 2018, Table 5, in its order of operations."""

    def __init__(self, options: LoweringOptions) -> None:
        self.options = options
        self.operations: list[Operation] = []
        """Each has one result, whose number is its position here."""
        self._known: dict[tuple[Opcode, Value, Value], Value] = {}

    def lower(self, graph: Graph, by_level: bool = True) -> Code:
        """The code of one routine. An instance serves for one graph only.

        `by_level` puts independent work side by side. The source's own order holds fewer values.
        """
        values: dict[int, Parts] = {}
        for position in _level_order(graph) if by_level else range(len(graph.nodes)):
            node = graph.nodes[position]
            values[position] = self.lower_node(node, [values[at] for at in node.arguments])
        instructions = self.options.instructions
        stores = {
            cell: self.stored(cell, values[at][cell.part])
            for location, at in graph.stores
            for cell in cells(location, instructions.arithmetic.parts)
        }
        operations, choices = live(self.operations, stores.values()), self.options.leaves_choices
        selected = select(operations, stores, instructions.opcodes, self.bound, choices)
        return place_stores(selected, stores)

    def bound(self, operand: Operand) -> int:
        """The multiple of p that it stays below. Here every operation reduces."""
        return REDUCED

    def emit(self, opcode: Opcode, left: Value, right: Value) -> Value:
        """One operation's result. Every form comes through here, so a subclass can rewrite it."""
        if not self.options.shares_values:
            return self.append(opcode, left, right)
        known = self._known.get((opcode, left, right))
        if known is None and opcode.commutes:
            known = self._known.get((opcode, right, left))
        if known is None:
            known = self._known[opcode, left, right] = self.append(opcode, left, right)
        return known

    def append(self, opcode: Opcode, left: Value, right: Value) -> Value:
        """The result of a new operation, even if there is an equal one."""
        value, gates = len(self.operations), left.gates + right.gates
        after = gates and tuple(dict.fromkeys(gates))
        self.operations.append(Operation(opcode, (left.operand, right.operand), (value,), after))
        return Value(value)

    def add(self, left: Value, right: Value) -> Value:
        """A sum in GF(p). Adding `NOTHING` takes no operation."""
        if NOTHING in (left, right):
            return right if left == NOTHING else left
        return self.emit(ADD, left, right)

    def subtract(self, left: Value, right: Value) -> Value:
        """A difference in GF(p). Subtracting `NOTHING` takes no operation."""
        return left if right == NOTHING else self.emit(SUBTRACT, left, right)

    def multiply(self, left: Value, right: Value) -> Value:
        """A product in GF(p). One with `NOTHING` takes no operation."""
        return NOTHING if NOTHING in (left, right) else self.emit(MULTIPLY, left, right)

    def product(self, a: Parts, b: Parts) -> Parts:
        """A product in GF(p²), from three in GF(p), unless four may serve better."""
        if self.options.instructions.arithmetic.sums_products:
            return self.schoolbook_product(a, b)
        if self.options.leaves_choices:
            return self._product_of_three_or_four(a, b)
        total, difference = self.add(*a), self.subtract(*b)
        first, second = self.multiply(a[1], b[0]), self.multiply(a[0], b[1])
        mixed = self.multiply(total, difference)
        imaginary = self.add(first, second)
        return self.add(self.subtract(mixed, first), second), imaginary

    def schoolbook_product(self, a: Parts, b: Parts) -> Parts:
        """A product in GF(p²), from four in GF(p) that need no addition first."""
        products = [self.multiply(left, right) for left in a for right in b]
        return self.subtract(products[0], products[3]), self.add(products[1], products[2])

    def square(self, a: Parts) -> Parts:
        """A square in GF(p²), from two products in GF(p)."""
        cross = self.multiply(*a)
        return self.multiply(self.add(*a), self.subtract(*a)), self.add(cross, cross)

    def invert(self, value: Value) -> Value:
        """value^(p − 2), unless the machine has a unit for it."""
        if self.options.instructions.inverts:
            return self.emit(INVERT, value, NOTHING)
        powers = [ONE, value]
        for left, right in self.options.chain(self.options.modulus - 2):
            powers.append(self.multiply(powers[left], powers[right]))
        return powers[-1]

    def power(self, base: Parts, exponent: int) -> Parts:
        """A power in GF(p) or GF(p²), by the addition chain of the options."""
        powers = [(ONE, NOTHING), base]
        for left, right in self.options.chain(exponent):
            if left == right:
                powers.append(self._any_square(powers[left]))
            else:
                powers.append(self._any_product(powers[left], powers[right]))
        return powers[-1]

    def plain(self, value: Value) -> Value:
        """A value whose register holds the integer itself, from 0 to p, and not its residue."""
        inverse_radix = pow(2, -self.options.montgomery_bits, self.options.modulus)
        return self.multiply(value, Value(Constant(inverse_radix)))

    def for_zero_test(self, value: Value) -> Value:
        """A value that is zero with this one, and whose register then holds 0 or p."""
        return value

    def _product_of_three_or_four(self, a: Parts, b: Parts) -> Parts:
        """Karatsuba's form and the schoolbook's differ in the imaginary part alone."""
        low, high = self.multiply(a[0], b[0]), self.multiply(a[1], b[1])
        crossed = self.multiply(a[0], b[1]).operand, self.multiply(a[1], b[0]).operand
        imaginary = self.subtract(self.multiply(self.add(*a), self.add(*b)), self.add(low, high))
        # A result that was known before belongs to an earlier product, which keeps its own forms.
        if imaginary.operand == len(self.operations) - 1:
            self.operations[-1] = self.operations[-1]._replace(alternative=Form(ADD, crossed))
        return self.subtract(low, high), imaginary

    def _kept_if_zero(self, tested: Parts, kept: Parts) -> Parts:
        """An element of GF(p²) is zero if both its parts are, so one test follows the other."""
        real, imaginary = kept
        for part in (self.for_zero_test(part) for part in tested if part != NOTHING):
            real, imaginary = (
                value if value == NOTHING else self.emit(IF_ZERO, part, value)
                for value in (real, imaginary)
            )
        return real, imaginary

    def _any_product(self, a: Parts, b: Parts) -> Parts:
        """With a part missing, the schoolbook form shrinks to one or two products."""
        return self.schoolbook_product(a, b) if NOTHING in a + b else self.product(a, b)

    def _any_square(self, a: Parts) -> Parts:
        return self.schoolbook_product(a, a) if NOTHING in a else self.square(a)

    def stored(self, cell: Cell, value: Value) -> Operand:
        """What is stored in `cell` for this value."""
        return value.operand

    def lower_node(self, node: Node, arguments: list[Parts]) -> Parts:
        """One node of the graph, from what its arguments were lowered to."""
        match node.op, arguments:
            case Op.LOAD, []:
                assert node.location is not None
                real, imaginary = (Value(Cell(node.location, part)) for part in (0, 1))
                return real, imaginary if node.degree == 2 else NOTHING
            case Op.CONSTANT, []:
                parts = (reduce_scalar(part, self.options.modulus) for part in node.constant)
                real, imaginary = (Value(Constant(part)) for part in parts)
                return real, imaginary
            case Op.ADD, [a, b]:
                return self.add(a[0], b[0]), self.add(a[1], b[1])
            case Op.SUBTRACT, [a, b]:
                return self.subtract(a[0], b[0]), self.subtract(a[1], b[1])
            case Op.MULTIPLY, [a, b]:
                return self._any_product(a, b)
            case Op.SQUARE, [a]:
                return self._any_square(a)
            case Op.POWER, [a]:
                return self.power(a, node.exponent)
            case Op.IF_ZERO, [tested, kept]:
                return self._kept_if_zero(tested, kept)
            case Op.IS_ODD, [a]:
                return self.emit(IF_ODD, self.plain(a[0]), ONE), NOTHING
            case Op.INVERT, [(real, imaginary)] if imaginary == NOTHING:
                return self.invert(real), NOTHING
            case Op.INVERT, [(real, imaginary)]:
                norm = self.add(self.multiply(real, real), self.multiply(imaginary, imaginary))
                scale, negated = self.invert(norm), self.subtract(NOTHING, imaginary)
                return self.multiply(real, scale), self.multiply(negated, scale)
            case Op.REAL, [a]:
                return a[0], NOTHING
            case Op.IMAGINARY, [a]:
                return a[1], NOTHING
            case Op.PAIR, [a, b]:
                return a[0], b[0]
            case Op.AFTER, [a, *earlier]:
                operands = (part.operand for parts in earlier for part in parts)
                gates = tuple(at for at in operands if isinstance(at, int))
                real, imaginary = (
                    part if part == NOTHING else Value(part.operand, part.gates + gates)
                    for part in a
                )
                return real, imaginary
        raise ValueError(f"cannot lower {node}")


def reduce_scalar(scalar: Scalar, modulus: int) -> int:
    """The integer from 0 to p − 1 that a constant, perhaps a fraction, stands for."""
    return scalar.numerator * pow(scalar.denominator, -1, modulus) % modulus


def _level_order(graph: Graph) -> list[int]:
    """The nodes by how many products lie before them, so that independent work is side by side."""
    levels: list[int] = []
    is_product = [node.op in (Op.MULTIPLY, Op.SQUARE, Op.INVERT, Op.POWER) for node in graph.nodes]
    for node in graph.nodes:
        ready = (levels[at] + 1 if is_product[at] else levels[at] for at in node.arguments)
        levels.append(max(ready, default=0))
    return sorted(range(len(levels)), key=levels.__getitem__)
