"""The long additions that the core's units share, in the counted cost model."""

import math

from isosim.models.technologies.logic import Logic, Path
from isosim.models.words import ceil_div

# As in isosim_tester.
_COMPARED_GROUP_BITS = 16


def tester_registers(bits: int, adder_stages: int) -> int:
    """Two comparisons of each group of bits, and the verdict's way beside the adder's stages."""
    return 2 * ceil_div(bits, _COMPARED_GROUP_BITS) + 2 * adder_stages + 2


def chunk_adder(bits: int, block_bits: int) -> Logic:
    """One carry chain, or two for each block with a selection between them."""
    if block_bits >= bits:
        return Logic.additions(bits, bits)
    return Logic.additions(2 * bits, block_bits) + Logic(selectors=bits)


def chunk_path(bits: int, block_bits: int) -> Path:
    """Through `chunk_adder`."""
    if block_bits >= bits:
        return Path.addition(bits)
    # The carries between blocks become a tree of LUTs, and then cross the whole sum to select.
    carries = Path(gates=math.ceil(math.log2(bits / block_bits)))
    return Path.addition(block_bits) + carries + Path(gates=1, fanout=bits)


def stages(count: int, chunk_bits: int, block_bits: int, *, keeps_left: bool) -> Logic:
    """An addition of `count` chunks, one in each cycle.

    Each stage holds the sum so far and the rest of both operands, or the whole of the left one.
    """
    left_chunks = count * count if keeps_left else count * (count - 1) // 2
    registers = Logic(registers=chunk_bits * (count * count + left_chunks))
    return registers + count * chunk_adder(chunk_bits, block_bits)
