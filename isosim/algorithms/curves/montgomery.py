"""Arithmetic on Montgomery curves C·y² = C·x³ + A·x² + C·x that every formula set shares."""

from isosim.algorithms.element import Element, Point


def double(point: Point, a24: Element, c24: Element | None = None) -> Point:
    """[2]P on the curve (A+2C : 4C). Costs 4M + 2S, or 3M + 2S when `c24` is left at 1."""
    return double_from(point.x + point.z, point.x - point.z, a24, c24)


def double_from(plus: Element, minus: Element, a24: Element, c24: Element | None = None) -> Point:
    """`double`, given X + Z and X − Z."""
    plus, minus = plus.square(), minus.square()
    cross = plus - minus
    scaled = minus if c24 is None else c24 * minus
    return Point(scaled * plus, (scaled + a24 * cross) * cross)


def double_with_carry(point: Point, carried: Element) -> tuple[Point, Element]:
    """[2]P in two rounds of products, where `double` takes three. Costs 4M + 2S.

    `carried` is Z·(A + 2C)/4C, and the second result is the same for the new Z.
    """
    plus, minus = (point.x + point.z).square(), (point.x - point.z).square()
    scaled = point.x.twice().twice() * carried
    factor = minus + scaled
    return Point(plus * minus, (plus - minus) * factor), scaled * factor


def differential_add(
    plus: Element, minus: Element, other: Point, x: Element, z: Element | None = None
) -> Point:
    """P + Q from X ± Z of P, from Q, and from P − Q = (x : z).

    Costs 4M + 2S, or 3M + 2S when `z` is left at 1.
    """
    left, right = plus * (other.x - other.z), minus * (other.x + other.z)
    total, difference = (left + right).square(), (left - right).square()
    return Point(total if z is None else z * total, x * difference)


def multiply(point: Point, factor: int, a24: Element) -> Point:
    """[factor]P for a public factor from 1 up, by Montgomery's ladder. P must not be (0, 0)."""
    low, high = point, double(point, a24)
    for bit in f"{factor:b}"[1:]:
        total = differential_add(low.x + low.z, low.x - low.z, high, *point)
        low, high = (total, double(high, a24)) if bit == "1" else (double(low, a24), total)
    return low


def j_fraction(a: Element, c: Element) -> tuple[Element, Element]:
    """The numerator and denominator of j = 256(A² − 3C²)³ / (C⁴(A² − 4C²)). Costs 2M + 4S."""
    aa, cc = a.square(), c.square()
    shifted = aa - cc.twice() - cc
    scaled = shifted.twice().twice()
    return (scaled.square() * scaled).twice().twice(), cc.square() * (shifted - cc)


def coefficient_fraction(xp: Element, xq: Element, xr: Element) -> tuple[Element, Element]:
    """(A : C) of the curve that holds P, Q and P − Q. Costs 4M + 1S."""
    product, total = xp * xq, xp + xq
    c = (product * xr).twice().twice()
    return (product + total * xr - 1).square() - c * (total + xr), c
