"""What a design is built from: the blocks that exist, and what its area is counted in."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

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


@dataclass(frozen=True)
class Technology:
    """A kind of FPGA, or a library of standard cells."""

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
    least_product_bits: int = 2
    """Synthesis makes gates, and takes no block, of a product that is narrower than these two."""
    packs_blocks: bool = True
    """Whether the tool that the model is fitted to uses the registers inside a block."""
    ram_shapes: tuple[RamShape, ...] = ()
    """Empty if memories are macros outside the design, which are counted in bits."""
    lut_ram: LutRam | None = None
    brams_a_block: float = 1
    """What one block of those shapes counts for in `brams`."""
    rom_bank_words: int | None = None
    """The depth of a ROM's banks, a power of two. None if a ROM is one macro."""
    cost_model: Literal["probed", "counted"] = "counted"
    """Whether a part's cost is looked up in Yosys's runs of single modules for the 7 series
    (`module_costs.py`), or counted from its registers, selectors and adders (`logic.py`)."""
    borrowed_fits: tuple[str, ...] = ()
    """The figures for which a family without a fit of its own takes the 7 series' fit."""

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

    def block_rams(self, depth: int, width: int, *, true_dual_port: bool = False) -> float:
        """The fewest blocks of one shape that hold a memory."""
        blocks = (
            ceil_div(depth, shape.depth) * ceil_div(width, shape.width)
            for shape in self.ram_shapes
            if shape.true_dual_port or not true_dual_port
        )
        return min(blocks, default=0) * self.brams_a_block
