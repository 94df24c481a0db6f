"""What the pipeline's sums and tiles consist of.

Most bits of a row are always zero, and synthesis builds nothing for them. So a row is given here as
a *mask*: the integer whose ones are the bits that can change.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from isosim.machines.systolic.units.multiplier.folding.pipeline.products import Product
from isosim.machines.systolic.units.multiplier.folding.pipeline.sums import Grid
from isosim.models.technologies.logic import Logic, Path
from isosim.models.technologies.technology import Technology, Tile
from isosim.models.words import ceil_div, low_zeros

# The carry chains that an isosim_carry_resolver gives a carry that comes late.
_PIECE_BITS = 32


def ones(bits: int, low: int = 0) -> int:
    """A mask."""
    return ((1 << bits) - 1) << low


class Hardware(NamedTuple):
    """Some of a pipeline."""

    logic: Logic
    masks: Sequence[int]
    """Of the rows that it makes."""
    paths: Mapping[str, Path]
    """By the ends of their names."""
    arrival: Path = Path()
    """The start of the path that its rows leave it on."""

    def then(self, later: "Hardware") -> "Hardware":
        """With what takes its rows."""
        return later._replace(logic=self.logic + later.logic, paths={**self.paths, **later.paths})


class RowSum(NamedTuple):
    """An isosim_row_sum."""

    grid: Grid
    masks: Sequence[int]
    cycles: int
    subtracted: Sequence[int] = ()
    """The numbers of those rows."""
    accumulates: bool = False
    shift: int = 0

    @property
    def levels(self) -> int:
        """Of its trees, with the accumulator's."""
        return max((len(self.masks) - 1).bit_length() + self.accumulates, self.cycles)

    def ended(self, level: int) -> int:
        """The cycles that have ended by a level."""
        return ((level + 1) * self.cycles - 1) // self.levels

    def built(self, name: str, arrival: Path, technology: Technology) -> Hardware:
        """Its rows are its words and its carries."""
        logic, words, carries = Logic(), 0, 0
        # Most segments have the same masks as another, and are worked out once.
        segment = cache(partial(self._segment, technology))
        for low, high in pairwise((0, *self.grid.cuts, self.grid.bits)):
            whole = ones(high - low)
            own, total = segment(high - low, *(mask >> low & whole for mask in self.masks))
            logic += own
            words |= (total & whole) << low
            carries |= total >> (high - low) << high
        first, *others = self._paths(technology)
        paths = {f"{name} {cycle}": one for cycle, one in enumerate([arrival + first, *others], 1)}
        return Hardware(logic, (words, carries & ones(self.grid.bits)), paths)

    def _segment(self, technology: Technology, bits: int, *masks: int) -> tuple[Logic, int]:
        nodes = list(masks)
        for row in self.subtracted:  # The borrowed ones run through the whole segment.
            nodes[row - 1] = nodes[row] = ones(bits) if nodes[row - 1] | nodes[row] else 0
        whole, added, last_added, registers = ones(bits + self.grid.carry_bits), 0, 0, 0
        for level in range(1, self.levels + 1):
            if self.accumulates and level == self.levels:
                nodes.append(ones(bits + 1) if self.shift else whole)
                # The shifted carry is added to the shifted words, from where it lands.
                added += bool(self.shift) * min(bits, self.shift % self.grid.segment_bits or bits)
                registers += whole.bit_count()
            sums = [_added(*nodes[first : first + 2]) for first in range(0, len(nodes), 2)]
            nodes, level_bits = [mask & whole for mask, _ in sums], sum(own for _, own in sums)
            added += level_bits
            if self.ended(level) > self.ended(level - 1):
                registers += sum(mask.bit_count() for mask in nodes)
                last_added += level_bits
        # In cells, only the last addition before a register carries. The others are full adders.
        carrying = last_added if technology.is_cells else added
        logic = Logic(registers=registers, compressors=added - carrying)
        logic += Logic(selectors=technology.is_cells * self.accumulates * whole.bit_count())
        return logic + Logic.additions(carrying, max(bits, 2)), nodes[0]

    def _paths(self, technology: Technology) -> list[Path]:
        """The longest one of each of its cycles."""
        grid = self.grid
        bits = min(grid.bits, grid.segment_bits + grid.carry_bits)
        levels = Counter(self.ended(level) for level in range(self.levels)).values()
        if technology.is_cells:
            return [Path.compression(1 << own) + Path.addition(bits) for own in levels]
        *earlier, last = (Path.adder_tree(1 << own, bits) for own in levels)
        # An accumulator's total goes to two registers, of which only one can lie beside its adder.
        return [*earlier, last + Path(gates=self.accumulates)]


def _added(left: int, right: int = 0) -> tuple[int, int]:
    """The mask of a sum, and the bits of its adder, which starts where both numbers have begun."""
    if not (left and right):
        return left | right, 0
    low = max(low_zeros(left), low_zeros(right))
    if low >= min(left.bit_length(), right.bit_length()):
        return left | right, 0
    bits = (left | right).bit_length() + 1 - low
    return left | right | ones(bits, low), bits


