"""The chain of (2,2)-isogenies after the gluing, in theta coordinates, and the final splitting.

A theta point has four coordinates, and a kernel has two generators. So the walk's "point" is eight
elements of GF(p²). Points are held in dual coordinates.
"""

from collections.abc import Iterable
from operator import mul
from typing import TypeAlias, TypeVar

from isosim.algorithms.curves.variables import KERNEL
from isosim.algorithms.element import Element
from isosim.algorithms.program import Call, Entrance, Isogeny, Run, Steps, Walk, routine
from isosim.algorithms.state import State
from isosim.workloads.sqisign.variables import POOL, require_nonzero, require_zero

Vector: TypeAlias = tuple[Element, ...]

GENERATORS = POOL[:8]
NULL = POOL[8:12]
"""The surface's null point. During doublings it holds what they need of that point instead."""
NULL_INVERSES = POOL[12:16]

_UNCHECKED = (*POOL[20:22], *NULL_INVERSES[2:])
"""a₂, a₃, w₂ and w₃ of the step before. The last step need not pass the checks, so they lag."""

_Part = TypeVar("_Part")


def hadamard(x: Vector) -> Vector:
    """The Hadamard transform, which leads to dual coordinates and back. Costs 8A."""
    a, b, c, d = x[0] + x[1], x[0] - x[1], x[2] + x[3], x[2] - x[3]
    return a + c, b + d, a - c, b - d


def squared_hadamard(x: Vector) -> Vector:
    """The transform of the squares. Costs 4S + 8A."""
    return hadamard(_squares(x))


def times(x: Vector, y: Vector) -> Vector:
    """Coordinate by coordinate. Costs 4M."""
    return tuple(map(mul, x, y))


def inverses(x: Vector) -> Vector:
    """Those of the four coordinates, up to a common factor. Costs 6M."""
    low, high = x[0] * x[1], x[2] * x[3]
    return x[1] * high, x[0] * high, low * x[3], low * x[2]


def _squares(x: Vector) -> Vector:
    return tuple(part.square() for part in x)


def halves(pair: tuple[_Part, ...]) -> tuple[tuple[_Part, ...], tuple[_Part, ...]]:
    """The coordinates of each of two generators, or their variables."""
    return pair[:4], pair[4:]


def _joined(points: Iterable[Vector]) -> Vector:
    return tuple(part for point in points for part in point)


def _double_generators(state: State, dual_inverses: Vector) -> None:
    """Costs 8M + 8S + 16A for each of the two."""
    doubled = (
        times(state.load(NULL_INVERSES), hadamard(times(dual_inverses, _squares(image))))
        for image in map(squared_hadamard, halves(state.load(GENERATORS)))
    )
    state.store(GENERATORS, _joined(doubled))


@routine("theta_double_alone")
def _double_alone(state: State) -> None:
    _double_generators(state, inverses(squared_hadamard(state.load(NULL))))


@routine("theta_double_start")
def _start_doublings(state: State) -> None:
    state.store(NULL, inverses(squared_hadamard(state.load(NULL))))


@routine("theta_double")
def _double(state: State) -> None:
    _double_generators(state, state.load(NULL))


def pass_first_check(state: State) -> None:
    """The first step has none before it, so it gets values that pass."""
    for variable in _UNCHECKED:
        state[variable] = state.constant(1)


@routine("theta_step")
def _derive(state: State) -> None:
    """From two generators of order 8. The checks fill the wait for the first squares."""
    a2, a3, w2, w3 = state.load(_UNCHECKED)
    require_nonzero(state, w2, w3)  # These two hold every factor that must not be zero.
    require_zero(state, a2 * w2 - a3 * w3)
    a, b = (squared_hadamard(hadamard(point)) for point in halves(state.load(GENERATORS)))
    left, right, both = a[1] * b[3], a[0] * b[2], b[0] * b[1]
    w = left * b[2], right * b[3], left * b[0], right * b[1]
    state.store(NULL_INVERSES, w)
    state.store(NULL, (both * a[0], both * a[1], w[3], w[2]))
    state.store(_UNCHECKED[:2], a[2:])


def _image(state: State, pair: Vector) -> Vector:
    """Costs 4M + 4S + 16A for each of the two points."""
    w = state.load(NULL_INVERSES)
    return _joined(times(w, squared_hadamard(hadamard(point))) for point in halves(pair))


@routine("split")
def _split(state: State) -> None:
    """The last surface must be a product of two curves. A point of order 4 names the first one."""
    null = state.load(NULL)
    e = null[0] + null[2], null[1] + null[3], null[1] - null[3], null[0] - null[2]
    require_nonzero(state, *e, e[0].square().square() - e[1].square().square())
    require_zero(state, e[0] * e[3] - e[1] * e[2])
    state.store(KERNEL, (e[0], e[2]))


_STEP = Isogeny(
    degree=2,
    point=GENERATORS,
    multiply=_double_alone,
    derive=_derive,
    image=_image,
    curve=NULL,
    faster_run=Run(_start_doublings, _double),
)


def theta_steps(length: int, entrance: Entrance) -> Steps:
    """The glued surface's dual null point has a zero, so the entrance does the first doublings."""
    return Walk(_STEP, length, entrance=entrance), Call(_split)
