"""Rebuilds a basis P, Q, P − Q of a curve's 2^e-torsion from the curve's hint.

The hint names two points. Clearing their cofactor gives P and P − Q, and Q is the difference of
those two that a square root with a fixed sign picks.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import TypeAlias

from isosim.algorithms.curves.montgomery import double, multiply
from isosim.algorithms.element import Element, Point
from isosim.algorithms.program import Branch, Call, Loop, Routine, Steps, routine
from isosim.algorithms.state import State
from isosim.caches import cached
from isosim.workloads.sqisign.parameters import Parameters
from isosim.workloads.sqisign.variables import (
    BESIDE_BASES,
    FIRST_BASIS,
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

_SEARCHED = BESIDE_BASES[0]
_SEARCHING, _CANDIDATE = SMALL_POOL[4:6]

_Stage: TypeAlias = Callable[[State, HintedCurve, Basis], None]


def basis_steps(parameters: Parameters, curves: Mapping[HintedCurve, Basis], bits: int) -> Steps:
    """Bases of the 2^bits-torsion of one curve, or of two side by side."""

    def call(name: str, stage: _Stage, repeat: int = 1) -> Call:
        def body(state: State) -> None:
            for curve, basis in curves.items():
                stage(state, curve, basis)

        return Call(Routine("_".join([name, *(curve.name for curve in curves)]), body), repeat)

    def start(state: State, curve: HintedCurve, basis: Basis) -> None:
        _start(state, curve, basis, parameters)

    power = Call(_power(parameters.modulus, tuple(curves.values())))
    return (
        *(step for curve in curves for step in _search(parameters.modulus, curve)),
        call("basis_start", start),
        call("basis_double", _double, repeat=parameters.two_power - bits),
        call("difference_start", _difference_start),
        power,
        call("root_middle", _root_middle),
        power,
        call("basis_end", _end),
    )


@cached(16)
def _power(modulus: int, bases: tuple[Basis, ...]) -> Routine:
    """x^((p − 3)/4), which gives both a square root and a test for being a square."""

    def body(state: State) -> None:
        for basis in bases:
            state[basis.power] = state[basis.power] ** ((modulus - 3) // 4)

    return Routine(f"root_power_x{len(bases)}", body)


def _norm(value: Element) -> Element:
    return value.real.square() + value.imaginary.square()


def _start(state: State, curve: HintedCurve, basis: Basis, parameters: Parameters) -> None:
    """The hint's two points, times the odd cofactor. The curve A = 0 has a fixed basis instead."""
    a, kind, index = state.load((curve.coefficient, curve.hint_kind, curve.hint_index))
    require_nonzero(state, a - 2, a + 2)
    state[basis.a24] = a24 = (a + 2) * Fraction(1, 4)
    alpha, z = kind.select(-1, index), state.constant(1).plus_i_times(kind.select(index, 0))
    hinted = Point(alpha * a, z), Point(-(alpha + z) * a, z)
    is_special = a.is_zero()
    for location, point, fixed in zip(
        (basis.p, basis.difference), hinted, parameters.basis_of_zero, strict=True
    ):
        x, z = multiply(point, parameters.cofactor, a24)
        state.store(location, (is_special.select(a.constant(*fixed), x), is_special.select(1, z)))


def _double(state: State, _: HintedCurve, basis: Basis) -> None:
    for location in (basis.p, basis.difference):
        state.store(location, double(state.point(location), state[basis.a24]))


def _difference_start(state: State, curve: HintedCurve, basis: Basis) -> None:
    """The sum and the difference of two points are the roots of β₂x² − 2β₁x + β₀.

    Scaling by the conjugate of β₂ makes the choice of the root independent of the points' scales.
    """
    (x1, z1), (x2, z2) = state.point(basis.p), state.point(basis.difference)
    xx, zz, xz, zx = x1 * x2, z1 * z2, x1 * z2, x2 * z1
    beta_0, beta_2 = (xx - zz).square(), (xz - zx).square()
    beta_1 = (xx + zz) * (xz + zx) + state[curve.coefficient].twice() * (xz * zx)
    scale = beta_2.conjugate()
    gamma_0, gamma_1, gamma_2 = beta_0 * scale, beta_1 * scale, _norm(beta_2)
    state.store(basis.q, (gamma_1, gamma_2))
    state[basis.radicand] = gamma_1.square() - gamma_0 * gamma_2
    state[basis.power] = state[basis.held] = _norm(state[basis.radicand])


def _root_middle(state: State, _: HintedCurve, basis: Basis) -> None:
    """With d the root of the norm, and g the real part plus d, the next power is that of 2g."""
    radicand = state[basis.radicand]
    d = radicand.imaginary.if_zero(radicand.real, state[basis.power] * state[basis.held])
    state[basis.held] = radicand.real + d
    state[basis.power] = state[basis.held].twice()


def _end(state: State, curve: HintedCurve, basis: Basis) -> None:
    """Finishes the root. On the curve A = 0 the second point is Q, and the new one is P − Q."""
    g, w = state[basis.held], state[basis.power]
    u, v = g * w, state[basis.radicand].imaginary * w
    root = (u.twice().square() - g.twice()).if_zero(u.plus_i_times(v), v.plus_i_times(-u))
    gamma_1, gamma_2 = state.point(basis.q)
    chosen, second = (gamma_1 - root, gamma_2), state.point(basis.difference)
    is_special = state[curve.coefficient].is_zero()
    state.store(basis.q, tuple(map(is_special.select, second, chosen)))
    state.store(basis.difference, tuple(map(is_special.select, chosen, second)))


def _search(modulus: int, curve: HintedCurve) -> Steps:
    """A hint of index 0 stands for the least index from 128 up that works. It is very rare."""

    @routine(f"read_hint_{curve.name}")
    def read_hint(state: State) -> None:
        state[_SEARCHED] = state[curve.coefficient]
        state[_SEARCHING] = state[_SEARCHED].select(state[curve.hint_index].is_zero(), 0)
        state[_CANDIDATE] = state.constant(FIRST_CANDIDATE - 1)

    @routine(f"search_end_{curve.name}")
    def end(state: State) -> None:
        require_zero(state, state[_SEARCHING])
        state[curve.hint_index] = state[_CANDIDATE]

    kind_0, kind_1 = _search_loops(modulus)
    by_kind = Branch(curve.hint_kind, then=(kind_1,), otherwise=(kind_0,))
    return Call(read_hint), Branch(_SEARCHING, then=(by_kind, Call(end)))


@cached(4)
def _search_loops(modulus: int) -> tuple[Loop, Loop]:
    """For each kind of hint. An element of GF(p²) is a square if its norm is one in GF(p)."""

    def next_candidate(state: State) -> tuple[Element, Element]:
        state[_CANDIDATE] = state[_CANDIDATE] + 1
        return state[_CANDIDATE], state[_SEARCHED]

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

    one, both = _power(modulus, (FIRST_BASIS,)), _power(modulus, (FIRST_BASIS, SECOND_BASIS))
    return (
        Loop(_SEARCHING, (Call(try_0), Call(one), Call(judge_0)), CANDIDATES_BY_KIND[0]),
        Loop(_SEARCHING, (Call(try_1), Call(both), Call(judge_1)), CANDIDATES_BY_KIND[1]),
    )
