"""The variables that the stages of a verification pass to each other, and its checks.

A stage's values are dead when the next but one begins. So the stages take theirs from one pool,
which keeps the whole within 256 registers.
"""

from typing import NamedTuple

from isosim.algorithms.curves.variables import CURVE, INVERSE, KERNEL, kept_variables
from isosim.algorithms.element import Element
from isosim.algorithms.state import (
    Coordinates,
    PointLocation,
    State,
    Variable,
    options_of,
    point_variable,
)

VALID = Variable("valid", degree=1)
"""A flag that starts as 1. A check that fails clears it, and the work goes on regardless."""


def require_zero(state: State, *values: Element) -> None:
    """Rejects the signature unless all the values are zero."""
    for value in values:
        state[VALID] = value.if_zero(state[VALID])


def require_nonzero(state: State, *values: Element) -> None:
    """Rejects the signature if any of the values is zero."""
    for value in values:
        state[VALID] = state[VALID] - value.if_zero(state[VALID])


class HintedCurve(NamedTuple):
    """A curve y² = x³ + Ax² + x, and the hint from which its basis is rebuilt."""

    name: str
    coefficient: Variable
    hint_kind: Variable
    hint_index: Variable


def _hinted(name: str, coefficient: Variable) -> HintedCurve:
    kind, index = Variable(f"kind_{name}", degree=1), Variable(f"index_{name}", degree=1)
    return HintedCurve(name, coefficient, kind, index)


CANONICAL = Variable("A")
"""The canonical coefficient: first of the challenge's curve, and at the end of the commitment's."""

PUBLIC_CURVE = _hinted("pk", Variable("A_pk"))
CHALLENGE_CURVE = _hinted("chl", CANONICAL)
AUXILIARY_CURVE = _hinted("aux", Variable("A_aux"))

_KERNEL = (variable for part in KERNEL for variable in options_of(part))
_WALK_VARIABLES = (*_KERNEL, *CURVE, *kept_variables(3), INVERSE)
"""Those of the shared routines for 4-isogenies and inversion."""

POOL = (*(Variable(f"pool.{number}") for number in range(24)), *_WALK_VARIABLES)
SMALL_POOL = tuple(Variable(f"small.{number}", degree=1) for number in range(8))


def points(variables: tuple[Variable, ...]) -> tuple[PointLocation, ...]:
    """Each two variables as a point (X : Z)."""
    return tuple(map(PointLocation, variables[::2], variables[1::2]))


class Basis(NamedTuple):
    """Where a basis of one curve's torsion is built and kept. Two can be built side by side."""

    a24: Variable
    """(A + 2)/4, which doubling takes."""
    p: PointLocation
    q: PointLocation
    difference: PointLocation
    coefficient: Variable
    radicand: Variable
    power: Variable
    """Is raised to (p − 3)/4 in place."""
    held: Variable
    """Keeps an element of GF(p) during that."""

    @property
    def variables(self) -> Coordinates:
        """All of them."""
        points = *self.p, *self.q, *self.difference
        return self.a24, *points, self.coefficient, self.radicand, self.power, self.held


def _basis(number: int) -> Basis:
    p, q = point_variable(f"P{number}"), point_variable(f"Q{number}")
    x, z, *others = POOL[4 * number : 4 * number + 4]
    small = SMALL_POOL[2 * number : 2 * number + 2]
    return Basis(Variable(f"a24.{number}"), p, q, PointLocation(x, z), *others, *small)


FIRST_BASIS, SECOND_BASIS = _basis(0), _basis(1)
"""The first serves the public curve, and later the challenge's. The second is the auxiliary's."""

BESIDE_BASES = POOL[8:]
"""The part of the pool that the two bases leave free."""

AFFINE_BASIS = BESIDE_BASES[:4]
"""x(P), x(Q), x(P + Q) and x(P − Q) on the challenge's curve."""
