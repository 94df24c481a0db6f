"""Applies the signature's matrix to a basis: each column (r, s) gives the point [r]P + [s]Q.

A two-dimensional ladder takes one doubling and two additions for each bit, whatever the bits are.
It holds three neighbouring multiples, named for their coefficients: both even, one odd, and both
odd. The host recodes each column into three bits for each round, which select the operands.
"""

from typing import NamedTuple

from isosim.algorithms.curves.montgomery import differential_add, double
from isosim.algorithms.element import Element, Point
from isosim.algorithms.program import Call, Routine, Steps, routine
from isosim.algorithms.state import PointLocation, State, Variable, choose
from isosim.workloads.sqisign.variables import (
    BESIDE_BASES,
    FIRST_BASIS,
    SMALL_POOL,
    points,
    require_nonzero,
)

_BITS_A_ROUND = 3
_ZERO, _ONE = Variable("bit.0", degree=1), Variable("bit.1", degree=1)
_BASIS = FIRST_BASIS
_SUM, *_MULTIPLES = points(BESIDE_BASES[:14])


class _Column(NamedTuple):
    scalar: str
    result: PointLocation
    even: PointLocation
    mixed: PointLocation
    odd: PointLocation
    takes_odd: Variable
    """Whether the mixed point is added to the odd one, and not to the even one."""
    doubles_mixed: Variable
    """Whether the mixed point is doubled, and not the one that it is added to."""
    differs_by_q: Variable
    """Whether those two points differ by Q, and not by P."""
    crosses: Variable
    """Whether the even and the odd point differ by P − Q, and not by P + Q."""


def _column(number: int, result: PointLocation) -> _Column:
    even, mixed, odd = _MULTIPLES[3 * number : 3 * number + 3]
    flags = SMALL_POOL[4 * number : 4 * number + 4]
    return _Column(f"column_{number}", result, even, mixed, odd, *flags)


_COLUMNS = _column(0, _BASIS.p), _column(1, _BASIS.q)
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
    """Replaces P and Q of the first basis by the two columns' points."""
    readers = [(column.scalar, _reader(column)) for column in _COLUMNS]
    steps = [Call(_prepare)]
    for number, work in enumerate((_start, *[_round] * entry_bits, _end)):
        first = _BITS_A_ROUND * number
        steps += (Call(read, _BITS_A_ROUND, first, 1, scalar) for scalar, read in readers)
        steps.append(Call(work))
    return tuple(steps)


def _reader(column: _Column) -> Routine:
    """Shifts one bit of the scalar into the column's three flags."""

    @routine(f"read_{column.scalar}")
    def read(state: State) -> None:
        flags = column.takes_odd, column.doubles_mixed, column.differs_by_q
        state.store(flags, state.load((*flags[1:], choose((_ZERO, _ONE), "key"))))

    return read


def _pick(flag: Element, then: Point, otherwise: Point) -> Point:
    return Point(*map(flag.select, then, otherwise))


def _add(left: Point, right: Point, difference: Point) -> Point:
    return differential_add(left.x + left.z, left.x - left.z, right, *difference)


@routine("matrix_prepare")
def _prepare(state: State) -> None:
    p, q, difference = map(state.point, (_BASIS.p, _BASIS.q, _BASIS.difference))
    state.store(_SUM, _add(p, q, difference))
    require_nonzero(state, *p, *q, *difference, *state.point(_SUM))
    state[_ONE] = state.constant(1)
    for flag in (_ZERO, *SMALL_POOL):
        state[flag] = state.constant(0)


def _p_or_q(state: State, column: _Column) -> Point:
    return _pick(state[column.differs_by_q], state.point(_BASIS.q), state.point(_BASIS.p))


@routine("matrix_start")
def _start(state: State) -> None:
    for column in _COLUMNS:
        state.store(column.even, (state.constant(1), state.constant(0)))
        state.store(column.mixed, _p_or_q(state, column))
        state.store(column.odd, state.point(_SUM))


def _operands(state: State, column: _Column) -> tuple[Point, Point]:
    """The point that the mixed one is added to, and the point that is doubled."""
    even, mixed, odd = map(state.point, (column.even, column.mixed, column.odd))
    partner = _pick(state[column.takes_odd], odd, even)
    return partner, _pick(state[column.doubles_mixed], mixed, partner)


@routine("matrix_round")
def _round(state: State) -> None:
    for column in _COLUMNS:
        even, mixed, odd = map(state.point, (column.even, column.mixed, column.odd))
        (partner, doubled), crosses = _operands(state, column), state[column.crosses]
        diagonal = _pick(crosses, state.point(_BASIS.difference), state.point(_SUM))
        state.store(column.even, double(doubled, state[_BASIS.a24]))
        state.store(column.mixed, _add(mixed, partner, _p_or_q(state, column)))
        state.store(column.odd, _add(even, odd, diagonal))
        state[column.crosses] = 1 - crosses.equals(state[column.doubles_mixed])


@routine("matrix_end")
def _end(state: State) -> None:
    for column in _COLUMNS:
        _, result = _operands(state, column)
        state.store(column.result, result)
