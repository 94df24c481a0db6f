"""A multiplier that the user describes by its figures."""

from dataclasses import dataclass

from isosim.machines.systolic.units.own.figures import check_figures


@dataclass(frozen=True, kw_only=True)
class MultiplierFigures:
    """One Montgomery multiplier, known by its figures alone. `multipliers` counts its copies."""

    latency: int
    """The cycles from its operands to the first in which its product can be written."""
    interval: int
    """The least cycles between two starts."""
    luts: int
    ffs: int
    dsps: int
    clock_mhz: float
    """On a Virtex-7. It is scaled for other families, as the rest of the core is."""
    brams: float = 0
    word_bits: int = 1
    """R is 2 to the least multiple of this that makes it exceed 4p."""
    verilog: str | None = None
    module: str | None = None
    """A file, and the module in it that is this multiplier. Without them there is no export."""

    def __post_init__(self) -> None:
        check_figures(vars(self))
