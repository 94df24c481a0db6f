"""What the compiler knows of a design beyond its image."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from isosim.strategies.codegen.code import Code
from isosim.strategies.walks.expansion import WalkTree


class Bounded(Protocol):
    """A routine's code, and the cycles that it needs at least. `Schedule` is one."""

    @property
    def code(self) -> Code: ...

    @property
    def bounds(self) -> dict[str, int]: ...

    @property
    def bound(self) -> int: ...


class Analysis(NamedTuple):
    routines: Mapping[str, Bounded]
    """By their names in the image."""
    walks: list[WalkTree]
