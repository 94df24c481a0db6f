"""A ROM as gates: for each bit of its word a tree of selectors, in which equal ones are shared.

The lowest address bit selects between neighbouring words, the next between pairs, and so on.
This is the ROM's binary decision diagram. Synthesis maps it to cells, and an estimate counts it.

In that order, each step to the next word disturbs every selector. With `clock_gating` the order is
reversed, so that the address bits that change most often steer only the few last selectors.
Fewer selectors are then equal, which makes the ROM larger.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from isosim.caches import cached
from isosim.models.words import ceil_div

FIRST_SELECTOR = 2
"""Signals 0 and 1 are those constants. The selectors' outputs follow, level by level."""
_SELECTORS_A_REGISTER = 5
"""A bit of the output register, with its enable, is about as large as so many selectors."""


class Diagram(NamedTuple):
    """The selectors of one ROM."""

    levels: dict[int, Any]
    """By address bit, from the words to the output: each selector's signals for 0 and for 1."""
    outputs: list[int]
    """The signal of each bit of the word."""


def diagram_of(words: Sequence[int], width: int, is_gated: bool = False) -> Diagram:
    """What lies beyond the last word is never read, and needs no selector."""
    size = ceil_div(max(width, max(words).bit_length()), 8)  # Those of a stand-in may be wider.
    packed = np.frombuffer(b"".join(word.to_bytes(size, "little") for word in words), np.uint8)
    bits = np.unpackbits(packed.reshape(-1, size), axis=1, count=width, bitorder="little")
    signals, levels, count = bits.astype(np.int64), {}, FIRST_SELECTOR
    address_bits = range((len(words) - 1).bit_length())
    for bit in reversed(address_bits) if is_gated else address_bits:
        low, high = np.split(signals, [2**bit]) if is_gated else (signals[::2], signals[1::2])
        low, high = low.copy(), np.vstack([high, low[len(high) :]])
        differ = low != high
        pairs, which = np.unique(low[differ] * count + high[differ], return_inverse=True)
        levels[bit] = np.stack(np.divmod(pairs, count), axis=1)
        low[differ] = count + which
        signals, count = low, count + len(pairs)
    return Diagram(levels, signals[0].tolist())


class RomSize(NamedTuple):
    """What a ROM's area and energy follow from."""

    selectors: int
    registers: int
    disturbed: float
    """The selectors that a step to the next word reaches, on average."""

    @property
    def terms(self) -> Mapping[str, float]:
        """What a fit turns into its area."""
        return {"selectors": self.selectors + _SELECTORS_A_REGISTER * self.registers}


@cached(32)
def rom_size(words: tuple[int, ...], width: int, is_gated: bool = False) -> RomSize:
    """Of the ROM with these words."""
    diagram, selectors, disturbed, lowest_bit = diagram_of(words, width, is_gated), 0, 0.0, math.inf
    for bit, level in diagram.levels.items():
        # A selector between 0 and 1 is just an address bit, or its inverse.
        count = int((level.max(axis=1) >= FIRST_SELECTOR).sum())
        # Address bit n changes in one step of 2^n, and that reaches all the later levels.
        lowest_bit = min(lowest_bit, bit)
        selectors, disturbed = selectors + count, disturbed + count / 2**lowest_bit
    return RomSize(selectors, sum(out >= FIRST_SELECTOR for out in diagram.outputs), disturbed)
