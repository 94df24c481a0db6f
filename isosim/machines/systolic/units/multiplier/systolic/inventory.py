"""What the systolic arrays cost."""

from dataclasses import replace
from typing import TYPE_CHECKING

from isosim.machines.systolic.model.costs.modules import module_cost
from isosim.machines.systolic.units.multiplier.kinds import (
    CountedMultipliers,
    ProbedMultipliers,
    spread,
    unpacked,
)
from isosim.machines.systolic.units.parts.tiling import has_dsp48, product_bits
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.structure import Component
from isosim.models.technologies.technology import Technology

if TYPE_CHECKING:
    from isosim.machines.systolic.units.multiplier.systolic.kind import SystolicArrays


def curve(reduces: bool, depth: int) -> str:
    """The name in `module-costs.csv` of one element of an array, with its share of the lanes."""
    return f"array_word{'' if reduces else '_without_reducer'}_at_depth_{depth}"


def probed(unit: "SystolicArrays", technology: Technology) -> ProbedMultipliers:
    """From Yosys's cost of an element with, and one without, a product with the reducer."""
    radix, whole = unit.radix_bits, unit.reducing_elements
    bare, bits = unit.words - whole, unit.arrays * unit.montgomery_bits
    full = module_cost(curve(True, unit.multiplier_depth), radix)
    reduced = module_cost(curve(False, unit.multiplier_depth), radix)
    luts = {"array": whole * full.luts + bare * reduced.luts}
    ffs = {"array": whole * full.ffs + bare * reduced.ffs}
    blocks = technology.multiplier_blocks(radix, radix)
    dsps = (unit.words + whole) * blocks + _quotient_blocks(unit, technology)
    delay_ns = full.delay_ns
    if not unit.is_friendly:
        # The quotient's two products are about what an element has beyond one without a reducer.
        luts["array"] += 2 * (full.luts - reduced.luts) + radix
        ffs["array"] += radix
        # Its second product comes before the first element's sum, and its first before a product
        # that is made a cycle ahead.
        delay_ns += module_cost("ripple_adder_bit", radix).delay_ns / 2
        if unit.multiplier_depth > 1:
            delay_ns = module_cost(curve(True, 1), radix).delay_ns + reduced.delay_ns / 2
    tile_bits = (unit.words + whole) * product_bits(technology, radix, radix)
    ffs |= unpacked(technology, (unit.multiplier_depth > 1) * tile_bits)
    return ProbedMultipliers(
        tuple(Component(f"array {index}", luts, ffs, dsps) for index in range(unit.arrays)),
        {"cells": delay_ns, "between_dsps": max(blocks, 1) ** 0.5 - 1, **spread(bits)},
        bits,
        _parameters(unit),
    )


def counted(unit: "SystolicArrays", technology: Technology) -> CountedMultipliers:
    """The arrays, and the selection of the lane whose product is collected."""
    radix, bits = unit.radix_bits, unit.modulus.bit_length() + 1
    # A lane holds two operands and a product, and shifts one operand.
    lanes = 2 * (3 * held(unit.montgomery_bits) + Logic(selectors=unit.montgomery_bits))
    # An element holds a digit, a quotient, two words of B, a sum and a carry. It selects its
    # word of B twice, and clears the sum in a product's first round.
    elements = unit.words * Logic(registers=6 * radix + 4, selectors=3 * radix)
    array = lanes + elements + _arithmetic(unit, technology)
    dsps = (unit.words + unit.reducing_elements) * technology.multiplier_blocks(radix, radix)
    if not unit.is_friendly:
        array += _quotient(unit, technology)
        dsps += _quotient_blocks(unit, technology)
    selector = Logic(registers=bits, selectors=(unit.multipliers - 1) * bits)
    components = [
        array.component(f"array {index}", technology)._replace(dsps=dsps)
        for index in range(unit.arrays)
    ]
    components.append(selector.component("product selector", technology))
    return CountedMultipliers(tuple(components), _paths(unit, technology), _parameters(unit))


def _quotient_blocks(unit: "SystolicArrays", technology: Technology) -> int:
    """Those of isosim_quotient: the lower half of one product, and the whole of another."""
    radix = unit.radix_bits
    if unit.is_friendly or technology.multiplier is None:
        return 0
    wide, narrow = technology.multiplier
    lower_half = sum(
        technology.multiplier_blocks(min(narrow, radix - row), min(wide, radix - column))
        for row in range(0, radix, narrow)
        for column in range(0, radix, wide)
        if radix - row - column >= (technology.least_product_bits if has_dsp48(technology) else 1)
    )
    return lower_half + technology.multiplier_blocks(radix, radix)


