"""One isogeny of odd degree ℓ, which is always computed, and applied only if an exponent is left.

The images follow Costello and Hisil (Asiacrypt 2017), and the new curve Meyer and Reith (Indocrypt
2018). Both are products over half of the kernel, here its odd multiples 1, 3, ..., ℓ − 2. Those
come from two chains in steps of 4, so that two points are worked on side by side.
"""

from functools import reduce
from operator import mul

from isosim.algorithms.curves.montgomery import differential_add, double
from isosim.algorithms.element import Element, Point
from isosim.algorithms.program import Call, Routine, routine
from isosim.algorithms.state import PointLocation, State, Variable, point_variable
from isosim.workloads.csidh.points import CURVE, POINTS

KERNEL_Z = Variable("kernel.z", degree=1)
"""It is 0 if the point lacks the order that it should have."""
KERNEL = PointLocation(Variable("kernel.x", degree=1), KERNEL_Z)

_STRIDE = point_variable("stride", degree=1)
_CURRENT = point_variable("current.0", degree=1), point_variable("current.1", degree=1)
_PREVIOUS = point_variable("previous.0", degree=1), point_variable("previous.1", degree=1)
_PRODUCTS = tuple(Variable(f"product.{number}", degree=1) for number in range(6))
"""Two for the curve, and two for each of `POINTS`."""
_POWERS = Variable("power.a", degree=1), Variable("power.d", degree=1)
_IS_REAL = Variable("is_real", degree=1)


def isogeny_calls(degree: int, exponent: Variable, steps_left: Variable) -> list[Call]:
    """Counts `steps_left` down, and `exponent` too unless it is 0. Then the isogeny is a dummy."""

    @routine(f"finish_{degree}")
    def finish(state: State) -> None:
        a24, c24 = state.load(CURVE)
        state.store(_POWERS, (a24**degree, (a24 - c24) ** degree))  # Of the twisted Edwards form.
        state[_IS_REAL] = 1 - state[exponent].is_zero()
        state[exponent] = state[exponent] - state[_IS_REAL]
        state[steps_left] = state[steps_left] - 1

    pairs, single = divmod((degree - 1) // 2, 2)
    runs: list[tuple[Routine, int]] = [(_start, 1), (_take_two, pairs), (_take_one, single)]
    return [*(Call(work, count) for work, count in runs if count), Call(finish), Call(_apply)]


@routine("isogeny_start")
def _start(state: State) -> None:
    """The points before 1 and 3 in their chains are −3 and −1."""
    once, curve = state.point(KERNEL), state.load(CURVE)
    twice = double(once, *curve)
    thrice = differential_add(once.x + once.z, once.x - once.z, twice, *once)
    state.store(_STRIDE, double(twice, *curve))
    state.store(_CURRENT[0] + _CURRENT[1], once + thrice)
    state.store(_PREVIOUS[0] + _PREVIOUS[1], thrice + once)
    state.store(_PRODUCTS, (state.constant(1),) * len(_PRODUCTS))


def _factors(state: State, multiple: Point) -> list[Element]:
    """What one point of the kernel adds to each of `_PRODUCTS`."""
    factors = [multiple.x + multiple.z, multiple.x - multiple.z]
    for x, z in map(state.point, POINTS):
        left, right = (x - z) * factors[0], (x + z) * factors[1]
        factors += left + right, left - right
    return factors


def _take(state: State, *multiples: Point) -> None:
    each = (_factors(state, multiple) for multiple in multiples)
    for product, *factors in zip(_PRODUCTS, *each, strict=True):
        state[product] = state[product] * reduce(mul, factors)


@routine("kernel_two")
def _take_two(state: State) -> None:
    _take(state, *map(state.point, _CURRENT))
    x, z = state.point(_STRIDE)
    for current, previous in zip(_CURRENT, _PREVIOUS, strict=True):
        point = state.point(current)
        state.store(current, differential_add(x + z, x - z, point, *state.point(previous)))
        state.store(previous, point)


@routine("kernel_one")
def _take_one(state: State) -> None:
    _take(state, state.point(_CURRENT[0]))


@routine("isogeny_apply")
def _apply(state: State) -> None:
    products, locations = state.load(_PRODUCTS), (*CURVE, *POINTS[0], *POINTS[1])
    old = state.load(locations)
    a, d = (
        power * product.square().square().square()
        for power, product in zip(state.load(_POWERS), products[:2], strict=True)
    )
    images = (part * product.square() for part, product in zip(old[2:], products[2:], strict=True))
    state.store(locations, tuple(map(state[_IS_REAL].select, (a, a - d, *images), old)))
