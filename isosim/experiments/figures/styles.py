"""The colour and the shape of each design's marker, and the legend's words for them."""

from collections.abc import Iterable, Sequence
from typing import Any

from isosim.errors import InputError
from isosim.experiments.results.front import Row
from isosim.experiments.results.wording import active_keys, as_cell, phrase, shorten, spelled

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#a8508a", "#b8860b", "#3aa0d8", "#6a3d9a")
"""They stay apart for readers who are colour-blind."""
SHAPES = "osD^v<>p"
INK = "0.25"
MAX_SHADES = 16
"""The values of a numeric key that a scale of colours still tells apart."""


class Series:
    """The designs of a sweep, told apart by their value of one key."""

    def __init__(self, rows: Sequence[Row], key: str) -> None:
        self.key = key
        values = dict.fromkeys(map(self.value_of, rows))
        known: list[Any] = [value for value in values if value is not None]
        self.is_numeric = all(type(value) in (int, float) for value in known)
        self.values = sorted(known) if self.is_numeric else known

    def value_of(self, row: Row) -> object:
        """None for a design that lacks the key, or on which it has no effect."""
        return as_cell(row["design"][self.key]) if active_keys(row, [self.key]) else None

    def among(self, rows: Iterable[Row]) -> list[object]:
        """The values that these rows have, in the legend's order."""
        present = set(map(self.value_of, rows))
        return [value for value in (*self.values, None) if value in present]

    def words(self, value: object) -> str:
        """What the legend calls a value."""
        if value is None:
            return f"{spelled(self.key)} does not apply"
        return shorten(phrase(self.key, value))

    def colour(self, value: object) -> Any:
        """Numbers go from dark to light, so that their order shows."""
        from matplotlib import colormaps

        if value is None:
            return "0.55"
        at = self.values.index(value)
        if self.is_numeric and len(self.values) > 2:
            return colormaps["plasma"](0.72 * at / (len(self.values) - 1))
        return COLOURS[at % len(COLOURS)]

    def shape(self, value: object) -> str:
        """A marker of matplotlib's."""
        return "H" if value is None else SHAPES[self.values.index(value) % len(SHAPES)]

    def check_fits(self, option: str) -> None:
        """Refuses a key with more values than `colour` or `shape` can tell apart."""
        colours = MAX_SHADES if self.is_numeric else len(COLOURS)
        most = len(SHAPES) if option == "shape" else colours
        if len(self.values) > most:
            raise InputError(
                f"{option}: {self.key} has {len(self.values):,} values, and only {most} can be "
                "told apart; choose another key"
            )
