"""What a processor's field operations give, as whole integers."""

from collections.abc import Sequence

from isosim.errors import CheckError

OPERATIONS = ("add", "subtract", "multiply", "square", "copy")


class Residues:
    """Montgomery residues below 2p, with R = 2^bits. A product has no final subtraction."""

    def __init__(self, modulus: int, bits: int) -> None:
        self._modulus, self._bits = modulus, bits
        self._mask = (1 << bits) - 1
        self._inverse = pow(-modulus, -1, 1 << bits)

    def add(self, left: int, right: int) -> int:
        """The sum modulo 2p."""
        return (left + right) % (2 * self._modulus)

    def subtract(self, left: int, right: int) -> int:
        """The difference modulo 2p."""
        return (left - right) % (2 * self._modulus)

    def multiply(self, left: int, right: int) -> int:
        """(ab + qp) / R, where the quotient q < R makes that division exact."""
        product = left * right
        quotient = (product & self._mask) * self._inverse & self._mask
        return (product + quotient * self._modulus) >> self._bits

    def square(self, value: int) -> int:
        """The same value that `multiply` gives, whichever kernel computes it."""
        return self.multiply(value, value)

    def copy(self, value: int) -> int:
        """The value unchanged, so that `check` can treat every operation alike."""
        return value

    def check(self, operation: str, operands: Sequence[int], value: int) -> None:
        """A protocol is only charged the cycles of a word-level operation that gives its value."""
        if value != getattr(self, operation)(*operands):
            raise CheckError(f"the word-level {operation} differs from the integers' result")


def sample_operands(modulus: int, operation: str) -> tuple[int, ...]:
    """Residues near the top, with few zero words. Any would do: time does not depend on them."""
    operands = 2 * modulus * 6 // 7, 2 * modulus - 1
    return operands[:1] if operation in ("square", "copy") else operands
