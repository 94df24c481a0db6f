"""The parameters of the scalar unit (Järvinen et al. 2016, section 4)."""

from typing import NamedTuple

from isosim.models.technologies.technology import Technology

SCALAR_BITS = 256
SUB_SCALAR_BITS = 64
DIGITS, DIGIT_BITS = SUB_SCALAR_BITS + 1, 4

ROW_BITS = 17
"""The row multiplier takes this much of one operand, and all of the other."""
ROW_DSPS, ROW_DSP_BITS = 11, 24
"""The paper's blocks, and how much of that other operand each takes."""
LONG_ROWS, SHORT_ROWS = 12, 4

ROW_CYCLES = ROW_DSPS + 3
"""Through the chain of DSP blocks, then the adder-shifter's three steps."""
ACCUMULATION_CYCLES = 24
RECODE_CYCLES = 6
"""For each bit of the sub-scalars."""


class ScalarUnit(NamedTuple):
    """The constants in its ROM, and the cycles that the paper's text does not account for."""

    ell: tuple[int, ...]
    basis: tuple[tuple[int, ...], ...]
    offset: tuple[int, ...]
    control_cycles: int


def row_tile_bits(technology: Technology) -> int:
    """The paper's share of each block, unless the technology's blocks are narrower."""
    block = technology.multiplier
    return ROW_DSP_BITS if block is None else min(ROW_DSP_BITS, block.wide)
