"""Field elements as gmpy2 numbers."""

from typing import Any

import gmpy2

from isosim.algorithms.element import Element, Pair, Scalar, reduce_scalar


class NoInverseError(ArithmeticError):
    """An inversion went wrong for a nonzero number, which cannot happen in a field."""


class Number(Element):
    """re + i·im modulo p. The parts are gmpy2 integers, which a sum leaves unreduced."""

    __slots__ = ("im", "p", "re")

    def __init__(self, re: Any, im: Any, p: Any) -> None:
        self.re, self.im, self.p = re, im, p

    @staticmethod
    def of(pair: Pair, modulus: int) -> "Number":
        """The number with these (real, imaginary) parts, reduced."""
        p = gmpy2.mpz(modulus)
        return Number(pair[0] % p, pair[1] % p, p)

    def __add__(self, other: Element | Scalar) -> "Number":
        b = other if type(other) is Number else self._coerce(other)
        return Number(self.re + b.re, self.im + b.im, self.p)

    def __sub__(self, other: Element | Scalar) -> "Number":
        b = other if type(other) is Number else self._coerce(other)
        return Number(self.re - b.re, self.im - b.im, self.p)

    def __mul__(self, other: Element | Scalar) -> "Number":
        b, p = other if type(other) is Number else self._coerce(other), self.p
        re, im = self.re, self.im
        if not (im or b.im):
            return Number(re * b.re % p, 0, p)
        return Number((re * b.re - im * b.im) % p, (re * b.im + im * b.re) % p, p)

    def square(self) -> "Number":
        """(a + b)(a − b) + 2ab·i, for a + bi."""
        re, im, p = self.re, self.im, self.p
        if not im:
            return Number(re * re % p, 0, p)
        return Number((re + im) * (re - im) % p, 2 * re * im % p, p)

    def invert(self) -> "Number":
        """The conjugate over the norm, which Fermat's little theorem inverts. Zero gives zero."""
        re, im, p = self.re % self.p, self.im % self.p, self.p
        norm = re * re + im * im
        scale = gmpy2.powmod(norm, p - 2, p)
        if (re or im) and norm * scale % p != 1:
            raise NoInverseError
        return Number(re * scale % p, -im * scale % p, p)

    def _power(self, exponent: int) -> "Number":
        if not self.im:
            return Number(gmpy2.powmod(self.re, exponent, self.p), 0, self.p)
        power = self
        for bit in f"{exponent:b}"[1:]:
            power = power.square() * self if bit == "1" else power.square()
        return power

    def _kept_if_zero(self, value: Element | Scalar) -> "Number":
        if self.re % self.p or self.im % self.p:
            return Number(0, 0, self.p)
        return value if type(value) is Number else self._coerce(value)

    def is_odd(self) -> "Number":
        """1 if the reduced real part is odd, and otherwise 0."""
        return Number(self.re % self.p % 2, 0, self.p)

    def constant(self, real: Scalar, imaginary: Scalar = 0) -> "Number":
        """A number with the same modulus as this one."""
        p = int(self.p)
        return Number.of((reduce_scalar(real, p), reduce_scalar(imaginary, p)), p)

    @property
    def real(self) -> "Number":
        """a, for a + bi."""
        return Number(self.re, 0, self.p)

    @property
    def imaginary(self) -> "Number":
        """b, for a + bi."""
        return Number(self.im, 0, self.p)

    def plus_i_times(self, imaginary: Element) -> "Number":
        """The number whose two parts are the real parts of these two."""
        return Number(self.re, as_pair(imaginary)[0], self.p)

    def _coerce(self, other: Element | Scalar) -> "Number":
        if isinstance(other, Element):
            raise TypeError("a number cannot be combined with a traced value")
        return self.constant(other)

    def __repr__(self) -> str:
        return f"Number({self.re % self.p:#x}, {self.im % self.p:#x})"


def as_pair(element: Element) -> Pair:
    """A number's reduced (real, imaginary) parts, as Python integers."""
    if not isinstance(element, Number):
        raise TypeError("a traced value has no number")
    return int(element.re % element.p), int(element.im % element.p)
