"""What the pipelined multiplier costs."""

import math
from typing import TYPE_CHECKING, NamedTuple

from isosim.machines.systolic.model.costs.adders import chunk_adder, chunk_path, stages
from isosim.machines.systolic.model.costs.modules import module_cost
from isosim.machines.systolic.model.multiplier import (
    ARRAY_BITS_A_DSP,
    CountedMultipliers,
    ProbedMultipliers,
    spread,
)
from isosim.machines.systolic.model.tiling import (
    CARRY_SELECT_BITS,
    Tiling,
    block_bits,
)
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.structure import Component
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div, pieces

if TYPE_CHECKING:
    from isosim.machines.systolic.model.multipliers.pipelined import PipelinedMultiplier

_FINAL_SUM = "multiplier's final sum"
_CARRY_BITS = 4
"""Those that each word of a total has beside its digit."""


def curve(folded: bool, depth: int) -> str:
    """The name in `module-costs.csv` of one bit of a round's hardware."""
    return f"{'folded_' if folded else ''}digit_product_bit_at_depth_{depth}"


def probed(unit: "PipelinedMultiplier", technology: Technology) -> ProbedMultipliers:
    """From Yosys's cost of one bit of a round, and of the final sum."""
    bits, is_folded = _register_bits(unit), unit.multiplier_interval > 1
    row = module_cost(curve(is_folded, unit.multiplier_depth), unit.digit_bits)
    row_bits, dsps = bits + unit.reducer.bit_length(), _stage_blocks(unit, technology)
    components = [
        Component(
            f"multiplier stage {index}",
            {"array": row_bits * row.luts + is_folded * _digits_left(unit, index)},
            {"array": row_bits * row.ffs + bits + _digits_left(unit, index)},
            dsps,
        )
        for index in range(unit.stages)
    ]
    if unit.final_stages:  # Each stage is one plain carry chain.
        final_luts = module_cost("final_sum_bit", CARRY_SELECT_BITS).luts
        final_ns = module_cost("ripple_adder_bit", ceil_div(bits, unit.final_stages)).delay_ns
    else:
        final_luts = module_cost("final_sum_bit", min(bits, 768)).luts
        final_ns = module_cost("final_sum_bit", bits).delay_ns
    final_ffs = _final_sum(unit, technology).registers
    components.append(Component(_FINAL_SUM, {"array": bits * final_luts}, {"array": final_ffs}))
    array_bits = ARRAY_BITS_A_DSP * unit.stages * dsps
    form = unit.tiling(technology)
    cascade = min(ceil_div(unit.digit_bits, form.digit_bits), form.chained)
    # Yosys's delays leave out the wires that take a digit to every block of its stage. Without a
    # register before the blocks, they share the product's cycle.
    crossed = (array_bits,) if form.hold_operands else (array_bits, ARRAY_BITS_A_DSP * dsps)
    path = {"cells": max(row.delay_ns, final_ns), "between_dsps": cascade**0.5 - 1}
    return ProbedMultipliers(
        tuple(components), path | dict(spread(*crossed)), array_bits, _parameters(unit)
    )


def counted(unit: "PipelinedMultiplier", technology: Technology) -> CountedMultipliers:
    """Each stage has the two operands, a round for the product, and one for the reduction."""
    bits, is_folded = _register_bits(unit), unit.multiplier_interval > 1
    shift = unit.zeros - unit.lag * unit.digit_bits
    product = _Operand(bits, rows=bits, shift=0, is_constant=False)
    reducer = _Operand(unit.reducer.bit_length(), unit.reducer.bit_count(), shift, is_constant=True)
    rounds = _round(unit, technology, product) + _round(unit, technology, reducer)
    components = []
    for index in range(unit.stages):
        left = _digits_left(unit, index)
        stage = rounds + held(bits) + Logic(registers=left, selectors=is_folded * left)
        component = stage.component(f"multiplier stage {index}", technology)
        components.append(component._replace(dsps=_stage_blocks(unit, technology)))
    components.append(_final_sum(unit, technology).component(_FINAL_SUM, technology))
    parameters = _parameters(unit) | {"digit_bits": unit.digit_bits}
    return CountedMultipliers(tuple(components), _paths(unit, technology), parameters)


class _Operand(NamedTuple):
    """What a round multiplies its digit by."""

    bits: int
    rows: int
    """The bits that may be one. In standard cells, only they cost a row of gates."""
    shift: int
    is_constant: bool


