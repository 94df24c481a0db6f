"""What a pipeline consists of: each stage's product, its sum, and the resolution of that."""

from collections import Counter

from isosim.caches import cached
from isosim.machines.systolic.units.multiplier.folding.pipeline.parts import (
    Rows,
    RowSum,
    ones,
    resolver,
    resolver_path,
    tile_paths,
    tile_rows,
)
from isosim.machines.systolic.units.multiplier.folding.pipeline.products import (
    SUBTRACTED_IN_JOINING,
    Product,
)
from isosim.machines.systolic.units.multiplier.folding.pipeline.stages import Row, Stage
from isosim.machines.systolic.units.multiplier.folding.pipeline.sums import Grid
from isosim.machines.systolic.units.parts.sums import chunk_adder, chunk_path
from isosim.models.technologies.inventory import Inventory
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div


@cached(64)
def inventory(
    stages: tuple[Stage, ...], interval: int, terms: int, technology: Technology
) -> Inventory:
    """Of the pipeline with these stages."""
    components, paths = dict[str, Logic](), dict[str, Path]()
    carries = list[int]()  # The mask of those that each number is left with.
    for number, stage in enumerate(stages):
        name = f"multiplier's reduction {number}" if number else "multiplier's product"
        own_paths, arrival, (logic, masks) = dict[str, Path](), Path(), Rows(Logic(), ())
        if stage.product:
            constant = stage.step and stage.step.odd_constant
            logic, masks = _product_rows(stage.product, technology, constant, own_paths)
            if stage.product.digits == 1 and not stage.product.levels:
                _, arrival = tile_paths(stage.product, technology)
        if stage.sum_cycles:
            masks = [*masks, *(_mask(row, stage, carries) for row in stage.rows)]
            adds_products = not number and terms > 1
            total = RowSum(stage.grid, masks, stage.sum_cycles, stage.subtracted, adds_products)
            summing, masks = total.built(technology)
            logic += summing + _waiting(stage, stages, interval)
            own_paths |= _sum_paths("sum", total, arrival, technology)
        if stage.resolving_cycles:
            logic += resolver(stage.grid, stage.resolving_cycles)
            own_paths["carries"] = resolver_path(stage.grid, stage.resolving_cycles)
        carries.append(masks[-1])
        components[name] = logic + Logic(registers=stage.end - stage.start)
        paths |= {f"{name}: {end}": path for end, path in own_paths.items()}
    return Inventory(components, paths)


def _mask(row: Row, stage: Stage, carries: list[int]) -> int:
    step, mask = stage.step, 0
    assert step
    if row.source == "part":
        mask = ones(step.part.bits, row.shift)
    elif row.source == "rounding":
        mask = step.rounding
    elif step.keep and row.source == "number":
        mask = ones(step.keep.bits)
    elif step.keep and row.source == "carries":
        mask = carries[step.keep.number] >> step.keep.low
    return mask & ones(step.bits)


def _waiting(stage: Stage, stages: tuple[Stage, ...], interval: int) -> Logic:
    """The isosim_delay of what a step keeps."""
    if not (stage.step and (keep := stage.step.keep)):
        return Logic()
    cycles = stage.sum_start - stages[keep.number].end
    if interval == 1:
        return Logic.delay(keep.bits, cycles)
    return held(keep.bits * ceil_div(cycles, interval))


def _sum_paths(name: str, total: RowSum, arrival: Path, technology: Technology) -> dict[str, Path]:
    first, *others = total.paths(technology)
    return {f"{name} {cycle}": path for cycle, path in enumerate([arrival + first, *others], 1)}


