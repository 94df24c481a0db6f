"""What the operations in GF(p) give on most machines, as whole integers."""

from collections.abc import Sequence

import gmpy2

from isosim.models.opcodes import REDUCED, Exact, Kind, Opcode, Step


class BoundError(ArithmeticError):
    """A value is larger than the hardware that takes or gives it is built for."""


class Residues:
    """The arithmetic of residues, bit for bit as the hardware leaves them.

    The arguments after the modulus are the fields of a `Reduction`.
    """

    def __init__(self, modulus: int, montgomery_bits: int, folds: int = 0) -> None:
        self._modulus, self._bits, self._folds = gmpy2.mpz(modulus), montgomery_bits, folds
        self._inverse = 0 if folds else gmpy2.invert(-self._modulus, 1 << montgomery_bits)

    def evaluate(self, opcode: Opcode, operands: Sequence[int]) -> list[int]:
        """Its result's registers, from those of its operands. Raises `BoundError`."""
        values = list(operands)
        for place in opcode.used_inputs:
            self._bounded("an operand", values[place], opcode.accepts)
        for step in opcode.steps:
            values.append(self._step(step, values[step.left], values[step.right]))
        return [int(values[opcode.places[result]]) for result in opcode.results]

    def basic(self, kind: Kind, a: int, b: int) -> int:
        """One basic operation."""
        if kind is Kind.MULTIPLY:
            return self._reduced(a * b)
        p, is_zero = self._modulus, self._bounded("an operand", a) in (0, self._modulus)
        match kind:
            case Kind.ADD | Kind.SUBTRACT:
                self._bounded("an operand", b)
                value = (a + b if kind is Kind.ADD else a - b) % (REDUCED * p)
            case Kind.INVERT:
                value = 0 if is_zero else (gmpy2.invert(a, p) << 2 * self._bits) % p
            case Kind.IF_ZERO:
                value = b if is_zero else 0
            case Kind.IF_ODD:
                value = b if a % 2 and not is_zero else 0
        return int(value)

    def _step(self, step: Step, a: int, b: int) -> int:
        match step.kind:
            case Exact.SUM:
                return self._bounded("a sum", a + b, step.limit)
            case Exact.DIFFERENCE:
                self._bounded("a subtrahend", b, step.offset)
                difference = a - b + step.offset * self._modulus
                return self._bounded("a difference", difference, step.limit)
            case Exact.WIDE_PRODUCT:
                return a * b
            case Exact.REDUCE:
                return self._reduced(a + b)
            case Exact.CLEAR:
                return 0
        return self.basic(step.kind, a, b)

    def _reduced(self, wide: int) -> int:
        """What the multiplier makes of a product. It ends in no conditional subtraction."""
        p, length = self._modulus, self._modulus.bit_length()
        if self._folds:
            for _ in range(self._folds):
                wide -= (wide >> length) * p
        else:
            wide = (wide + gmpy2.f_mod_2exp(wide * self._inverse, self._bits) * p) >> self._bits
        return int(self._bounded("a reduced product", wide))

    def _bounded(self, what: str, value: int, bound: int = REDUCED) -> int:
        if value >= bound * self._modulus:
            raise BoundError(f"{what} is not below {bound}p")
        return value
