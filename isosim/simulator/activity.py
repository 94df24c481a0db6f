"""What a machine's units do during one call of a routine."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Busy(NamedTuple):
    """For these cycles, one of a unit's `lanes` copies can take no other work."""

    unit: str
    action: str
    start: int
    cycles: int = 1
    lane: int = 0
    lanes: int = 1


class Access(NamedTuple):
    """One read or one write of the register file."""

    cycle: int
    register: int


@dataclass
class Activity:
    """Cycles count from the routine's first."""

    cycles: int = 0
    busy: list[Busy] = field(default_factory=list)
    reads: list[Access] = field(default_factory=list)
    writes: list[Access] = field(default_factory=list)
