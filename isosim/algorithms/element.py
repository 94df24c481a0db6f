"""The field element that formulas are written over."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import NamedTuple, NoReturn, TypeAlias

Scalar: TypeAlias = int | Fraction
"""A public constant of GF(p)."""

Pair: TypeAlias = tuple[int, int]
"""An element of GF(p²) = GF(p)[i] / (i² + 1) as reduced (real, imaginary) integers."""


def reduce_scalar(scalar: Scalar, modulus: int) -> int:
    """The integer from 0 to p − 1 that a constant, perhaps a fraction, stands for."""
    return scalar.numerator * pow(scalar.denominator, -1, modulus) % modulus


class Element(ABC):
    """An element of GF(p) or GF(p²): either a number, or a node of a graph being traced.

    A product with a scalar is a full field multiplication; use `twice` for small multiples.
    """

    __slots__ = ()

    @abstractmethod
    def __add__(self, other: "Element | Scalar") -> "Element": ...

    @abstractmethod
    def __sub__(self, other: "Element | Scalar") -> "Element": ...

    @abstractmethod
    def __mul__(self, other: "Element | Scalar") -> "Element": ...

    @abstractmethod
    def square(self) -> "Element":
        """The square, which in GF(p²) costs less than a product."""

    @abstractmethod
    def invert(self) -> "Element":
        """The inverse, or zero for zero."""

    @abstractmethod
    def constant(self, real: Scalar, imaginary: Scalar = 0) -> "Element":
        """A public constant of the same field."""

    @property
    @abstractmethod
    def real(self) -> "Element":
        """The real part, as an element of GF(p). Costs nothing."""

    @property
    @abstractmethod
    def imaginary(self) -> "Element":
        """The coefficient of i, as an element of GF(p). Costs nothing."""

    @abstractmethod
    def plus_i_times(self, imaginary: "Element") -> "Element":
        """self + i·imaginary, for two elements of GF(p). Costs nothing."""

    def after(self, *earlier: "Element") -> "Element":
        """The same value, which hardware may not use until `earlier` are computed."""
        return self

    def twice(self) -> "Element":
        """The double, by one addition."""
        return self + self

    def conjugate(self) -> "Element":
        """a − bi for a + bi, by one subtraction in GF(p)."""
        return self.real.plus_i_times(-self.imaginary)

    def __neg__(self) -> "Element":
        return self.constant(0) - self

    def __radd__(self, other: Scalar) -> "Element":
        return self + other

    def __rsub__(self, other: Scalar) -> "Element":
        return self.constant(other) - self

    def __rmul__(self, other: Scalar) -> "Element":
        return self * other

    def __pow__(self, exponent: object) -> NoReturn:
        raise TypeError("a field element has no **: write the power with square() and products")

    def __truediv__(self, other: object) -> NoReturn:
        raise TypeError("a field element has no /: write a * b.invert() for a / b")

    __rtruediv__ = __truediv__

    def __mod__(self, modulus: object) -> NoReturn:
        raise TypeError("a field element has no %: every operation already reduces modulo p")

    def __bool__(self) -> NoReturn:
        raise TypeError("a formula cannot branch on a field element: hardware runs it for all data")

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError("a formula cannot compare field elements: hardware runs it for all data")


class Point(NamedTuple):
    """A point (X : Z) on the x-line of a Montgomery curve."""

    x: Element
    z: Element
