"""FPGA resources, and the tiling rules of the Xilinx 7 series."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from isosim.models.words import ceil_div


class Area(NamedTuple):
    """None is unknown, never zero. Block RAMs count 36 kbit; one of 18 kbit is a half."""

    luts: int | None
    ffs: int | None
    slices: int | None
    dsps: int | None
    brams: float | None


UNKNOWN_AREA = Area(None, None, None, None, None)


def sum_areas(areas: Iterable[Area]) -> Area:
    columns: Iterable[Any] = zip(*areas, strict=True)
    return Area(*(None if None in column else sum(column) for column in columns))


# A DSP48E1 multiplies signed 25 × 18 bits (UG479), so unsigned 24 × 17.
DSP_BITS = (24, 17)

# (depth, width) of an 18 kbit block (UG473). The last shape has no second read or write port.
_HALF_BLOCKS = ((16384, 1), (8192, 2), (4096, 4), (2048, 9), (1024, 18), (512, 36))


def dsp_blocks(left_bits: int, right_bits: int) -> int:
    """The blocks of one unsigned product, tiled in a grid."""
    return min(
        ceil_div(left_bits, wide) * ceil_div(right_bits, narrow)
        for wide, narrow in (DSP_BITS, DSP_BITS[::-1])
    )


def block_rams(depth: int, width: int, *, true_dual_port: bool = False) -> float:
    """The fewest blocks of one shape that hold a memory."""
    shapes = _HALF_BLOCKS[:-1] if true_dual_port else _HALF_BLOCKS
    return min(ceil_div(depth, rows) * ceil_div(width, bits) for rows, bits in shapes) / 2
