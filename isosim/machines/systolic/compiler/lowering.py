"""The systolic core's lowerings: the paper's forms, and forms for a scheduler to pick from."""

from isosim.compiler.code import COMMUTING, ON_ADDER, Cell, Kind, Operand, is_indexed
from isosim.compiler.lowering import NOTHING, FlexibleLowering, Lowering, Value


class SystolicLowering(Lowering):
    """Only port A reaches a slot by the call's index: a left operand, or where a sum goes."""

    def __init__(self, modulus: int, inversion_unit: bool = False) -> None:
        super().__init__(modulus, inversion_unit)
        self._copies: dict[Value, Value] = {}

    def emit(self, kind: Kind, left: Value, right: Value) -> Value:
        """A slot on the right moves to the left if the operation commutes, or else is copied."""
        if is_indexed(right.operand):
            if kind in COMMUTING and not is_indexed(left.operand):
                left, right = right, left
            else:
                right = self._copies.get(right) or self._copies.setdefault(right, self._copy(right))
        return super().emit(kind, left, right)

    def stored(self, cell: Cell, value: Value) -> Operand:
        """A value for a slot is copied by the adder, unless it is a sum that port B never reads."""
        at = value.operand
        if is_indexed(cell) and isinstance(at, int):
            is_sum = self.operations[at].kind in ON_ADDER
            if not is_sum or any(later.right == at for later in self.operations[at:]):
                return self._copy(Value(at)).operand
        return at

    def _copy(self, value: Value) -> Value:
        return super().emit(Kind.ADD, value, NOTHING)


class FlexibleSystolicLowering(FlexibleLowering, SystolicLowering):
    """For a scheduler that searches, under the same rule of port A."""
