"""What a pipeline consists of: each stage's product, its sum, and the resolution of that."""

from collections import Counter
from dataclasses import replace

from isosim.caches import cached
from isosim.machines.systolic.units.multiplier.folding.pipeline.parts import (
    Hardware,
    RowSum,
    ones,
    resolver,
    tile_rows,
)
from isosim.machines.systolic.units.multiplier.folding.pipeline.products import (
    SUBTRACTED_IN_JOINING,
    Product,
)
from isosim.machines.systolic.units.multiplier.folding.pipeline.stages import Row, Stage
from isosim.machines.systolic.units.multiplier.folding.pipeline.sums import Grid
from isosim.machines.systolic.units.parts.sums import chunk_adder, chunk_path
from isosim.machines.systolic.units.parts.tiling import karatsuba_squares
from isosim.machines.systolic.units.unit import STARTS
from isosim.models.technologies.energy import Duty
from isosim.models.technologies.inventory import Inventory
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div


@cached(64)
def inventory(stages: tuple[Stage, ...], interval: int, technology: Technology) -> Inventory:
    """Of the pipeline with these stages. Its duties take each pass for one of the `STARTS`."""
    components, paths, duties = dict[str, Logic](), dict[str, Path](), dict[str, Duty]()
    carries = 0  # The mask of those that the last number has.
    digits = 1  # The values that come to a stage's sum in one pass.
    for number, stage in enumerate(stages):
        name = f"multiplier's reduction {number}" if number else "multiplier's product"
        built = Hardware(Logic(), (), {})
        if stage.product:
            built = _product_rows(stage.product, stage.step and stage.step.odd_constant, technology)
            components[f"{name}/rows"], built = built.logic, built._replace(logic=Logic())
            duties[f"{name}/rows"] = Duty({STARTS: stage.product.digits}, loads={STARTS: 1})
            digits = max(digits, stage.product.digits)
        if stage.sum_cycles:
            masks = [*built.masks, *(_mask(row, stage, carries) for row in stage.rows)]
            total = RowSum(stage.grid, masks, stage.sum_cycles, stage.subtracted, stage.accumulates)
            built = built.then(total.built("sum", built.arrival, technology))
        carries = built.masks[-1]
        if stage.resolving_cycles:
            built = built.then(resolver("carries", stage.grid, stage.resolving_cycles, technology))
        ages = stage.end - stage.start
        # What follows a product sees its unfinished totals, up to the first gated register.
        duties[name] = Duty({STARTS: digits}, loads={STARTS: 1})
        components[name] = built.logic + _waiting(stage, stages, interval)
        components[name] += Logic(registers=ages - _merged_registers(stage))
        if technology.gates_clocks:
            components[name] = replace(components[name], enables=components[name].registers)
            digits = 1 if stage.end > stage.sum_start else digits
        paths |= {f"{name}: {end}": path for end, path in built.paths.items()}
    return Inventory(components, paths, duties=duties)


def _mask(row: Row, stage: Stage, carries: int) -> int:
    step, mask = stage.step, 0
    assert step
    if row.source == "part":
        mask = ones(step.part.bits, row.shift)
    elif row.source == "rounding":
        mask = step.rounding
    elif step.keep and row.source == "number":
        mask = ones(step.keep.bits)
    elif step.keep and row.source == "carries":
        mask = carries >> step.keep.low
    return mask & ones(step.bits)


def _waiting(stage: Stage, stages: tuple[Stage, ...], interval: int) -> Logic:
    """The isosim_delay of what a step keeps."""
    if not (stage.step and (keep := stage.step.keep)):
        return Logic()
    cycles = stage.sum_start - stages[keep.number].end
    if interval == 1:
        return Logic.delay(keep.bits, cycles)
    return held(keep.bits * ceil_div(cycles, interval))


def _merged_registers(stage: Stage) -> int:
    """Digits that have left an accumulator are shifted on, and may be copied unchanged too.

    Both registers of such a bit then have the same input, and synthesis keeps one.
    """
    product = stage.product
    if not product or stage.rows or stage.accumulates or stage.end == stage.sum_start:
        return 0
    return min([(product.digits - 1) * product.digit_bits, *product.grid.cuts])


