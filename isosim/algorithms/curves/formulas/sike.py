"""The SIKE specification (round 3): (A+2C : 4C) on the 2-side, (A+2C : A−2C) on the 3-side."""

from isosim.algorithms.curves.formula_set import Curve, FormulaSet, IsogenyFormulas, Kept
from isosim.algorithms.curves.ladders import low_bit_ladder
from isosim.algorithms.curves.montgomery import double
from isosim.algorithms.element import Element, Point


def to_two_side(a: Element, c: Element) -> Curve:
    """(A + 2C : 4C), the form that doubling takes."""
    c2 = c.twice()
    return a + c2, c2.twice()


def from_two_side(curve: tuple[Element, ...]) -> tuple[Element, Element]:
    """(A : C) from (A + 2C : 4C)."""
    a24, c24 = curve
    return (a24.twice() - c24).twice(), c24


def to_three_side(a: Element, c: Element) -> Curve:
    """(A + 2C : A − 2C), the form that tripling takes."""
    c2 = c.twice()
    return a + c2, a - c2


def from_three_side(curve: Curve) -> tuple[Element, Element]:
    """(A : C) from (A + 2C : A − 2C)."""
    plus, minus = curve
    return (plus + minus).twice(), plus - minus


def quadruple(point: Point, curve: Curve) -> Point:
    """[4]P. Costs 8M + 4S."""
    return double(double(point, *curve), *curve)


def triple(point: Point, curve: Curve) -> Point:
    """[3]P. Costs 7M + 5S."""
    (x, z), (a_plus, a_minus) = point, curve
    plus, minus = (x + z).square(), (x - z).square()
    x2, z2 = x.twice(), z.twice()
    high, low = a_plus * plus, a_minus * minus
    mixed = x2.square() - plus - minus
    rest, slope = minus * low - plus * high, mixed * (high - low)
    left, right = (rest + slope).square(), (rest - slope).square()
    return Point(x2 * left, z2 * right)


def get_2_isogeny(kernel: Point) -> tuple[Curve, Kept]:
    """Costs 2S. The kernel must not be (0, 0)."""
    xx, zz = kernel.x.square(), kernel.z.square()
    return (zz - xx, zz), (kernel.x - kernel.z, kernel.x + kernel.z)


def eval_2_isogeny(point: Point, kept: Kept) -> Point:
    """Costs 4M."""
    u, w = kept[0] * (point.x + point.z), kept[1] * (point.x - point.z)
    return Point(point.x * (w + u), point.z * (w - u))


def get_4_isogeny(kernel: Point) -> tuple[Curve, Kept]:
    """Costs 4S. The kernel must not lie above (0, 0)."""
    xx2, zz2 = kernel.x.square().twice(), kernel.z.square().twice()
    return (xx2.square(), zz2.square()), (kernel.x - kernel.z, kernel.x + kernel.z, zz2.twice())


def eval_4_isogeny(point: Point, kept: Kept) -> Point:
    """Costs 6M + 2S."""
    plus, minus = point.x + point.z, point.x - point.z
    u, w, both = kept[0] * plus, kept[1] * minus, plus * minus
    shift, high, low = kept[2] * both, (u + w).square(), (u - w).square()
    return Point(high * (high + shift), low * (low - shift))


def get_3_isogeny(kernel: Point) -> tuple[Curve, Kept]:
    """Costs 2M + 3S."""
    kept = kernel.x - kernel.z, kernel.x + kernel.z
    minus, plus, whole = kept[0].square(), kept[1].square(), kernel.x.twice().square()
    less_plus, less_minus = whole - plus, whole - minus
    a_plus = less_plus * (minus + (plus + less_minus).twice())
    a_minus = less_minus * (plus + (minus + less_plus).twice())
    return (a_plus, a_minus), kept


def eval_3_isogeny(point: Point, kept: Kept) -> Point:
    """Costs 4M + 2S."""
    u, w = kept[0] * (point.x + point.z), kept[1] * (point.x - point.z)
    left, right = (u + w).square(), (w - u).square()
    return Point(point.x * left, point.z * right)


FORMULAS = FormulaSet(
    four=IsogenyFormulas(
        4, 3, to_two_side, from_two_side, quadruple, get_4_isogeny, eval_4_isogeny
    ),
    three=IsogenyFormulas(
        3, 2, to_three_side, from_three_side, triple, get_3_isogeny, eval_3_isogeny
    ),
    three_point_ladder=low_bit_ladder,
)
