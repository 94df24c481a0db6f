"""The first (2,2)-isogeny, which glues the challenge's curve and the auxiliary one into a surface.

Its kernel lies below the generators T₁ = (R, P′) and T₂ = (S, Q′), each a point on both curves.
With m = 2^(n − 1), the gluing takes [m]T, and the image of T takes [m − 1]T and [m + 1]T.
"""

from typing import NamedTuple

from isosim.algorithms.curves.ladders import ladder_step
from isosim.algorithms.curves.montgomery import differential_add, double
from isosim.algorithms.element import Element, Point
from isosim.algorithms.program import Call, Routine, Steps, routine
from isosim.algorithms.state import PointLocation, State, Variable
from isosim.workloads.sqisign.theta import (
    GENERATORS,
    NULL,
    NULL_INVERSES,
    Vector,
    hadamard,
    inverses,
    squared_hadamard,
    times,
)
from isosim.workloads.sqisign.variables import (
    FIRST_BASIS,
    POOL,
    SECOND_BASIS,
    points,
    require_nonzero,
    require_zero,
)


class _Component(NamedTuple):
    """One generator's part on one curve."""

    a24: Variable
    generator: PointLocation
    """It is replaced by the neighbour above the multiple."""
    below: PointLocation
    multiple: PointLocation
    translation: tuple[Variable, ...]


def _components() -> list[_Component]:
    """In the order R, P′, S, Q′."""
    first, second = FIRST_BASIS, SECOND_BASIS
    curves = first.a24, second.a24, first.a24, second.a24
    generators = first.p, second.p, first.q, second.q
    translations = (POOL[start : start + 4] for start in range(16, 32, 4))
    below, multiples = points(GENERATORS), points(POOL[8:16])
    return list(map(_Component, curves, generators, below, multiples, translations))


_COMPONENTS = _R, _P, _S, _Q = _components()
_FORM = _S.translation
"""The bilinear form that all four theta coordinates share. It replaces a translation."""

_BELOW = (*_R.below, *_P.below), (*_S.below, *_Q.below)
_MULTIPLES = (*_R.multiple, *_P.multiple), (*_S.multiple, *_Q.multiple)
_ABOVE = (*_R.generator, *_P.generator), (*_S.generator, *_Q.generator)
"""For T₁ and T₂: the four variables of a pair of points, which become one theta point."""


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


def gluing_steps(chain_length: int) -> Steps:
    """Leaves the images of both generators, and the null point, where the theta walk takes them."""
    return (
        Call(_start),
        Call(_rung, chain_length - 1),
        Call(_step_above),
        Call(_translations("chl", _R, _S)),
        Call(_translations("aux", _P, _Q)),
        Call(_form),
        Call(_to_theta, len(_BELOW + _MULTIPLES + _ABOVE)),
        Call(_check_kernel),
        Call(_images),
        Call(_null_point),
    )


@routine("gluing_start")
def _start(state: State) -> None:
    for component in _COMPONENTS:
        require_nonzero(state, state[component.generator.z])
        state.store(component.multiple, state.point(component.generator))
        state.store(component.below, (state.constant(1), state.constant(0)))


@routine("gluing_rung")
def _rung(state: State) -> None:
    """From [m]T and [m − 1]T to [2m]T and [2m − 1]T."""
    for a24, generator, below, multiple, _ in _COMPONENTS:
        ladder_step(state, multiple, below, generator, state[a24])


@routine("gluing_above")
def _step_above(state: State) -> None:
    for _, generator, below, multiple, _ in _COMPONENTS:
        (x, z), known = state.point(multiple), state.point(below)
        state.store(generator, differential_add(x + z, x - z, state.point(generator), *known))


def _translations(curve: str, *components: _Component) -> Routine:
    """On one curve, both multiples must have order 8, and lie above different points of order 2."""

    @routine(f"translations_{curve}")
    def body(state: State) -> None:
        of_order_two = []
        for component in components:
            a24 = state[component.a24]
            x, z = double(state.point(component.multiple), a24)
            low = double(Point(x, z), a24)
            require_nonzero(state, low.z)
            require_zero(state, double(low, a24).z)
            of_order_two.append(low)
            zz, crossed = z.square(), low.x * z
            gap = x * low.z - crossed
            translation = _Translation(low.x * zz, x * (gap - crossed), low.z * zz, z * gap)
            state.store(component.translation, translation)
        first, second = of_order_two
        require_nonzero(state, first.x * second.z - second.x * first.z)

    return body


@routine("gluing_form")
def _form(state: State) -> None:
    """The first row of (1 + translation by K₁)(1 + translation by K₂), as a 2×2 matrix."""
    r, p, s, q = (_Translation(*state.load(component.translation)) for component in _COMPONENTS)
    top = r.scale * p.scale + r.diagonal * p.diagonal, r.diagonal * p.upper
    bottom = r.upper * p.diagonal, r.upper * p.upper
    left, right = map(s.of_row, q.of_row(*top), q.of_row(*bottom))
    moved, scale = (left.x, right.x, left.z, right.z), s.scale * q.scale
    pairs = zip(top + bottom, moved, strict=True)
    state.store(_FORM, tuple(scale * entry + moved_entry for entry, moved_entry in pairs))


@routine("gluing_theta")
def _to_theta(state: State) -> None:
    """Converts the first of the six pairs of points, and rotates them, so that six calls do all."""
    places = _BELOW + _MULTIPLES + _ABOVE
    (x1, z1, x2, z2), *others = map(state.load, places)
    r, q = (_Translation(*state.load(component.translation)) for component in (_R, _Q))
    form = state.load(_FORM)
    rows = Point(r.scale * x1, r.scale * z1), r.of_column(x1, z1)
    columns = [
        Point(form[0] * x + form[1] * z, form[2] * x + form[3] * z)
        for x, z in (Point(q.scale * x2, q.scale * z2), q.of_column(x2, z2))
    ]
    theta = tuple(row.x * column.x + row.z * column.z for row in rows for column in columns)
    for place, values in zip(places, (*others, theta), strict=True):
        state.store(place, values)


def _kernel(state: State) -> tuple[Vector, Vector]:
    return state.load(_MULTIPLES[0]), state.load(_MULTIPLES[1])


@routine("gluing_kernel")
def _check_kernel(state: State) -> None:
    a, b = map(squared_hadamard, _kernel(state))
    require_zero(state, a[3], b[3])
    require_nonzero(state, a[0], a[1], a[2], b[0], b[2])
    state.store(_MULTIPLES[0] + _MULTIPLES[1], a + b)


@routine("gluing_images")
def _images(state: State) -> None:
    a, b = _kernel(state)
    a2b0, a0b2, a0b1, a1b0 = a[2] * b[0], a[0] * b[2], a[0] * b[1], a[1] * b[0]
    factors = (a2b0, a2b0, a0b2, a0b2), (a0b1, a1b0, a0b1, a1b0)
    for below, above, factor in zip(_BELOW, _ABOVE, factors, strict=True):
        neighbours = hadamard(times(state.load(above), state.load(below)))
        state.store(below, hadamard(times(neighbours, factor)))


@routine("gluing_null")
def _null_point(state: State) -> None:
    a, b = _kernel(state)
    null = hadamard((a[0] * b[0], a[1] * b[0], a[0] * b[2], state.constant(0)))
    state.store(NULL + NULL_INVERSES, null + inverses(null))
