"""What the pipelined multiplier consists of."""

from collections.abc import Callable
from typing import NamedTuple

from isosim.machines.systolic.units.multiplier.pipelined.dimensions import PipelineDimensions
from isosim.machines.systolic.units.multiplier.pipelined.rounds import (
    CARRY_BITS,
    Round,
    round_logic,
    round_paths,
)
from isosim.machines.systolic.units.parts.sums import chunk_adder, chunk_path, stages
from isosim.machines.systolic.units.parts.tiling import CARRY_SELECT_BITS, block_bits
from isosim.machines.systolic.units.unit import BUSY, STARTS, STIRRED
from isosim.models.technologies.energy import Duty
from isosim.models.technologies.inventory import Inventory, Parameter
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div


class Factor(NamedTuple):
    """What a stage multiplies its digits by, if that is not the whole right operand."""

    bits: int
    shift: int


def inventory(
    unit: PipelineDimensions,
    technology: Technology,
    name: str = "multiplier",
    factor: Callable[[int], Factor] | None = None,
) -> Inventory:
    """A row of stages, each with the operands and a round for each total, and the final sum."""
    bits, digit, depth = unit.register_bits, unit.digit_bits, unit.multiplier_depth
    is_folded = unit.multiplier_interval > 1
    product = Round(digit, bits, unit.tiling(technology), is_folded, unit.karatsuba_levels)
    # Each digit of the product waits for its round of the reduction, unless that feeds back.
    waiting_digits = 0 if unit.feeds_back else 2 * unit.round_cycles - 1
    components = {}
    for stage in range(unit.stages):
        left_bits = max(0, bits - stage * unit.multiplier_interval * digit)
        # It has a bit for each cycle that a product spends in it.
        registers = left_bits + waiting_digits * digit + unit.multiplier_interval
        own = Logic(registers=registers, selectors=is_folded * left_bits)
        factor_bits, shift = factor(stage) if factor else (bits, 0)
        first = product._replace(operand_bits=factor_bits, shift=shift)
        rounds = first, *reducing_rounds(unit, product, stage)
        components[f"{name} stage {stage}"] = sum(
            (round_logic(one, technology) for one in rounds), held(factor_bits) + own
        )
    paths = {f"{name}{end}": path for end, path in round_paths(product, technology).items()}
    last = f"{name}'s final sum"
    components[last], paths[last] = final_sum(unit, technology)
    parameters = {
        "pipeline_stages": Parameter(unit.stages, "multiplier"),
        "digit_bits": Parameter(digit, "multiplier_interval"),
        "pipeline_depth": Parameter(depth if depth > 1 else 0, "multiplier_depth"),
        "karatsuba_levels": Parameter(unit.karatsuba_levels, "karatsuba_levels"),
        "general_rounds": Parameter(not unit.feeds_back, "prime"),
    }
    working = Duty({BUSY if technology.gates_clocks else STIRRED: 1}, loads={STARTS: 1})
    duties = dict.fromkeys(components, working) | {last: Duty({STARTS: 1})}
    return Inventory(components, paths, parameters, duties=duties)


def reducing_rounds(unit: PipelineDimensions, product: Round, stage: int) -> list[Round]:
    """The rounds of a stage beside its `product`'s: perhaps the quotient's, and the reduction's."""
    digit, reducer = unit.digit_bits, unit.reducer
    reduction = product._replace(operand_bits=reducer.bit_length(), constant=reducer)
    if unit.feeds_back:
        return [reduction._replace(shift=unit.zeros - unit.lag * digit)]
    # The quotient is only needed below R, so each stage has less of it than the last.
    bits_left = (unit.rounds - stage * unit.multiplier_interval) * digit
    shift = min(unit.zeros, bits_left)
    quotient = product._replace(
        operand_bits=min(unit.inverse.bit_length(), bits_left - shift),
        shift=shift,
        constant=unit.inverse,
        used_bits=bits_left - shift,
    )
    return [quotient, reduction._replace(shift=unit.zeros)]


def final_sum(unit: PipelineDimensions, technology: Technology) -> tuple[Logic, Path]:
    """The registers in which the first total waits for the last, and their isosim_final_sum."""
    bits, digit, interval = unit.register_bits, unit.digit_bits, unit.multiplier_interval
    carry_bits = CARRY_BITS * (1 + ceil_div(bits, digit))
    waiting = (bits + carry_bits) * ceil_div((unit.totals - 1) * unit.round_cycles, interval)
    if unit.feeds_back:  # The last digits of the reduction wait as well.
        waiting += digit * sum(ceil_div(cycles, interval) for cycles in range(1, unit.lag))
    # A round's full adders share a LUT with its selector, and these have none to share with.
    logic = held(waiting) + Logic(compressors=bits, selectors=bits, adders=carry_bits)
    if unit.final_stages:
        chunk = ceil_div(bits, unit.final_stages)
        logic += held(2 * bits) + stages(unit.final_stages, chunk, chunk, keeps_left=False)
        return logic, Path.addition(chunk)
    block = block_bits(technology, CARRY_SELECT_BITS, bits)
    path = Path.addition(CARRY_BITS) + Path.compression(3)
    path += chunk_path(bits, block, takes_carry=False)
    # No carry enters the lowest block, so that has one carry chain.
    adder = Logic.additions(block, block) + chunk_adder(bits - block, block)
    return logic + held(bits) + adder, path
