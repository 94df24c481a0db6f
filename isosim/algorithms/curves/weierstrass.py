"""Complete formulas for curves y² = x³ + ax + b of odd order.

From Renes, Costello and Batina, "Complete addition formulas for prime order elliptic curves"
(EUROCRYPT 2016). They hold for every pair of points, equal, opposite or at infinity. Here M is a
product in GF(p), and m is one with a constant of the curve.
"""

from typing import NamedTuple

from isosim.algorithms.element import Element


class WeierstrassPoint(NamedTuple):
    """(X : Y : Z). The point at infinity is (0 : 1 : 0)."""

    x: Element
    y: Element
    z: Element


class _Terms(NamedTuple):
    """What the law needs of two points: X₁X₂ and its like, and X₁Y₂ + X₂Y₁ and its like."""

    xx: Element
    yy: Element
    zz: Element
    xy: Element
    yz: Element
    xz: Element


def add(first: WeierstrassPoint, second: WeierstrassPoint, a: int, b: int) -> WeierstrassPoint:
    """Costs 12M + 5m."""
    terms = xx, _, zz, _, _, xz = _terms(first, second)
    a_zz = zz * a
    shift = xz * a + zz * (3 * b)
    return _combine(terms, shift, _thrice(xx) + a_zz, (xx - a_zz) * a + xz * (3 * b))


def add_minus3(first: WeierstrassPoint, second: WeierstrassPoint, b: int) -> WeierstrassPoint:
    """`add` for a = −3. Costs 12M + 2m."""
    terms = _terms(first, second)
    return _combine(terms, *_minus3_factors(terms, b))


def double_minus3(point: WeierstrassPoint, b: int) -> WeierstrassPoint:
    """[2]P for a = −3. Costs 11M + 2m, three of them squares."""
    x, y, z = point
    x2, z2 = x.twice(), z.twice()
    terms = _Terms(x.square(), y.square(), z.square(), x2 * y, y * z2, x2 * z)
    doubled = _combine(terms, *_minus3_factors(terms, b))
    # The curve's equation turns Z into 8Y³Z, which saves a product.
    return doubled._replace(z=terms.yz.twice() * terms.yy.twice())


def _terms(first: WeierstrassPoint, second: WeierstrassPoint) -> _Terms:
    (x1, y1, z1), (x2, y2, z2) = first, second
    xx, yy, zz = x1 * x2, y1 * y2, z1 * z2
    xy = (x1 + y1) * (x2 + y2) - (xx + yy)
    xz = (x1 + z1) * (x2 + z2) - (xx + zz)
    yz = (y1 + z1) * (y2 + z2) - (yy + zz)
    return _Terms(xx, yy, zz, xy, yz, xz)


def _minus3_factors(terms: _Terms, b: int) -> tuple[Element, Element, Element]:
    xx, zz3, xz = terms.xx, _thrice(terms.zz), terms.xz
    xx3 = _thrice(xx)
    return terms.zz * (3 * b) - _thrice(xz), xx3 - zz3, xz * (3 * b) - (xx3 + _thrice(zz3))


def _combine(terms: _Terms, shift: Element, slope: Element, rest: Element) -> WeierstrassPoint:
    plus, minus, xy, yz = terms.yy + shift, terms.yy - shift, terms.xy, terms.yz
    return WeierstrassPoint(
        xy * minus - yz * rest, plus * minus + slope * rest, yz * plus + xy * slope
    )


def _thrice(value: Element) -> Element:
    return value.twice() + value
