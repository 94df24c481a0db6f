"""The first (2,2)-isogeny, which glues the challenge's curve and the auxiliary one into a surface.

Its kernel lies below the generators T₁ = (R, P′) and T₂ = (S, Q′), each a point on both curves.
They are doubled on the curves, and the multiples that the theta walk keeps are mapped afterwards.

Three dual theta coordinates of an image follow from the two abscissas. The fourth is a constant
times the product of the two ordinates, so the doublings must keep track of signs. They use twisted
Edwards curves ax² + y² = 1 + dx²y², where y stands for the Montgomery abscissa (1 + y)/(1 − y).
Each point gets the twist on which it lies, so that no square root is needed. That scales the fourth
coordinate of all multiples of a generator alike, and the kernel's known image gives the constant.
"""

from typing import NamedTuple

from isosim.algorithms.curves.montgomery import double
from isosim.algorithms.element import Element, Point
from isosim.algorithms.program import Call, Entrance, Steps, routine
from isosim.algorithms.state import State
from isosim.workloads.sqisign.theta import (
    GENERATORS,
    Vector,
    halves,
    pass_first_check,
    squared_hadamard,
    theta_steps,
    times,
)
from isosim.workloads.sqisign.variables import (
    FIRST_BASIS,
    POOL,
    SECOND_BASIS,
    require_nonzero,
    require_zero,
)

_CURVES = FIRST_BASIS.a24, SECOND_BASIS.a24
_COMPONENTS = _R, _P, _S, _Q = [POOL[start : start + 4] for start in range(16, 32, 4)]
"""For R, P′, S and Q′: first (X : Y : Z) and a of the Edwards model, and later a translation."""
_FORM = _S
"""The bilinear form that all four theta coordinates share. It replaces a translation."""
_HELD = POOL[8:16]
"""Keeps the walk's first kernel while `GENERATORS` hold the gluing's."""
_FACTORS = *FIRST_BASIS.p, *FIRST_BASIS.q, *SECOND_BASIS.p, *SECOND_BASIS.q
"""For each generator, what turns the result of `_lift` into dual coordinates."""


class _Translation(NamedTuple):
    """Adding a point of order 2, as the matrix ((diagonal, upper), (lower, −diagonal)) / scale."""

    diagonal: Element
    upper: Element
    lower: Element
    scale: Element

    def of_column(self, x: Element, z: Element) -> Point:
        return Point(self.diagonal * x + self.upper * z, self.lower * x - self.diagonal * z)

    def of_row(self, x: Element, z: Element) -> Point:
        return Point(x * self.diagonal + z * self.lower, x * self.upper - z * self.diagonal)


def chain_steps(chain_length: int) -> Steps:
    """The whole chain, from the generators in the two bases. The gluing is the walk's entrance."""
    lift = Call(_lift, 2)
    kernel = Call(_hold), Call(_double), Call(_gather)
    prepare = *kernel, Call(_translations, 2), Call(_form), lift, Call(_factors)
    entrance = Entrance(_double, _gather, prepare, convert=(lift, Call(_scale)))
    return Call(_start, 2), *theta_steps(chain_length - 1, entrance)


@routine("gluing_start")
def _start(state: State) -> None:
    """Takes one generator to the Edwards model, and moves on, so that two calls do both.

    The curve's equation gives ax² = n/m. Taking a = nm makes x = 1/m. A point of order 4 or less
    may become (0 : 0 : 0), which fails the check of the kernel's order as it must.
    """
    state.store(_R + _P, state.load(_S + _Q))
    for basis, component in ((FIRST_BASIS, _S), (SECOND_BASIS, _Q)):
        point = state.point(basis.p)
        require_nonzero(state, point.z)
        y, z = point.x - point.z, point.x + point.z
        yy = y.square()
        n = state[basis.a24] * (z.square() - yy)
        m = n + yy
        state.store(component, (z, y * m, z * m, n * m))
        state.store(basis.p, state.point(basis.q))


@routine("gluing_double")
def _double(state: State) -> None:
    """Costs 4M + 4S for each of the four points."""
    for component in _COMPONENTS:
        x, y, z, a = state.load(component)
        xx, yy = x.square(), y.square()
        axx = a * xx
        total = axx + yy
        rest = axx + (yy - z.square().twice())
        twice_xy = (x + y).square() - (xx + yy)
        state.store(component[:3], (twice_xy * rest, total * (axx - yy), total * rest))


