"""Affine chord-and-tangent arithmetic and Vélu's isogenies, as a reference.

It shares nothing with the x-only formulas but the field, and is far slower.
"""

from dataclasses import dataclass
from random import Random
from typing import TypeAlias

import gmpy2

from isosim.algorithms.element import Element, Pair
from isosim.algorithms.number import Number, as_pair

Affine: TypeAlias = tuple[Element, Element] | None
"""None is the point at infinity."""


def equal(left: Element, right: Element) -> bool:
    """Compares two numbers, which `==` refuses so that no formula can branch."""
    return as_pair(left) == as_pair(right)


def divide(top: Element, bottom: Element) -> Element:
    """Zero if `bottom` is. Euclid's algorithm is far faster than the field's own inversion."""
    assert isinstance(bottom, Number)
    norm = (bottom.re**2 + bottom.im**2) % bottom.p
    return top * bottom.conjugate() * int(norm and gmpy2.invert(norm, bottom.p))


def abscissa(point: Affine) -> Element:
    """The x of a point other than the point at infinity."""
    if point is None:
        raise ValueError("the point at infinity has no coordinates")
    return point[0]


@dataclass(frozen=True, eq=False)
class AffineCurve:
    """y² = x³ + a2·x² + a4·x + a6 over GF(p²), with p ≡ 3 mod 4."""

    p: int
    a2: Element
    a4: Element
    a6: Element

    @staticmethod
    def montgomery(a: Pair, p: int) -> "AffineCurve":
        """The curve y² = x³ + ax² + x."""
        return AffineCurve(p, Number.of(a, p), Number.of((1, 0), p), Number.of((0, 0), p))

    def lift(self, x: Element) -> Affine:
        """A point with this abscissa, or None if only the twist has one."""
        y = _square_root(as_pair(((x + self.a2) * x + self.a4) * x + self.a6), self.p)
        return None if y is None else (x, Number.of(y, self.p))

    def random_point(self, random: Random) -> Affine:
        """Draws abscissas until one is on the curve."""
        while True:
            x = Number.of((random.randrange(self.p), random.randrange(self.p)), self.p)
            if point := self.lift(x):
                return point

    def add(self, first: Affine, second: Affine) -> Affine:
        """The sum of any two points: equal, opposite or at infinity too."""
        if first is None or second is None:
            return first or second
        (x1, y1), (x2, y2) = first, second
        if not equal(x1, x2):
            slope = divide(y2 - y1, x2 - x1)
        elif equal(y1, -y2):
            return None
        else:
            slope = divide(self._derivative(x1), y1.twice())
        x3 = slope.square() - self.a2 - x1 - x2
        return x3, slope * (x1 - x3) - y1

    def subtract(self, first: Affine, second: Affine) -> Affine:
        """The first point plus the negative of the second."""
        return self.add(first, second and (second[0], -second[1]))

    def multiply(self, scalar: int, point: Affine) -> Affine:
        """[scalar]P by doubling and adding, for a scalar that is not negative."""
        total = None
        for bit in f"{scalar:b}":
            total = self.add(total, total)
            total = self.add(total, point) if bit == "1" else total
        return total

    def isogeny(self, kernel: Affine, *points: Affine) -> tuple["AffineCurve", list[Affine]]:
        """The quotient by the group that `kernel` generates, and the points' images.

        Each sum runs over the whole kernel, so a pair ±Q gives half its term each time.
        """
        members, multiple = [], kernel
        while multiple is not None:
            members.append(multiple)
            multiple = self.add(multiple, kernel)
        v = w = self.a2.constant(0)
        for x, y in members:
            v, w = v + self._derivative(x), w + y.square().twice() + x * self._derivative(x)
        curve = AffineCurve(self.p, self.a2, self.a4 - 5 * v, self.a6 - 4 * self.a2 * v - 7 * w)

        def image(point: Affine) -> Affine:
            if point is None:
                return None
            x, y = point
            for member in members:
                moved = self.add(point, member)
                if moved is None:
                    return None
                x, y = x + moved[0] - member[0], y + moved[1] - member[1]
            return x, y

        return curve, [image(point) for point in points]

    @property
    def j_invariant(self) -> Pair:
        """The number that two curves share exactly if they are isomorphic."""
        c4, c6 = self._invariants()
        cube = c4.square() * c4
        return as_pair(divide(1728 * cube, cube - c6.square()))

    def position(self, x: Element) -> Pair:
        """An abscissa in a form that isomorphisms keep, unless j is 0 or 1728."""
        c4, c6 = self._invariants()
        return as_pair(divide((3 * x + self.a2) * c4, c6))

    def _invariants(self) -> tuple[Element, Element]:
        a2, a4, a6 = self.a2, self.a4, self.a6
        return 16 * a2.square() - 48 * a4, 288 * a2 * a4 - 64 * a2.square() * a2 - 864 * a6

    def _derivative(self, x: Element) -> Element:
        return (3 * x + self.a2.twice()) * x + self.a4


def _square_root(value: Pair, p: int) -> Pair | None:
    def root(square: int) -> int | None:
        candidate = int(gmpy2.powmod(square, (p + 1) // 4, p))
        return candidate if (candidate * candidate - square) % p == 0 else None

    re, im = value
    norm = root(re * re + im * im)
    if norm is None:
        return None
    for signed in (norm, -norm):
        if real := root((re + signed) * (p + 1) // 2):
            return real, im * pow(2 * real, -1, p) % p
    return 0, root(-re) or 0
