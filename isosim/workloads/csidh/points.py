"""The curve, a random point on it and one on its twist, and their multiples by public factors."""

from itertools import groupby

from isosim.algorithms.curves.formulas.sike import from_two_side
from isosim.algorithms.curves.ladders import ladder_step
from isosim.algorithms.curves.montgomery import double
from isosim.algorithms.element import Point
from isosim.algorithms.program import Call, Routine, routine
from isosim.algorithms.state import PointLocation, State, Variable, point_variable
from isosim.caches import cached

CURVE = Variable("curve.0", degree=1), Variable("curve.1", degree=1)
"""(A + 2C : 4C), for Cy² = Cx³ + Ax² + Cx."""
POINTS = point_variable("positive", degree=1), point_variable("negative", degree=1)
"""On the curve, for positive exponents, and on its twist, for negative ones."""

U, U_STEP = Variable("u", degree=1), Variable("u_step", degree=1)
"""The host's randomness. Each round's points come from the next term of u + n·u_step."""

_SYMBOL = Variable("symbol", degree=1)


@cached(16)
def draw_points(modulus: int) -> tuple[Call, ...]:
    """Sets `POINTS` to two random points of odd order."""

    @routine("legendre")
    def legendre(state: State) -> None:
        state[_SYMBOL] = state[_SYMBOL] ** ((modulus - 1) // 2)

    return Call(_elligator), Call(legendre), Call(_sort_points)


@routine("elligator")
def _elligator(state: State) -> None:
    """Of x = A/(u² − 1) and −A − x, one is on the curve and one on the twist. For A = 0, ±u are."""
    state[U] = u = state[U] + state[U_STEP]
    a, c = from_two_side(state.load(CURVE))
    uu = u.square()
    x, other, z = a.if_zero(u, a), -a.if_zero(u, a * uu), a.if_zero(1, c * (uu - 1))
    state.store(POINTS[0] + POINTS[1], (x, z, other, z))
    # This is x³ + Ax² + x times a square.
    state[_SYMBOL] = (x * z * c) * (c * (x.square() + z.square()) + a * (x * z))


@routine("sort_points")
def _sort_points(state: State) -> None:
    first, second = map(state.point, POINTS)
    in_order, curve = state[_SYMBOL].equals(1), state.load(CURVE)
    abscissas = in_order.select(first.x, second.x), in_order.select(second.x, first.x)
    for location, x in zip(POINTS, abscissas, strict=True):
        state.store(location, double(double(Point(x, first.z), *curve), *curve))


def multiply(locations: tuple[PointLocation, ...], factor: int) -> list[Call]:
    """Multiplies one point, or two side by side, by a ladder whose steps the controller picks."""
    if factor == 1:
        return []
    start, *steps = _ladder(locations)
    runs = groupby(f"{factor:b}"[1:])
    return [Call(start), *(Call(steps[int(bit)], len(list(run))) for bit, run in runs)]


@cached(4)
def _ladder(locations: tuple[PointLocation, ...]) -> tuple[Routine, Routine, Routine]:
    """The start, and the steps for a bit of 0 and of 1. Each point is its own lower multiple."""
    ladders = [
        (low, point_variable(f"high.{number}", 1), point_variable(f"base.{number}", 1))
        for number, low in enumerate(locations)
    ]

    @routine(f"ladder_start_x{len(locations)}")
    def start(state: State) -> None:
        for low, high, base in ladders:
            state.store(base, state.point(low))
            state.store(high, double(state.point(low), *state.load(CURVE)))

    def step(bit: int) -> Routine:
        def body(state: State) -> None:
            for low, high, base in ladders:
                doubled, summed = (high, low) if bit else (low, high)
                ladder_step(state, doubled, summed, base, *state.load(CURVE))

        return Routine(f"ladder_{bit}_x{len(locations)}", body)

    return start, step(0), step(1)
