"""Place-and-route results in CSV: the published ones, and a user's own."""

import csv
import io
import itertools
import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from isosim.caches import constant
from isosim.design.keys import expected
from isosim.errors import InputError
from isosim.experiments.config.axes import ENERGY_FIGURES, SYSTEM_FIGURES
from isosim.experiments.config.documents import parse_value
from isosim.experiments.config.files import read_text
from isosim.experiments.results.measurements import ENERGY_DETAILS
from isosim.models.image import Image
from isosim.models.technologies.area import UNITS
from isosim.models.technologies.energy import MEASURED_PARTS
from isosim.registry import package_files

MAX_BYTES = 1_000_000
FIGURES = (
    *UNITS,
    "clock_mhz",
    "time_ms",
    "cycles",
    *SYSTEM_FIGURES,
    *ENERGY_FIGURES,
    *MEASURED_PARTS,
)
_TEXTS = ("source", "label", "problem", "group", "basis")
BASES = ("routed", "synthesised")
_REMARKS = ("note", "notes", "remark", "remarks", "comment", "comments")
_PASSED_OVER = (*_REMARKS, "clocks_mhz", "critical_path", "verilog", *ENERGY_DETAILS)
"""Any other column could be a misspelt key, so it is an error."""
_FIGURE_WORD = re.compile(
    "|".join(name.partition("_")[0] for name in FIGURES if name not in MEASURED_PARTS)
)
_UNKNOWN = re.compile(r"|[-–—?]+|#?n[/.]?a\.?|nan|none|null|unknown|tbd", re.IGNORECASE)
"""What people and spreadsheets put in the cell of a figure that they do not have."""
_COUNTS = ("luts", "ffs", "slices", "dsps", "memory_bits")
_SUMMARY = re.compile(r"(grand |sub)?(total|sum|average|mean)s?:?", re.IGNORECASE)


class Implementation(NamedTuple):
    """One row of such a file: a design, and the figures that were measured on it."""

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
    basis: str = ""
    """One of `BASES`. If it is empty, an FPGA's row was routed and a library's synthesised."""
    exported: bool = False
    """Whether the figures are of isosim's own Verilog, which is of one core."""
    lacks_keccak: bool = False
    """Whether they leave out the Keccak unit, as an export without one does."""
    image: Image | None = None
    """That of the export which was measured. Without it, the design is compiled again."""
    authors: str = ""
    """Who built it, and the year. The default is `source` up to its first comma."""
    stated: Mapping[str, Any] = {}
    """Further keys, from columns such as `stated_device`. They are shown, and enter no fit."""


@constant
def published() -> tuple[Implementation, ...]:
    """The rows of every paper's table that comes with the package."""
    tables = sorted(package_files("experiments/**/published/*.csv"), key=lambda table: table.name)
    return tuple(row for table in tables for row in _rows(table.read_text("utf-8"), table.name))


def read_implementations(path: Path, *, needs_figures: bool = True) -> list[Implementation]:
    """A user's file. Each row must be a design, as a total would spoil a fit."""
    rows = list(_rows(read_text(path, MAX_BYTES), str(path), needs_figures))
    for row in rows:
        if not row.keys or _SUMMARY.fullmatch(row.label) or _SUMMARY.fullmatch(row.source):
            raise InputError(
                f"{row.place}: this row is no design; give its design keys, or remove it if it "
                "is a total"
            )
    return rows


def _rows(text: str, name: str, needs_figures: bool = True) -> Iterator[Implementation]:
    header, lines = _table(text, name, needs_figures)
    for number, cells in lines:
        place = f"{name}, line {number}"
        row = {column: cell for column, cell in zip(header, cells, strict=False) if cell}
        if "" in row or any(cells[len(header) :]):
            raise InputError(f"{place}: a cell has no column name")
        source, label, problem, group, basis = (row.pop(column, "") for column in _TEXTS)
        basis = basis.lower().replace("synthesized", "synthesised")
        if basis and basis not in BASES:
            raise InputError(f"{place}: basis: {expected(' or '.join(BASES), basis)}")
        exported = row.pop("exported", "").lower() in ("true", "yes", "1")
        authors = row.pop("authors", source.partition(",")[0])
        given = {figure: row.pop(figure, "") for figure in FIGURES}
        figures = {
            figure: _number(cell, figure, place)
            for figure, cell in given.items()
            if not _UNKNOWN.fullmatch(cell)
        }
        keys = {
            column: _key(column, cell, place)
            for column, cell in row.items()
            if column not in _PASSED_OVER
        }
        shown = [column for column in keys if column.startswith("stated_")]
        stated = {column.removeprefix("stated_"): keys.pop(column) for column in shown}
        source = source or Path(name).name
        fields = place, source, label, problem, group, keys, figures, basis, exported
        yield Implementation(*fields, authors=authors, stated=stated)


def _key(column: str, cell: str, place: str) -> object:
    if column == "name" or "#" in cell:  # As YAML, a spreadsheet's #REF! would be a comment.
        return cell
    return parse_value(cell, f"{place}: {column}: {cell[:40]!r} is no value of a config")


def _table(
    text: str, name: str, needs_figures: bool
) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The columns' names, and each line under them with its number. Titles may stand above."""
    naming = (
        line for line in text.lower().splitlines() if _FIGURE_WORD.search(line) or not needs_figures
    )
    first = next((line for line in naming if re.search("[,;\t]", line)), "")
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=max(",;\t", key=first.count), strict=True
    )
    try:
        lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"{name}, line {reader.line_num}: {error}") from None
    filled = ((number, cells) for number, cells in lines if any(cells))
    has_titles = needs_figures or bool(first)  # A list of designs may have a single column.
    lines = list(itertools.dropwhile(_is_title, filled) if has_titles else filled)
    number, cells = lines[0] if lines else (1, [])
    header = [re.sub(r"\W+", "_", cell.lower()).strip("_") for cell in cells]
    if needs_figures and not set(header) & set(FIGURES):
        raise InputError(
            f"{name}, line {number}: expected the header, with design keys and some of "
            f"{', '.join(FIGURES)}; only titles may stand above it"
        )
    if repeated := [column for column in header if column and header.count(column) > 1]:
        raise InputError(f"{name}, line {number}: the column {repeated[0]} is there twice")
    if not lines[1:]:
        raise InputError(f"{name}: there is no design under the header")
    return header, lines[1:]


def _is_title(line: tuple[int, list[str]]) -> bool:
    """A title fills its first cell alone."""
    _, (_, *later_cells) = line
    return not any(later_cells)


def _number(text: str, figure: str, place: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        accepts = "a number from 0 up, with a decimal point and no thousands separator"
    elif figure in _COUNTS and "." in text.removesuffix(".0"):
        accepts = "a whole number with no thousands separator"
    else:
        return number
    raise InputError(f"{place}: {figure}: {expected(accepts, text)}")
