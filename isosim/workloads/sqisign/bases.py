"""Rebuilds a basis P, Q, P − Q of a curve's 2^e-torsion from the curve's hint.

The hint names two points. Clearing their cofactor gives P and P − Q, and Q is the difference of
those two that a square root with a fixed sign picks.

Only the doublings and the powers take long, so only they have routines for two curves. The other
routines work on the first basis, and reach the second by an exchange, which saves ROM.
"""

from fractions import Fraction

from isosim.algorithms.curves.isogeny_steps import common_denominator
from isosim.algorithms.curves.montgomery import double, double_with_carry, multiply
from isosim.algorithms.element import Element, Point
from isosim.algorithms.program import Branch, Call, Loop, Routine, Steps, routine, twice
from isosim.algorithms.state import State
from isosim.caches import cached
from isosim.workloads.sqisign.parameters import Parameters
from isosim.workloads.sqisign.variables import (
    AFFINE_BASIS,
    AUXILIARY_CURVE,
    BESIDE_BASES,
    CHALLENGE_CURVE,
    FIRST_BASIS,
    PUBLIC_CURVE,
    SECOND_BASIS,
    SMALL_POOL,
    Basis,
    HintedCurve,
    require_nonzero,
    require_zero,
)

FIRST_CANDIDATE = 128
CANDIDATES_BY_KIND = 256, 1024
"""A hint of index 0 starts a search. These bounds are those of sqisign-rs; the C code has none."""

_BASIS = FIRST_BASIS
_DOUBLED = _BASIS.p, _BASIS.difference
_CARRIED = _BASIS.q
"""What `double_with_carry` keeps for each of those two points, until Q needs the place."""
_SEARCHING, _KIND, _INDEX = SMALL_POOL[4:7]
_MIDDLE, _GAPS, _DENOMINATOR = BESIDE_BASES[4:7]


def public_and_auxiliary_steps(parameters: Parameters) -> Steps:
    """Leaves the public curve's basis in the first place, and the auxiliary one's in the second."""
    exchange, power = Call(_exchange), Call(_power(parameters.modulus))
    together = parameters.two_power - parameters.entry_bits
    further = parameters.entry_bits - (parameters.challenge_bits + 2)

    def on_both(stage: Routine) -> Steps:
        return Call(stage), exchange, Call(stage), exchange

    return (
        Call(_clear),
        *_first_points(parameters, AUXILIARY_CURVE),
        exchange,
        *_first_points(parameters, PUBLIC_CURVE),
        _in_pairs(_double_both, together),
        *_doublings(further),
        *on_both(_difference_start),
        power,
        *on_both(_root_middle),
        power,
        *on_both(_end),
    )


def challenge_basis_steps(parameters: Parameters) -> Steps:
    """Leaves that basis in `AFFINE_BASIS`. Its inversion runs beside a power of the square root."""
    power = Call(_power(parameters.modulus))
    return (
        *_first_points(parameters, CHALLENGE_CURVE),
        *_doublings(parameters.two_power - parameters.entry_bits),
        Call(_difference_start),
        power,
        Call(_affine_start),
        Call(_root_middle),
        power,
        Call(_end),
        Call(_affine_end),
    )


@routine("bases_clear")
def _clear(state: State) -> None:
    """An exchange reads every variable, so each needs a value."""
    for variable in FIRST_BASIS.variables + SECOND_BASIS.variables:
        state[variable] = state.constant(0)


@routine("bases_exchange")
def _exchange(state: State) -> None:
    first, second = FIRST_BASIS.variables, SECOND_BASIS.variables
    state.store(first + second, state.load(second + first))


