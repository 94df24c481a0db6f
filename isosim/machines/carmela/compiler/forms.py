"""The ways to take GF(p²) down to GF(p), between which Carmela's compiler chooses."""

from typing import NamedTuple, TypeAlias

from isosim.algorithms.addition_chains import shallow_chain
from isosim.algorithms.graph import Graph
from isosim.compiler.code import ZERO, Code, Kind, Operand, Operation
from isosim.compiler.lowering import Lowering, Parts, Value
from isosim.machines.carmela.model.machine import CarmelaMachine


class Form(NamedTuple):
    """Whether to save a product in GF(p) at the price of additions."""

    short_products: bool
    short_squares: bool


FORMS = tuple(Form(product, square) for product in (False, True) for square in (False, True))

Forms: TypeAlias = tuple[Form, ...]
"""By the number of products that lie before an operation. The last one serves all further ones."""


def lower(
    graph: Graph, machine: CarmelaMachine, forms: Forms | None, by_level: bool = True
) -> Code:
    """With no `forms`, as Massolino et al. do: four products for a product, and for a square."""
    lowering = _Schoolbook(machine) if forms is None else _Mixed(machine, forms)
    return _out_of_place(lowering.lower(graph, by_level))


class _CarmelaLowering(Lowering):
    chain = staticmethod(shallow_chain)  # A batch has lanes to spare, so only the depth counts.

    def __init__(self, machine: CarmelaMachine) -> None:
        super().__init__(machine.modulus, inversion_unit=True)
        self.montgomery_bits = machine.montgomery_bits
        self._tested: dict[Value, Value] = {}

    def for_zero_test(self, value: Value) -> Value:
        """Sums are not reduced, so zero may be any multiple of p until it has been multiplied."""
        if value not in self._tested:
            self._tested[value] = self.plain(value)
        return self._tested[value]


class _Schoolbook(_CarmelaLowering):
    def product(self, a: Parts, b: Parts) -> Parts:
        return self.schoolbook_product(a, b)

    def square(self, a: Parts) -> Parts:
        return self.schoolbook_product(a, a)


class _Mixed(_CarmelaLowering):
    """Also computes equal terms once, which leaves three products in a schoolbook square."""

    def __init__(self, machine: CarmelaMachine, forms: Forms) -> None:
        super().__init__(machine)
        self._forms = forms
        self._levels: dict[Operand, int] = {}
        self._known: dict[tuple[Kind, Value, Value], Value] = {}

    def emit(self, kind: Kind, left: Value, right: Value) -> Value:
        if (kind, left, right) not in self._known:
            self._known[kind, left, right] = value = super().emit(kind, left, right)
            if kind in (Kind.ADD, Kind.MULTIPLY):
                self._known[kind, right, left] = value
            level = self._level(left, right)
            self._levels[value.operand] = level + 1 if kind is Kind.MULTIPLY else level
        return self._known[kind, left, right]

    def product(self, a: Parts, b: Parts) -> Parts:
        short = self._form(*a, *b).short_products
        return super().product(a, b) if short else self.schoolbook_product(a, b)

    def square(self, a: Parts) -> Parts:
        return super().square(a) if self._form(*a).short_squares else self.schoolbook_product(a, a)

    def _level(self, *values: Value) -> int:
        return max(self._levels.get(value.operand, 0) for value in values)

    def _form(self, *values: Value) -> Form:
        return self._forms[min(self._level(*values), len(self._forms) - 1)]


def _out_of_place(code: Code) -> Code:
    """A product cannot overwrite its own operand, so such a one goes to scratch and is copied."""
    operations, copies = list(code.operations), []
    for at, operation in enumerate(operations):
        if operation.kind is Kind.MULTIPLY and operation.target in operation.operands:
            copies.append(Operation(Kind.ADD, at, ZERO, target=operation.target))
            operations[at] = operation._replace(target=None)
    return Code((*operations, *copies))
