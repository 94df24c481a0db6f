"""Lowering for a core with guard bits, whose additions do not reduce."""

from isosim.algorithms.graph import Graph
from isosim.compiler.bounds import best_fit, prove_bounds
from isosim.compiler.code import Cell, Code, Operand
from isosim.compiler.control import FLAG
from isosim.compiler.lowering import ONE, Lowering, LoweringOptions, Value
from isosim.models.opcodes import IF_ZERO, MULTIPLY, REDUCED, Opcode


class LazyLowering(Lowering):
    """Follows each value's bound, and reduces a value only where it would not fit otherwise."""

    def __init__(self, options: LoweringOptions) -> None:
        super().__init__(options)
        self._bounds: list[int] = []
        """That of each operation's result."""
        self._reductions: dict[Value, Value] = {}

    def lower(self, graph: Graph, by_level: bool = True) -> Code:
        """The code of one routine, in the machine's own opcodes."""
        return prove_bounds(super().lower(graph, by_level), self.options.instructions)

    def bound(self, operand: Operand) -> int:
        """The multiple of p that it stays below."""
        if isinstance(operand, int):
            return self._bounds[operand]
        return self.options.instructions.given_bound(operand)

    def emit(self, opcode: Opcode, left: Value, right: Value) -> Value:
        """If the operands are too large, the larger one is reduced, or the other, or both."""
        sides, given = [left, right], (self.bound(left.operand), self.bound(right.operand))
        larger, smaller = (1, 0) if given[1] > given[0] else (0, 1)
        for reduced in (), (larger,), (smaller,), (larger, smaller):
            bounds = list(given)
            for side in reduced:
                bounds[side] = min(bounds[side], REDUCED)
            if best_fit(self.options.instructions, opcode, tuple(bounds)):
                break
        for side in reduced:
            sides[side] = self._within(sides[side], REDUCED)
        return super().emit(opcode, *sides)

    def append(self, opcode: Opcode, left: Value, right: Value) -> Value:
        """Also notes the result's bound."""
        bounds = self.bound(left.operand), self.bound(right.operand)
        fit = best_fit(self.options.instructions, opcode, bounds)
        assert fit, f"{opcode.name} takes no operands, however far they are reduced"
        self._bounds.append(fit.bound)
        return super().append(opcode, left, right)

    def stored(self, cell: Cell, value: Value) -> Operand:
        """A variable has a bound of its own, and the controller's flag is exactly 0 or 1."""
        if cell.location == FLAG and not self._is_exact_flag(value.operand):
            value = self.emit(IF_ZERO, self.subtract(value, ONE), ONE)
        return super().stored(cell, self._within(value, self.bound(cell)))

    def reduce(self, value: Value) -> Value:
        """The same element below 2p. Only the multiplier reduces, so this is a product with 1."""
        return self.emit(MULTIPLY, value, ONE)

    def _within(self, value: Value, bound: int) -> Value:
        if self.bound(value.operand) <= bound:
            return value
        if value not in self._reductions:
            self._reductions[value] = self.reduce(value)
        return self._reductions[value]

    def _is_exact_flag(self, operand: Operand) -> bool:
        """Whether it is the constant 1, or what a test kept of that."""
        if isinstance(operand, int) and self.operations[operand].opcode is IF_ZERO:
            operand = self.operations[operand].operands[1]
        return operand == ONE.operand
