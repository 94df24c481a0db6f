"""What the operations in GF(p) give on most machines, as whole integers."""

from collections.abc import Sequence

import gmpy2

from isosim.models.opcodes import REDUCED, Exact, Kind, Opcode


class Residues:
    """The arithmetic of Montgomery residues below 2p, bit for bit as the hardware leaves them."""

    def __init__(self, modulus: int, montgomery_bits: int) -> None:
        self._modulus, self._bits = gmpy2.mpz(modulus), montgomery_bits
        self._inverse = gmpy2.invert(-self._modulus, 1 << montgomery_bits)

    def evaluate(self, opcode: Opcode, operands: Sequence[int]) -> list[int]:
        """Its results. Each step is reduced as it would be in an operation of its own."""
        values = list(operands)
        for kind, left, right, _, _ in opcode.steps:
            values.append(self.basic(kind, values[left], values[right]))
        return [values[opcode.places[result]] for result in opcode.results]

    def basic(self, kind: Kind | Exact, a: int, b: int) -> int:
        """One basic operation."""
        p, is_zero = self._modulus, a in (0, self._modulus)
        match kind:
            case Kind.ADD | Kind.SUBTRACT:
                value = (a + b if kind is Kind.ADD else a - b) % (REDUCED * p)
            case Kind.MULTIPLY:  # What the rounds add up to: below 2p, and not reduced further.
                quotient = gmpy2.f_mod_2exp(a * b * self._inverse, self._bits)
                value = (a * b + quotient * p) >> self._bits
            case Kind.INVERT:
                value = 0 if is_zero else (gmpy2.invert(a, p) << 2 * self._bits) % p
            case Kind.IF_ZERO:
                value = b if is_zero else 0
            case Kind.IF_ODD:
                value = b if a % 2 and not is_zero else 0
        return int(value)
