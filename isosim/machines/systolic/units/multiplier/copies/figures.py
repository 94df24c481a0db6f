"""A multiplier that the user describes by its figures."""

from dataclasses import dataclass

from isosim.errors import InputError

MAX_CYCLES = 10_000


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
        for name, other in ("verilog", "module"), ("module", "verilog"):
            value = getattr(self, name)
            if not isinstance(value, str | None):
                raise InputError(f"{name}: expected text, not {value!r}")
            if value and not getattr(self, other):
                raise InputError(f"{name}: give `{other}` beside it")
        for name, (kind, low, high) in _BOUNDS.items():
            value = getattr(self, name)
            is_number = isinstance(value, int | kind) and not isinstance(value, bool)
            if not (is_number and low <= value <= high):
                what = "an integer" if kind is int else "a number"
                raise InputError(f"{name}: expected {what} from {low:,} to {high:,}, not {value!r}")


_BOUNDS: dict[str, tuple[type[float], int, int]] = {
    **dict.fromkeys(("latency", "interval"), (int, 1, MAX_CYCLES)),
    **dict.fromkeys(("luts", "ffs", "dsps"), (int, 0, 10**8)),
    "word_bits": (int, 1, 4096),
    "clock_mhz": (float, 1, 10_000),
    "brams": (float, 0, 10**8),
}
