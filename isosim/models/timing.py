"""How an operation occupies a machine, as data for the schedulers."""

from typing import NamedTuple


class Timing(NamedTuple):
    """One kind of operation. Offsets count from the cycle in which it reads its operands."""

    holds: tuple[tuple[str, int], ...]
    """Each resource that it holds one of, and at which offset."""
    write: int
    """The offset of its register write. The result can be read one cycle later."""
    takes_lane: bool = False


class Lanes(NamedTuple):
    """Replicated units that are used in turn.

    The n-th use within a routine goes to lane n mod `units`, and must issue in a cycle that equals
    n modulo `phases`. A lane can be used again `interval` cycles later.
    """

    units: int
    interval: int
    phases: int = 1


class Datapath(NamedTuple):
    add: Timing
    multiply: Timing
    lanes: Lanes
    capacities: tuple[tuple[str, int], ...] = ()
    """The resources of which there is more than one."""
    invert: Timing | None = None
    """With an inversion unit. Inversions of one routine run one after the other."""
