"""What a design is built from: the blocks that exist, and the price of each primitive."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from isosim.models.technologies.logic import Logic, Path
from isosim.models.technologies.structure import Component, Terms
from isosim.models.words import ceil_div, pieces


class MultiplierBlock(NamedTuple):
    """The widest unsigned product of one hard multiplier."""

    wide: int
    narrow: int


class RamShape(NamedTuple):
    """One way to configure a block RAM."""

    depth: int
    width: int
    true_dual_port: bool = True
    """Whether both ports can read and write. If not, one reads and the other writes."""


class LutRam(NamedTuple):
    """The smallest RAM of LUTs that has one write port and one read port."""

    depth: int
    width: int
    luts: int


class Tile(NamedTuple):
    """A piece of a long factor, which has a product of its own."""

    bits: int
    constant: int | None
    """Its value, if that never changes."""


class Extent(NamedTuple):
    """The hard blocks of a whole core. The more it has, the longer are the wires between them."""

    rams: float
    multipliers: float


@dataclass(frozen=True)
class Technology(ABC):
    """A kind of FPGA, or a library of standard cells.

    It turns primitives into terms, each of which a fit to measured cores then gives a coefficient.
    """

    name: str
    resources: tuple[str, ...]
    """The names that its area is given in. The first is the one that logic is counted in."""
    usual_area: str
    """The resource that papers compare designs by, which is a front's default objective."""
    flow: str
    """The module of `rtl/flows` that has its tools."""
    multiplier: MultiplierBlock | None = None
    """None if products are made of gates."""
    least_factor_bits: int = 1
    least_product_bits: int = 1
    """Synthesis makes gates, and takes no block, of a product that is narrower than these two."""
    ram_shapes: tuple[RamShape, ...] = ()
    """Empty if memories are macros outside the design, which are counted in bits."""
    lut_ram: LutRam | None = None
    gates_clocks: bool = False
    """Whether a register that keeps its value gets no clock edge, in place of a selector."""
    brams_a_block: float = 1
    """What one block of those shapes counts for in `brams`."""
    rom_bank_words: int | None = None
    """The depth of a ROM's banks, a power of two. None if a ROM is one macro."""
    table_bits_a_block: int | None = None
    """Synthesis makes block RAM of a `case` statement with more bits than this for each block."""
    borrowed_fits: tuple[str, ...] = ()
    """The figures for which a family without a fit of its own takes the 7 series' fit."""
    path_norm: float | None = None
    """With n, the clock's period is the n-th root of the sum of the paths' n-th powers.

    A router's delays scatter, so of several paths that are nearly the longest, one ends up longer
    than any was expected to be. With None, the period is that of the longest path.
    """

    @abstractmethod
    def logic_terms(self, logic: Logic) -> Terms:
        """What the fit turns into LUTs, or into gate equivalents."""

    @abstractmethod
    def register_terms(self, logic: Logic) -> Terms:
        """What the fit turns into flip-flops."""

    @abstractmethod
    def path_terms(self, path: Path, extent: Extent) -> Terms:
        """What the fit turns into nanoseconds."""

    def component(self, name: str, logic: Logic) -> Component:
        """A part of a machine that consists of this logic."""
        terms = self.logic_terms(logic), self.register_terms(logic)
        return Component(name, *terms, dsps=round(logic.blocks))

    @property
    def is_cells(self) -> bool:
        """Whether everything is made of gates, with no multiplier block and no carry chain."""
        return self.multiplier is None

    def multiplier_blocks(self, left_bits: int, right_bits: int) -> int:
        """The blocks of one product. Their narrow sides take the left factor."""
        if self.multiplier is None:
            return 0
        return sum(
            min(row, column) >= self.least_factor_bits and row + column >= self.least_product_bits
            for row in pieces(left_bits, self.multiplier.narrow)
            for column in pieces(right_bits, self.multiplier.wide)
        )

    def product(self, left_bits: int, right_bits: int, constant: int | None = None) -> Logic:
        """One product, whose right factor may be a `constant`: blocks if any suit it, or gates."""
        if self.multiplier and (blocks := self.multiplier_blocks(left_bits, right_bits)):
            # A further block's product is added from its own place, which on average is a quarter
            # of the way up, to the top. A cascade can do that along one column of blocks.
            joining_bits = 0.75 * (left_bits + right_bits)
            columns = min(blocks, ceil_div(right_bits, self.multiplier.wide))
            in_columns, between = (blocks - columns) * joining_bits, (columns - 1) * joining_bits
            return Logic(blocks=blocks, block_adders=in_columns, adders=between)
        ones = right_bits if constant is None else constant.bit_count()
        rows, columns = sorted((left_bits, ones))
        gates = Logic.partial_products(rows * columns if constant is None else 0)
        # Full adders leave two rows. Those are added from the second bit up, and carry to the top.
        bits = left_bits + right_bits
        addition = Logic.additions((rows > 1) * (bits - 2), bits)
        return gates + Logic(compressors=max(0, rows - 2) * columns) + addition

    def product_path(self, left_bits: int, right_bits: int, constant: int | None = None) -> Path:
        """From that product's factors to the outputs of its blocks, or to its last gates."""
        if self.multiplier_blocks(left_bits, right_bits):
            return Path(multipliers=1)
        if constant is None:
            return Path.product(left_bits, right_bits)
        rows = min(left_bits, constant.bit_count())
        return Path.compression(rows) + Path.addition(left_bits + right_bits)

    def built_copies(self, copies: int) -> int:
        """How many are built of so many tiles' registers that all hold the same value."""
        return copies

    def built_products(self, left_bits: int, tiles: Sequence[Tile]) -> float:
        """The bits that are built of one left factor's products with these right ones."""
        return sum(left_bits + tile.bits for tile in tiles)

    def ram_grid(self, depth: int, width: int, *, true_dual_port: bool = False) -> tuple[int, int]:
        """The rows and columns of the fewest blocks of one shape that hold a memory."""
        grids = (
            (ceil_div(depth, shape.depth), ceil_div(width, shape.width))
            for shape in self.ram_shapes
            if shape.true_dual_port or not true_dual_port
        )
        return min(grids, key=math.prod, default=(1, 0))

    def block_rams(self, depth: int, width: int, *, true_dual_port: bool = False) -> float:
        """What those blocks count for in `brams`."""
        rows, columns = self.ram_grid(depth, width, true_dual_port=true_dual_port)
        return rows * columns * self.brams_a_block
