"""What the core computes: two scalars modulo the order n, and [u₁]G + [u₂]Q modulo p.

The sum shares its doublings, and adds a multiple of G and one of Q for each window of w bits. A
digit d stands for the odd number 2d − (2^w − 1). So no multiple is infinite, half of a table is the
negative of the other, and the recoding has no carries: the L bits of k stand for 2k − (2^L − 1),
which is u if k = (u + 2^L − 1)/2 modulo n.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from isosim.algorithms.curves import weierstrass
from isosim.algorithms.curves.nist import NistCurve
from isosim.algorithms.curves.weierstrass import WeierstrassPoint
from isosim.algorithms.program import Branch, Call, Routine, Steps, Task, routine
from isosim.algorithms.state import Choice, State, Variable, choose
from isosim.workloads.ecdsa import jacobian
from isosim.workloads.ecdsa.jacobian import CoZ, Jacobian


def _variables(*names: str) -> tuple[Variable, ...]:
    return tuple(Variable(name, degree=1) for name in names)


SCALARS, VERIFY = "scalars", "verify"
_DIGEST, _R, _S, _U1, _U2 = _variables("e", "r", "s", "u1", "u2")
_X, _Y, _WRAPPED_R, _VALID = _variables("x", "y", "wrapped_r", "valid")
_SUM = _variables("sum.x", "sum.y", "sum.z")
_TABLE_Z = _variables("q.z", "q.zz", "q.zzz")
"""All multiples of Q share one Z. These are it, its square and its cube."""
_STEP = _SUM[:2]
"""[2]Q, while the table is built."""


class _Table(NamedTuple):
    """For each digit, the X and the 2Y of its multiple. The upper half has the positive ones."""

    x: tuple[Variable, ...]
    y: tuple[Variable, ...]

    @staticmethod
    def named(name: str, size: int) -> "_Table":
        columns = ((f"{name}.{axis}.{digit:02}" for digit in range(size)) for axis in "xy")
        return _Table(*(_variables(*column) for column in columns))

    @property
    def picked(self) -> tuple[Choice, Choice]:
        return choose(self.x, "key"), choose(self.y, "key")

    def positive(self, number: int) -> tuple[Variable, Variable]:
        """Where the multiple 2·number + 1 is."""
        return self.x[len(self.x) // 2 + number], self.y[len(self.y) // 2 + number]

    def negative(self, number: int) -> tuple[Variable, Variable]:
        return self.positive(-1 - number)


@dataclass(frozen=True)
class Tasks:
    """The two tasks for one curve and one width of window."""

    curve: NistCurve
    window_bits: int

    @property
    def windows(self) -> int:
        """The digits of each scalar."""
        return -(-self.curve.order.bit_length() // self.window_bits)

    def scalars(self) -> Task:
        """From e, r and s to u₁ = e/s and u₂ = r/s, both recoded."""
        offset = Fraction((1 << self.windows * self.window_bits) - 1, 2)

        @routine("divide_by_s")
        def divide(state: State) -> None:
            half_inverse = state[_S].twice().invert()
            state[_U1], state[_U2] = (state[top] * half_inverse + offset for top in (_DIGEST, _R))

        inputs, order = (_DIGEST, _R, _S), self.curve.order
        public = tuple(variable.name for variable in inputs)
        return Task(SCALARS, (Call(divide),), inputs, (_U1, _U2), public=public, modulus=order)

    def verify(self) -> Task:
        """Whether Q = (x, y) is on the curve, and the sum's x is `r` or `wrapped_r`."""
        g, q = (_Table.named(name, 1 << self.window_bits) for name in "gq")
        steps: Steps = (
            Call(Routine("check_key", self._check_key)),
            *map(Call, self._table_of_q(q)),
            Call(Routine("table_of_g", partial(self._table_of_g, g))),
            *self._fast_sum(g, q),
            Branch(_SUM[2], then=(), otherwise=tuple(self._complete_sum(g, q))),
            Call(_compare),
        )
        inputs = _X, _Y, _R, _WRAPPED_R
        scalars = dict.fromkeys((_U1.name, _U2.name), self.windows * self.window_bits)
        public = *(variable.name for variable in inputs), *scalars
        bits = self.window_bits
        return Task(VERIFY, steps, inputs, (_VALID,), 0, bits, scalars=scalars, public=public)

    def _check_key(self, state: State) -> None:
        x, y = state[_X], state[_Y]
        state[_VALID] = y.square().equals((x.square() - 3) * x + self.curve.b)

    def _table_of_g(self, g: _Table, state: State) -> None:
        for number in range(len(g.x) // 2):
            x, y = self.curve.multiple_of_generator(2 * number + 1)
            state.store(g.positive(number), (state.constant(x), state.constant(2 * y)))
            state.store(g.negative(number), (state.constant(x), -state.constant(2 * y)))

    def _table_of_q(self, q: _Table) -> Iterator[Routine]:
        """Each multiple has the Z of the one before, times a factor. All then get the last's Z."""
        count, scale = len(q.x) // 2, _TABLE_Z[0]

        def compute(number: int, state: State) -> None:
            if number == 0:
                points, factor = jacobian.start_co_z(state[_X], state[_Y])
            else:
                before = CoZ(*state.load(_STEP + q.positive(number - 1)))
                points, factor = jacobian.advance_co_z(before)
            state.store(_STEP + q.positive(number), points)
            state[q.negative(number)[0]] = factor  # That place is free until `rescale`.

        def rescale(number: int, state: State) -> None:
            x, y, factor = state.load((*q.positive(number), q.negative(number)[0]))
            if number < count - 1:
                squared = state[scale].square()
                x, y, factor = x * squared, y * (squared * state[scale]), factor * state[scale]
            twice_y, state[scale] = y.twice(), factor
            state.store(q.positive(number) + q.negative(number), (x, twice_y, x, -twice_y))

        for number in range(count):
            yield Routine(f"multiple_{2 * number + 1}", partial(compute, number))
        for number in reversed(range(count)):
            yield Routine(f"rescale_{2 * number + 1}", partial(rescale, number))

    def _fast_sum(self, g: _Table, q: _Table) -> Iterator[Call]:
        @routine("start")
        def start(state: State) -> None:
            z = state[_TABLE_Z[0]]
            zz = z.square()
            state.store(_SUM + _TABLE_Z[1:], (*state.load(q.picked), z, zz, zz * z))

        @routine("double")
        def double(state: State) -> None:
            state.store(_SUM, jacobian.double(Jacobian(*state.load(_SUM))))

        @routine("add_q")
        def add_q(state: State) -> None:
            z, zz, zzz = state.load(_TABLE_Z)
            x, twice_y = state.load(q.picked)
            point = Jacobian(*state.load(_SUM))
            state.store(_SUM, jacobian.add(point, Jacobian(x, twice_y, z), zz, zzz))

        @routine("add_g")
        def add_g(state: State) -> None:
            point = Jacobian(*state.load(_SUM))
            state.store(_SUM, jacobian.add_affine(point, *state.load(g.picked)))

        return self._windows(start, double, add_q, add_g)

    def _complete_sum(self, g: _Table, q: _Table) -> Iterator[Call]:
        """The same sum again, in projective formulas that have no exception."""

        def from_q(state: State) -> WeierstrassPoint:
            (x, twice_y), (z, _, zzz) = state.load(q.picked), state.load(_TABLE_Z)
            return WeierstrassPoint((x * z).twice(), twice_y, zzz.twice())

        def from_g(state: State) -> WeierstrassPoint:
            x, twice_y = state.load(g.picked)
            return WeierstrassPoint(x.twice(), twice_y, state.constant(2))

        def add(addend: Callable[[State], WeierstrassPoint], state: State) -> None:
            point = WeierstrassPoint(*state.load(_SUM))
            state.store(_SUM, weierstrass.add_minus3(point, addend(state), self.curve.b))

        def double(state: State) -> None:
            point = WeierstrassPoint(*state.load(_SUM))
            state.store(_SUM, weierstrass.double_minus3(point, self.curve.b))

        yield from self._windows(
            Routine("complete_start", lambda state: state.store(_SUM, from_q(state))),
            Routine("complete_double", double),
            Routine("complete_add_q", partial(add, from_q)),
            Routine("complete_add_g", partial(add, from_g)),
        )
        yield Call(_to_jacobian_x)

    def _windows(
        self, start: Routine, double: Routine, add_q: Routine, add_g: Routine
    ) -> Iterator[Call]:
        """From the highest digit down. `start` takes the first multiple of Q for the sum."""
        for window in reversed(range(self.windows)):
            is_first = window == self.windows - 1
            if not is_first:
                yield Call(double, self.window_bits)
            yield Call(start if is_first else add_q, index=window, key_step=-1, scalar=_U2.name)
            yield Call(add_g, index=window, key_step=-1, scalar=_U1.name)


@routine("to_jacobian_x")
def _to_jacobian_x(state: State) -> None:
    state[_SUM[0]] = state[_SUM[0]] * state[_SUM[2]]


@routine("compare")
def _compare(state: State) -> None:
    """X = r·Z² needs no inversion. A sum at infinity has Z = 0, and is a rejection."""
    x, _, z = state.load(_SUM)
    zz = z.square()
    difference = (x - state[_R] * zz) * (x - state[_WRAPPED_R] * zz)
    state[_VALID] = z.select(difference.if_zero(state[_VALID]), 0)
