"""What the systolic arrays consist of."""

from dataclasses import replace

from isosim.machines.systolic.units.multiplier.systolic.dimensions import ArrayDimensions
from isosim.machines.systolic.units.parts.sums import sum_of, sum_path
from isosim.machines.systolic.units.unit import BUSY, STARTS
from isosim.models.technologies.energy import Duty
from isosim.models.technologies.inventory import Inventory, Parameter
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div


def inventory(unit: ArrayDimensions, technology: Technology) -> Inventory:
    """The arrays, and the selection of the lane whose product is collected."""
    bits, depth = unit.modulus.bit_length() + 1, unit.multiplier_depth
    # A lane holds two operands and a product, and shifts one operand.
    lane = 3 * held(bits) + Logic(selectors=bits)
    array = 2 * lane + _elements(unit, technology)
    if not unit.is_friendly:
        array += _quotient(unit, technology)
    components = {f"array {index}": array for index in range(unit.arrays)}
    components["product selector"] = Logic(registers=bits) + Logic.selection(bits, unit.multipliers)
    parameters = {
        "multipliers": Parameter(unit.multipliers, "multipliers"),
        "radix_bits": Parameter(unit.radix_bits, "radix_bits"),
        "dropped_words": Parameter(unit.words - unit.reducing_elements, "zero_words"),
        "array_depth": Parameter(depth if depth > 1 else 0, "multiplier_depth"),
        "quotient_products": Parameter(not unit.is_friendly, "prime"),
    }
    # A product loads a lane's B and its result once, and shifts its A in each round.
    loads = (unit.words + 4) / 3 / unit.multipliers
    duties = dict.fromkeys(components, Duty({BUSY: 1 / unit.arrays}, {STARTS: loads}))
    duties["product selector"] = Duty({STARTS: 1})
    return Inventory(components, _paths(unit, technology), parameters, duties=duties)


def _elements(unit: ArrayDimensions, technology: Technology) -> Logic:
    """Those of one array. Each multiplies by its word of B, and most by one of the reducer."""
    radix, form = unit.radix_bits, unit.tiling(technology)
    # An element holds a digit, a quotient, two words of B, a sum and a carry. It selects its
    # word of B twice, and clears the sum in a product's first round.
    logic = unit.words * Logic(registers=6 * radix + 4, selectors=3 * radix)
    product = technology.product(radix, radix)
    if product.blocks:  # Synthesis is kept from seeing the reducer.
        reducing = unit.reducing_elements
        logic += (unit.words + reducing) * product
    else:
        reductions = [technology.product(radix, radix, word) for word in unit.reducer_words if word]
        reducing = len(reductions)
        logic += sum(reductions, unit.words * product)
    terms = [2 * radix, radix, radix]  # The product with B, the sum from above, and the carry.
    logic += (unit.words - reducing) * sum_of(form, terms, 2 * radix)
    logic += reducing * sum_of(form, [*terms, 2 * radix], 2 * radix)
    if form.hold_products:
        rows, columns = ceil_div(radix, form.digit_bits), ceil_div(radix, form.operand_bits)
        held_bits = (rows + columns) * radix
        logic += Logic(block_registers=(unit.words + reducing) * held_bits)
    return logic


def _quotient(unit: ArrayDimensions, technology: Technology) -> Logic:
    """An isosim_quotient: the lower half of one product, and the whole of another."""
    radix, form = unit.radix_bits, unit.tiling(technology)
    lower_half = technology.product(radix, radix, unit.inverse)
    if lower_half.blocks:
        # Synthesis leaves out the blocks that add too few bits to that half.
        blocks = sum(
            technology.multiplier_blocks(
                min(form.digit_bits, radix - row), min(form.operand_bits, radix - column)
            )
            for row in range(0, radix, form.digit_bits)
            for column in range(0, radix, form.operand_bits)
            if radix - row - column >= technology.least_product_bits
        )
        lower_half = replace(lower_half, blocks=blocks)
    else:
        lower_half = 0.5 * lower_half
    carry = technology.product(radix, radix, unit.modulus % (1 << radix))
    own = Logic(registers=radix, selectors=radix / 3) + Logic.additions(radix, radix)
    return own + lower_half + carry


def _paths(unit: ArrayDimensions, technology: Technology) -> dict[str, Path]:
    radix, form = unit.radix_bits, unit.tiling(technology)
    blocks = technology.multiplier_blocks(radix, radix)
    tiles = max(1, blocks)
    # Only the tiles along two diagonals reach any one bit, which is all that full adders wait for.
    terms = tiles if form.carry_chains else round(2 * tiles**0.5 - 1)
    # A word goes out to each further tile, and that tile's product has to come back.
    to_tiles = Path(fanout=(tiles - 1) * radix)
    # Where blocks can be chained, the one product also passes the block of the other.
    outputs = min(2, form.chained) if blocks else 0
    from_tiles = to_tiles + Path(multiplier_outputs=outputs, further_blocks=tiles - 1)

    def product(constant: int | None) -> Path:
        return to_tiles + technology.product_path(radix, radix, constant)

    def total(product_terms: int) -> Path:
        """With the other product's tiles, the sum from above and the carry."""
        return from_tiles + sum_path(form, product_terms + terms + 2, 2 * radix + 1)

    if unit.multiplier_depth > 1:
        # The products are made a cycle ahead, from a word of B that is still being selected.
        multiplier = Path(gates=2, fanout=radix) + product(None)
        paths = {"multiplier": multiplier, "multiplier's sum": total(terms)}
    else:
        # If the product with B is made of gates, its rows are terms of the total. The finished
        # product with the reducer enters that tree at its top.
        densest_word = max(unit.reducer_words, key=int.bit_count)
        tree = total(terms) if blocks else Path(gates=1) + total(radix)
        paths = {"multiplier": product(densest_word) + tree}
    if not unit.is_friendly:
        quotient = product(unit.inverse) + Path(multiplier_outputs=outputs)
        quotient += sum_path(form, terms, radix)
        paths["quotient's carry"] = quotient + Path(additions=1) + sum_path(form, 4, 2 * radix)
        if unit.multiplier_depth > 1:  # The first element multiplies it in the cycle that makes it.
            paths["quotient"] = quotient + technology.product_path(radix, radix)
    return paths
