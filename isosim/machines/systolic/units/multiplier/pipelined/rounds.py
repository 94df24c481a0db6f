"""What one round of the pipelined multiplier, an isosim_digit_multiplier, consists of."""

import math
from collections import Counter
from typing import NamedTuple

from isosim.caches import cached
from isosim.machines.systolic.units.parts.sums import sum_of, sum_path
from isosim.machines.systolic.units.parts.tiling import Tiling, karatsuba_parts, karatsuba_squares
from isosim.models.technologies.logic import Logic, Path
from isosim.models.technologies.technology import Technology, Tile
from isosim.models.words import ceil_div, pieces

CARRY_BITS = 4
"""Those that each word of a total has beside its digit."""


class Round(NamedTuple):
    """The hardware for total = (total >> digit_bits) + (digit × operand << shift)."""

    digit_bits: int
    operand_bits: int
    form: Tiling
    is_folded: bool
    """Whether it may also continue its own total, and not only that of the stage before."""
    karatsuba_levels: int = 0
    shift: int = 0
    constant: int | None = None
    """The operand, if that never changes."""
    used_bits: float = math.inf
    """Only so many low bits of the product are used."""

    @property
    def layers(self) -> int:
        """The numbers that the tiles' products make up, if those in each do not overlap."""
        if self.karatsuba_levels:
            return 2
        row_bits = min(self.digit_bits, self.form.row_bits)
        span = 1 + ceil_div(row_bits, self.form.operand_bits)
        return span * ceil_div(self.digit_bits, row_bits)


@cached(256)
def round_logic(one: Round, technology: Technology) -> Logic:
    """Its products, the sum of their layers, and the total."""
    digit, form, layers = one.digit_bits, one.form, one.layers
    words = one.operand_bits / digit + 1

    def sum_bits(terms: float) -> float:
        """Synthesis removes the bits of each word's sum that are always zero."""
        return words * (digit + math.log2(terms))

    if one.karatsuba_levels:
        products = _squares(one, technology)
        product_bits: float = 2 * one.operand_bits
    else:
        products, product_bits = _tiles(one, technology)
    # The layers are summed in two halves, and then those.
    round_bits = sum_bits(layers)
    terms_a_bit = product_bits / max(1, one.operand_bits)
    halves_bits = min(product_bits, 2 * sum_bits(max(1, terms_a_bit / 2)))
    # A thin digit's layers overlap in only a few of the words.
    overlap_bits = min(round_bits, 2 * ceil_div(one.operand_bits, form.operand_bits) * digit)
    if form.carry_chains:
        sums = Logic(adders=overlap_bits + (layers / 2 - 1) * halves_bits)
    else:
        has_two_sums = form.hold_sums and layers > 2
        summed_bits = halves_bits if has_two_sums else round_bits
        sums = Logic.additions(overlap_bits + has_two_sums * halves_bits, digit)
        sums += Logic(compressors=max(0, product_bits - 2 * summed_bits))
    # The words below a shifted product only pass their digits down.
    total_bits = sum_bits(2 * layers) + one.shift
    # Each word has its own flag for the selection.
    flags = one.is_folded * technology.built_copies(math.ceil(words + one.shift / digit))
    total = Logic.additions(sum_bits(4), digit) + Logic(
        registers=form.hold_sums * halves_bits + round_bits + total_bits + flags,
        selectors=one.is_folded * total_bits,
        compressors=CARRY_BITS * words,  # Only there does the carry join the two other terms.
        half_adders=digit * words,
    )
    return products + sums + total


