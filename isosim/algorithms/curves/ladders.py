"""Ladders, which take the same steps for every key. Those for P + [key]Q leave it in `KERNEL`."""

from fractions import Fraction

from isosim.algorithms.curves.montgomery import (
    coefficient_fraction,
    differential_add,
    double_from,
    double_with_carry,
)
from isosim.algorithms.curves.variables import BASIS, COEFFICIENT, KERNEL, MASK, kept_variables
from isosim.algorithms.element import Element, Pair, Point
from isosim.algorithms.program import Call, Routine, routine
from isosim.algorithms.state import (
    Coordinates,
    PointLocation,
    State,
    Variable,
    exchanged_by_key,
    point_variable,
)
from isosim.caches import cached

_LOW, _HIGH = point_variable("ladder.low"), point_variable("ladder.high")
_BASE_LOW, _BASE_HIGH = point_variable("base.low", 1), point_variable("base.high", 1)
_BASE_STEP = point_variable("base.step", 1)
_GAP_0, _GAP_1 = point_variable("ladder.gap0"), point_variable("ladder.gap1")
_A24, *_spare = kept_variables(3)
_STEP = PointLocation(*_spare)


def ladder_step(
    state: State, doubled: Coordinates, summed: Coordinates, gap: Coordinates, *curve: Element
) -> None:
    """Adds the first point to the second, and doubles it on a `curve` as `double` takes it.

    `gap` holds the two points' difference, as (X : Z) or as an affine x alone.
    """
    x, z = state.point(doubled)
    plus, minus = x + z, x - z
    state.store(summed, differential_add(plus, minus, state.point(summed), *state.load(gap)))
    state.store(doubled, double_from(plus, minus, *curve))


@cached(None)
def montgomery_ladder(u: Variable, a24: Pair) -> tuple[Routine, Routine, PointLocation]:
    """The start and the step for [key]P from P's abscissa `u`, and where they leave the result.

    With m the key's bits so far, it keeps [m]P and [m + 1]P. `a24` is the curve's (A + 2)/4.
    """
    low, high = point_variable("low", u.degree), point_variable("high", u.degree)
    doubled, summed = exchanged_by_key(low, high)

    @routine("ladder_start")
    def start(state: State) -> None:
        zero, one = state.constant(0), state.constant(1)
        state.store(low + high, (one, zero, state[u], one))

    @routine("ladder_step")
    def step(state: State) -> None:
        ladder_step(state, doubled, summed, (u,), state.constant(*a24))

    return start, step, low


def _lift(x: Element, mask: Element | None) -> Point:
    return Point(x, x.constant(1)) if mask is None else Point(x * mask, mask)


def _start(state: State, randomize: bool) -> tuple[Point, ...]:
    state[_A24] = (state[COEFFICIENT] + 2) * Fraction(1, 4)
    return _lifted_basis(state, randomize)


def _lifted_basis(state: State, randomize: bool) -> tuple[Point, ...]:
    return tuple(_lift(x, state[MASK] if randomize else None) for x in state.load(BASIS))


@cached(None)
def high_bit_ladder(bits: int, randomize: bool) -> tuple[Call, ...]:
    """De Feo, Jao and Plût's three-point ladder. A step costs 9M + 6S, or 2M more if randomised.

    With m the key's bits so far, it keeps [m]Q, [m+1]Q and P + [m]Q.
    """
    doubled, summed = exchanged_by_key(_LOW, _HIGH)
    gap, _ = exchanged_by_key(_GAP_0, _GAP_1)
    width = 2 if randomize else 1  # A fixed difference is affine unless it was randomised.

    @routine("three_point_start")
    def start(state: State) -> None:
        p, q, r = _start(state, randomize)
        state.store(_LOW, (state.constant(1), state.constant(0)))
        state.store(_HIGH, q)
        state.store(KERNEL, p)
        for location, point in ((_GAP_0, p), (_STEP, q), (_GAP_1, r)):
            state.store(location[:width], point[:width])

    @routine("three_point_step")
    def step(state: State) -> None:
        x, z = state.point(doubled)
        plus, minus = x + z, x - z
        for target, difference in ((KERNEL, gap), (summed, _STEP)):
            known = state.load(difference[:width])
            state.store(target, differential_add(plus, minus, state.point(target), *known))
        state.store(doubled, double_from(plus, minus, state[_A24]))

    return Call(start), Call(step, bits, bits - 1, -1)


@cached(None)
def low_bit_ladder(bits: int, randomize: bool) -> tuple[Call, ...]:
    """The SIKE specification's three-point ladder. A step costs 7M + 4S.

    After n bits, which make m, it keeps [2^n]Q, P + [m]Q and their difference.
    """
    summed, difference = exchanged_by_key(_LOW, _HIGH)

    @routine("three_point_start")
    def start(state: State) -> None:
        for location, point in zip((_HIGH, _STEP, _LOW), _start(state, randomize), strict=True):
            state.store(location, point)

    @routine("three_point_step")
    def step(state: State) -> None:
        ladder_step(state, _STEP, summed, difference, state[_A24])

    @routine("three_point_end")
    def end(state: State) -> None:
        state.store(KERNEL, state.point(_HIGH))

    return Call(start), Call(step, bits, 0, 1), Call(end)


