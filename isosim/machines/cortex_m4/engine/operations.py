"""What a processor's field operations give, by the names of their kernels."""

from collections.abc import Sequence

from isosim.errors import CheckError
from isosim.models.opcodes import Kind
from isosim.simulator.residues import Residues

TESTS = {"if_zero": Kind.IF_ZERO, "if_odd": Kind.IF_ODD}
OPERATIONS = {
    "add": Kind.ADD,
    "subtract": Kind.SUBTRACT,
    "multiply": Kind.MULTIPLY,
    "square": Kind.MULTIPLY,
    "copy": None,
    **TESTS,
}


def result(field: Residues, operation: str, operands: Sequence[int]) -> int:
    """A square has the same value as a product, whichever kernel computes it."""
    kind = OPERATIONS[operation]
    return field.basic(kind, operands[0], operands[-1]) if kind else operands[0]


def check(field: Residues, operation: str, operands: Sequence[int], value: int) -> None:
    """A protocol is only charged the cycles of a word-level operation that gives its value."""
    if value != result(field, operation, operands):
        raise CheckError(f"the word-level {operation} differs from the integers' result")


def sample_operands(modulus: int, operation: str) -> tuple[int, ...]:
    """Residues near the top, with few zero words. Any would do: time does not depend on them."""
    operands = 2 * modulus * 6 // 7, 2 * modulus - 1
    return operands[:1] if operation in ("square", "copy") else operands
