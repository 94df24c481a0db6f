"""Routines that the isogeny protocols share: small isogenies, public keys and j-invariants."""

from collections.abc import Callable, Sequence

from isosim.algorithms.curves.formula_set import Curve, IsogenyFormulas, RunFormulas
from isosim.algorithms.curves.formulas.sike import eval_2_isogeny, from_two_side, get_2_isogeny
from isosim.algorithms.curves.montgomery import coefficient_fraction, j_fraction
from isosim.algorithms.curves.variables import (
    BASIS,
    COEFFICIENT,
    CURVE,
    INVERSE,
    J_INVARIANT,
    KERNEL,
    PASSENGERS,
    kept_variables,
)
from isosim.algorithms.element import Element, Pair, Point
from isosim.algorithms.program import Call, Isogeny, Run, Walk, routine
from isosim.algorithms.state import Coordinates, PointLocation, State, point_variable
from isosim.caches import cached

_Fraction = tuple[Element, Element]
_MULTIPLY_NAMES = {3: "triple", 4: "quadruple"}


@routine("invert")
def invert(state: State) -> None:
    """Inverts `INVERSE` in place. All inversions share this routine, as it is long."""
    state[INVERSE] = state[INVERSE].invert()


def _curve(state: State) -> Curve:
    return state[CURVE[0]], state[CURVE[1]]


@cached(None)
def isogeny(formulas: IsogenyFormulas) -> Isogeny:
    """The routines that a walk needs, made from the formulas of one degree."""
    kept = kept_variables(formulas.kept)

    @routine(_MULTIPLY_NAMES[formulas.degree])
    def multiply(state: State) -> None:
        state.store(KERNEL, formulas.multiply(state.point(KERNEL), _curve(state)))

    @routine(f"get_{formulas.degree}")
    def derive(state: State) -> None:
        curve, values = formulas.derive(state.point(KERNEL))
        state.store(CURVE + kept, curve + values)

    def image(state: State, point: Point) -> Point:
        return formulas.image(point, state.load(kept))

    run = _run(formulas.run, formulas.degree) if formulas.run else None
    return Isogeny(formulas.degree, KERNEL, multiply, derive, image, CURVE, run)


def _run(formulas: RunFormulas, degree: int) -> Run:
    carried = CURVE[: formulas.carried]

    @routine(f"start_run_{degree}")
    def start(state: State) -> None:
        point, values = formulas.start(state.point(KERNEL), _curve(state))
        state.store(KERNEL + carried, point + values)

    @routine(_MULTIPLY_NAMES[degree])
    def multiply(state: State) -> None:
        point, values = formulas.multiply(state.point(KERNEL), state.load(carried))
        state.store(KERNEL + carried, point + values)

    return Run(start, multiply)


def load_passengers(basis: tuple[Pair, ...]) -> Call:
    """Sets `PASSENGERS`, the points that go through every isogeny, to constant abscissas."""
    locations = tuple(part for point in PASSENGERS for part in point)
    return _load("load_passengers", locations, [part for x in basis for part in (x, (1, 0))])


def load_curve(coefficient: int) -> Call:
    """Sets `COEFFICIENT` to the constant a of y² = x³ + ax² + x."""
    return _load("load_curve", (COEFFICIENT,), [(coefficient, 0)])


def load_basis(basis: tuple[Pair, ...]) -> Call:
    """Sets `BASIS` to the constants x(P), x(Q) and x(P − Q)."""
    return _load("load_basis", BASIS, basis)


def _load(name: str, locations: Coordinates, constants: Sequence[Pair]) -> Call:
    @routine(name)
    def load(state: State) -> None:
        state.store(locations, tuple(state.constant(*value) for value in constants))

    return Call(load)


def chain(
    formulas: IsogenyFormulas,
    length: int,
    passengers: tuple[PointLocation, ...],
    from_basis: bool = False,
) -> tuple[Call | Walk, ...]:
    """The isogeny of degree^length with kernel `KERNEL`.

    It starts on the curve `COEFFICIENT`, or with `from_basis` on the one that holds `BASIS`.
    """

    @routine(f"enter_curve_{formulas.degree}")
    def enter(state: State) -> None:
        if from_basis:
            a, c = coefficient_fraction(*state.load(BASIS))
        else:
            a, c = state[COEFFICIENT], state.constant(1)
        state.store(CURVE, formulas.from_coefficients(a, c))

    return Call(enter), Walk(isogeny(formulas), length, passengers)