@cached(None)
def two_round_ladder(bits: int, randomize: bool) -> tuple[Call, ...]:
    """`low_bit_ladder` with two rounds of products in a step, not three. A step costs 14M + 4S.

    A differential addition ends by multiplying two squares (s, t) by the difference's (Z, X). Here
    those two factors wait beside the squares, and are multiplied into the next addend instead,
    while the squares are computed. So the doubled point runs one step ahead.

    Its doubling needs no affine curve, so it finds the curve from the basis, with no inversion.
    """
    # Each point is s and t, their two factors, and the addend's X and Z times each factor.
    low, high = (
        tuple(Variable(f"ladder.{name}.{part}") for part in range(8)) for name in ("low", "high")
    )
    summed, difference = exchanged_by_key(low, high)

    def whole(state: State, location: Coordinates) -> Point:
        s, t, x_factor, z_factor = state.load(location[:4])
        return Point(x_factor * s, z_factor * t)

    def keep(state: State, location: Coordinates, point: Point) -> None:
        """A point that is whole has the factors 1."""
        (x, z), one = state.point(_STEP), state.constant(1)
        state.store(location, (*point, one, one, x, z, z, x))

    def double_addend(state: State) -> None:
        doubled, state[_A24] = double_with_carry(state.point(_STEP), state[_A24])
        state.store(_STEP, doubled)

    @routine("three_point_start")
    def start(state: State) -> None:
        p, q, r = _lifted_basis(state, randomize)
        a, c = coefficient_fraction(*state.load(BASIS))
        scale = c.twice().twice()
        state.store((*_STEP, _A24), (scale * q.x, scale * q.z, (a + c.twice()) * q.z))
        keep(state, high, p)
        keep(state, low, r)
        double_addend(state)

    @routine("three_point_step")
    def step(state: State) -> None:
        s, t, _, _, xx, zz, zx, xz = state.load(summed)  # So xx·s is the product of the two X.
        squares = (xx * s - zz * t).square(), (zx * s - xz * t).square()
        known, (x, z) = whole(state, difference), state.point(_STEP)
        ahead = x * known.z, z * known.x, z * known.z, x * known.x
        state.store(summed, (*squares, known.z, known.x, *ahead))
        keep(state, difference, known)
        double_addend(state)

    @routine("three_point_end")
    def end(state: State) -> None:
        state.store(KERNEL, whole(state, high))

    return Call(start), Call(step, bits, 0, 1), Call(end)


def base_field_ladder(generator: Pair, bits: int, randomize: bool) -> tuple[Call, ...]:
    """P + [key]τ(P) for P = (x, y) over GF(p) on y² = x³ + x, where τ(P) = (−x, iy).

    The ladder stays in GF(p): 5 products and 4 squares a step, or one product more if randomised.
    It fails if [key]τ(P) is the point at infinity, or if [key + 1]τ(P) has order 4.
    """
    doubled, summed = exchanged_by_key(_BASE_LOW, _BASE_HIGH)
    gap = _BASE_STEP if randomize else _BASE_STEP[:1]

    @routine("base_ladder_start")
    def start(state: State) -> None:
        point = _lift(state.constant(-generator[0]), state[MASK].real if randomize else None)
        state.store(_BASE_LOW, (state.constant(1), state.constant(0)))
        state.store(_BASE_HIGH, point)
        state.store(gap, point[: len(gap)])

    @routine("base_ladder_step")
    def step(state: State) -> None:
        x, z = state.point(doubled)
        plus, minus = x + z, x - z
        known = state.load(gap)
        state.store(summed, differential_add(plus, minus, state.point(summed), *known))
        plus, minus = plus.square(), minus.square()
        state.store(doubled, (plus.twice() * minus, (plus + minus) * (plus - minus)))

    @routine("base_ladder_end")
    def end(state: State) -> None:
        x, y = map(state.constant, generator)
        multiple = _recover_y(state.point(_BASE_LOW), state.point(_BASE_HIGH), x, y)
        state.store(KERNEL, _add_generator(multiple, x, y))

    return Call(start), Call(step, bits, bits - 1, -1), Call(end)


def _recover_y(low: Point, high: Point, x: Element, y: Element) -> tuple[Element, ...]:
    """(X : W : Z) with [m]τ(P) = (X/Z, iW/Z), from x([m]τ(P)) and x([m+1]τ(P)).

    Okeya and Sakurai's formula divides by Z of the second point, which is 0 for the largest key.
    Its twin for x([m−1]τ(P)) divides by X. Their mediant, used here, divides by X + Z, which is 0
    only at a point of order 4.
    """
    xx, xz = x * low.x, x * low.z
    mixed = (low.z - xx) * (low.x - xz) * (high.x - high.z)
    w = (low.x + xz).square() * high.x - (low.z + xx).square() * high.z + mixed
    scale = y.twice() * low.z * (high.x + high.z)
    return low.x * scale, w, low.z * scale


def _add_generator(multiple: tuple[Element, ...], x: Element, y: Element) -> Point:
    """x(P + (X/Z, iW/Z)), by the chord rule."""
    big_x, w, z = multiple
    xz, yz = x * z, y * z
    run = (big_x - xz).square()
    real = (yz + w) * (yz - w) * z - (big_x + xz) * run
    return Point(real.plus_i_times(-(w * yz * z).twice()), run * z)
