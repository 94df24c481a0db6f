"""What the compiler knows of a design beyond its image."""

from collections.abc import Mapping
from typing import NamedTuple

from isosim.strategies.scheduling import Schedule
from isosim.strategies.walks import WalkTree


class Analysis(NamedTuple):
    routines: Mapping[str, Schedule]
    """By their names in the image."""
    walks: list[WalkTree]
