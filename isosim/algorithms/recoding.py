"""A scalar that is split over a lattice, so that its digits pick points from a table."""

from collections.abc import Callable
from dataclasses import dataclass

from isosim.algorithms.state import Variable


@dataclass(frozen=True)
class LatticeRecoding:
    """A task's `recode`, with what a machine needs to build a unit that does the same."""

    digits: Callable[[int], int]
    """From the scalar to its digits, the first in the lowest bits."""
    basis: tuple[tuple[int, ...], ...]
    """Of the lattice of multi-scalars that multiply by zero."""
    ell: tuple[int, ...]
    """The first unit vector's coordinates in that basis, as fixed-point numbers."""
    offset: tuple[int, ...]
    """A lattice vector that makes every sub-scalar positive."""
    table: tuple[Variable, ...]
    """The variables that a digit picks from, point by point."""

    def __call__(self, scalar: int) -> int:
        """The digits that the task's calls see in place of the scalar."""
        return self.digits(scalar)
