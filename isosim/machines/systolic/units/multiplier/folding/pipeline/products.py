"""The dimensions of an isosim_product_rows, which makes the rows that add up to a product."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from isosim.caches import cached
from isosim.machines.systolic.units.multiplier.folding.pipeline.sums import Grid, Pace
from isosim.machines.systolic.units.parts.tiling import karatsuba_squares
from isosim.models.technologies.technology import Technology
from isosim.models.technologies.xilinx import Xilinx
from isosim.models.words import ceil_div, pieces

# Karatsuba's method stops before its squares get narrower than this.
_MIN_SQUARE_BITS = 4

# A level of it joins the outer products side by side, less the lower, the middle, less the upper.
_JOINED_ROWS = 4
SUBTRACTED_IN_JOINING = 1, 3


class Tiles(NamedTuple):
    """How a product a × b is cut up. A tile is one multiplier block, or a cascade of them."""

    a_bits: int
    b_bits: int
    block_bits: int
    """What each block of a cascade takes of the tile's longer side."""

    @property
    def is_cascade(self) -> bool:
        """Whether a tile has several blocks."""
        return max(self.a_bits, self.b_bits) > self.block_bits

    def strips(self, a_bits: int) -> list[tuple[int, "Tiles"]]:
        """The pieces of a, with their tiles. Those of a thin last one may be turned."""
        turned = Tiles(self.b_bits, self.a_bits, self.block_bits)
        return [
            (bits, turned if self.block_bits + 1 < bits <= self.b_bits < self.a_bits else self)
            for bits in pieces(a_bits, self.a_bits)
        ]

    def long_first(self, of_a: int, of_b: int) -> tuple[int, int]:
        """These two, beginning with that of the factor that a cascade runs along."""
        return (of_a, of_b) if self.a_bits >= self.b_bits else (of_b, of_a)

    def span(self, a_bits: int) -> int:
        """Along b, the products of tiles that lie so far apart do not overlap, and share a row."""
        return 1 + ceil_div(min(a_bits, self.a_bits), self.b_bits)

    def rows(self, a_bits: int) -> int:
        """Those of all the tiles."""
        return self.span(a_bits) * ceil_div(a_bits, self.a_bits)


_SQUARE_TILES = Tiles(18, 18, 18)
_CASCADED_BLOCKS = 3


@cached(256)
def tiles_of(technology: Technology, a_bits: int, b_bits: int) -> Tiles:
    """Blocks that are not square lie the way round that takes fewer. Cells imitate the ECP5."""
    if not (isinstance(technology, Xilinx) and technology.multiplier):
        return _SQUARE_TILES
    wide, narrow = technology.multiplier
    cascade = _CASCADED_BLOCKS * narrow

    def blocks(tiles: Tiles) -> int:
        return sum(
            technology.multiplier_blocks(*own.long_first(bits, b_bits))
            for bits, own in tiles.strips(a_bits)
        )

    return min(Tiles(wide, cascade, narrow), Tiles(cascade, wide, narrow), key=blocks)


