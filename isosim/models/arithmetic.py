"""Opcodes that reduce less often than the basic ones, on registers or on words of two registers.

Each is written out in `Exact` steps. Those fix every bit of its results, and give their bounds.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from isosim.caches import constant
from isosim.models.opcodes import (
    MULTIPLY,
    REDUCED,
    TESTS,
    A,
    B,
    C,
    D,
    Exact,
    Expression,
    Input,
    Opcode,
    Term,
)

_ZERO = Term(Exact.CLEAR, A, A)

# The registers of two words: the real and the imaginary part of the left operand, then the right's.
_A0, _A1, _B0, _B1 = map(Input, range(4))


class WordProducts(NamedTuple):
    """The products of two words. Those of an element of GF(p) ignore its imaginary part."""

    product: Opcode
    square: Opcode
    """Both its operands are the same word."""
    scale: Opcode
    """Of an element of GF(p²) and one of GF(p)."""
    base: Opcode
    """Of two elements of GF(p)."""


@dataclass(frozen=True)
class Arithmetic:
    """What a core's registers hold, and which opcodes work on that."""

    guard_bits: int = 0
    """The bits that a register has beyond those of 2p. With any, no addition reduces."""
    parts: int = 1
    """The registers of a word, which is what an instruction names. With 2, it is in GF(p²)."""
    sums_products: bool = False
    """Whether the multiplier can add two products before it reduces them."""

    @property
    def register_bound(self) -> int:
        """A register holds any value below this multiple of p."""
        return REDUCED << self.guard_bits

    def variable_bound(self, degree: int) -> int:
        """That of a variable between two routines, which are compiled apart.

        One in GF(p²) may use half the guard bits, which leaves the rest for its readers' sums. One
        in GF(p) may be a flag, and a test needs it reduced.
        """
        return REDUCED << self.guard_bits // 2 if degree == 2 else REDUCED

    @property
    def factor_bound(self) -> int:
        """That of a factor, which the multiplier may first have added or negated."""
        return self.register_bound * (2 if self.parts == 2 or self.sums_products else 1)

    @constant
    def adder_opcodes(self) -> tuple[Opcode, ...]:
        """The sum, and a difference for each multiple of p that may keep it from being negative."""
        limit = self.register_bound
        opcodes = [self._on_each_part("add", A + B, partial(_sum, limit))]
        for offset in (REDUCED << bits for bits in range(self.guard_bits)):
            difference = partial(_difference, limit, offset)
            opcodes.append(self._on_each_part(f"subtract_{offset}p", A - B, difference))
        return tuple(opcodes)

    @constant
    def test_opcodes(self) -> tuple[Opcode, ...]:
        """A test looks at the real part of its left operand, and keeps all of the right one."""
        kept = [Input(self.parts + part) for part in range(self.parts)]
        return tuple(
            self._opcode(test.name, [Term(term.kind, A, part) for part in kept], means=term)
            for test in TESTS
            for term in test.results
        )

    @constant
    def multiplier_opcodes(self) -> tuple[Opcode, ...]:
        """They take any values that registers hold."""
        if self.parts == 2:
            return self.word_products()
        product = self._opcode(MULTIPLY.name, [A * B]) if self.guard_bits else MULTIPLY
        if not self.sums_products:
            return (product,)
        total, difference = _sum_of_products(C, D, A, B), _sum_of_products(C, D, A, self._minus(B))
        return (
            product,
            self._opcode("sum_of_products", [total], means=C * D + A * B),
            self._opcode("difference_of_products", [difference], means=C * D - A * B),
        )

    @constant
    def word_products(self) -> WordProducts:
        """A product is two sums of products, or else three products by Karatsuba's method."""
        limit, reals = self.factor_bound, _A0 * _B0
        left_sum = _sum(limit, _A0, _A1)
        real_square = left_sum * _difference(limit, self.register_bound, _B0, _B1)
        if self.sums_products:
            real = _sum_of_products(_A0, _B0, _A1, self._minus(_B1))
            product = [real, _sum_of_products(_A1, _B0, _A0, _B1)]
            square = [real_square, _sum(limit, _A0, _A0) * _B1]
        else:
            # Both parts have the same offset, so that the hardware subtracts `imaginaries` once.
            minus = partial(_difference, self.register_bound, 2 * REDUCED)
            imaginaries, sums = _A1 * _B1, left_sum * _sum(limit, _B0, _B1)
            product = [minus(reals, imaginaries), minus(sums, _sum(limit, reals, imaginaries))]
            square = [real_square, _sum(limit, _A1, _A1) * _B0]
        return WordProducts(
            self._opcode("multiply", product, is_symmetric=True),
            self._opcode("square", square),
            self._opcode("scale", [reals, _A1 * _B0]),
            self._opcode("multiply_reals", [reals, _ZERO], means=A * B),
        )

    @constant
    def on_real_parts(self, basic: Opcode) -> Opcode:
        """A basic opcode, for elements of GF(p) in this core's words."""
        if self.parts == 1:
            return basic
        (term,) = basic.results
        return Opcode(basic.name, (Term(term.kind, _A0, _B0), _ZERO), parts=2, means=term)

    def _minus(self, value: Expression) -> Term:
        return _difference(self.factor_bound, self.register_bound, _ZERO, value)

    def _on_each_part(self, name: str, means: Term, step: partial[Term]) -> Opcode:
        parts = range(self.parts)
        return self._opcode(name, [step(Input(at), Input(self.parts + at)) for at in parts], means)

    def _opcode(
        self, name: str, results: list[Term], means: Term | None = None, is_symmetric: bool = False
    ) -> Opcode:
        return Opcode(name, tuple(results), self.register_bound, self.parts, means, is_symmetric)


BASIC_ARITHMETIC = Arithmetic()
"""Every operation reduces, and works on elements of GF(p)."""


def _sum(limit: int, left: Expression, right: Expression) -> Term:
    return Term(Exact.SUM, left, right, limit=limit)


def _difference(limit: int, offset: int, left: Expression, right: Expression) -> Term:
    return Term(Exact.DIFFERENCE, left, right, offset, limit)


def _sum_of_products(a: Expression, b: Expression, c: Expression, d: Expression) -> Term:
    return Term(Exact.REDUCE, Term(Exact.WIDE_PRODUCT, a, b), Term(Exact.WIDE_PRODUCT, c, d))
