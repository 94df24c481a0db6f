"""The checks of the figures that a user gives, whether for a multiplier or for a unit."""

from collections.abc import Mapping

from isosim.errors import InputError

MAX_CYCLES = 10_000

_BOUNDS: dict[str, tuple[type[float], int, int]] = {
    **dict.fromkeys(("latency", "interval"), (int, 1, MAX_CYCLES)),
    **dict.fromkeys(("luts", "ffs", "dsps"), (int, 0, 10**8)),
    "word_bits": (int, 1, 4096),
    "clock_mhz": (float, 1, 10_000),
    "brams": (float, 0, 10**8),
}


def check_figures(given: Mapping[str, object]) -> None:
    """Refuses a number out of its range, and a `verilog` or a `module` without the other."""
    for name, other in ("verilog", "module"), ("module", "verilog"):
        if not isinstance(given[name], str | None):
            raise InputError(f"{name}: expected text, not {given[name]!r}")
        if given[name] and not given[other]:
            raise InputError(f"{name}: give `{other}` beside it")
    for name, (kind, low, high) in _BOUNDS.items():
        value = given.get(name, low)
        is_number = isinstance(value, int | kind) and not isinstance(value, bool)
        if not (is_number and low <= value <= high):  # type: ignore[operator]
            what = "an integer" if kind is int else "a number"
            raise InputError(f"{name}: expected {what} from {low:,} to {high:,}, not {value!r}")
