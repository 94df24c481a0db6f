"""What a design is built from: the blocks that exist, and what its area is counted in."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from isosim.models.words import ceil_div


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
    ram_shapes: tuple[RamShape, ...] = ()
    """Empty if memories are macros outside the design, which are counted in bits."""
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

    def block_rams(self, depth: int, width: int, *, true_dual_port: bool = False) -> float:
        """The fewest blocks of one shape that hold a memory."""
        blocks = (
            ceil_div(depth, shape.depth) * ceil_div(width, shape.width)
            for shape in self.ram_shapes
            if shape.true_dual_port or not true_dual_port
        )
        return min(blocks, default=0) * self.brams_a_block
