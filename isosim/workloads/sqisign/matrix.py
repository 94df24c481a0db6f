"""Applies the signature's matrix to a basis: each column (r, s) gives the point [r]P + [s]Q.

A two-dimensional ladder takes one doubling and two additions for each bit, whatever the bits are.
It holds three neighbouring multiples, named for their coefficients: both even, one odd, and both
odd. The host recodes each column into three bits for each round, which select the operands.
"""

from typing import NamedTuple

from isosim.algorithms.curves.montgomery import differential_add, double
from isosim.algorithms.element import Element, Point
from isosim.algorithms.program import Call, Steps, routine
from isosim.algorithms.state import Location, PointLocation, State, Variable, choose
from isosim.workloads.sqisign.theta import Vector
from isosim.workloads.sqisign.variables import (
    AFFINE_BASIS,
    BESIDE_BASES,
    FIRST_BASIS,
    SMALL_POOL,
    points,
)

_BITS_A_ROUND = 3
_ZERO, _ONE = Variable("bit.0", degree=1), Variable("bit.1", degree=1)
_BIT = choose((_ZERO, _ONE), "key")
_BASIS = FIRST_BASIS
_MULTIPLES = points(BESIDE_BASES[4:16])


class _Column(NamedTuple):
    scalar: str
    result: PointLocation
    even: PointLocation
    mixed: PointLocation
    odd: PointLocation
    takes_odd: Variable
    """Whether the mixed point is added to the odd one, and not to the even one."""
    doubles_mixed: Location
    """Whether the mixed point is doubled, and not the one that it is added to."""
    differs_by_q: Variable
    """Whether those two points differ by Q, and not by P."""
    crosses: Variable
    """Whether the even and the odd point differ by P − Q, and not by P + Q."""


def _column(number: int, result: PointLocation) -> _Column:
    even, mixed, odd = _MULTIPLES[3 * number : 3 * number + 3]
    flags = SMALL_POOL[4 * number : 4 * number + 4]
    return _Column(f"column_{number}", result, even, mixed, odd, *flags)


_COLUMNS = _column(0, _BASIS.p), _column(1, _BASIS.q)._replace(doubles_mixed=_BIT)
SCALARS = tuple(column.scalar for column in _COLUMNS)


def recoded_bits(entry_bits: int) -> int:
    """The length of a recoded column: a round for each bit, one to start, and one to end."""
    return _BITS_A_ROUND * (entry_bits + 2)


def recode(r: int, s: int, entry_bits: int) -> int:
    """A column as the bits that the core reads, from the lowest up."""
    r_changes, s_changes = r ^ r >> 1, s ^ s >> 1
    # (takes_odd, doubles_mixed, differs_by_q) of each round, from the last to the first.
    rounds = [(r & 1, (r ^ s) & 1, 0)]
    by_q = 1 - (r & 1)
    for position in range(entry_bits):
        a, b = r_changes >> position & 1, s_changes >> position & 1
        rounds.append((a if by_q else b, a ^ b, by_q))
        by_q = b if a != b else by_q ^ a
    rounds.append((0, 0, by_q))
    bits = (bit for round_bits in reversed(rounds) for bit in round_bits)
    return sum(bit << position for position, bit in enumerate(bits))


def matrix_steps(entry_bits: int) -> Steps:
    """From `AFFINE_BASIS` to the two columns' points, as P and Q of the first basis.

    Each run of a routine sees one bit of the key. So three short runs fetch three bits of a round,
    and the round itself takes the fourth. A column's third bit follows from the others, and is read
    only at the start.
    """
    first, second = SCALARS
    steps = [Call(_prepare), Call(_read_first, 1, 2, 1, first), Call(_start, 1, 2, 1, second)]
    for number, work in enumerate((*[_round] * entry_bits, _end), start=1):
        at = _BITS_A_ROUND * number
        steps += Call(_read_first, 2, at, 1, first), Call(_read_second, 1, at, 1, second)
        steps.append(Call(work, 1, at + 1, 1, second))
    return tuple(steps)


@routine("read_column_0")
def _read_first(state: State) -> None:
    """Shifts one bit into the first column's two flags."""
    column = _COLUMNS[0]
    state.store((column.takes_odd, column.doubles_mixed), state.load((column.doubles_mixed, _BIT)))


@routine("read_column_1")
def _read_second(state: State) -> None:
    state[_COLUMNS[1].takes_odd] = state[_BIT]


def _pick(flag: Element, then: Vector, otherwise: Vector) -> Vector:
    """Each side is kept or made zero, and the two are added.

    Against `select`, that is one addition fewer in a row, and the values grow less on a core that
    does not reduce its sums.
    """
    unset, pairs = flag.is_zero(), zip(then, otherwise, strict=True)
    return tuple(unset.if_zero(one) + flag.if_zero(other) for one, other in pairs)


def _either(left: Element, right: Element) -> Element:
    """The flag that is set if exactly one of two flags is."""
    not_left, not_right = left.is_zero(), right.is_zero()
    return not_left.if_zero(not_right) + not_right.if_zero(not_left)


def _add(left: Vector, right: Vector, difference: Element) -> Point:
    x, z = left
    return differential_add(x + z, x - z, Point(*right), difference)


@routine("matrix_prepare")
def _prepare(state: State) -> None:
    state[_ONE] = state.constant(1)
    for flag in (_ZERO, _COLUMNS[0].doubles_mixed):
        state[flag] = state.constant(0)


@routine("matrix_start")
def _start(state: State) -> None:
    zero, one = state.constant(0), state.constant(1)
    p, q, total, _ = state.load(AFFINE_BASIS)
    for column in _COLUMNS:
        by_q = state[column.doubles_mixed]  # Here that is the last bit that was read.
        state.store((column.differs_by_q, column.crosses), (by_q, zero))
        state.store(column.even, (one, zero))
        state.store(column.mixed, (*_pick(by_q, (q,), (p,)), one))
        state.store(column.odd, (total, one))


def _operands(state: State, column: _Column) -> tuple[Vector, Vector]:
    """The point that the mixed one is added to, and the point that is doubled."""
    even, mixed, odd = map(state.point, (column.even, column.mixed, column.odd))
    partner = _pick(state[column.takes_odd], odd, even)
    return partner, _pick(state[column.doubles_mixed], mixed, partner)


@routine("matrix_round")
def _round(state: State) -> None:
    """Costs 9M + 6S for each column."""
    p, q, total, difference = state.load(AFFINE_BASIS)
    for column in _COLUMNS:
        even, mixed, odd = map(state.point, (column.even, column.mixed, column.odd))
        (partner, doubled), crosses = _operands(state, column), state[column.crosses]
        by_q = _either(state[column.differs_by_q], state[column.takes_odd])
        state.store(column.even, double(Point(*doubled), state[_BASIS.a24]))
        state.store(column.mixed, _add(mixed, partner, *_pick(by_q, (q,), (p,))))
        state.store(column.odd, _add(even, odd, *_pick(crosses, (difference,), (total,))))
        state[column.differs_by_q] = by_q
        state[column.crosses] = _either(crosses, state[column.doubles_mixed])


@routine("matrix_end")
def _end(state: State) -> None:
    for column in _COLUMNS:
        _, result = _operands(state, column)
        state.store(column.result, result)