@cached(4)
def _power(modulus: int) -> Routine:
    """x^((p − 3)/4) for both bases. It gives a square root, an inverse and a test for squares."""

    @routine("root_power")
    def body(state: State) -> None:
        for basis in (FIRST_BASIS, SECOND_BASIS):
            state[basis.power] = state[basis.power] ** ((modulus - 3) // 4)

    return body


def _norm(value: Element) -> Element:
    return value.real.square() + value.imaginary.square()


def _first_points(parameters: Parameters, curve: HintedCurve) -> Steps:
    """A hint of index 0 stands for the least index from 128 up that works. It is very rare."""

    @routine(f"read_hint_{curve.name}")
    def read_hint(state: State) -> None:
        hinted = curve.coefficient, curve.hint_kind, curve.hint_index
        state.store((_BASIS.coefficient, _KIND, _INDEX), state.load(hinted))

    kind_0, kind_1 = _search_loops(parameters.modulus)
    by_kind = Branch(_KIND, then=(kind_1,), otherwise=(kind_0,))
    search = Branch(_SEARCHING, then=(Call(_search_start), by_kind))
    return Call(read_hint), Call(_needs_search), search, Call(_start(parameters))


@cached(4)
def _start(parameters: Parameters) -> Routine:
    """The hint's two points, times the odd cofactor. The curve A = 0 has a fixed basis instead."""

    @routine("basis_start")
    def body(state: State) -> None:
        a, kind, index = state.load((_BASIS.coefficient, _KIND, _INDEX))
        require_zero(state, state[_SEARCHING])
        require_nonzero(state, a.square() - 4)
        state[_BASIS.a24] = a24 = (a + 2) * Fraction(1, 4)
        alpha, z = kind.select(-1, index), state.constant(1).plus_i_times(kind.select(index, 0))
        hinted = Point(alpha * a, z), Point(-(alpha + z) * a, z)
        is_special = a.is_zero()
        for location, point, fixed in zip(_DOUBLED, hinted, parameters.basis_of_zero, strict=True):
            x, z = multiply(point, parameters.cofactor, a24)
            x, z = is_special.select(a.constant(*fixed), x), is_special.select(1, z)
            state.store(location, (x, z))

    return body


@routine("bases_double")
def _double_both(state: State) -> None:
    for basis in (FIRST_BASIS, SECOND_BASIS):
        for location in (basis.p, basis.difference):
            state.store(location, double(state.point(location), state[basis.a24]))


def _doublings(count: int) -> Steps:
    """Two points leave the multiplier waiting, so these take a product more to save a round."""
    return Call(_carry_start), _in_pairs(_double, count)


def _in_pairs(doubling: Routine, count: int) -> Call:
    assert count % 2 == 0, "every level has an even number of doublings"
    return Call(twice(doubling), count // 2)


@routine("basis_double_start")
def _carry_start(state: State) -> None:
    for location, carried in zip(_DOUBLED, _CARRIED, strict=True):
        state[carried] = state[_BASIS.a24] * state[location.z]


@routine("basis_double")
def _double(state: State) -> None:
    for location, carried in zip(_DOUBLED, _CARRIED, strict=True):
        point, state[carried] = double_with_carry(state.point(location), state[carried])
        state.store(location, point)


@routine("difference_start")
def _difference_start(state: State) -> None:
    """The sum and the difference of two points are the roots of β₂x² − 2β₁x + β₀.

    Scaling by the conjugate of β₂ makes the choice of the root independent of the points' scales.
    """
    (x1, z1), (x2, z2) = map(state.point, _DOUBLED)
    xx, zz, xz, zx = x1 * x2, z1 * z2, x1 * z2, x2 * z1
    beta_0, beta_2 = (xx - zz).square(), (xz - zx).square()
    beta_1 = (xx + zz) * (xz + zx) + state[_BASIS.coefficient].twice() * (xz * zx)
    scale = beta_2.conjugate()
    gamma_0, gamma_1, gamma_2 = beta_0 * scale, beta_1 * scale, _norm(beta_2)
    state.store(_BASIS.q, (gamma_1, gamma_2))
    state[_BASIS.radicand] = gamma_1.square() - gamma_0 * gamma_2
    state[_BASIS.power] = state[_BASIS.held] = _norm(state[_BASIS.radicand])


@routine("root_middle")
def _root_middle(state: State) -> None:
    """With d the root of the norm, and g the real part plus d, the next power is that of 2g."""
    radicand = state[_BASIS.radicand]
    d = radicand.imaginary.if_zero(radicand.real, state[_BASIS.power] * state[_BASIS.held])
    state[_BASIS.held] = radicand.real + d
    state[_BASIS.power] = state[_BASIS.held].twice()


@routine("basis_end")
def _end(state: State) -> None:
    """Finishes the root. On the curve A = 0 the second point is Q, and the new one is P − Q."""
    g, w = state[_BASIS.held], state[_BASIS.power]
    u, v = g * w, state[_BASIS.radicand].imaginary * w
    root = (u.twice().square() - g.twice()).if_zero(u.plus_i_times(v), v.plus_i_times(-u))
    gamma_1, gamma_2 = state.point(_BASIS.q)
    chosen, second = (gamma_1 - root, gamma_2), state.point(_BASIS.difference)
    is_special = state[_BASIS.coefficient].is_zero()
    state.store(_BASIS.q, tuple(map(is_special.select, second, chosen)))
    state.store(_BASIS.difference, tuple(map(is_special.select, chosen, second)))


def _affine_fractions(state: State) -> tuple[tuple[Element, ...], Element]:
    """`AFFINE_BASIS` over one denominator, which does not depend on the square root.

    That of P + Q has the square of the gap between P and Q. So its fraction is extended by the
    square of the gap that the other root would give. A canonical coefficient is never 0.
    """
    p, q, difference = map(state.point, (_BASIS.p, _BASIS.q, _BASIS.difference))
    other_gap = state[_MIDDLE].twice() - (p.x * q.z - p.z * q.x)
    top = ((p.x * q.x - p.z * q.z) * other_gap).square()
    total = difference.z * top, difference.x * state[_GAPS].square()
    return common_denominator([p, q, total, difference])


@routine("affine_start")
def _affine_start(state: State) -> None:
    """The two gaps are middle ± Z·root, with the Z of P."""
    p, (gamma_1, gamma_2) = state.point(_BASIS.p), state.point(_BASIS.q)
    state[_MIDDLE] = p.x * gamma_2 - p.z * gamma_1
    state[_GAPS] = state[_MIDDLE].square() - p.z.square() * state[_BASIS.radicand]
    _, state[_DENOMINATOR] = _affine_fractions(state)
    state[SECOND_BASIS.power] = state[SECOND_BASIS.held] = _norm(state[_DENOMINATOR])


@routine("affine_end")
def _affine_end(state: State) -> None:
    """If any coordinate of the four points is zero, so is one of the results."""
    inverse_norm = state[SECOND_BASIS.power].square().square() * state[SECOND_BASIS.held]
    inverse = state[_DENOMINATOR].conjugate() * inverse_norm
    p, q, total, difference = (numerator * inverse for numerator in _affine_fractions(state)[0])
    require_nonzero(state, (p * q) * (total * difference))
    state.store(AFFINE_BASIS, (p, q, total, difference))


@routine("needs_search")
def _needs_search(state: State) -> None:
    state[_SEARCHING] = state[_BASIS.coefficient].select(state[_INDEX].is_zero(), 0)


@routine("search_start")
def _search_start(state: State) -> None:
    state[_INDEX] = state.constant(FIRST_CANDIDATE - 1)


@cached(4)
def _search_loops(modulus: int) -> tuple[Loop, Loop]:
    """For each kind of hint. An element of GF(p²) is a square if its norm is one in GF(p)."""

    def next_candidate(state: State) -> tuple[Element, Element]:
        state[_INDEX] = state[_INDEX] + 1
        return state[_INDEX], state[_BASIS.coefficient]

    def ask(state: State, basis: Basis, value: Element) -> None:
        state[basis.power] = state[basis.held] = value

    def is_no_square(state: State, basis: Basis) -> Element:
        return (state[basis.power].square() * state[basis.held]).equals(-1)

    @routine("try_index_0")
    def try_0(state: State) -> None:
        k, a = next_candidate(state)
        x = k * a
        ask(state, FIRST_BASIS, _norm(((x + a) * x + 1) * x))

    @routine("judge_index_0")
    def judge_0(state: State) -> None:
        state[_SEARCHING] = is_no_square(state, FIRST_BASIS)

    @routine("try_index_1")
    def try_1(state: State) -> None:
        k, a = next_candidate(state)
        z = state.constant(1).plus_i_times(k)
        ask(state, FIRST_BASIS, _norm(z))
        ask(state, SECOND_BASIS, _norm((z - 1) * a.square() - z.square()))

    @routine("judge_index_1")
    def judge_1(state: State) -> None:
        first, second = is_no_square(state, FIRST_BASIS), is_no_square(state, SECOND_BASIS)
        state[_SEARCHING] = 1 - first.select(second, 0)

    power = Call(_power(modulus))
    return (
        Loop(_SEARCHING, (Call(try_0), power, Call(judge_0)), CANDIDATES_BY_KIND[0]),
        Loop(_SEARCHING, (Call(try_1), power, Call(judge_1)), CANDIDATES_BY_KIND[1]),
    )
