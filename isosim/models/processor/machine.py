"""A processor as a protocol sees it: what each field operation costs."""

from dataclasses import dataclass
from typing import NamedTuple

from isosim.models.sequencer import SequencerTiming
from isosim.models.words import ceil_div

# An estimate for a 32-bit core. On each half of the 64-bit lanes, a round has 76 exclusive ors, 25
# ands, 25 nots and 29 rotations, and two passes that load and store the 25 lanes.
SOFTWARE_PERMUTATION_CYCLES = 24 * 2 * (76 + 25 + 25 + 29 + 4 * 25)


class Costs(NamedTuple):
    """The cycles of each operation, with those of starting it."""

    add: int
    subtract: int
    multiply: int
    square: int
    copy: int
    select: int
    """Setting one pointer."""
    leave: int
    """Returning from a routine."""
    if_zero: int = 0
    if_odd: int = 0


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


def operand_words(modulus: int, word_bits: int) -> int:
    """R = 2^(word_bits · words) exceeds 4p, so a product needs no final subtraction."""
    return ceil_div(modulus.bit_length() + 2, word_bits)