def _round(unit: "PipelinedMultiplier", technology: Technology, operand: _Operand) -> Logic:
    """One isosim_digit_multiplier. Synthesis removes the bits of a sum that are always zero."""
    digit, form = unit.digit_bits, unit.tiling(technology)
    rows, columns = ceil_div(digit, form.digit_bits), ceil_div(operand.bits, form.operand_bits)
    words = operand.bits / digit + 1

    def sum_bits(layers: int) -> float:
        return words * (digit + math.ceil(math.log2(layers)))

    # A row of tiles makes two layers, in each of which the products do not overlap.
    tile_bits: float = columns * digit + rows * operand.bits
    built_share = 1.0
    if technology.is_cells and operand.is_constant:
        # The bits of a constant's products with a thin row repeat, and synthesis builds each once.
        built_share = min(1.0, rows * 4**form.digit_bits / tile_bits)
    tile_bits *= built_share
    product_bits, halves_bits = sum_bits(2 * rows), min(tile_bits, 2 * sum_bits(rows))
    # The words below a shifted product only pass their digits down.
    total_bits = (digit + _CARRY_BITS) * words + operand.shift
    accumulation = Logic.additions(sum_bits(3), digit) + Logic(
        registers=product_bits + total_bits + form.hold_sums * halves_bits,
        selectors=total_bits * (unit.multiplier_interval > 1),
        compressors=(digit + _CARRY_BITS) * words,
    )
    further_registers = Logic(registers=form.hold_products * tile_bits)
    if not technology.is_cells:
        # A thin digit's two layers overlap in only a few of the words.
        overlap_bits = min(product_bits, 2 * columns * digit)
        sums = Logic(adders=overlap_bits + (rows - 1) * halves_bits)
        return accumulation + further_registers + sums
    held_operands = digit + (0 if operand.is_constant else operand.bits)
    has_two_sums = form.hold_sums and rows > 1
    tiles = Logic(registers=tile_bits + held_operands * form.hold_operands)
    for row_bits in pieces(digit, form.digit_bits):
        tiles += built_share * Logic.sum_of_rows(row_bits, operand.rows, digit)
    if not operand.is_constant:
        tiles += Logic.partial_products(digit * operand.bits)
    summed_bits = halves_bits if has_two_sums else product_bits
    sums = Logic.additions(product_bits + has_two_sums * halves_bits, digit)
    sums += Logic(compressors=max(0, tile_bits - 2 * summed_bits))
    return accumulation + further_registers + tiles + sums


def _final_sum(unit: "PipelinedMultiplier", technology: Technology) -> Logic:
    """The registers in which the first total waits for the second, and the sum of both."""
    bits, digit = _register_bits(unit), unit.digit_bits
    first_total = bits + _CARRY_BITS * (1 + ceil_div(bits, digit))
    waiting = first_total * ceil_div(unit.round_cycles, unit.multiplier_interval) + sum(
        digit * ceil_div(cycles, unit.multiplier_interval) for cycles in range(1, unit.lag)
    )
    # On an FPGA a round's full adders share a LUT with its selector, and these do not.
    full_adders = Logic(compressors=bits, selectors=0 if technology.is_cells else bits)
    logic = held(waiting) + full_adders + Logic(adders=first_total - bits)
    if not unit.final_stages:
        return logic + held(bits) + chunk_adder(bits, _select_bits(unit, technology))
    chunk = ceil_div(bits, unit.final_stages)
    return logic + held(2 * bits) + stages(unit.final_stages, chunk, chunk, keeps_left=False)


def _paths(unit: "PipelinedMultiplier", technology: Technology) -> dict[str, Path]:
    bits, digit, form = _register_bits(unit), unit.digit_bits, unit.tiling(technology)
    word_bits = digit + _CARRY_BITS
    if unit.final_stages:
        final = Path.addition(ceil_div(bits, unit.final_stages))
    else:
        carries = Path.addition(_CARRY_BITS) + Path.compression(3)
        final = carries + chunk_path(bits, _select_bits(unit, technology))
    return {
        "multiplier": _product_path(form, bits, technology),
        "multiplier's sum": _sum_path(form, digit, technology),
        "multiplier's total": (
            Path(gates=1, fanout=word_bits) + Path.compression(4) + Path.addition(word_bits)
        ),
        _FINAL_SUM: final,
    }


def _product_path(form: Tiling, bits: int, technology: Technology) -> Path:
    """The digit goes to every tile of its row. Holding the operands leaves that a cycle."""
    if technology.is_cells:
        return Path(fanout=bits) + Path.product(form.digit_bits, form.operand_bits)
    broadcast = Path(fanout=bits)
    return Path(multipliers=1) if form.hold_operands else broadcast + Path(multipliers=1)


def _sum_path(form: Tiling, digit: int, technology: Technology) -> Path:
    """The layers are summed in two halves, and then those."""
    rows, word_bits = ceil_div(digit, form.digit_bits), digit + _CARRY_BITS
    layers = max(rows, 2) if form.hold_sums else 2 * rows
    if technology.is_cells:
        return Path.compression(layers) + Path.addition(word_bits)
    # At the greatest depth a register of the fabric has taken the blocks' products over.
    return Path(multiplier_outputs=not form.hold_products) + Path.adder_tree(layers, word_bits)


def _register_bits(unit: "PipelinedMultiplier") -> int:
    return unit.modulus.bit_length() + 1


def _select_bits(unit: "PipelinedMultiplier", technology: Technology) -> int:
    return block_bits(technology, CARRY_SELECT_BITS, _register_bits(unit))


def _digits_left(unit: "PipelinedMultiplier", stage: int) -> int:
    """The bits of the left operand that a stage still has to hold."""
    return max(0, _register_bits(unit) - stage * unit.multiplier_interval * unit.digit_bits)


def _stage_blocks(unit: "PipelinedMultiplier", technology: Technology) -> int:
    operands = _register_bits(unit), unit.reducer.bit_length()
    return sum(technology.multiplier_blocks(unit.digit_bits, bits) for bits in operands)


def _parameters(unit: "PipelinedMultiplier") -> dict[str, float]:
    depth = {"pipeline_depth": unit.multiplier_depth} if unit.multiplier_depth > 1 else {}
    return {"pipeline_stages": unit.stages, **depth}