def round_paths(one: Round, technology: Technology) -> dict[str, Path]:
    """The longest one through each of its levels of registers, by the end of the path's name."""
    digit, form, word_bits = one.digit_bits, one.form, one.digit_bits + CARRY_BITS
    total = Path(gates=1, fanout=word_bits) + Path.compression(4) + Path.addition(word_bits)
    if one.karatsuba_levels:
        *_, side = karatsuba_squares(digit, one.karatsuba_levels)
        tiles = ceil_div(side, form.row_bits) * ceil_div(side, form.operand_bits)
        paths = _tile_paths(side, side, form, technology)
        paths["'s sum"] += Path(fanout=(tiles - 1) * side) + sum_path(form, max(tiles, 2), 2 * side)
        paths["'s joining"] = Path.compression(3) + Path.addition(3 * digit // 2)
    else:
        paths = _tile_paths(digit, one.operand_bits, form, technology)
        terms = max(ceil_div(one.layers, 2), 2) if form.hold_sums else one.layers
        paths["'s sum"] += sum_path(form, terms, word_bits)
    return paths | {"'s total": total}


def _tile_paths(digit: int, operand: int, form: Tiling, technology: Technology) -> dict[str, Path]:
    """Through the tiles of digit × operand, and from there to where their sum begins."""
    columns = ceil_div(operand, form.operand_bits)
    # The digit goes to every tile of its row, unless each has its own register for it.
    is_local = form.hold_operands and technology.built_copies(columns + 1) > 1
    product = technology.product_path(min(digit, form.digit_bits), form.operand_bits)
    paths = {
        "": Path(fanout=0 if is_local else operand) + product,
        # A further register takes the blocks' products over, near their sum.
        "'s sum": Path(multiplier_outputs=product.multipliers * (not form.hold_products)),
    }
    if form.chained > 1:  # The products pass the adders of their blocks before the next register.
        blocks = min(form.chained, ceil_div(digit, form.digit_bits))
        cascade = Path(multiplier_outputs=blocks, further_blocks=blocks - 1)
        paths |= {"'s cascade": cascade} if form.hold_products else {"": paths[""] + cascade}
    return paths


def _tiles(one: Round, technology: Technology) -> tuple[Logic, float]:
    """The isosim_dsp_chains of digit × operand, and the bits of all their products."""
    form, logic, product_bits, built_bits = one.form, Logic(), 0, 0.0
    columns = {
        low: Tile(bits, one.constant and (one.constant >> low) % (1 << bits))
        for low, bits in _placed(one.operand_bits, form.operand_bits)
    }
    rows = _placed(one.digit_bits, form.row_bits)
    for row_low, row_bits in rows:
        # Synthesis removes a cascade whose whole product lies above the bits that are used.
        tiles = [tile for low, tile in columns.items() if row_low + low < one.used_bits]
        product_bits += sum(row_bits + tile.bits for tile in tiles)
        built_bits += technology.built_products(row_bits, tiles)
        for tile, copies in Counter(tiles).items():
            built = copies if tile.constant is None else technology.built_copies(copies)
            logic += built * technology.product(row_bits, *tile)
    operand_bits = one.operand_bits * technology.built_copies(len(rows)) * (one.constant is None)
    factor_bits = one.digit_bits * technology.built_copies(len(columns)) + operand_bits
    logic += Logic(block_registers=form.hold_operands * factor_bits + built_bits)
    if form.hold_products:  # Only blocks that can be chained have a second such register inside.
        inside = built_bits if form.chained > 1 else 0
        logic += Logic(block_registers=inside, registers=built_bits - inside)
    return logic, product_bits


def _placed(bits: int, piece_bits: int) -> list[tuple[int, int]]:
    """The lowest bit and the width of each of a number's pieces."""
    return list(zip(range(0, bits, piece_bits), pieces(bits, piece_bits), strict=True))


def _squares(one: Round, technology: Technology) -> Logic:
    """An isosim_karatsuba for each piece of the operand. They share the digit's parts."""
    digit, levels = one.digit_bits, one.karatsuba_levels
    logic = Logic(registers=sum(sum(karatsuba_squares(digit, done + 1)) for done in range(levels)))
    for bits, copies in Counter(pieces(one.operand_bits, digit)).items():
        logic += copies * _karatsuba(digit, bits, levels, one.form, technology)
    return logic


def _karatsuba(wide: int, narrow: int, levels: int, form: Tiling, technology: Technology) -> Logic:
    """One isosim_karatsuba, without the registers of the wide factor's parts."""
    bits = wide + narrow
    if not levels:
        tiles, _ = _tiles(Round(wide, narrow, form, is_folded=False), technology)
        columns = pieces(narrow, form.operand_bits)
        terms = [row + column for row in pieces(wide, form.row_bits) for column in columns]
        return tiles + sum_of(form, terms, bits) + Logic(registers=bits)
    parts, half = karatsuba_parts(wide, narrow), ceil_div(wide, 2)
    splits = len(parts) == 3
    middle_bits = bits - half if splits else sum(parts[1])
    outer_bits = bits if splits else sum(parts[0])
    registers = sum(map(min, parts)) + outer_bits + middle_bits + bits
    sums = splits * (2 * half + middle_bits) + bits - half
    own = Logic(registers=registers, compressors=splits * 2 * half) + Logic.additions(sums, wide)
    return sum((_karatsuba(*part, levels - 1, form, technology) for part in parts), own)
