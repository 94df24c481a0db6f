"""What a machine is made of, in terms that a calibration turns into area and clock."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

Terms: TypeAlias = Mapping[str, float]
"""A sum: each quantity is multiplied by the fitted coefficient of its name."""

COUNTED = "counted"
"""The term whose coefficient is 1, and is not fitted."""


class Component(NamedTuple):
    name: str
    luts: Terms
    ffs: Terms
    dsps: int = 0
    brams: float = 0


class Structure(NamedTuple):
    model: str
    """Designs of one model share their coefficients."""
    components: tuple[Component, ...]
    paths: Mapping[str, Terms]
    """Each unit's longest path, in nanoseconds on the reference family."""
    parameters: Mapping[str, float]
    """A design is extrapolated if one of these lies outside those of the fitted designs."""
