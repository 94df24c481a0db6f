"""How products are cut up for a technology. The Verilog and the models both use it."""

from typing import NamedTuple

from isosim.models.technologies.technology import Technology
from isosim.models.technologies.xilinx import Xilinx
from isosim.models.words import ceil_div

CARRY_SELECT_BITS = 64
"""The blocks that a fast adder selects between, on an FPGA."""

# Three DSP48 blocks add their products along their own cascade within one cycle.
_CHAINED_DSP48S = 3


class Tiling(NamedTuple):
    """The form of the product of a digit and an operand. It has no effect on any cycle count."""

    digit_bits: int
    """The bits of the digit that one tile multiplies."""
    operand_bits: int
    """The bits of the operand that one tile multiplies."""
    chained: int
    """The tiles along the digit whose products are added before the first register."""
    carry_chains: bool
    """Whether sums of several terms are trees of carry chains, and not left to synthesis."""
    hold_operands: bool = False
    """Whether there is a register before the tiles."""
    hold_products: bool = False
    """Whether there is a further register right after each tile."""
    hold_sums: bool = False
    """Whether there is a register halfway through the sum of the tiles."""

    @property
    def row_bits(self) -> int:
        """The bits of the digit that one chain of tiles multiplies."""
        return self.chained * self.digit_bits


def tiling(technology: Technology, digit_bits: int) -> Tiling:
    """A tile is a multiplier block, or in standard cells a square as wide as the digit."""
    if technology.multiplier is None:
        return Tiling(digit_bits, digit_bits, chained=1, carry_chains=False)
    wide, narrow = technology.multiplier
    if isinstance(technology, Xilinx):
        return Tiling(narrow, wide, _CHAINED_DSP48S, carry_chains=False)
    return Tiling(narrow, wide, chained=1, carry_chains=True)


def pipelined_tiling(technology: Technology, digit_bits: int, depth: int) -> Tiling:
    """Each level of depth puts a register where this technology's path is longest."""
    form = tiling(technology, digit_bits)
    if isinstance(technology, Xilinx):
        return form._replace(
            hold_products=depth >= 2, hold_operands=depth >= 3, hold_sums=depth >= 4
        )
    if technology.is_cells:
        # Thinner tiles move levels of the compressor tree into the later cycles.
        form = form._replace(digit_bits=ceil_div(digit_bits, depth))
    return form._replace(hold_sums=depth >= 2, hold_operands=depth >= 3, hold_products=depth >= 4)


def karatsuba_parts(wide_bits: int, narrow_bits: int) -> list[tuple[int, int]]:
    """The sides of the products that one level of Karatsuba's method makes, the wider first."""
    half = ceil_div(wide_bits, 2)
    parts = [(half, narrow_bits), (wide_bits - half, narrow_bits)]
    if narrow_bits > half:
        parts = [(half, half), (wide_bits - half, narrow_bits - half), (half + 1, half + 1)]
    return [(max(part), min(part)) for part in parts]


def karatsuba_squares(bits: int, levels: int) -> list[int]:
    """The sides of the squares that so many levels make of one. The last is the widest."""
    sides = [bits]
    for _ in range(levels):
        sides = [part for side in sides for part, _ in karatsuba_parts(side, side)]
    return sides


def block_bits(technology: Technology, chain_bits: int, sum_bits: int) -> int:
    """The widest plain addition within a sum of `sum_bits`.

    An FPGA selects between carry chains of `chain_bits`. Standard cells have no carry chain, and
    synthesis makes a parallel-prefix adder of the whole sum.
    """
    return sum_bits if technology.is_cells else min(chain_bits, sum_bits)