@routine("gluing_gather")
def _gather(state: State) -> None:
    """A generator's two points in four elements: y₁, y₂, 1 and x₁x₂, up to a common factor."""
    for place, pair in zip(halves(GENERATORS), ((_R, _P), (_S, _Q)), strict=True):
        (x1, y1, z1), (x2, y2, z2) = (state.load(component[:3]) for component in pair)
        state.store(place, (y1 * z2, y2 * z1, z1 * z2, x1 * x2))


@routine("gluing_hold")
def _hold(state: State) -> None:
    state.store(_HELD, state.load(GENERATORS))


@routine("gluing_translations")
def _translations(state: State) -> None:
    """On one curve, both points must have order 8, and lie above different points of order 2.

    It ends by exchanging the two curves, so that two calls do both.
    """
    a24, of_order_two = state[_CURVES[0]], []
    state.store(_R + _S, state.load(_P + _Q))
    for place, component in zip(halves(GENERATORS), (_P, _Q), strict=True):
        y, other_y, one = state.load(place[:3])
        x, z = double(Point(one + y, one - y), a24)
        low = double(Point(x, z), a24)
        require_nonzero(state, low.z)
        require_zero(state, double(low, a24).z)
        of_order_two.append(low)
        zz, crossed = z.square(), low.x * z
        gap = x * low.z - crossed
        state.store(component, _Translation(low.x * zz, x * (gap - crossed), low.z * zz, z * gap))
        state.store(place[:2], (other_y, y))
    first, second = of_order_two
    require_nonzero(state, first.x * second.z - second.x * first.z)
    state.store(_CURVES, state.load(_CURVES[::-1]))


@routine("gluing_form")
def _form(state: State) -> None:
    """The first row of (1 + translation by K₁)(1 + translation by K₂), as a 2×2 matrix."""
    r, p, s, q = (_Translation(*state.load(component)) for component in _COMPONENTS)
    top = r.scale * p.scale + r.diagonal * p.diagonal, r.diagonal * p.upper
    bottom = r.upper * p.diagonal, r.upper * p.upper
    left, right = map(s.of_row, q.of_row(*top), q.of_row(*bottom))
    moved, scale = (left.x, right.x, left.z, right.z), s.scale * q.scale
    pairs = zip(top + bottom, moved, strict=True)
    state.store(_FORM, tuple(scale * entry + moved_entry for entry, moved_entry in pairs))


@routine("gluing_lift")
def _lift(state: State) -> None:
    """Gives one generator's image up to `_FACTORS`, and exchanges the two, so two calls do both.

    Its fourth coordinate, which the abscissas leave at 0, becomes the product of the ordinates.
    """
    (y1, y2, one, xx), other = halves(state.load(GENERATORS))
    first, second = Point(one + y1, one - y1), Point(one + y2, one - y2)
    *known, zero = squared_hadamard(_theta(state, first, second))
    require_zero(state, zero)
    ordinates = (first.x * first.z) * (second.x * second.z) * one
    state.store(GENERATORS, (*other, *(part * xx for part in known), ordinates))


def _theta(state: State, first: Point, second: Point) -> Vector:
    """The theta coordinates of a pair of points, on the product of the curves."""
    r, q, form = _Translation(*state.load(_R)), _Translation(*state.load(_Q)), state.load(_FORM)
    rows = Point(r.scale * first.x, r.scale * first.z), r.of_column(*first)
    columns = [
        Point(form[0] * x + form[1] * z, form[2] * x + form[3] * z)
        for x, z in (Point(q.scale * second.x, q.scale * second.z), q.of_column(*second))
    ]
    return tuple(row.x * column.x + row.z * column.z for row in rows for column in columns)


@routine("gluing_factors")
def _factors(state: State) -> None:
    """The dual null point is (a₀b₀, a₁b₀, a₀b₂, 0), and its inverses give three of the factors.

    The kernel's images have the forms (s, s, t, t) and (s, t, s, t), which gives the fourth.
    """
    a, b = halves(state.load(GENERATORS))
    require_nonzero(state, a[0], a[1], a[2], b[0], b[2])
    inverses = a[1] * b[2], a[0] * b[2], a[1] * b[0]
    for place, kernel, twin in zip(halves(_FACTORS), (a, b), (2, 1), strict=True):
        factors = (inverse * kernel[3] for inverse in inverses)
        state.store(place, (*factors, inverses[twin] * kernel[twin]))
    state.store(GENERATORS, state.load(_HELD))
    pass_first_check(state)


@routine("gluing_scale")
def _scale(state: State) -> None:
    state.store(GENERATORS, times(state.load(GENERATORS), state.load(_FACTORS)))
