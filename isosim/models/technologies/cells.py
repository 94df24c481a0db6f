"""Standard cells, from a Liberty file."""

from isosim.models.technologies.technology import Technology

# `kge` is thousands of gate equivalents, each the area of the smallest two-input NAND. It and `um2`
# cover the logic and the flip-flops. The register file and the ROMs are in `memory_bits` alone.
STANDARD_CELLS = Technology(
    "standard cells", resources=("kge", "um2", "ffs", "memory_bits"), usual_area="kge", flow="cells"
)
