"""Place-and-route results in CSV: the published ones, and a user's own."""

import csv
import io
import math
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from isosim.errors import InputError
from isosim.experiments.axes import SYSTEM_FIGURES
from isosim.experiments.documents import parse_document
from isosim.experiments.files import read_text
from isosim.experiments.keys import expected
from isosim.models.area import Area

MAX_BYTES = 1_000_000
FIGURES = (*Area._fields, "clock_mhz", "time_ms", "cycles", *SYSTEM_FIGURES)
_TEXTS = ("source", "label", "problem", "group")


class Implementation(NamedTuple):
    place: str
    source: str
    label: str
    problem: str
    """Such as "SIDH p751". A published row with a problem can be drawn on that problem's plots."""
    group: str
    """Rows of one group are left out of a fit together. The default is the row's prime."""
    keys: Mapping[str, Any]
    """Its design keys. A published row with `machine` is fitted; others are only drawn."""
    figures: Mapping[str, float]


@cache
def published() -> tuple[Implementation, ...]:
    tables = sorted((files(__package__) / "data/published").iterdir(), key=str)
    return tuple(row for table in tables for row in _rows(table.read_text("utf-8"), table.name))


def read_implementations(path: Path) -> list[Implementation]:
    return list(_rows(read_text(path, MAX_BYTES), str(path)))


def _rows(text: str, name: str) -> Iterator[Implementation]:
    first = next((line for line in text.splitlines() if line.strip(" ,;\t")), "")
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=max(",;\t", key=first.count), strict=True
    )
    try:
        lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"{name}, line {reader.line_num}: {error}") from None
    lines = [(number, cells) for number, cells in lines if any(cells)]
    header = [cell.lower() for cell in lines[0][1]] if lines else []
    if len(lines) < 2 or not set(header) & set(FIGURES):
        raise InputError(
            f"{name}: expected a header line with design keys and some of {', '.join(FIGURES)}, "
            "then a line for each design"
        )
    if repeated := [column for column in header if column and header.count(column) > 1]:
        raise InputError(f"{name}, line {lines[0][0]}: the column {repeated[0]} is there twice")
    for number, cells in lines[1:]:
        place = f"{name}, line {number}"
        row = {column: cell for column, cell in zip(header, cells, strict=False) if cell}
        if "" in row or any(cells[len(header) :]):
            raise InputError(f"{place}: a cell has no column name")
        source, label, problem, group = (row.pop(column, "") for column in _TEXTS)
        figures = {one: _number(row.pop(one), f"{place}: {one}") for one in FIGURES if one in row}
        keys = {column: parse_document(cell, place).value for column, cell in row.items()}
        yield Implementation(place, source or Path(name).name, label, problem, group, keys, figures)


def _number(text: str, place: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        accepts = "a number from 0 up, with a decimal point and no thousands separator"
        raise InputError(f"{place}: {expected(accepts, text)}")
    if place.endswith(("luts", "ffs", "slices", "dsps")) and "." in text.removesuffix(".0"):
        raise InputError(f"{place}: {expected('a whole number with no thousands separator', text)}")
    return number
