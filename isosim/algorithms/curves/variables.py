"""The variables that the steps of the isogeny protocols pass to each other."""

from isosim.algorithms.state import Variable, point_variable

BASIS = (Variable("xP"), Variable("xQ"), Variable("xR"))
"""Affine x(P), x(Q) and x(P − Q): a public key, or a public basis."""

COEFFICIENT = Variable("A")
"""The affine coefficient of the curve that holds `BASIS`."""

MASK = Variable("mask")
"""The random factor of projective randomisation."""

KERNEL = point_variable("kernel")
CURVE = (Variable("curve.0"), Variable("curve.1"))
PASSENGERS = (point_variable("P"), point_variable("Q"), point_variable("R"))

INVERSE = Variable("inverse")
"""Inverted in place, so that one long routine serves every inversion."""

J_INVARIANT = Variable("j")


def kept_variables(count: int) -> tuple[Variable, ...]:
    """Holds what an isogeny keeps during a walk, and spare values outside one."""
    return tuple(Variable(f"kept.{index}") for index in range(count))
