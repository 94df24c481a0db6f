"""How long numbers are added without a carry that crosses them.

A *row* is one of the numbers of a sum. The rows are cut into *segments*, and each segment has its
own tree of additions. A sum is thus two rows: the segments' *words*, and their few *carries*.
To *resolve* it is to add these two.
"""

from typing import NamedTuple

from isosim.models.words import ceil_div


class Pace(NamedTuple):
    """How much one cycle does. It is the same on every technology."""

    segment_bits: int
    levels: int
    """Of a tree of additions."""
    tile_registers: int
    """Those that a tile has beside the one for its product."""
    resolving_cycles: int

    def sum_cycles(self, rows: int, *, accumulates: bool = False) -> int:
        """An accumulator is one more level of the tree."""
        return ceil_div((rows - 1).bit_length() + accumulates, self.levels)


PACES = {1: Pace(48, 3, 0, 1), 2: Pace(90, 2, 1, 1), 3: Pace(90, 2, 2, 1), 4: Pace(68, 2, 2, 2)}
"""By the key `multiplier_depth`."""


class Grid(NamedTuple):
    """Where a sum's carries lie."""

    bits: int
    """Those of the whole sum."""
    first_bits: int
    """Those of its lowest segment."""
    segment_bits: int
    carry_bits: int
    digits: int = 0
    """So many digits have left an accumulator, and lie below its own segments."""
    digit_bits: int = 0

    @property
    def cuts(self) -> list[int]:
        """The lowest bit of each carry."""
        within = range(self.first_bits, self.digit_bits, self.segment_bits)
        left = [digit * self.digit_bits + cut for digit in range(self.digits) for cut in within]
        first = self.digits * self.digit_bits + self.first_bits
        return [cut for cut in left if cut < self.bits] + [
            *range(first, self.bits, self.segment_bits)
        ]

    def resolving_cycles(self, pace: Pace) -> int:
        """A lone carry needs no cycle to look ahead in."""
        return min(len(self.cuts), pace.resolving_cycles)