@dataclass(frozen=True)
class Product:
    """The bits from `low` up of a × b << shift, modulo 2^bits. Each cycle takes a digit of a."""

    a_bits: int
    b_bits: int
    bits: int
    pace: Pace
    cycles_allowed: int = 1
    """The most digits that a may be cut into."""
    levels_allowed: int = 0
    """Of Karatsuba's method."""
    low: int = 0
    shift: int = 0
    holds_inputs: bool = False
    """Whether it has registers for a and b even if a is one digit."""

    @cached_property
    def digit_bits(self) -> int:
        """Of a."""
        return ceil_div(self.a_bits, self.cycles_allowed)

    @cached_property
    def digits(self) -> int:
        """If there are several, it has an accumulator."""
        return ceil_div(self.a_bits, self.digit_bits)

    @cached_property
    def levels(self) -> int:
        """Of Karatsuba's method, on squares as wide as a digit."""
        return min(self.levels_allowed, (self.digit_bits // (2 * _MIN_SQUARE_BITS)).bit_length())

    @property
    def leaves_joining(self) -> bool:
        """Whether it is one square, whose rows are those that join its three products.

        An accumulator could not shift those, as they add up to it only modulo a power of two.
        """
        return self.levels > 0 and self.digits == 1

    @property
    def subtracted(self) -> tuple[int, ...]:
        """Those of its rows that count as negative."""
        return SUBTRACTED_IN_JOINING if self.leaves_joining else ()

    @cached_property
    def tiled_bits(self) -> tuple[int, int]:
        """The sides of the largest product that is made of tiles alone."""
        *_, side = karatsuba_squares(self.digit_bits, self.levels)
        return side, side if self.levels else self.b_bits

    def tiles(self, technology: Technology) -> Tiles:
        """They have no effect on any cycle count."""
        return tiles_of(technology, *self.tiled_bits)

    def holds_products(self, tiles: Tiles) -> bool:
        """Whether a further register follows each block. A cascade needs that one first."""
        return self.pace.tile_registers > (not tiles.is_cascade)

    def holds_operands(self, tiles: Tiles) -> bool:
        """Whether each block has a register before it."""
        return self.pace.tile_registers > self.holds_products(tiles)

    def digit_rows(self, tiles: Tiles) -> int:
        """Those of one digit's product. Every other square shares a row."""
        if self.levels:
            return _JOINED_ROWS if self.leaves_joining else 2
        return tiles.rows(self.digit_bits)

    def rows(self, tiles: Tiles) -> int:
        """Those that it gives. An accumulator gives its words and its carries."""
        return self.digit_rows(tiles) if self.digits == 1 else 2

    @cached_property
    def timed_tiles(self) -> Tiles:
        """Those that the cycles are chosen for: a DSP48E1's without further registers."""
        return _SQUARE_TILES if self.pace.tile_registers else Tiles(24, 51, 17)

    @cached_property
    def carry_bits(self) -> int:
        """Enough for the rows of any technology's tiles, and two more."""
        return (_SQUARE_TILES.rows(self.tiled_bits[0]) + 4).bit_length()

    @property
    def square_sum_cycles(self) -> int:
        """For the tiles of one of the last squares of Karatsuba's method."""
        return self.pace.sum_cycles(self.timed_tiles.rows(self.tiled_bits[0]))

    @property
    def square_resolving_cycles(self) -> int:
        """For those squares, which are short enough for their one carry to be added at once."""
        is_short = self.tiled_bits[0] <= self.pace.segment_bits
        return 1 if is_short else self.pace.resolving_cycles

    @property
    def joining_cycles(self) -> int:
        """For the four rows that join three squares."""
        return self.pace.sum_cycles(_JOINED_ROWS)

    @cached_property
    def digit_cycles(self) -> int:
        """From a digit to its rows."""
        cycles = 1 + self.pace.tile_registers
        if self.levels:
            # Each level has a cycle for the sums of the halves.
            cycles += self.levels + self.square_sum_cycles + self.square_resolving_cycles
            joinings = self.levels - self.leaves_joining
            cycles += joinings * (self.joining_cycles + self.pace.resolving_cycles)
        return cycles

    @property
    def accumulating_cycles(self) -> int:
        """From a digit's rows to the total that has them."""
        return self.pace.sum_cycles(self.digit_rows(self.timed_tiles), accumulates=True)

    @cached_property
    def cycles(self) -> int:
        """From the operands to its rows."""
        if self.digits == 1:
            return self.holds_inputs + self.digit_cycles
        return self.digits + self.digit_cycles + self.accumulating_cycles

    @cached_property
    def grid(self) -> Grid:
        """That of the accumulator's rows.

        The shift by a digit moves each carry into another segment, where it takes an addition from
        there up. So the segments of a long digit are as wide as puts it at the very top.
        """
        segment, digit, carry = self.pace.segment_bits, self.digit_bits, self.carry_bits
        if digit > segment:
            segment = (digit - carry) // ceil_div(digit - carry, segment)
        return Grid(self.low + self.bits, segment, segment, carry, self.digits - 1, digit)
