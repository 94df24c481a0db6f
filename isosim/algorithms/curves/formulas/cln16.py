"""Costello, Longa and Naehrig, "Efficient algorithms for SIDH" (CRYPTO 2016), on (A : C)."""

from isosim.algorithms.curves.formula_set import Curve, FormulaSet, IsogenyFormulas, Kept
from isosim.algorithms.curves.formulas import sike
from isosim.algorithms.curves.ladders import high_bit_ladder
from isosim.algorithms.element import Element, Point


def quadruple(point: Point, curve: Curve) -> Point:
    """[4]P. Costs 8M + 4S."""
    return sike.quadruple(point, sike.to_two_side(*curve))


def triple(point: Point, curve: Curve) -> Point:
    """[3]P. Costs 8M + 5S."""
    (x, z), (a, c) = point, curve
    xx, zz, xz = x.square(), z.square(), x * z
    slope = (c * (xx + zz) + a * xz).twice().twice()
    base = c * (xx - zz).square()
    left, right = base - zz * slope, base - xx * slope
    left, right = left.square(), right.square()
    return Point(x * left, z * right)


def get_4_isogeny(kernel: Point) -> tuple[Curve, Kept]:
    """Costs 5S."""
    xx, zz = kernel.x.square(), kernel.z.square()
    mixed = (kernel.x + kernel.z).square()
    x4, z4 = xx.square(), zz.square()
    total = xx + zz
    return ((x4.twice() - z4).twice(), z4), (mixed - total, total, xx - zz, x4, z4)


def eval_4_isogeny(point: Point, kept: Kept) -> Point:
    """Costs 9M + 1S."""
    mixed, total, difference, x4, z4 = kept
    u, v = mixed * point.x - total * point.z, difference * point.z
    gap, cross = (u - v).square(), (u * v).twice().twice()
    whole = gap + cross
    factor, product = z4 * gap - x4 * whole, gap * cross
    return Point(whole * factor, z4 * product)


def get_3_isogeny(kernel: Point) -> tuple[Curve, Kept]:
    """Costs 3M + 3S."""
    xx, zz, xz = kernel.x.square(), kernel.z.square(), kernel.x * kernel.z
    xx3, zz2 = xx.twice() + xx, zz.twice()
    a = zz.square() + (xx3.twice() + xx3) * (zz2 - xx3)
    return (a, xz * zz2.twice()), kernel


def eval_3_isogeny(point: Point, kept: Kept) -> Point:
    """Costs 6M + 2S."""
    (x, z), (a, b) = point, kept
    left, right = a * x - b * z, b * x - a * z
    left, right = left.square(), right.square()
    return Point(x * left, z * right)


def _as_given(a: Element, c: Element) -> Curve:
    return a, c


def _as_kept(curve: Curve) -> Curve:
    return curve


FORMULAS = FormulaSet(
    four=IsogenyFormulas(4, 5, _as_given, _as_kept, quadruple, get_4_isogeny, eval_4_isogeny),
    three=IsogenyFormulas(3, 2, _as_given, _as_kept, triple, get_3_isogeny, eval_3_isogeny),
    three_point_ladder=high_bit_ladder,
)
