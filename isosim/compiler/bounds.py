"""Proves the bound of every value, and gives each basic operation the opcode that suits those.

A bound is a multiple of p that a value stays below. Lowering has already put in the reductions that
it found necessary. This pass starts afresh from the finished code, so it checks that work too.
"""

from collections.abc import Sequence
from typing import NamedTuple

from isosim.caches import cached
from isosim.compiler.code import ZERO, Cell, Code, Constant, Form, Operand, Operation
from isosim.errors import CheckError
from isosim.models.arithmetic import BASIC_ARITHMETIC, Arithmetic
from isosim.models.opcodes import BASIC, Kind, Opcode


class InstructionSet(NamedTuple):
    """All that a routine's code depends on of a machine."""

    opcodes: tuple[Opcode, ...] = ()
    """A machine without guard bits has `ADD`, `SUBTRACT` and `MULTIPLY` in any case."""
    arithmetic: Arithmetic = BASIC_ARITHMETIC

    @property
    def inverts(self) -> bool:
        """Whether a unit inverts, so that an inversion is no power."""
        return any(opcode.kind is Kind.INVERT for opcode in self.opcodes)

    def given_bound(self, operand: Cell | Constant) -> int:
        """That of a value from outside the routine. The constant 0 adds nothing to a sum."""
        if isinstance(operand, Constant):
            return int(operand != ZERO)
        return self.arithmetic.variable_bound(operand.location.degree)


class Fit(NamedTuple):
    """An opcode that takes some operands, and the bound of what it then gives."""

    bound: int
    opcode: Opcode


@cached(4096)
def best_fit(instructions: InstructionSet, wanted: Opcode, bounds: tuple[int, ...]) -> Fit | None:
    """Of the machine's opcodes that do what is `wanted`, the one with the least result."""
    opcodes: Sequence[Opcode] = [wanted]
    if wanted in BASIC.values():
        opcodes = [each for each in instructions.opcodes if each.kind is wanted.kind] or opcodes
    fits = (Fit(bound, each) for each in opcodes if (bound := each.bound(bounds)) is not None)
    return min(fits, key=lambda fit: fit.bound, default=None)


def prove_bounds(code: Code, instructions: InstructionSet) -> Code:
    """The same code in the machine's own opcodes. A value that may overflow is a `CheckError`."""
    bounds: dict[Operand, int] = {}

    def fitted(opcode: Opcode, operands: tuple[Operand, ...]) -> Fit:
        given = tuple(
            bounds[each] if isinstance(each, int) else instructions.given_bound(each)
            for each in operands
        )
        if fit := best_fit(instructions, opcode, given):
            return fit
        reached = " and ".join(f"{bound}p" for bound in given)
        raise CheckError(f"{opcode.name} cannot take operands that may reach {reached}")

    operations = []
    for operation in code.operations:
        bound, opcode = fitted(operation.opcode, operation.operands)
        if other := operation.alternative:
            fit = fitted(*other)
            bound, other = max(bound, fit.bound), Form(fit.opcode, other.operands)
        for value in operation.results:
            bounds[value] = bound
            if value in code.targets and bound > instructions.given_bound(code.targets[value]):
                raise CheckError(f"a result of {opcode.name} may be too large for its variable")
        operations.append(Operation(opcode, *operation[1:4], other))
    return Code(tuple(operations), code.targets, code.ordering)
