"""Standard cells, from a Liberty file."""

import math
from collections.abc import Sequence
from dataclasses import replace

from isosim.models.technologies.logic import Logic, Path
from isosim.models.technologies.structure import Terms
from isosim.models.technologies.technology import Extent, Technology, Tile


class Cells(Technology):
    """Gates alone. Synthesis flattens the core, so it sees constants and builds no signal twice."""

    def logic_terms(self, logic: Logic) -> Terms:
        """An enable is a selector. An adder's bit and a node of its prefix tree are half of one."""
        enables = 0 if self.gates_clocks else logic.enables  # A whole register shares a gate.
        selectors = logic.selectors + logic.further_options + enables
        return {
            **self.register_terms(logic),
            "gates": selectors + (logic.adders + logic.prefix_nodes) / 2,
            "full_adders": logic.compressors + logic.half_adders / 2,
        }

    def register_terms(self, logic: Logic) -> Terms:
        """There are no blocks to hold any."""
        return {"registers": logic.registers + logic.block_registers}

    def path_terms(self, path: Path, extent: Extent) -> Terms:
        """Before layout, wires and memories take no time. A buffer drives four loads."""
        return {
            "registers": 1,
            "gates": path.gates,
            # An addition has a gate before its prefix tree, and one behind it.
            "addition_levels": 2 * path.additions + path.carry_levels,
            "buffers": math.log(max(1, path.fanout + path.chain_fanout), 4),
            "full_adders": path.full_adders,
        }

    def built_copies(self, copies: int) -> int:
        """One serves them all."""
        return min(1, copies)

    def built_products(self, left_bits: int, tiles: Sequence[Tile]) -> float:
        """Constants that differ by a power of two have the same product, shifted."""
        variables = [tile for tile in tiles if tile.constant is None]
        constants = [tile.constant for tile in tiles if tile.constant]
        odd_parts = {_odd_part(constant) for constant in constants}
        # Up to an odd constant's second one bit, the product is just the left factor.
        uppers = [_odd_part(odd - 1) for odd in odd_parts if odd > 1]
        bits = bool(constants) * left_bits + sum(left_bits + upper.bit_length() for upper in uppers)
        # A thin left factor has only so many functions that are 0 where it is.
        functions = 2 ** (2 ** min(left_bits, 5) - 1) - 1
        return super().built_products(left_bits, variables) + min(bits, functions)


def _odd_part(number: int) -> int:
    return number // (number & -number)


# `kge` is thousands of gate equivalents, each the area of the smallest two-input NAND. It and `um2`
# cover the logic and the flip-flops. `total_kge` adds `rom_kge` and `ram_kge` to them.
STANDARD_CELLS = Cells(
    "standard cells",
    resources=("kge", "um2", "ffs", "memory_bits", "rom_kge", "ram_kge", "total_kge"),
    usual_area="total_kge",
    flow="cells",
)
GATED_CELLS = replace(STANDARD_CELLS, gates_clocks=True)
"""The same for a design with `clock_gating`, which has the same terms and fits."""
