"""AMD's 7 series and UltraScale+."""

from dataclasses import dataclass, replace

from isosim.models.technologies.logic import Logic, Path
from isosim.models.technologies.structure import COUNTED, Terms
from isosim.models.technologies.technology import (
    Extent,
    LutRam,
    MultiplierBlock,
    RamShape,
    Technology,
)

# The cells of the 7 series, in the library that Yosys 0.23 times them with. The fit scales them.
_FLIP_FLOP_NS = 0.3
_LUT_NS = 0.642
_ADDITION_NS = 0.335  # Into a carry chain and out of it.
_CARRY_BIT_NS = 0.0285
_MULTIPLIER_NS = 1.5
_MULTIPLIER_OUTPUT_NS = 1.1  # Through the adder of a DSP block.
_RAM_NS = 2.454
# Koziel et al. 2018, section 3: their 256-bit modular adder takes about as long as an element of
# radix 2^16, which is this share of its time in that library. No other addition is credited so.
_MODULAR_ADDER_SHARE = 0.75

# A six-input LUT selects between four inputs, and so does the work of two levels of selectors.
_FURTHER_OPTIONS_A_LUT, _GATES_A_LUT = 3, 2
# What Yosys 0.23 makes of isosim_sequencer, with a short key.
_CONTROLLER_LUTS = 159


@dataclass(frozen=True)
class Xilinx(Technology):
    """Six-input LUTs, and DSP blocks that have registers and adders."""

    packs_blocks: bool = True
    """Whether the tool that the model is fitted to uses those registers and adders."""

    def logic_terms(self, logic: Logic) -> Terms:
        """About Yosys's LUTs. The published cores are too much alike to price the kinds apart."""
        selectors = logic.selectors + logic.further_options / _FURTHER_OPTIONS_A_LUT
        # A full adder has two outputs, and Yosys gives each a LUT.
        adders = logic.adders + 2 * logic.compressors + (not self.packs_blocks) * logic.block_adders
        # The LUT before a carry chain has room for a half adder, and for the selector before that.
        absorbed = min(logic.half_adders, logic.selectors)
        return {
            "luts": selectors + adders - absorbed,
            COUNTED: logic.ram_luts + logic.delay_lines + _CONTROLLER_LUTS * logic.controllers,
        }

    def register_terms(self, logic: Logic) -> Terms:
        """A delay line becomes a shift-register LUT, with a flip-flop at each end."""
        registers = logic.registers - logic.delays + 2 * logic.delay_lines
        return {"registers": registers + (not self.packs_blocks) * logic.block_registers}

    def path_terms(self, path: Path, extent: Extent) -> Terms:
        """The cells' own delays, and wires that grow with the side of the region they cross."""
        if path.given_ns:
            return {COUNTED: path.given_ns}
        # A carry chain has a LUT before it, which may also be the last level of the logic.
        luts = max(path.gates / _GATES_A_LUT + path.full_adders, path.additions)
        cells_ns = (
            (_RAM_NS if path.rams else _FLIP_FLOP_NS)
            + _LUT_NS * luts
            + _ADDITION_NS * path.additions
            + _CARRY_BIT_NS * path.carry_bits
            + _MULTIPLIER_NS * path.multipliers
            + _MULTIPLIER_OUTPUT_NS * path.multiplier_outputs
        )
        is_modular_adder = path.operands or path.chain_fanout
        return {
            "cells": cells_ns * (_MODULAR_ADDER_SHARE if is_modular_adder else 1),
            "between_dsps": (1 + path.further_blocks) ** 0.5 - 1,
            "across_dsps": extent.multipliers**0.5,
        }


SERIES_7 = Xilinx(
    "7 series",
    resources=("luts", "ffs", "slices", "dsps", "brams"),
    usual_area="slices",
    flow="xilinx",
    # A DSP48E1 multiplies signed 25 × 18 bits (UG479).
    multiplier=MultiplierBlock(24, 17),
    least_factor_bits=2,
    least_product_bits=9,
    # An 18 kbit block (UG473), which is half of what Vivado counts as one.
    ram_shapes=(
        *(RamShape(*shape) for shape in ((16384, 1), (8192, 2), (4096, 4), (2048, 9), (1024, 18))),
        RamShape(512, 36, true_dual_port=False),
    ),
    lut_ram=LutRam(64, 3, luts=4),  # A RAM64M.
    brams_a_block=0.5,
    # The deepest shape in which a 36 kbit block uses all its bits.
    rom_bank_words=4096,
    borrowed_fits=("luts", "ffs", "slices", "dsps", "brams", "clock_mhz"),
)

# A DSP48E2 multiplies signed 27 × 18 bits (UG579). `slices` are CLBs, which only Vivado counts.
ULTRASCALE_PLUS = replace(
    SERIES_7,
    name="UltraScale+",
    usual_area="luts",
    multiplier=MultiplierBlock(26, 17),
    packs_blocks=False,
    lut_ram=LutRam(64, 7, luts=8),  # A RAM64M8.
    borrowed_fits=("luts", "ffs", "clock_mhz"),
)
