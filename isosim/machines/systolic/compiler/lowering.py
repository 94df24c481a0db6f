"""The systolic core's lowerings: the paper's forms, and forms for a scheduler to pick from."""

from isosim.algorithms.state import Choice
from isosim.strategies.codegen.code import Cell, Kind, Operand
from isosim.strategies.codegen.lowering import NOTHING, Lowering, Parts, Value


def _is_queue_slot(operand: Operand) -> bool:
    if not isinstance(operand, Cell) or not isinstance(operand.location, Choice):
        return False
    return operand.location.by == "index"


class SystolicLowering(Lowering):
    """Only port A reaches a slot by the call's index: a left operand, or where a sum goes."""

    def __init__(self, modulus: int, inversion_unit: bool = False) -> None:
        super().__init__(modulus, inversion_unit)
        self._copies: dict[Value, Value] = {}

    def emit(self, kind: Kind, left: Value, right: Value) -> Value:
        if _is_queue_slot(right.operand):
            if kind is not Kind.SUBTRACT and not _is_queue_slot(left.operand):
                left, right = right, left
            else:
                right = self._copies.get(right) or self._copies.setdefault(right, self._copy(right))
        return super().emit(kind, left, right)

    def stored(self, cell: Cell, value: Value) -> Operand:
        at = value.operand
        if _is_queue_slot(cell) and isinstance(at, int):
            is_sum = self.operations[at].kind in (Kind.ADD, Kind.SUBTRACT)
            if not is_sum or any(later.right == at for later in self.operations[at:]):
                return self._copy(Value(at)).operand
        return at

    def _copy(self, value: Value) -> Value:
        return super().emit(Kind.ADD, value, NOTHING)


class FlexibleLowering(SystolicLowering):
    """Computes equal values once, and leaves open whether a product takes three or four."""

    def __init__(self, modulus: int, inversion_unit: bool = False) -> None:
        super().__init__(modulus, inversion_unit)
        self._known: dict[tuple[Kind, Value, Value], Value] = {}

    def emit(self, kind: Kind, left: Value, right: Value) -> Value:
        known = self._known.get((kind, left, right))
        if known is None and kind in (Kind.ADD, Kind.MULTIPLY):
            known = self._known.get((kind, right, left))
        if known is None:
            known = self._known[kind, left, right] = super().emit(kind, left, right)
        return known

    def product(self, a: Parts, b: Parts) -> Parts:
        """Karatsuba's form and the schoolbook's differ in the imaginary part alone."""
        low, high = self.multiply(a[0], b[0]), self.multiply(a[1], b[1])
        crossed = self.multiply(a[0], b[1]), self.multiply(a[1], b[0])
        imaginary = self.subtract(self.multiply(self.add(*a), self.add(*b)), self.add(low, high))
        at = imaginary.operand
        if at == len(self.operations) - 1:
            assert isinstance(at, int)
            or_sum = tuple(one.operand for one in crossed if isinstance(one.operand, int))
            self.operations[at] = self.operations[at]._replace(or_sum=or_sum)
        return self.subtract(low, high), imaginary
