"""Lattice's ECP5, which the open tools place and route."""

from isosim.models.technologies.technology import LutRam, MultiplierBlock, RamShape, Technology

# `luts` are LUT4s, `dsps` are MULT18X18D and `brams` are DP16KD blocks of 18 kbit.
ECP5 = Technology(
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
)
