"""The ways to take GF(p²) down to GF(p), between which Carmela's compiler chooses."""

from typing import NamedTuple, TypeAlias

from isosim.algorithms.addition_chains import shallow_chain
from isosim.algorithms.graph import Graph
from isosim.caches import cached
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


class Lowered(NamedTuple):
    """A routine's code, and the part of the forms that it rests on."""

    code: Code
    asked: dict[tuple[int, str], bool]
    """The answers that it got, by level and by field of `Form`."""

    def is_also_that_of(self, forms: Forms) -> bool:
        """Most changes of form concern a level without products or without squares."""
        return all(getattr(forms[at], field) == was for (at, field), was in self.asked.items())


def lower(
    graph: Graph, machine: CarmelaMachine, forms: Forms | None, by_level: bool = True
) -> Lowered:
    """With no `forms`, as Massolino et al. do: four products for a product, and for a square."""
    # Only a test needs those bits. Without them, cores with other words share the code.
    return _lower(graph, machine.modulus, graph.tests * machine.montgomery_bits, forms, by_level)


@cached(1024)
def _lower(graph: Graph, modulus: int, bits: int, forms: Forms | None, by_level: bool) -> Lowered:
    # A batch has lanes to spare, so only a chain's depth counts. The assembler inverts.
    options = LoweringOptions(modulus, shallow_chain, InstructionSet((INVERT,)), bits)
    lowering = _CarmelaLowering(options, forms)
    return Lowered(_out_of_place(lowering.lower(graph, by_level)), lowering.asked)


class _CarmelaLowering(Lowering):
    """With `forms`, equal terms are computed once, so a schoolbook square has three products."""

    def __init__(self, options: LoweringOptions, forms: Forms | None) -> None:
        super().__init__(options._replace(shares_values=forms is not None))
        self._forms, self.asked = forms, dict[tuple[int, str], bool]()
        self._levels: dict[Operand, int] = {}
        self._tested: dict[Value, Value] = {}

    def for_zero_test(self, value: Value) -> Value:
        """Sums are not reduced, so zero may be any multiple of p until it has been multiplied."""
        if value not in self._tested:
            self._tested[value] = self.plain(value)
        return self._tested[value]

    def append(self, opcode: Opcode, left: Value, right: Value) -> Value:
        value = super().append(opcode, left, right)
        level = max(self._levels.get(left.operand, 0), self._levels.get(right.operand, 0))
        self._levels[value.operand] = level + (opcode is MULTIPLY)
        return value

    def product(self, a: Parts, b: Parts) -> Parts:
        short = self._takes("short_products", *a, *b)
        return super().product(a, b) if short else self.schoolbook_product(a, b)

    def square(self, a: Parts) -> Parts:
        short = self._takes("short_squares", *a)
        return super().square(a) if short else self.schoolbook_product(a, a)

    def _takes(self, field: str, *values: Value) -> bool:
        if not self._forms:
            return False
        level = max(self._levels.get(value.operand, 0) for value in values)
        at = min(level, len(self._forms) - 1)
        return self.asked.setdefault((at, field), getattr(self._forms[at], field))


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
