"""AMD's 7 series and UltraScale+."""

from dataclasses import replace

from isosim.models.technologies.technology import LutRam, MultiplierBlock, RamShape, Technology

SERIES_7 = Technology(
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
    cost_model="probed",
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
