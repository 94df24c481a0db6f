"""The host's check that a curve is one that CSIDH acts on."""

from math import isqrt, prod

import gmpy2

from isosim.algorithms.curves.montgomery import multiply
from isosim.algorithms.element import Element, Point
from isosim.algorithms.number import Number, as_pair
from isosim.caches import cached

_COUNTED_BELOW = 1024
"""For a smaller p, no point's order need be large enough to tell."""


@cached(64)
def is_supersingular(a: int, degrees: tuple[int, ...]) -> bool:
    """Whether the smooth curve y² = x³ + ax² + x has p + 1 points, for p = 4·∏degrees − 1.

    By Hasse's bound, it has if a point's order divides p + 1 and exceeds 4√p. A point of the twist
    serves as well (Castryck et al., Algorithm 1).
    """
    modulus = 4 * prod(degrees) - 1
    if modulus < _COUNTED_BELOW:
        return sum(gmpy2.legendre(x * (x * x + a * x + 1), modulus) for x in range(modulus)) == 0
    one = Number.of((1, 0), modulus)
    a24 = one.constant(a + 2) * one.constant(4).invert()
    points = (multiply(Point(one.constant(x), one), 4, a24) for x in range(2, modulus))
    orders = (_order(point, degrees, a24) for point in points)
    return next(order for order in orders if order == 0 or order > 4 * isqrt(modulus) + 4) != 0


def _order(point: Point, degrees: tuple[int, ...], a24: Element) -> int:
    """The point's order if that divides the product of the degrees, and otherwise 0."""
    x, z = (as_pair(part)[0] for part in point)
    if z == 0:
        return 1
    if x == 0 or not degrees:  # The point (0, 0) has order 2, and no ladder takes it.
        return 0
    if len(degrees) == 1:
        return degrees[0] * _order(multiply(point, degrees[0], a24), (), a24)
    low, high = degrees[::2], degrees[1::2]
    return prod(
        _order(multiply(point, prod(cleared), a24), kept, a24)
        for cleared, kept in ((low, high), (high, low))
    )
