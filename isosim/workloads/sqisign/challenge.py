"""The isogeny that the challenge picks, and the canonical coefficient of the curve at its end."""

from isosim.algorithms.curves.formula_set import IsogenyFormulas
from isosim.algorithms.curves.isogeny_steps import invert, isogeny
from isosim.algorithms.curves.ladders import ladder_step
from isosim.algorithms.curves.montgomery import double
from isosim.algorithms.curves.variables import CURVE, INVERSE, KERNEL, kept_variables
from isosim.algorithms.element import Element
from isosim.algorithms.program import Call, Steps, Walk, routine
from isosim.algorithms.state import State, exchanged_by_key
from isosim.workloads.sqisign.variables import (
    CANONICAL,
    FIRST_BASIS,
    PUBLIC_CURVE,
    require_nonzero,
    require_zero,
)

CHALLENGE = "challenge"
"""The name of its scalar."""

_BASIS = FIRST_BASIS
_DIFFERENCE = CURVE
"""Not the basis's own: the matrix's rounds read the key, and so cannot address exchanged pairs."""
_NUMERATORS = kept_variables(3)


def challenge_steps(bits: int, four: IsogenyFormulas) -> Steps:
    """Walks the 2^bits-isogeny whose kernel is [4]K, with K = P + [challenge]Q.

    The image of K is wanted, a point of order 4. It is the kernel point of one more 4-isogeny, so
    the walk is one step longer, and ends with that point in `KERNEL`.
    """

    @routine("challenge_start")
    def start(state: State) -> None:
        a = state[PUBLIC_CURVE.coefficient]
        state.store(CURVE, four.from_coefficients(a, state.constant(1)))

    return (
        Call(_kernel_start),
        Call(_kernel_step, bits, key_step=1, scalar=CHALLENGE),
        Call(start),
        Walk(isogeny(four), bits // 2 + 1, at_first_kernel=_check_kernel),
    )


@routine("kernel_start")
def _kernel_start(state: State) -> None:
    require_nonzero(state, *state.point(_BASIS.difference))
    state.store(KERNEL + _DIFFERENCE, state.load(_BASIS.p + _BASIS.difference))


@routine("kernel_step")
def _kernel_step(state: State) -> None:
    """From the low bit up: a 1 adds the doubled point to P, and a 0 to the difference."""
    summed, known = exchanged_by_key(_DIFFERENCE, KERNEL)
    ladder_step(state, _BASIS.q, summed, known, state[_BASIS.a24])


@routine("check_kernel")
def _check_kernel(state: State) -> None:
    """The first kernel point has order 4, and does not lie above (0, 0)."""
    doubled = double(state.point(KERNEL), state[_BASIS.a24])
    require_nonzero(state, *doubled)
    require_zero(state, double(doubled, state[_BASIS.a24]).z)


@routine("canonical_start")
def _canonical_start(state: State) -> None:
    """A curve has six coefficients: three fractions with one denominator, and their negatives."""
    u, v = state.point(KERNEL)
    s, t, twice_uv = u.square(), v.square(), (u * v).twice()
    squares, six_st = s.square() + t.square(), s * t * 6
    rotated = (squares - six_st) * (s + t)
    times_i = (-rotated.imaginary).plus_i_times(rotated.real)
    state.store(_NUMERATORS, (twice_uv.twice() * squares, (squares + six_st) * (s - t), times_i))
    state[INVERSE] = twice_uv * ((s + t) * (s - t))
    state[CANONICAL] = state.constant(0)
    require_nonzero(state, state[INVERSE])


@routine("canonical_next")
def _canonical_next(state: State) -> None:
    """Tries the first numerator, and puts its negative last, so that six calls try all."""
    first, *others = state.load(_NUMERATORS)
    state[CANONICAL] = _larger(state[CANONICAL], first * state[INVERSE])
    state.store(_NUMERATORS, (*others, -first))


def _larger(a: Element, b: Element) -> Element:
    """By the imaginary parts as integers, and on a tie by the real parts."""
    gap = a.imaginary - b.imaginary
    left, right = (gap.if_zero(value.real, value.imaginary) for value in (a, b))
    return left.less_than(right).select(b, a)


CANONICAL_STEPS = Call(_canonical_start), Call(invert), Call(_canonical_next, 6)
"""From a point of order 4 in `KERNEL`: the largest coefficient of its curve, in `CANONICAL`."""
