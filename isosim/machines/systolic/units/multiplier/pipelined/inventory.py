"""What the pipelined multiplier costs."""

from typing import TYPE_CHECKING

from isosim.machines.systolic.model.costs.modules import module_cost
from isosim.machines.systolic.units.multiplier.kinds import (
    ARRAY_BITS_A_DSP,
    CountedMultipliers,
    ProbedMultipliers,
    spread,
    unpacked,
)
from isosim.machines.systolic.units.multiplier.pipelined.paths import FINAL_SUM, paths, select_bits
from isosim.machines.systolic.units.multiplier.pipelined.rounds import (
    CARRY_BITS,
    register_bits,
    round_logic,
    stage_operands,
    tiled_products,
)
from isosim.machines.systolic.units.parts.sums import chunk_adder, stages
from isosim.machines.systolic.units.parts.tiling import (
    CARRY_SELECT_BITS,
    product_bits,
)
from isosim.models.technologies.logic import Logic, held
from isosim.models.technologies.structure import Component
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div

if TYPE_CHECKING:
    from isosim.machines.systolic.units.multiplier.pipelined.kind import PipelinedMultiplier


def curve(folded: bool, depth: int) -> str:
    """The name in `module-costs.csv` of one bit of a round's hardware."""
    return f"{'folded_' if folded else ''}digit_product_bit_at_depth_{depth}"


def probed(unit: "PipelinedMultiplier", technology: Technology) -> ProbedMultipliers:
    """From Yosys's cost of one bit of a round, and of the final sum."""
    bits, is_folded = register_bits(unit), unit.multiplier_interval > 1
    form, widest = unit.tiling(technology), unit.widest_product
    row = module_cost(curve(is_folded, unit.multiplier_depth), widest)
    components = []
    for index in range(unit.stages):
        operands, left = stage_operands(unit, index), _digits_left(unit, index)
        if unit.karatsuba_levels:
            # These are plain registers and carry chains, which cost about a LUT a bit.
            rounds = sum((round_logic(unit, technology, operand) for operand in operands), Logic())
            luts, ffs = rounds.adders + rounds.selectors + rounds.compressors, rounds.registers
        else:
            # A total's words cost about half a row's bits even where nothing is multiplied.
            row_bits = sum(
                operand.bits + operand.shift / 2 * (not unit.feeds_back) for operand in operands
            )
            luts, ffs = row_bits * row.luts, row_bits * row.ffs
        luts += is_folded * left
        ffs += bits + left + _waiting_digit_bits(unit)
        dsps = _stage_blocks(unit, technology, index)
        tile_bits = sum(
            product_bits(technology, *sides) for sides in tiled_products(unit, technology, index)
        )
        registers = {"array": ffs, **unpacked(technology, unit.multiplier_depth * tile_bits)}
        components.append(Component(f"multiplier stage {index}", {"array": luts}, registers, dsps))
    if unit.final_stages:  # Each stage is one plain carry chain.
        final_luts = module_cost("final_sum_bit", CARRY_SELECT_BITS).luts
        final_ns = module_cost("ripple_adder_bit", ceil_div(bits, unit.final_stages)).delay_ns
    else:
        final_luts = module_cost("final_sum_bit", min(bits, 768)).luts
        final_ns = module_cost("final_sum_bit", bits).delay_ns
    final_ffs = _final_sum(unit, technology).registers
    components.append(Component(FINAL_SUM, {"array": bits * final_luts}, {"array": final_ffs}))
    array_bits = ARRAY_BITS_A_DSP * sum(component.dsps for component in components)
    dsps = components[0].dsps
    cascade = min(ceil_div(widest, form.digit_bits), form.chained)
    # The longest carry chain joins the parts of Karatsuba's first level.
    joining = module_cost("ripple_adder_bit", 3 * unit.digit_bits // 2)
    joining_ns = joining.delay_ns if unit.karatsuba_levels else 0
    # Yosys's delays leave out the wires that take a digit to every block of its stage. Without a
    # register before the blocks, they share the product's cycle.
    crossed = (array_bits,) if form.hold_operands else (array_bits, ARRAY_BITS_A_DSP * dsps)
    path = {"cells": max(row.delay_ns, final_ns, joining_ns), "between_dsps": cascade**0.5 - 1}
    return ProbedMultipliers(
        tuple(components), path | dict(spread(*crossed)), array_bits, _parameters(unit)
    )


def counted(unit: "PipelinedMultiplier", technology: Technology) -> CountedMultipliers:
    """Each stage has the two operands, and a round for each of the multiplier's totals."""
    bits, is_folded = register_bits(unit), unit.multiplier_interval > 1
    components = []
    for index in range(unit.stages):
        left = _digits_left(unit, index)
        rounds = (round_logic(unit, technology, operand) for operand in stage_operands(unit, index))
        own = Logic(registers=left + _waiting_digit_bits(unit), selectors=is_folded * left)
        component = sum(rounds, held(bits) + own).component(f"multiplier stage {index}", technology)
        components.append(component._replace(dsps=_stage_blocks(unit, technology, index)))
    components.append(_final_sum(unit, technology).component(FINAL_SUM, technology))
    parameters = _parameters(unit) | {"digit_bits": unit.digit_bits}
    return CountedMultipliers(tuple(components), paths(unit, technology), parameters)


def _waiting_digit_bits(unit: "PipelinedMultiplier") -> int:
    """Each digit of the product waits for its round of the reduction, unless that feeds back."""
    return 0 if unit.feeds_back else (2 * unit.round_cycles - 1) * unit.digit_bits


def _final_sum(unit: "PipelinedMultiplier", technology: Technology) -> Logic:
    """The registers in which the first total waits for the second, and the sum of both."""
    bits, digit = register_bits(unit), unit.digit_bits
    first_total = bits + CARRY_BITS * (1 + ceil_div(bits, digit))
    waited_cycles = (unit.totals - 1) * unit.round_cycles
    waiting = first_total * ceil_div(waited_cycles, unit.multiplier_interval)
    if unit.feeds_back:
        last_digits = (ceil_div(cycles, unit.multiplier_interval) for cycles in range(1, unit.lag))
        waiting += digit * sum(last_digits)
    # On an FPGA a round's full adders share a LUT with its selector, and these do not.
    full_adders = Logic(compressors=bits, selectors=0 if technology.is_cells else bits)
    logic = held(waiting) + full_adders + Logic(adders=first_total - bits)
    if not unit.final_stages:
        return logic + held(bits) + chunk_adder(bits, select_bits(unit, technology))
    chunk = ceil_div(bits, unit.final_stages)
    return logic + held(2 * bits) + stages(unit.final_stages, chunk, chunk, keeps_left=False)


def _digits_left(unit: "PipelinedMultiplier", stage: int) -> int:
    """The bits of the left operand that a stage still has to hold."""
    return max(0, register_bits(unit) - stage * unit.multiplier_interval * unit.digit_bits)


def _stage_blocks(unit: "PipelinedMultiplier", technology: Technology, stage: int) -> int:
    return sum(
        technology.multiplier_blocks(*sides) for sides in tiled_products(unit, technology, stage)
    )


def _parameters(unit: "PipelinedMultiplier") -> dict[str, float]:
    further = {
        "pipeline_depth": unit.multiplier_depth * (unit.multiplier_depth > 1),
        "karatsuba_levels": unit.karatsuba_levels,
        "general_rounds": int(not unit.feeds_back),
    }
    return {"pipeline_stages": unit.stages} | {name: n for name, n in further.items() if n}
