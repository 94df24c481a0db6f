"""What one round of the pipelined multiplier consists of."""

import math
from typing import TYPE_CHECKING, NamedTuple

from isosim.machines.systolic.units.parts.tiling import (
    karatsuba_parts,
    karatsuba_products,
)
from isosim.models.technologies.logic import Logic
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div, pieces

if TYPE_CHECKING:
    from isosim.machines.systolic.units.multiplier.pipelined.kind import PipelinedMultiplier

CARRY_BITS = 4
"""Those that each word of a total has beside its digit."""

# A tree of carry chains also adds bits where only one of its terms has any.
_TREE_OVERLAP = 1.3


class Operand(NamedTuple):
    """What a round multiplies its digit by."""

    bits: int
    rows: int
    """The bits that may be one. In standard cells, only they cost a row of gates."""
    shift: int
    is_constant: bool
    room: float = math.inf
    """Only so many low bits of the product are used."""


def stage_operands(unit: "PipelinedMultiplier", stage: int) -> list[Operand]:
    """Those of one stage's rounds: for the product, perhaps the quotient, and the reduction."""

    def constant(value: int, bits: int, shift: int) -> Operand:
        return Operand(bits, (value % (1 << bits)).bit_count(), shift, is_constant=True)

    bits, reducer, digit = register_bits(unit), unit.reducer, unit.digit_bits
    product = Operand(bits, rows=bits, shift=0, is_constant=False)
    if unit.feeds_back:
        return [product, constant(reducer, reducer.bit_length(), unit.zeros - unit.lag * digit)]
    # The quotient is only needed below R, so each stage has less of it than the last.
    words = unit.rounds - stage * unit.multiplier_interval
    shift = min(unit.zeros, words * digit)
    room = words * digit - shift
    quotient = constant(unit.inverse, min(unit.inverse.bit_length(), room), shift)
    quotient = quotient._replace(room=room)
    return [product, quotient, constant(reducer, reducer.bit_length(), unit.zeros)]


def round_logic(unit: "PipelinedMultiplier", technology: Technology, operand: Operand) -> Logic:
    """One isosim_digit_multiplier. Synthesis removes the bits of a sum that are always zero."""
    digit, form = unit.digit_bits, unit.tiling(technology)
    if unit.karatsuba_levels:  # Each tile is as wide as the digit, and has a register of its own.
        form = form._replace(digit_bits=digit, operand_bits=digit, hold_products=False)
    rows, columns = ceil_div(digit, form.digit_bits), ceil_div(operand.bits, form.operand_bits)
    words = operand.bits / digit + 1

    def sum_bits(layers: int) -> float:
        return words * (digit + math.ceil(math.log2(layers)))

    # A row of tiles makes two layers, in each of which the products do not overlap.
    tile_bits: float = columns * digit + rows * operand.bits
    built_share = 1.0
    if technology.is_cells and operand.is_constant and tile_bits:
        # The bits of a constant's products with a thin row repeat, and synthesis builds each once.
        built_share = min(1.0, rows * 4**form.digit_bits / tile_bits)
    tile_bits *= built_share
    round_bits, halves_bits = sum_bits(2 * rows), min(tile_bits, 2 * sum_bits(rows))
    # The words below a shifted product only pass their digits down.
    total_bits = (digit + CARRY_BITS) * words + operand.shift
    accumulation = Logic.additions(sum_bits(3), digit) + Logic(
        registers=round_bits + total_bits + form.hold_sums * halves_bits,
        selectors=total_bits * (unit.multiplier_interval > 1),
        compressors=(digit + CARRY_BITS) * words,
    )
    further_registers = Logic(registers=form.hold_products * tile_bits)
    if unit.karatsuba_levels:
        squares = (
            _karatsuba(unit, technology, digit, piece, unit.karatsuba_levels)
            for piece in pieces(operand.bits, digit)
        )
        return sum(squares, accumulation + Logic.additions(round_bits, digit))
    if not technology.is_cells:
        # A thin digit's two layers overlap in only a few of the words.
        overlap_bits = min(round_bits, 2 * columns * digit)
        sums = Logic(adders=overlap_bits + (rows - 1) * halves_bits)
        return accumulation + further_registers + sums
    held_operands = digit + (0 if operand.is_constant else operand.bits)
    has_two_sums = form.hold_sums and rows > 1
    tiles = Logic(registers=tile_bits + held_operands * form.hold_operands)
    for row_bits in pieces(digit, form.digit_bits):
        tiles += built_share * Logic.sum_of_rows(row_bits, operand.rows, digit)
    if not operand.is_constant:
        tiles += Logic.partial_products(digit * operand.bits)
    summed_bits = halves_bits if has_two_sums else round_bits
    sums = Logic.additions(round_bits + has_two_sums * halves_bits, digit)
    sums += Logic(compressors=max(0, tile_bits - 2 * summed_bits))
    return accumulation + further_registers + tiles + sums


def _karatsuba(
    unit: "PipelinedMultiplier", technology: Technology, wide: int, narrow: int, levels: int
) -> Logic:
    """One isosim_karatsuba."""
    bits, form = wide + narrow, unit.tiling(technology)
    if not levels:
        columns = ceil_div(narrow, form.operand_bits)
        rows = ceil_div(wide, form.chained * form.digit_bits)
        tile_bits = columns * wide + rows * narrow
        if not technology.is_cells:  # The other registers lie inside the multiplier blocks.
            return Logic(
                registers=bits + (form.hold_products or form.chained > 1) * tile_bits,
                adders=_TREE_OVERLAP * (tile_bits - bits),
            )
        held_bits = bits * (1 + form.hold_operands) + tile_bits * (1 + form.hold_products)
        product = Logic.partial_products(wide * narrow) + Logic.sum_of_rows(wide, narrow, bits)
        return product + Logic(registers=held_bits)
    parts, half = karatsuba_parts(wide, narrow), ceil_div(wide, 2)
    splits = len(parts) == 3
    middle_bits = bits - half if splits else sum(parts[1])
    outer_bits = bits if splits else sum(parts[0])
    registers = sum(map(sum, parts)) + outer_bits + middle_bits + bits
    sums = splits * (2 * half + middle_bits) + bits - half
    own = Logic(registers=registers, compressors=splits * 2 * half) + Logic.additions(sums, wide)
    return sum((_karatsuba(unit, technology, *part, levels - 1) for part in parts), own)


def tiled_products(
    unit: "PipelinedMultiplier", technology: Technology, stage: int
) -> list[tuple[int, int]]:
    """The sides of each of a stage's products that is made of tiles alone."""
    digit, levels, form = unit.digit_bits, unit.karatsuba_levels, unit.tiling(technology)
    operands = stage_operands(unit, stage)
    if levels:
        squares = (piece for operand in operands for piece in pieces(operand.bits, digit))
        return [part for piece in squares for part in karatsuba_products(digit, piece, levels)]
    # Synthesis removes a cascade whose whole product lies above the bits that are used.
    long, short = form.chained * form.digit_bits, form.operand_bits
    return [
        (row_bits, column_bits)
        for operand in operands
        for row, row_bits in enumerate(pieces(digit, long))
        for column, column_bits in enumerate(pieces(operand.bits, short))
        if row * long + column * short < operand.room
    ]


def register_bits(unit: "PipelinedMultiplier") -> int:
    """The width of an operand, which is below 2p."""
    return unit.modulus.bit_length() + 1
