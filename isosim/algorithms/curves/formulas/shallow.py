"""The `sike` set, with point multiplications that have fewer products in a row.

A projective curve costs each multiplication one more round of products. Here a run of them starts
by scaling the point (X : Z) by C, and then carries a multiple of A/C beside it, so that the curve
acts as an affine one with no inversion.
"""

from dataclasses import replace

from isosim.algorithms.curves.formula_set import Curve, Kept, RunFormulas
from isosim.algorithms.curves.formulas import sike
from isosim.algorithms.curves.montgomery import double_with_carry
from isosim.algorithms.element import Element, Point


def _scaled(point: Point, numerator: Element, denominator: Element) -> tuple[Point, Kept]:
    return Point(denominator * point.x, denominator * point.z), (numerator * point.z,)


def start_quadruplings(point: Point, curve: Curve) -> tuple[Point, Kept]:
    """Carries W = Z·(A + 2C) / 4C. Costs 3M."""
    return _scaled(point, *curve)


def quadruple(point: Point, carried: Kept) -> tuple[Point, Kept]:
    """[4]P in four rounds, not six. Costs 8M + 4S."""
    result, kept = double_with_carry(*double_with_carry(point, *carried))
    return result, (kept,)


def start_triplings(point: Point, curve: Curve) -> tuple[Point, Kept]:
    """Carries two factors of X·Z·A/C, so that no round has more than 8 GF(p) products. Costs 3M."""
    point, carried = _scaled(point, *sike.from_three_side(curve))
    return point, (point.x, *carried)


def triple(point: Point, carried: Kept) -> tuple[Point, Kept]:
    """[3]P in four rounds, not five. Costs 6M + 6S."""
    x, z = point
    xx, zz, mixed = x.square(), z.square(), carried[0] * carried[1]
    slope, base = xx + zz + mixed, (xx - zz).square()
    left, right = base - zz.twice().twice() * slope, base - xx.twice().twice() * slope
    return Point(x * left.square(), z * right.square()), (mixed, (left * right).square())


FORMULAS = replace(
    sike.FORMULAS,
    four=replace(sike.FORMULAS.four, run=RunFormulas(1, start_quadruplings, quadruple)),
    three=replace(sike.FORMULAS.three, run=RunFormulas(2, start_triplings, triple)),
)
