"""How our Verilog cuts the product of two words into tiles."""

from isosim.models.technologies.technology import MultiplierBlock, Technology

_TILE_OF_GATES = MultiplierBlock(wide=32, narrow=32)


def tile_of(technology: Technology) -> MultiplierBlock:
    """One multiplier block, or a product of gates that is about as slow as the rest of the MAC."""
    return technology.multiplier or _TILE_OF_GATES
