"""Field elements as gmpy2 numbers, and a state that holds them."""

from typing import Any

import gmpy2

from isosim.algorithms.element import Element, Pair, Scalar
from isosim.algorithms.program_check import OWN_VARIABLES_ONLY
from isosim.algorithms.state import Location, State, Variable
from isosim.errors import InputError


class NoInverseError(ArithmeticError):
    """An inversion went wrong for a nonzero number, which cannot happen in a field."""


class Number(Element):
    """re + i·im modulo p. The parts are gmpy2 integers, which a sum leaves unreduced.

    `replaying.py` runs these methods on stand-ins for integers. So a method may branch on a part
    only to save work where that is zero.
    """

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
        return Number((re + im) * (re - im) % p, (re + re) * im % p, p)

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
        b, p = value if type(value) is Number else self._coerce(value), self.p
        is_zero = (self.re % p == 0) * (self.im % p == 0)
        return Number(is_zero * b.re, is_zero * b.im if b.im else 0, p)

    def is_odd(self) -> "Number":
        """1 if the reduced real part is odd, and otherwise 0."""
        return Number(self.re % self.p % 2, 0, self.p)

    def constant(self, real: Scalar, imaginary: Scalar = 0) -> "Number":
        """A number with the same modulus as this one."""
        # The compiler reduces its constants with other code, so that a fault in either shows.
        p = self.p
        re, im = (each.numerator * pow(each.denominator, -1, p) % p for each in (real, imaginary))
        return Number(re, im, p)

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
        b = imaginary if type(imaginary) is Number else self._coerce(imaginary)
        return Number(self.re, b.re, self.p)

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


class NumberState(State):
    """The variables of one run of one task."""

    def __init__(self, modulus: int) -> None:
        self.modulus = gmpy2.mpz(modulus)
        self.values: dict[Variable, Number] = {}
        self.picked = 0
        """What choices pick by: a call's digit of the key, or else its index."""

    def __getitem__(self, location: Location) -> Element:
        value = self.values.get(variable := self.variable(location))
        return self.missing(variable) if value is None else value

    def __setitem__(self, location: Location, value: Element) -> None:
        number = value if type(value) is Number else Number(0, 0, self.modulus) + value
        self.values[self.variable(location)] = number

    def constant(self, real: Scalar, imaginary: Scalar = 0) -> Element:
        """A number modulo the task's prime."""
        return Number(0, 0, self.modulus).constant(real, imaginary)

    def missing(self, variable: Variable) -> Number:
        """Answers the read of a variable that is not among the `values`."""
        raise InputError(f"{variable.name} is read, but has no value; {OWN_VARIABLES_ONLY}")

    def variable(self, location: Location) -> Variable:
        """The one that the location now stands for."""
        if isinstance(location, Variable):
            return location
        if self.picked >= len(location.options):
            raise InputError(
                f"{location} has no option {self.picked}; "
                "a choice by key needs 2^digit_bits options"
            )
        return location.options[self.picked]
