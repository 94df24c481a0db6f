"""The field element that formulas are written over."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import NamedTuple, NoReturn, TypeAlias

Scalar: TypeAlias = int | Fraction
"""A public constant of GF(p)."""

Pair: TypeAlias = tuple[int, int]
"""An element of GF(p²) = GF(p)[i] / (i² + 1) as reduced (real, imaginary) integers."""


class Element(ABC):
    """An element of GF(p) or GF(p²): either a number, or a node of a graph being traced.

    A product with a scalar is a full field multiplication; use `twice` for small multiples.
    A flag is an element of GF(p) that is 1 for true and 0 for false. Tests give flags, and
    `select` picks by one. Both sides of a selection are always computed, so it takes fixed cycles.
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
    def _power(self, exponent: int) -> "Element":
        """For an exponent from 2 up."""

    @abstractmethod
    def _kept_if_zero(self, value: "Element | Scalar") -> "Element":
        """`value` if this element is zero, and otherwise zero."""

    @abstractmethod
    def is_odd(self) -> "Element":
        """The flag of an element of GF(p) whose integer, from 0 to p − 1, is odd."""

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

    def if_zero(self, then: "Element | Scalar", otherwise: "Element | Scalar" = 0) -> "Element":
        """`then` if this element is zero, and `otherwise` if it is not."""
        other = otherwise if isinstance(otherwise, Element) else self.constant(otherwise)
        return other + self._kept_if_zero(then - other)

    def select(self, then: "Element | Scalar", otherwise: "Element | Scalar") -> "Element":
        """`then` if this flag is true, and `otherwise` if not. All but zero counts as true."""
        return self.if_zero(otherwise, then)

    def is_zero(self) -> "Element":
        """The flag of an element that is zero."""
        return self.if_zero(1)

    def equals(self, other: "Element | Scalar") -> "Element":
        """The flag of two equal elements."""
        return (self - other).is_zero()

    def less_than(self, other: "Element | Scalar") -> "Element":
        """Compares two elements of GF(p) as integers from 0 to p − 1, and gives a flag.

        An integer is above p/2 exactly if its double, reduced, is odd. If both lie in the same
        half, the difference lies in the upper half exactly if it was negative.
        """
        right = other if isinstance(other, Element) else self.constant(other)
        left_is_high, right_is_high = self.twice().is_odd(), right.twice().is_odd()
        difference_is_high = (self - right).twice().is_odd()
        return (left_is_high - right_is_high).if_zero(difference_is_high, right_is_high)

    def __neg__(self) -> "Element":
        return self.constant(0) - self

    def __radd__(self, other: Scalar) -> "Element":
        return self + other

    def __rsub__(self, other: Scalar) -> "Element":
        return self.constant(other) - self

    def __rmul__(self, other: Scalar) -> "Element":
        return self * other

    def __pow__(self, exponent: int) -> "Element":
        """A power by a public constant, which the compiler turns into an addition chain."""
        if isinstance(exponent, Element) or not hasattr(exponent, "__index__") or exponent < 0:
            raise TypeError("an exponent is an integer from 0 up; write a.invert() for a ** -1")
        if exponent < 2:
            return self if exponent else self.constant(1)
        return self._power(int(exponent))

    def __truediv__(self, other: object) -> NoReturn:
        raise TypeError("a field element has no /: write a * b.invert() for a / b")

    __rtruediv__ = __truediv__

    def __mod__(self, modulus: object) -> NoReturn:
        raise TypeError("a field element has no %: every operation already reduces modulo p")

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a formula cannot branch on a field element: hardware runs it for all data; "
            "write flag.select(a, b), or give the task a Branch"
        )

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError(
            "a formula cannot compare field elements with == or <; "
            "a.equals(b) and a.less_than(b) give flags"
        )

    __lt__ = __le__ = __gt__ = __ge__ = __eq__


class Point(NamedTuple):
    """A point (X : Z) on the x-line of a Montgomery curve."""

    x: Element
    z: Element