def _quotient(unit: "SystolicArrays", technology: Technology) -> Logic:
    radix = unit.radix_bits
    logic = Logic(registers=radix, selectors=radix / 3) + Logic.additions(radix, radix)
    if technology.is_cells:
        low_word = unit.modulus % (1 << radix)
        quotient = Logic.sum_of_rows(unit.inverse.bit_count(), radix / 2, radix)
        return logic + quotient + Logic.sum_of_rows(low_word.bit_count(), radix, 2 * radix)
    further_tiles = _quotient_blocks(unit, technology) - 2
    return logic + Logic(adders=1.5 * further_tiles * radix)


def _arithmetic(unit: "SystolicArrays", technology: Technology) -> Logic:
    """The products and sums of one array."""
    radix, is_deep = unit.radix_bits, unit.multiplier_depth > 1
    if technology.is_cells:
        # Synthesis sees the reducer, so only its ones cost a row of gates.
        width, one_word = 2 * radix, Logic.additions(radix, 2 * radix)
        reductions = (
            Logic.sum_of_rows(word.bit_count(), radix, width) for word in unit.reducer_words
        )
        product = Logic.partial_products(radix * radix) + Logic.sum_of_rows(radix, radix, width)
        # The total is twice as wide as a word. At depth 1 the product has no addition of its own.
        total = Logic(compressors=(2 if is_deep else 3) * radix) + (1 + is_deep) * one_word
        held_products = (unit.words + unit.nonzero_words) * Logic(registers=is_deep * 2 * radix)
        joining = unit.nonzero_words * (Logic(compressors=2 * radix) + one_word)
        return sum(reductions, unit.words * (product + total) + joining + held_products)
    products = unit.words + unit.reducing_elements
    tiles = technology.multiplier_blocks(radix, radix)
    # Each product is added to the total. Each further tile overlaps the others by a word.
    return Logic(adders=products * (2 + 1.5 * (tiles - 1)) * radix + unit.words * radix)


def _paths(unit: "SystolicArrays", technology: Technology) -> dict[str, Path]:
    paths = _element_paths(unit, technology)
    if unit.is_friendly:
        return paths
    radix = unit.radix_bits
    if technology.is_cells:
        product = Path.product(radix // 2, radix)
        total = Path.compression(4) + Path.addition(2 * radix)
    else:
        tiles = technology.multiplier_blocks(radix, radix)
        product = Path(multipliers=1, multiplier_outputs=1, fanout=(tiles - 1) * radix)
        product += Path.adder_tree(tiles, radix * (tiles > 1))
        total = Path.adder_tree(4, 2 * radix)
    paths["quotient's carry"] = product + Path(additions=1) + total
    if unit.multiplier_depth > 1:  # The first element multiplies it in the cycle that makes it.
        paths["quotient"] = product + replace(paths["multiplier"], gates=0, fanout=0)
    return paths


def _element_paths(unit: "SystolicArrays", technology: Technology) -> dict[str, Path]:
    radix = unit.radix_bits
    if technology.is_cells:
        product = Path.product(radix, radix)
        total = Path.compression(4) + Path.addition(2 * radix)
    else:
        tiles = technology.multiplier_blocks(radix, radix)
        # A word goes out to each further tile, and that tile's product has to come back.
        further_tiles = Path(fanout=(tiles - 1) * radix)
        product = further_tiles + Path(multipliers=1)
        total = Path(multiplier_outputs=1) + further_tiles + Path.adder_tree(4 * tiles, 2 * radix)
    if unit.multiplier_depth == 1 and technology.is_cells:
        # Synthesis puts the whole sum into the compressor tree of the product with B. The finished
        # product with the reducer, which has a row for each one bit, enters that tree at its top.
        tree = Path.product(radix + 3, radix)
        rows = max(word.bit_count() for word in unit.reducer_words)
        return {"multiplier": Path.compression(rows) + Path.addition(2 * radix) + tree}
    if unit.multiplier_depth == 1:
        return {"multiplier": product + total}
    # The product is made a cycle ahead, from a word of B that is still being selected.
    return {"multiplier": Path(gates=2, fanout=radix) + product, "multiplier's sum": total}


def _parameters(unit: "SystolicArrays") -> dict[str, float]:
    return {
        "multipliers": unit.multipliers,
        "radix_bits": unit.radix_bits,
        "dropped_words": unit.words - unit.reducing_elements,
        **({"array_depth": unit.multiplier_depth} if unit.multiplier_depth > 1 else {}),
        **({} if unit.is_friendly else {"quotient_products": 1}),
    }
