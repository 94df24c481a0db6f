"""What the compiler knows of a design beyond its image."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from isosim.compiler.code import Code
from isosim.strategies.expansion import WalkTree


class Bounded(Protocol):
    """A routine's code, and the cycles that it needs at least. `Schedule` is one."""

    @property
    def code(self) -> Code:
        """The operations that are executed."""

    @property
    def bounds(self) -> dict[str, int]:
        """The least cycles for each reason alone, such as the critical path."""

    @property
    def bound(self) -> int:
        """The best that is known, which is at least each of `bounds`."""


class Analysis(NamedTuple):
    """The bounds of each routine, and the strategy of each walk."""

    routines: Mapping[str, Bounded]
    """By their names in the image."""
    walks: list[WalkTree]
