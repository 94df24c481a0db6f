"""A processor as a protocol sees it: what each field operation costs."""

from dataclasses import dataclass
from typing import NamedTuple

from isosim.models import keccak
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


@dataclass(frozen=True)
class Processor:
    """Registers hold Montgomery residues below 2p. An operation ends before the next starts."""

    modulus: int
    montgomery_bits: int
    costs: Costs
    sequencer: SequencerTiming


def operand_words(modulus: int, word_bits: int) -> int:
    """R = 2^(word_bits · words) exceeds 4p, so a product needs no final subtraction."""
    return ceil_div(modulus.bit_length() + 2, word_bits)


def zero_words(modulus: int, word_bits: int) -> int:
    """How many of the low words of p + 1 are zero."""
    return (((modulus + 1) & ~modulus).bit_length() - 1) // word_bits


def split(value: int, words: int, word_bits: int) -> list[int]:
    """A number's lowest `words` words, the lowest first."""
    return [(value >> (word_bits * at)) % (1 << word_bits) for at in range(words)]


def join(words: list[int], word_bits: int) -> int:
    """The number with these words, the lowest first."""
    return sum(word << (word_bits * at) for at, word in enumerate(words))


def software_hash_cycles(absorbed_bytes: int, squeezed_bytes: int) -> int:
    """The estimated cycles of one SHAKE256, counting its permutations alone."""
    return SOFTWARE_PERMUTATION_CYCLES * keccak.permutations(absorbed_bytes, squeezed_bytes)
