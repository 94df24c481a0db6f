"""The paths of the pipelined multiplier, in the counted cost model."""

from typing import TYPE_CHECKING

from isosim.machines.systolic.units.multiplier.pipelined.rounds import CARRY_BITS, register_bits
from isosim.machines.systolic.units.parts.sums import chunk_path
from isosim.machines.systolic.units.parts.tiling import (
    CARRY_SELECT_BITS,
    Tiling,
    block_bits,
)
from isosim.models.technologies.logic import Path
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div

if TYPE_CHECKING:
    from isosim.machines.systolic.units.multiplier.pipelined.kind import PipelinedMultiplier

FINAL_SUM = "multiplier's final sum"


def paths(unit: "PipelinedMultiplier", technology: Technology) -> dict[str, Path]:
    """The longest one through each of its register levels."""
    bits, digit, form = register_bits(unit), unit.digit_bits, unit.tiling(technology)
    word_bits = digit + CARRY_BITS
    if unit.final_stages:
        final = Path.addition(ceil_div(bits, unit.final_stages))
    else:
        carries = Path.addition(CARRY_BITS) + Path.compression(3)
        final = carries + chunk_path(bits, select_bits(unit, technology))
    products = {
        "multiplier": _product_path(form, bits, technology),
        "multiplier's sum": _sum_path(form, digit, technology),
    }
    if unit.karatsuba_levels:
        products = _karatsuba_paths(unit, technology)
    return {
        **products,
        "multiplier's total": (
            Path(gates=1, fanout=word_bits) + Path.compression(4) + Path.addition(word_bits)
        ),
        FINAL_SUM: final,
    }


def _karatsuba_paths(unit: "PipelinedMultiplier", technology: Technology) -> dict[str, Path]:
    form, widest = unit.tiling(technology), unit.widest_product
    tiles = ceil_div(widest, form.digit_bits) * ceil_div(widest, form.operand_bits)
    if technology.is_cells:
        grid = Path.compression(tiles) + Path.addition(2 * widest)
    else:
        grid = Path(multiplier_outputs=not form.hold_products, fanout=(tiles - 1) * widest)
        grid += Path.adder_tree(max(tiles, 2), 2 * widest)
    return {
        "multiplier": _product_path(form, widest, technology),
        "multiplier's sum": grid,
        "multiplier's joining": Path.compression(3) + Path.addition(3 * unit.digit_bits // 2),
    }


def _product_path(form: Tiling, bits: int, technology: Technology) -> Path:
    """The digit goes to every tile of its row. Holding the operands leaves that a cycle."""
    if technology.is_cells:
        return Path(fanout=bits) + Path.product(form.digit_bits, form.operand_bits)
    broadcast = Path(fanout=bits)
    return Path(multipliers=1) if form.hold_operands else broadcast + Path(multipliers=1)


def _sum_path(form: Tiling, digit: int, technology: Technology) -> Path:
    """The layers are summed in two halves, and then those."""
    rows, word_bits = ceil_div(digit, form.digit_bits), digit + CARRY_BITS
    layers = max(rows, 2) if form.hold_sums else 2 * rows
    if technology.is_cells:
        return Path.compression(layers) + Path.addition(word_bits)
    # At the greatest depth a register of the fabric has taken the blocks' products over.
    return Path(multiplier_outputs=not form.hold_products) + Path.adder_tree(layers, word_bits)


def select_bits(unit: "PipelinedMultiplier", technology: Technology) -> int:
    """The blocks that the final sum selects between."""
    return block_bits(technology, CARRY_SELECT_BITS, register_bits(unit))
