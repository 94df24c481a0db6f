"""The processor as a protocol sees it: what each field operation costs."""

from dataclasses import dataclass
from typing import NamedTuple

from isosim.models.sequencer import SequencerTiming


class Costs(NamedTuple):
    """The cycles of each operation, with those of starting it."""

    add: int
    subtract: int
    multiply: int
    square: int
    copy: int
    if_zero: int
    if_odd: int
    select: int
    """Setting one pointer."""
    leave: int
    """Returning from a routine."""


@dataclass(frozen=True)
class Processor:
    """Registers hold Montgomery residues below 2p. An operation ends before the next starts."""

    modulus: int
    montgomery_bits: int
    costs: Costs
    sequencer: SequencerTiming
    others: tuple["Processor", ...] = ()
    """The same processor, as the tasks with a modulus of their own see it."""

    def modulo(self, modulus: int | None) -> "Processor":
        """For a task that names this modulus, or none."""
        return next((other for other in self.others if other.modulus == modulus), self)