def _product_rows(product: Product, constant: int | None, technology: Technology) -> Hardware:
    """An isosim_product_rows."""
    digit, b_bits = product.digit_bits, product.b_bits
    if product.leaves_joining:
        built = _three_products(product, digit, product.levels, technology)
    elif product.levels:
        square = _square(product, digit, product.levels, technology)
        # Synthesis builds the digit's halves and their sums once for all the squares.
        shared = _halves(product, digit, product.levels)
        logic = product.digits * square.logic + (1 - product.digits) * shared
        built = Hardware(logic, (ones(digit + b_bits), ones(b_bits, digit)), square.paths)
    else:
        built = tile_rows(product, (digit, b_bits), technology, constant)
    inputs = Logic(registers=product.holds_inputs * (digit + b_bits))
    if product.digits > 1:
        built = built.then(_accumulator(product, built, technology))
        inputs = Logic(registers=product.a_bits, selectors=product.a_bits - digit)
        inputs += held(b_bits * (constant is None))
    placed = [(mask >> product.low << product.shift) & ones(product.bits) for mask in built.masks]
    return built._replace(logic=built.logic + inputs, masks=placed)


def _accumulator(product: Product, digit_rows: Hardware, technology: Technology) -> Hardware:
    """With the registers of the digits that have left it."""
    digit, bits = product.digit_bits, product.digit_bits + product.b_bits
    grid = product.grid._replace(bits=bits, digits=0, digit_bits=0)
    total = RowSum(grid, digit_rows.masks, product.accumulating_cycles, (), True, shift=digit)
    built = total.built("total", digit_rows.arrival, technology)
    # Bits outside those that are used need no register, nor does the digit that is shifted out.
    done_bits = (product.digits - 1) * digit
    unused_bits = max(0, bits - max(digit, product.grid.bits - product.shift - done_bits))
    registers = max(0, done_bits - product.low) - unused_bits - digit
    carries = sum(ones(grid.carry_bits, cut) for cut in product.grid.cuts)
    paths = {**built.paths, "digits": Path(gates=1, fanout=product.a_bits)}
    return Hardware(built.logic + Logic(registers), (ones(done_bits + bits), carries), paths)


def _halves(product: Product, bits: int, levels: int) -> Logic:
    """What so many levels of Karatsuba's method make of one factor."""
    if not levels:
        return Logic()
    parts = Counter(karatsuba_squares(bits, 1))
    logic = Logic(registers=sum(parts.elements()))
    logic += chunk_adder(ceil_div(bits, 2), product.pace.segment_bits)
    return sum((count * _halves(product, part, levels - 1) for part, count in parts.items()), logic)


def _three_products(product: Product, bits: int, levels: int, technology: Technology) -> Hardware:
    """One level of an isosim_karatsuba_square, up to the rows that join them."""
    logic, half = 2 * _halves(product, bits, 1), ceil_div(bits, 2)
    paths = {
        f"level {levels}'s halves": chunk_path(half, product.pace.segment_bits, takes_carry=False)
    }
    for part, count in Counter(karatsuba_squares(bits, 1)).items():  # The last is the slowest.
        square = _square(product, part, levels - 1, technology)
        logic += count * square.logic
        paths |= square.paths
    middle = (ones(2 * side, half) for side in (half, half + 1, bits - half))
    return Hardware(logic, (ones(2 * bits), *middle), paths)


def _square(product: Product, bits: int, levels: int, technology: Technology) -> Hardware:
    """An isosim_karatsuba_square. The low bits of three joined products only wait."""
    segment, low = product.pace.segment_bits, ceil_div(bits, 2) if levels else 0
    grid = Grid(2 * bits - low, segment, segment, product.carry_bits)
    if levels:
        built = _three_products(product, bits, levels, technology)
        masks = [mask >> low for mask in built.masks]
        total = RowSum(grid, masks, product.joining_cycles, SUBTRACTED_IN_JOINING)
        resolving_cycles = product.pace.resolving_cycles
    else:
        built = tile_rows(product, (bits, bits), technology)
        total = RowSum(grid, built.masks, product.square_sum_cycles)
        resolving_cycles = product.square_resolving_cycles
    built = built.then(total.built(f"level {levels}'s sum", built.arrival, technology))
    built = built.then(resolver(f"level {levels}'s carries", grid, resolving_cycles, technology))
    return built._replace(logic=built.logic + Logic.delay(low, total.cycles + resolving_cycles))
