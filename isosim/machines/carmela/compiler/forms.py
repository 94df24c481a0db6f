"""The ways to take GF(p²) down to GF(p), between which Carmela's compiler chooses."""

from typing import NamedTuple, TypeAlias

from isosim.algorithms.addition_chains import shallow_chain
from isosim.algorithms.graph import Graph
from isosim.compiler.bounds import InstructionSet
from isosim.compiler.code import ZERO, Code, Operand, Operation
from isosim.compiler.lowering import Lowering, LoweringOptions, Parts, Value
from isosim.machines.carmela.model.machine import CarmelaMachine
from isosim.models.opcodes import ADD, INVERT, MULTIPLY, Opcode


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
    return _out_of_place(_CarmelaLowering(machine, forms).lower(graph, by_level))


class _CarmelaLowering(Lowering):
    """With `forms`, equal terms are computed once, so a schoolbook square has three products."""

    def __init__(self, machine: CarmelaMachine, forms: Forms | None) -> None:
        # A batch has lanes to spare, so only a chain's depth counts. The assembler inverts.
        options = LoweringOptions(
            machine.modulus, shallow_chain, InstructionSet((INVERT,)), machine.montgomery_bits
        )
        super().__init__(options._replace(shares_values=forms is not None))
        self._forms = forms
        self._levels: dict[Operand, int] = {}
        self._tested: dict[Value, Value] = {}

    def for_zero_test(self, value: Value) -> Value:
        """Sums are not reduced, so zero may be any multiple of p until it has been multiplied."""
        if value not in self._tested:
            self._tested[value] = self.plain(value)
        return self._tested[value]

    def append(self, opcode: Opcode, left: Value, right: Value) -> Value:
        value = super().append(opcode, left, right)
        if self._forms:
            self._levels[value.operand] = self._level(left, right) + (opcode is MULTIPLY)
        return value

    def product(self, a: Parts, b: Parts) -> Parts:
        short = self._form(*a, *b).short_products
        return super().product(a, b) if short else self.schoolbook_product(a, b)

    def square(self, a: Parts) -> Parts:
        return super().square(a) if self._form(*a).short_squares else self.schoolbook_product(a, a)

    def _level(self, *values: Value) -> int:
        return max(self._levels.get(value.operand, 0) for value in values)

    def _form(self, *values: Value) -> Form:
        if not self._forms:
            return Form(short_products=False, short_squares=False)
        return self._forms[min(self._level(*values), len(self._forms) - 1)]


def _out_of_place(code: Code) -> Code:
    """A product cannot overwrite its own operand, so such a one goes to scratch and is copied."""
    operations, targets = list(code.operations), dict(code.targets)
    copy = max(code.producers, default=0)
    for opcode, operands, (value,), *_ in code.operations:
        if opcode is MULTIPLY and value in targets and targets[value] in operands:
            copy += 1
            operations.append(Operation(ADD, (value, ZERO), (copy,)))
            targets[copy] = targets.pop(value)
    return Code(tuple(operations), targets)
