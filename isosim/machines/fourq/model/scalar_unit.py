"""The parameters of the scalar unit (Järvinen et al. 2016, section 4)."""

from typing import NamedTuple

SCALAR_BITS = 256
SUB_SCALAR_BITS = 64
DIGIT_BITS = 4

ROW_BITS = 17
"""The row multiplier takes this much of one operand, and all of the other."""
ROW_DSPS = 11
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
