"""The forms of Järvinen et al. 2016, section 3.2."""

from functools import reduce
from itertools import pairwise
from typing import Literal, TypeAlias

from isosim.compiler.code import Constant
from isosim.compiler.lowering import Lowering, LoweringOptions, Parts, Value
from isosim.machines.fourq.model.machine import FIELD_BITS, MODULUS
from isosim.models.opcodes import ADD, Opcode

Inversion: TypeAlias = Literal["chain", "overlapped"]

# a^(p − 2) is (a^(2^125 − 1))⁴ · a. Each number is the length of a run of ones in the exponent.
_RUNS = (1, 2, 4, 8, 16, 32, 64, 96, 112, 120, 124, 125)


class FourQLowering(Lowering):
    """Work is done once: a factor that several products share has its parts summed for all."""

    def __init__(self, inversion: Inversion) -> None:
        super().__init__(LoweringOptions(MODULUS, shares_values=True))
        self._inversion = inversion

    def emit(self, opcode: Opcode, left: Value, right: Value) -> Value:
        """Adds two constants at compile time."""
        a, b = left.operand, right.operand
        if opcode is ADD and isinstance(a, Constant) and isinstance(b, Constant):
            return Value(Constant((a.value + b.value) % MODULUS))
        return super().emit(opcode, left, right)

    def product(self, a: Parts, b: Parts) -> Parts:
        """Karatsuba's three products in GF(p), for one in GF(p²)."""
        reals, imaginaries = self.multiply(a[0], b[0]), self.multiply(a[1], b[1])
        mixed = self.multiply(self.add(*a), self.add(*b))
        real = self.subtract(reals, imaginaries)
        return real, self.subtract(self.subtract(mixed, reals), imaginaries)

    def invert(self, value: Value) -> Value:
        """Raises to the power p − 2, by the method that the key `inversion` names."""
        return self._by_chain(value) if self._inversion == "chain" else self._overlapped(value)

    def _by_chain(self, value: Value) -> Value:
        """126 squarings and 12 products, each of which waits for the one before."""
        runs = {1: value}
        for shorter, longer in pairwise(_RUNS):
            gap = longer - shorter
            runs[longer] = self.multiply(self._squared(runs[shorter], gap), runs[gap])
        return self.multiply(self._squared(runs[_RUNS[-1]], 2), value)

    def _overlapped(self, value: Value) -> Value:
        """From the exponent's low bit up, so that the products hide behind the squarings."""
        powers = [value]
        for _ in range(1, FIELD_BITS):
            powers.append(self._squared(powers[-1], 1))
        return reduce(self.multiply, powers[2:], value)

    def _squared(self, value: Value, times: int) -> Value:
        for _ in range(times):
            value = self.multiply(value, value)
        return value