def resolver(name: str, grid: Grid, cycles: int, technology: Technology) -> Hardware:
    """An isosim_carry_resolver."""
    cuts = grid.cuts or [grid.bits]
    looked_at, blocks = cuts[-1] - cuts[0], len(cuts) - 1
    waiting = (cycles > 1) * (grid.bits + len(cuts) * (grid.carry_bits + 1))
    # A gate of a selector's size finds three more ones, and a few prepare each block's carry.
    logic = Logic(registers=grid.bits + waiting, selectors=looked_at / 3 + blocks * 3)
    added = grid.bits - cuts[0] + blocks * (grid.carry_bits + 1)
    logic += Logic.additions(added, grid.segment_bits)
    paths = {name: Path.addition(min(grid.segment_bits, grid.bits))}
    if blocks:
        # Each level of gates finds four times as many ones. The signals gather from, and go to,
        # places all along the blocks.
        ones_found = Path(gates=math.ceil(math.log(grid.segment_bits, 4)), fanout=looked_at)
        look_ahead = ones_found + _passing(blocks, technology)
        late = _late_additions(grid, technology) if cycles == 1 else Path()
        paths[f"{name}' look ahead"] = look_ahead + late
    return Hardware(logic, (ones(grid.bits),), paths)


def _passing(blocks: int, technology: Technology) -> Path:
    """What takes a carry past the blocks. From 4 of them, Yosys puts it on an ECP5's chain."""
    if technology.is_cells or blocks < 4:
        return Path.selection(blocks)
    # A chain's inputs and its outputs each need a gate, which cannot merge with those beside it.
    return Path.addition(blocks) + Path(gates=2)


def _late_additions(grid: Grid, technology: Technology) -> Path:
    """What a carry passes once it has been looked ahead for, within the same cycle."""
    if technology.is_cells:
        return Path.addition(min(grid.segment_bits, _PIECE_BITS))
    # For an FPGA, ABC takes each piece's carry from the piece below it, which saves LUTs.
    bits = min(grid.segment_bits, grid.bits - grid.cuts[1])
    pieces = ceil_div(bits, _PIECE_BITS)
    return pieces * Path.addition(ceil_div(bits, pieces))


def tile_rows(
    product: Product, sides: tuple[int, int], technology: Technology, constant: int | None = None
) -> Hardware:
    """An isosim_tile_rows of one of a product's digits or squares."""
    (a_bits, b_bits), tiles = sides, product.tiles(technology)
    span = tiles.span(a_bits)
    lowest = product.low - (product.digits - 1) * product.digit_bits
    highest = product.low + product.bits - product.shift
    masks, built_bits, factor_bits = [0] * tiles.rows(a_bits), 0.0, 0
    products = Counter[tuple[int, int, int | None]]()
    for row, (digit, own) in enumerate(tiles.strips(a_bits)):
        columns = []
        for column, b_low in enumerate(range(0, b_bits, own.b_bits)):
            bits, low = min(own.b_bits, b_bits - b_low), row * tiles.a_bits + b_low
            if low < highest and low + digit + bits > lowest:
                masks[row * span + column % span] |= ones(digit + bits, low)
                columns.append(Tile(bits, constant and constant >> b_low & ones(bits)))
        built_bits += technology.built_products(digit, columns)
        factor_bits += digit * technology.built_copies(len(columns))
        for tile, copies in Counter(columns).items():
            built = copies if tile.constant is None else technology.built_copies(copies)
            # Only cells see a constant, and their tiles are square.
            products[*own.long_first(digit, tile.bits), tile.constant] += built
    logic = sum((count * technology.product(*shape) for shape, count in products.items()), Logic())
    if constant is None:
        factor_bits += b_bits * technology.built_copies(ceil_div(a_bits, tiles.a_bits))
    logic += Logic(block_registers=product.holds_operands(tiles) * factor_bits + built_bits)
    if product.holds_products(tiles):  # Only blocks that cascade have a second register inside.
        inside = built_bits if tiles.is_cascade else 0
        logic += Logic(block_registers=inside, registers=built_bits - inside)
    path, arrival = _tile_paths(product, technology)
    return Hardware(logic, masks, {"tiles": path}, arrival)


def _tile_paths(product: Product, technology: Technology) -> tuple[Path, Path]:
    """The longest one through its tiles, and the start of the one that leaves them."""
    (a_bits, b_bits), tiles = product.tiled_bits, product.tiles(technology)
    sides = tiles.long_first(min(a_bits, tiles.a_bits), min(b_bits, tiles.b_bits))
    # The digit goes to every tile of its row, unless each has its own register for it.
    is_local = product.holds_operands(tiles) and not technology.is_cells
    block = technology.product_path(*sides)
    path = Path(fanout=0 if is_local else b_bits) + block
    if tiles.is_cascade:
        blocks = ceil_div(sides[0], tiles.block_bits)
        cascade = Path(multiplier_outputs=blocks, further_blocks=blocks - 1)
        path = cascade if product.holds_products(tiles) else path + cascade
    return path, Path(multiplier_outputs=block.multipliers * (not product.holds_products(tiles)))