def _product_rows(
    product: Product, technology: Technology, constant: int | None, paths: dict[str, Path]
) -> Rows:
    """An isosim_product_rows. It enters its `paths`."""
    digit, b_bits = product.digit_bits, product.b_bits
    paths["tiles"], arrival = tile_paths(product, technology)
    if product.leaves_joining:
        logic, square_masks = _three_products(product, digit, product.levels, technology, paths)
        masks = list(square_masks)
    elif product.levels:
        squares = ceil_div(b_bits, digit)
        logic = squares * _square(product, digit, product.levels, technology, paths)
        # Synthesis builds the digit's halves and their sums once for all the squares.
        logic += -(squares - 1) * _halves(product, digit, product.levels)
        masks = [ones(digit + b_bits - low, low) for low in (0, digit)]
        arrival = Path()
    else:
        logic, tile_masks = tile_rows(product, (digit, b_bits), technology, constant)
        masks = list(tile_masks)
    if product.digits == 1:
        logic += Logic(registers=product.holds_inputs * (digit + b_bits))
    else:
        grid = product.grid._replace(bits=digit + b_bits, digits=0, digit_bits=0)
        total = RowSum(grid, masks, product.accumulating_cycles, accumulates=True, shift=digit)
        done_bits = product.a_bits - digit
        logic += total.built(technology).logic + held(b_bits * (constant is None))
        logic += Logic(registers=product.a_bits + done_bits, selectors=done_bits)
        paths |= _sum_paths("total", total, arrival, technology)
        paths["digits"] = Path(gates=1, fanout=product.a_bits)
        carries = sum(ones(grid.carry_bits, cut) for cut in product.grid.cuts)
        masks = [ones(product.a_bits + b_bits), carries]
    placed = [(mask >> product.low << product.shift) & ones(product.bits) for mask in masks]
    return Rows(logic, placed)


def _square_parts(bits: int) -> Counter[int]:
    half = ceil_div(bits, 2)
    return Counter((half, bits - half, half + 1))


def _halves(product: Product, bits: int, levels: int) -> Logic:
    """What all levels of Karatsuba's method make of one factor."""
    if not levels:
        return Logic()
    parts = _square_parts(bits)
    logic = Logic(registers=sum(parts.elements()))
    logic += chunk_adder(ceil_div(bits, 2), product.pace.segment_bits)
    return sum((count * _halves(product, part, levels - 1) for part, count in parts.items()), logic)


def _three_products(
    product: Product, bits: int, levels: int, technology: Technology, paths: dict[str, Path]
) -> Rows:
    """One level of an isosim_karatsuba_square, up to the rows that join them."""
    logic, half = 2 * _halves(product, bits, 1), ceil_div(bits, 2)
    for part, count in _square_parts(bits).items():
        logic += count * _square(product, part, levels - 1, technology, paths)
    paths[f"level {levels}'s halves"] = chunk_path(half, product.pace.segment_bits)
    middle = (ones(2 * side, half) for side in (half, half + 1, bits - half))
    return Rows(logic, (ones(2 * bits), *middle))


def _square(
    product: Product, bits: int, levels: int, technology: Technology, paths: dict[str, Path]
) -> Logic:
    """An isosim_karatsuba_square. It enters its `paths`."""
    segment, half, name = product.pace.segment_bits, ceil_div(bits, 2), f"level {levels}'s"
    grid = Grid(2 * bits - (half if levels else 0), segment, segment, product.carry_bits)
    if levels:
        logic, masks = _three_products(product, bits, levels, technology, paths)
        masks = [mask >> half for mask in masks]
        total, arrival = RowSum(grid, masks, product.joining_cycles, SUBTRACTED_IN_JOINING), Path()
        resolving_cycles = product.pace.resolving_cycles
        logic += Logic.delay(half, total.cycles + resolving_cycles)
    else:
        logic, tile_masks = tile_rows(product, (bits, bits), technology)
        _, arrival = tile_paths(product, technology)
        total = RowSum(grid, tile_masks, product.square_sum_cycles)
        resolving_cycles = product.square_resolving_cycles
    paths |= _sum_paths(f"{name} sum", total, arrival, technology)
    paths[f"{name} carries"] = resolver_path(grid, resolving_cycles)
    return logic + total.built(technology).logic + resolver(grid, resolving_cycles)
