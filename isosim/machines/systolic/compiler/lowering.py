"""The systolic core's lowering, which keeps the queue's slots within reach of its ports."""

from isosim.compiler.code import Cell, Operand, is_indexed
from isosim.compiler.lazy_lowering import LazyLowering
from isosim.compiler.lowering import NOTHING, Lowering, LoweringOptions, Value
from isosim.compiler.word_lowering import WordLowering
from isosim.models.arithmetic import Arithmetic
from isosim.models.opcodes import ADD, ON_ADDER, Opcode


class SystolicLowering(Lowering):
    """Only port A reaches a slot by the call's index: a left operand, or where a sum goes."""

    def __init__(self, options: LoweringOptions) -> None:
        super().__init__(options)
        self._copies: dict[Value, Value] = {}

    def emit(self, opcode: Opcode, left: Value, right: Value) -> Value:
        """A slot on the right moves to the left if the operation commutes, or else is copied."""
        if is_indexed(right.operand):
            if opcode.commutes and not is_indexed(left.operand):
                left, right = right, left
            else:
                right = self._copies.get(right) or self._copies.setdefault(right, self._copy(right))
        return super().emit(opcode, left, right)

    def stored(self, cell: Cell, value: Value) -> Operand:
        """A value for a slot is copied by the adder, unless it is a sum that port B never reads."""
        at = value.operand
        if is_indexed(cell) and isinstance(at, int):
            is_sum = self.operations[at].opcode in ON_ADDER
            if not is_sum or any(later.operands[1] == at for later in self.operations[at:]):
                return self._copy(Value(at)).operand
        return at

    def _copy(self, value: Value) -> Value:
        return self.append(ADD, value, NOTHING)


class _Lazy(LazyLowering, SystolicLowering):
    """A value is reduced first, so that the rules for slots also hold for its reduction."""


class _Words(WordLowering, SystolicLowering):
    """The same, on words of GF(p²)."""


def lowering_for(arithmetic: Arithmetic) -> type[Lowering]:
    """The one for a core with these registers."""
    return _Words if arithmetic.parts == 2 else _Lazy if arithmetic.guard_bits else SystolicLowering
