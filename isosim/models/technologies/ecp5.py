"""Lattice's ECP5, which the open tools place and route."""

from isosim.models.technologies.logic import Logic, Path
from isosim.models.technologies.structure import COUNTED, Terms
from isosim.models.technologies.technology import (
    Extent,
    LutRam,
    MultiplierBlock,
    RamShape,
    Technology,
)
from isosim.models.words import ceil_div

# The cells of speed grade 8, from nextpnr's timing reports. Only the wires are fitted.
_FLIP_FLOP_NS = 0.4
_LUT_NS = 0.18
_ADDITION_NS = 0.66  # Into a carry chain and out of it.
_CARRY_BIT_NS = 0.028
_MULTIPLIER_NS = 2.63
_PRODUCT_REGISTER_NS = 0.58  # From the clock to a multiplier block's output.
_RAM_NS = 4.2

# Yosys gives an addition a carry chain if its sum has more than four bits.
_BLOCKS_ON_A_CHAIN = 4

# Yosys 0.23 makes 6, 13, 27 and 62 LUT4s of a bit of an isosim_selector with 8, 16, 32 and 71
# options. Two LUT4s could select between four inputs, but it seldom finds that form.
_LUTS_A_FURTHER_OPTION = 6 / 7


class Ecp5(Technology):
    """Four-input LUTs, and multiplier blocks that have registers but no adders."""

    def logic_terms(self, logic: Logic) -> Terms:
        """Each kind of bit has a price of its own."""
        return {
            "selectors": logic.selectors + _LUTS_A_FURTHER_OPTION * logic.further_options,
            "adders": logic.adders + logic.block_adders,
            # Joining the products of one column takes fewer LUTs than its bits, so these cost more.
            "whole_adders": logic.adders,
            # Each block's product begins a carry chain, with cells to enter and to leave it.
            "blocks": logic.blocks,
            "full_adders": logic.compressors + logic.half_adders,
            "controllers": logic.controllers,
            COUNTED: logic.ram_luts,
        }

    def register_terms(self, logic: Logic) -> Terms:
        """The export's script puts the blocks' registers inside them."""
        return {"registers": logic.registers}

    def block_rams(self, depth: int, width: int, *, true_dual_port: bool = False) -> float:
        """Several rows of 512 words share blocks, as each of a block's four bytes has an enable."""
        shared = ceil_div(ceil_div(depth, 512) * ceil_div(width, 9), 4)
        alone = super().block_rams(depth, width, true_dual_port=true_dual_port)
        return alone if true_dual_port else min(alone, shared)

    def path_terms(self, path: Path, extent: Extent) -> Terms:
        """The cells' own delays, and a term for each kind of wire."""
        luts = path.gates + path.full_adders
        at_blocks = path.multipliers + path.multiplier_outputs
        additions = path.additions
        if path.selected_blocks >= _BLOCKS_ON_A_CHAIN:  # That chain stands for one level of LUTs.
            luts, additions = luts - 1, additions + 1
        starts_in_block = path.multiplier_outputs and not path.multipliers
        register_ns = _PRODUCT_REGISTER_NS if starts_in_block else _FLIP_FLOP_NS
        cells_ns = (
            (_RAM_NS if path.rams else register_ns)
            + _LUT_NS * luts
            + _ADDITION_NS * additions
            + _CARRY_BIT_NS * path.carry_bits
            + _MULTIPLIER_NS * path.multipliers
        )
        return {
            COUNTED: cells_ns,
            "wires": luts + additions,
            "multiplier_wires": at_blocks,
            # The more multiplier blocks a core has, the further the last one lies from its logic.
            "multiplier_spread": at_blocks * extent.multipliers**0.5,
            # The same holds for block RAMs.
            "ram_wires": (path.rams + path.ram_inputs) * extent.rams**0.5,
            # An operand is spread along a row of them, and a carry chain gathers it in one place.
            "operand_wires": path.operands * extent.rams,
            # Only a carry chain's lowest bits are in a hurry, so `chain_fanout` takes no time.
            "fanout": (path.fanout + path.span) ** 0.5,
        }


# `luts` are LUT4s, `dsps` are MULT18X18D and `brams` are DP16KD blocks of 18 kbit.
ECP5 = Ecp5(
    "ECP5",
    resources=("luts", "ffs", "dsps", "brams"),
    usual_area="luts",
    flow="ecp5",
    multiplier=MultiplierBlock(18, 18),
    ram_shapes=(
        *(RamShape(*shape) for shape in ((16384, 1), (8192, 2), (4096, 4), (2048, 9), (1024, 18))),
        RamShape(512, 36, true_dual_port=False),
    ),
    # A DPR16X4 takes four LUT4s for its bits, and two for its write port.
    lut_ram=LutRam(16, 4, luts=6),
    # The deepest shape in which a block uses all its bits.
    rom_bank_words=2048,
    # Yosys counts a block as 128, and a bit of logic as 1/16.
    table_bits_a_block=2048,
    # Of 6, 8, 12, 16, 20 and none, this errs least on cores that are left out of the fit.
    path_norm=16,
)
