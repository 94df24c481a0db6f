"""A ROM as gates: for each bit of its word a tree of selectors, in which equal ones are shared.

The lowest address bit selects between neighbouring words, the next between pairs, and so on.
This is the ROM's binary decision diagram. Synthesis maps it to cells, and an estimate counts it.
"""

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

    levels: list[Any]
    """For each address bit, an array with each selector's signals for 0 and for 1."""
    outputs: list[int]
    """The signal of each bit of the word."""


def diagram_of(words: Sequence[int], width: int) -> Diagram:
    """What lies beyond the last word is never read, and needs no selector."""
    size = ceil_div(width, 8)
    packed = np.frombuffer(b"".join(word.to_bytes(size, "little") for word in words), np.uint8)
    bits = np.unpackbits(packed.reshape(-1, size), axis=1, count=width, bitorder="little")
    signals, levels, count = bits.astype(np.int64), [], FIRST_SELECTOR
    while len(signals) > 1:
        if len(signals) % 2:
            signals = np.vstack([signals, signals[-1:]])
        low, high = signals[::2].copy(), signals[1::2]
        differ = low != high
        pairs, which = np.unique(low[differ] * count + high[differ], return_inverse=True)
        levels.append(np.stack(np.divmod(pairs, count), axis=1))
        low[differ] = count + which
        signals, count = low, count + len(pairs)
    return Diagram(levels, signals[0].tolist())


@cached(32)
def rom_terms(words: tuple[int, ...], width: int) -> Mapping[str, float]:
    """What a fit turns into the ROM's area."""
    diagram = diagram_of(words, width)
    # A selector between 0 and 1 is just an address bit, or its inverse.
    selectors = sum(int((level.max(axis=1) >= FIRST_SELECTOR).sum()) for level in diagram.levels)
    registers = sum(output >= FIRST_SELECTOR for output in diagram.outputs)
    return {"selectors": selectors + _SELECTORS_A_REGISTER * registers}