def _push(state: State, points: tuple[PointLocation, ...], image: Callable[[Point], Point]) -> None:
    for location in points:
        state.store(location, image(state.point(location)))


def chain_above_origin(
    four: IsogenyFormulas, length: int, passengers: tuple[PointLocation, ...]
) -> tuple[Call | Walk, ...]:
    """`chain` for a kernel that holds the point with x = 1, whose isogeny has its own formula."""

    @routine("first_4_with_basis" if passengers else "first_4")
    def first(state: State) -> None:
        a = state[COEFFICIENT]
        c = a - 2

        def image(point: Point) -> Point:
            plus, minus = (point.x + point.z).square(), (point.x - point.z).square()
            shift = c * (point.x * point.z)
            return Point(plus * (plus + shift), -shift * minus)

        _push(state, (KERNEL, *passengers), image)
        state.store(CURVE, four.from_coefficients((a + 6).twice(), c))

    return Call(first), Walk(isogeny(four), length - 1, passengers)


def power_of_two_chain(
    four: IsogenyFormulas,
    exponent: int,
    passengers: tuple[PointLocation, ...],
    from_basis: bool = False,
) -> tuple[Call | Walk, ...]:
    """`chain` of degree 2^exponent. An odd exponent starts with one 2-isogeny."""
    enter, walk = chain(four, exponent // 2, passengers, from_basis)
    if exponent % 2 == 0:
        return enter, walk
    saved = point_variable("saved")

    @routine("save_kernel")
    def save(state: State) -> None:
        state.store(saved, state.point(KERNEL))

    @routine("first_2_with_basis" if passengers else "first_2")
    def first(state: State) -> None:
        curve, kept = get_2_isogeny(state.point(KERNEL))
        state.store(KERNEL, state.point(saved))
        _push(state, (KERNEL, *passengers), lambda point: eval_2_isogeny(point, kept))
        state.store(CURVE, four.from_coefficients(*from_two_side(curve)))

    return enter, Call(save), Call(isogeny(four).multiply, exponent // 2), Call(first), walk


def normalize_public_key(formulas: IsogenyFormulas | None = None) -> tuple[Call, ...]:
    """Make the passengers affine in `BASIS` with one inversion; given `formulas`, the curve too."""
    outputs = (*BASIS, COEFFICIENT) if formulas else BASIS

    def fractions(state: State) -> list[_Fraction]:
        points = [(point.x, point.z) for point in map(state.point, PASSENGERS)]
        return [*points, formulas.to_coefficients(_curve(state))] if formulas else points

    return _quotients("public_key", outputs, fractions)


def j_invariant(formulas: IsogenyFormulas) -> tuple[Call, ...]:
    """Sets `J_INVARIANT` from `CURVE`, with one inversion."""
    return _quotients(
        "j", (J_INVARIANT,), lambda state: [j_fraction(*formulas.to_coefficients(_curve(state)))]
    )


def recover_coefficient() -> tuple[Call, ...]:
    """Set `COEFFICIENT` from `BASIS`."""
    return _quotients(
        "get_a", (COEFFICIENT,), lambda state: [coefficient_fraction(*state.load(BASIS))]
    )


def _quotients(
    name: str, outputs: Coordinates, fractions: Callable[[State], list[_Fraction]]
) -> tuple[Call, ...]:
    """Sets each output to the value of its fraction, with one inversion for them all."""

    @routine(f"{name}_start")
    def start(state: State) -> None:
        numerators, state[INVERSE] = common_denominator(fractions(state))
        state.store(outputs, numerators)

    @routine(f"{name}_end")
    def end(state: State) -> None:
        state.store(outputs, tuple(value * state[INVERSE] for value in state.load(outputs)))

    return Call(start), Call(invert), Call(end)


def common_denominator(fractions: list[_Fraction]) -> tuple[tuple[Element, ...], Element]:
    """The fractions' numerators over the product of their denominators, and that product."""
    if len(fractions) == 1:
        return fractions[0][:1], fractions[0][1]
    half = len(fractions) // 2
    left, left_below = common_denominator(fractions[:half])
    right, right_below = common_denominator(fractions[half:])
    numerators = (*(top * right_below for top in left), *(top * left_below for top in right))
    return numerators, left_below * right_below
