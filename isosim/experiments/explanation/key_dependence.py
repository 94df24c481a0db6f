"""What the key changes in the hardware's behaviour, beside the values that it computes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from isosim.models.listing import register_name
from isosim.simulator.activity import Access
from isosim.simulator.observer import Observer
from isosim.simulator.reference import Selector

T = TypeVar("T")


@dataclass(frozen=True)
class KeyDependence:
    """How the calls of one routine differ between the values of their key digit."""

    routine: str
    digit_bits: int
    cycles: bool
    """Whether its length does."""
    control: list[str]
    """The units that are told to do something else, or at another time."""
    reads: list[str]
    """The registers between which a read's address moves."""
    writes: list[str]


def key_dependence(observer: Observer) -> list[KeyDependence]:
    """The key reaches a core only as the digit of a call. Each routine is run on every digit."""
    keyed = {
        step.entry: port.digit_bits
        for port in observer.image.tasks.values()
        for step in observer.image.steps(port)
        if step.key_step
    }

    def registers(accesses: Iterable[Sequence[Access]]) -> list[str]:
        moved = {access.register for access in _not_in_all(accesses)}
        return [register_name(observer.image, register) for register in sorted(moved)]

    found = []
    for entry, bits in keyed.items():
        runs = [observer.activity(entry, Selector(0, digit)) for digit in range(1 << bits)]
        found.append(
            KeyDependence(
                routine=observer.routine_names[entry],
                digit_bits=bits,
                cycles=len({run.cycles for run in runs}) > 1,
                control=sorted({busy.unit for busy in _not_in_all(run.busy for run in runs)}),
                reads=registers(run.reads for run in runs),
                writes=registers(run.writes for run in runs),
            )
        )
    return found


def _not_in_all(runs: Iterable[Sequence[T]]) -> set[T]:
    """An event counts with its position, so that two operands that change places are seen."""
    placed = [set(enumerate(run)) for run in runs]
    return {event for _, event in set.union(*placed) - set.intersection(*placed)}
