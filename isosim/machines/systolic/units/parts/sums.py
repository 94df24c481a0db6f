"""The inventories of the additions that several units share."""

from collections.abc import Sequence

from isosim.caches import cached
from isosim.machines.systolic.units.parts.tiling import Tiling
from isosim.models.technologies.logic import Logic, Path
from isosim.models.words import ceil_div


def adder_stages(modulus: int, adder_bits: int) -> int:
    """The cycles of one pass through an addition, wherever in the core it stands."""
    return ceil_div(modulus.bit_length(), adder_bits)


def chunk_adder(bits: int, block_bits: int) -> Logic:
    """An isosim_chunk_adder: one carry chain, or two for each block and a selection."""
    if block_bits >= bits:
        return Logic.additions(bits, block_bits)
    # The second chain subtracts, and so needs a gate to invert each bit of its operand.
    return Logic.additions(2 * bits, block_bits) + Logic(selectors=2 * bits)


def chunk_path(bits: int, block_bits: int, *, takes_carry: bool = True) -> Path:
    """Through `chunk_adder`. If no carry enters it, its lowest block has nothing to select."""
    if block_bits >= bits:
        return Path.addition(bits)
    selected_bits = bits if takes_carry else bits - block_bits
    # The carries between blocks become a tree of LUTs, and then cross the whole sum to select.
    blocks = ceil_div(bits, block_bits)
    carries = Path.selection(blocks) + Path(selected_blocks=blocks)
    return Path.addition(block_bits) + carries + Path(gates=1, fanout=selected_bits)


@cached(64)
def stages(
    count: int, chunk_bits: int, block_bits: int, *, keeps_left: bool, waiting_operands: int = 2
) -> Logic:
    """An isosim_adder_stages, which adds `count` chunks, one in each cycle.

    A chunk of an operand waits for its stage, unless it is a constant. Its sum then waits for the
    last stage, and so may the left operand.
    """
    logic = count * chunk_adder(chunk_bits, block_bits)
    for stage in range(count):
        logic += waiting_operands * Logic.delay(chunk_bits, stage)
        logic += (1 + keeps_left) * Logic.delay(chunk_bits, count - stage)
    return logic


def sum_of(form: Tiling, term_bits: Sequence[int], bits: int) -> Logic:
    """An isosim_sum of terms of these widths, whose result has so many `bits`."""
    if len(term_bits) == 1:
        return Logic()
    if form.carry_chains:  # Each addition is as wide as the wider of its two terms.
        return Logic.additions(sum(term_bits) - min(term_bits), bits)
    # Each full adder takes one bit away, until two rows are left.
    return Logic(compressors=sum(sorted(term_bits)[:-2])) + Logic.additions(bits, bits)


def sum_path(form: Tiling, terms: int, bits: int) -> Path:
    """Through `sum_of`."""
    if terms == 1:
        return Path()
    if form.carry_chains:
        return Path.adder_tree(terms, bits)
    return Path.compression(terms) + Path.addition(bits)
