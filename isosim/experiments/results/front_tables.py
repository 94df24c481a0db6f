"""`results.csv`, and a front as CSV, Markdown or LaTeX. A user's text stays text in each."""

import csv
import io
import json
import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from isosim.errors import InputError
from isosim.experiments.config.axes import AXES, FIGURES, SYSTEM_FIGURES, extrapolated_axes
from isosim.experiments.results.front import Row, Sweep, as_sweep, design_keys, varied_keys
from isosim.experiments.results.measurements import path_in_words

BASIS = "Cycles are simulated; area, clock and time are estimated."
SUFFIXES = {".csv": "csv", ".md": "markdown", ".tex": "latex"}


class Table(NamedTuple):
    """A front's cells and notes, before they are written in any format."""

    header: list[str]
    rows: list[list[object]]
    notes: list[str]
    unfinished: str | None = None
    """The mark of an unfinished sweep, which every format shows."""

    def caption(self) -> str:
        """The notes as one paragraph, after the mark of an unfinished sweep."""
        return " ".join([self.unfinished, *self.notes] if self.unfinished else self.notes)

    def lines(self) -> list[Sequence[object]]:
        """The header, and then each row."""
        return [self.header, *self.rows]


def front_table(swept: Sweep, objectives: Sequence[str], front: Sequence[Row]) -> Table:
    """A row for each point of `front`: its id, the keys that vary, and its main figures."""
    keys = varied_keys(swept.rows)
    if "name" not in keys and any("name" in row["design"] for row in front):
        keys.insert(0, "name")
    keys = [name for name in keys if not front or any(name in row["design"] for row in front)]
    figures = list(dict.fromkeys([*objectives, "cycles", "clock_mhz", "time_ms", "slices", "dsps"]))
    rows = [
        [
            row["id"],
            *(as_cell(row["design"].get(name)) for name in keys),
            *(row[name] for name in figures),
            not set(figures).isdisjoint(extrapolated_axes(row)),
        ]
        for row in front
    ]
    header, notes = ["id", *keys, *figures, "extrapolated"], [BASIS, *weight_notes(swept, figures)]
    return Table(header, rows, notes, swept.unfinished_note())


def weight_notes(swept: Sweep, figures: Iterable[str]) -> list[str]:
    """The definition of slice equivalents, if any of the figures rests on them."""
    weighted = any("slice_equivalents" in AXES[name].factors for name in figures)
    return [f"Slice equivalents = {swept.settings.weights.formula()}."] if weighted else []


def pareto_table(
    sweep: Sweep | str | os.PathLike[str],
    format: str = "markdown",
    *,
    x: str | None = None,
    y: str | None = None,
) -> str:
    """The front as the text of a `csv`, `markdown` or `latex` table."""
    if format.lower() not in _WRITERS:
        raise InputError(f"format: expected {' or '.join(_WRITERS)}, not {format!r}")
    swept = as_sweep(sweep)
    objectives = swept.objectives(x, y)
    return _WRITERS[format.lower()](front_table(swept, objectives, swept.front(objectives)))


def results_csv(swept: Sweep, *, measured: bool = True) -> str:
    """The text of `results.csv`, which has every point, on the front or not.

    Unless `measured` is false, it ends with what `confirm` measured, if that is anything.
    """
    front = {row["id"] for row in swept.front()}
    names = ["id", *design_keys(swept.rows), "status", "reason", *FIGURES]
    names += ["extrapolated", "verified", "pareto"]
    names += [name for name in SYSTEM_FIGURES if any(row[name] is not None for row in swept.rows)]
    if measured:
        names += dict.fromkeys(name for row in swept.rows for name in measured_cells(row))

    def cells(row: Row) -> list[object]:
        flags = {"extrapolated": " ".join(row["extrapolated"]), "pareto": row["id"] in front}
        return list(map((row["design"] | row | flags | measured_cells(row)).get, names))

    return csv_text(names, map(cells, swept.rows))


def measured_cells(row: Row) -> dict[str, object]:
    """What is known of a row's measurement, under names that start with `measured_`."""
    if "measured" not in row:
        return {}
    measured = row["measured"]
    cells = {name: measured[name] for name in ("basis", "tool", *FIGURES) if name != "cycles"}
    cells["clocks_mhz"] = " ".join(map(str, measured["clocks_mhz"]))
    cells["critical_path"] = path_in_words(measured["critical_path"])
    return {f"measured_{name}": cell for name, cell in cells.items() if cell not in (None, "")}


def as_cell(value: object) -> object:
    """A list or a mapping as JSON, which a config accepts too."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def readable(value: object) -> str:
    """On one line, with the digits that an estimate deserves."""
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", str(as_cell(value)))


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table as CSV, in which no text can pass for a spreadsheet's formula."""

    def cell(value: object) -> object:
        if isinstance(value, bool):
            return str(value).lower()
        if not isinstance(value, str):
            return as_cell(value)
        is_formula = value.lstrip().startswith(tuple("=+-@"))  # To a spreadsheet.
        text = value.replace("\r", " ")  # The writer would not quote a carriage return.
        return f"'{text}" if is_formula else text

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(cell, row) for row in rows)
    return text.getvalue()


def _csv(table: Table) -> str:
    if not table.unfinished:
        return csv_text(table.header, table.rows)
    # CSV has no comments, so the mark is a last column.
    return csv_text([*table.header, "unfinished"], ([*row, True] for row in table.rows))


def _numeric(table: Table) -> list[bool]:
    columns = range(len(table.header))
    return [any(type(row[at]) in (int, float) for row in table.rows) for at in columns]


def _markdown(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    def escaped(value: object) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", readable(value))

    rule = line("---:" if numeric else "---" for numeric in _numeric(table))
    header, *rows = (line(map(escaped, row)) for row in table.lines())
    return "".join((header, rule, *rows, "\n", table.caption(), "\n"))


_LATEX = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "#$%&_{}"},
        **{mark: f"{{{mark}}}" for mark in "[]*-`'"},  # These act after \\, or form ligatures.
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "−": "$-$",
    }
)


def _latex(table: Table) -> str:
    header, *rows = (
        " & ".join(readable(value).translate(_LATEX) for value in row) + r" \\"
        for row in table.lines()
    )
    columns = "".join("r" if numeric else "l" for numeric in _numeric(table))
    notes = [f"% {note}" for note in (r"Needs \usepackage{booktabs}.", *table.notes)]
    body = [r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
    if table.unfinished:  # A comment would not reach the printed page.
        body.append(rf"\multicolumn{{{len(columns)}}}{{l}}{{{table.unfinished}}} \\")
    return "\n".join((*notes, rf"\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}", ""))


_WRITERS: dict[str, Callable[[Table], str]] = {
    "csv": _csv,
    "markdown": _markdown,
    "latex": _latex,
}
