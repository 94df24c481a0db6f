"""`results.csv`, and a front as CSV, Markdown or LaTeX. A user's text stays text in each."""

import csv
import io
import json
import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from isosim.errors import InputError
from isosim.experiments.config.axes import (
    AXES,
    CELL_FIGURES,
    FIGURES,
    SYSTEM_FIGURES,
    extrapolated_axes,
    on_technology,
)
from isosim.experiments.config.fabrics import fabric_of
from isosim.experiments.results.front import Row, Sweep, as_sweep, design_keys, varied_keys
from isosim.experiments.results.measured_front import compared_front, measured_fronts
from isosim.experiments.results.measurements import measured_cells
from isosim.experiments.results.records import SPREAD_COLUMNS
from isosim.models.technologies.technology import Technology

if TYPE_CHECKING:
    import pandas as pd

BASIS = "Cycles are simulated; area, clock and time are estimated."
MEASURED_BASIS = (
    "Cycles are simulated; area, clock and time are estimated, unless they are marked {}."
)
SUFFIXES = {".csv": "csv", ".md": "markdown", ".tex": "latex"}
_ORDER_CHANGED = "Measurement changes the order of these designs."


class Table(NamedTuple):
    """A front's cells and notes, before they are written in any format."""

    header: list[str]
    rows: list[list[object]]
    notes: list[str]
    unfinished: str | None = None
    """The mark of an unfinished sweep, which every format shows."""
    changes: Sequence[str] = ()
    """For each row, how measurement changes its place. It is empty if no place changes."""

    def caption(self, separator: str = " ") -> str:
        """The notes as one paragraph, after the mark of an unfinished sweep."""
        return separator.join([self.unfinished, *self.notes] if self.unfinished else self.notes)

    def lines(self) -> list[Sequence[object]]:
        """The header, and then each row."""
        return [self.header, *self.rows]


def front_table(swept: Sweep, objectives: Sequence[str], front: Sequence[Row]) -> Table:
    """A row for each point of `front`: its id, the keys that vary, and its main figures.

    The rows of `compared_front` also get their measured figures, named as in `routed_luts`.
    """
    keys = varied_keys(swept.rows)
    if "name" not in keys and any("name" in row["design"] for row in front):
        keys.insert(0, "name")
    keys = [name for name in keys if not front or any(name in row["design"] for row in front)]
    technologies = dict.fromkeys(fabric_of(row["design"]).technology for row in front or swept.rows)
    shown = (name for technology in technologies for name in main_figures(objectives, technology))
    figures = list(dict.fromkeys(shown))
    tools = {row["measured"]["tool"] for row in front if "measured" in row}
    measured = [*figures, "tool"] if len(tools) > 1 else figures
    compared = [_compared_cells(row, measured) for row in front]
    further = list(dict.fromkeys(name for cells in compared for name in cells))
    rows = [
        [
            row["id"],
            *(as_cell(row["design"].get(name)) for name in keys),
            *(row[name] for name in figures),
            not set(figures).isdisjoint(extrapolated_axes(row)),
            *map(cells.get, further),
        ]
        for row, cells in zip(front, compared, strict=True)
    ]
    changes = [" ".join(row.get("measured", {}).get("changes", ())) for row in front]
    return Table(
        header=["id", *keys, *figures, "extrapolated", *further],
        rows=rows,
        notes=[
            basis_note(swept.rows),
            *weight_notes(swept, figures),
            *_findings(swept, objectives),
        ],
        unfinished=swept.unfinished_note(),
        changes=changes if any(changes) else (),
    )


def main_figures(objectives: Sequence[str], technology: Technology) -> tuple[str, ...]:
    """The objectives, and the other figures that a table shows of a technology's designs."""
    blocks = "dsps" if "dsps" in technology.resources else "memory_bits"
    names = [*objectives, "cycles", "clock_mhz", "time_ms", "area", blocks]
    return on_technology(names, technology)


def _compared_cells(row: Row, figures: Sequence[str]) -> dict[str, object]:
    cells = {name: row[name] for name in (*SPREAD_COLUMNS[1:], "pareto") if name in row}
    if measured := row.get("measured"):
        # Where the usual area is slices, LUTs are all that synthesis has to show of the logic.
        names = [name for name in (*figures, "luts", "pareto") if name != "cycles"]
        known = (name for name in names if measured.get(name) is not None)
        cells |= {f"{measured['basis']}_{name}": measured[name] for name in known}
    return cells


def basis_note(rows: Iterable[Row]) -> str:
    """The sentences that say where the figures of these rows come from."""
    rows = list(rows)
    bases = sorted({row["measured"]["basis"] for row in rows if "measured" in row})
    note = MEASURED_BASIS.format(" or ".join(bases)) if bases else BASIS
    if samples := max((row["samples"] for row in rows if row.get("cycles_deviation")), default=0):
        note += f" Cycles that depend on the inputs are the mean of {samples:,} samples."
    return note


def _findings(swept: Sweep, objectives: Sequence[str]) -> list[str]:
    groups = swept.groups()
    return [
        f"{title}: {sentence}" if len(groups) > 1 and not at else sentence
        for title, rows in groups.items()
        for measured in measured_fronts(rows, objectives, swept.settings)
        for at, sentence in enumerate(measured.sentences())
    ]


def weight_notes(swept: Sweep, figures: Iterable[str]) -> list[str]:
    """The definition of slice equivalents, if any of the figures rests on them."""
    weighted = any("slice_equivalents" in AXES[name].factors for name in figures)
    return [f"Slice equivalents = {swept.settings.weights.formula()}."] if weighted else []


def pareto(
    sweep: Sweep | str | os.PathLike[str], *, x: str | None = None, y: str | None = None
) -> "pd.DataFrame":
    """The front of a sweep or of its folder, on the config's objectives or on `x` and `y`.

    After `confirm`, it also has the measured figures, and the designs that they put on the front.
    """
    swept = as_sweep(sweep)
    return swept.frame(compared_front(swept, swept.objectives(x, y)))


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
    return _WRITERS[format.lower()](
        front_table(swept, objectives, compared_front(swept, objectives))
    )


def results_csv(swept: Sweep, *, measured: bool = True) -> str:
    """The text of `results.csv`, which has every point, on the front or not.

    Unless `measured` is false, it ends with what `confirm` measured, if that is anything.
    """
    front = {row["id"] for row in swept.front()}
    names = ["id", *design_keys(swept.rows), "status", "reason", *FIGURES]
    names += ["extrapolated", "verified", "pareto"]
    names += [
        name
        for name in (*SYSTEM_FIGURES, "registers_used", *SPREAD_COLUMNS, *CELL_FIGURES)
        if any(row.get(name) is not None for row in swept.rows)
    ]
    confirmed = [row["id"] for row in swept.rows if measured and "measured" in row]
    compared = compared_front(swept, swept.objectives(), confirmed) if confirmed else []
    measurements = {row["id"]: measured_cells(row) for row in compared}
    names += dict.fromkeys(name for cells in measurements.values() for name in cells)

    def cells(row: Row) -> list[object]:
        flags = {"extrapolated": " ".join(row["extrapolated"]), "pareto": row["id"] in front}
        return list(map((row["design"] | row | flags | measurements.get(row["id"], {})).get, names))

    return csv_text(names, map(cells, swept.rows))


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
    """CSV has no comments, so what the other formats say in a caption is in last columns."""
    header, rows = list(table.header), [list(row) for row in table.rows]
    if table.changes:
        header.append("changes")
        rows = [[*row, changes] for row, changes in zip(rows, table.changes, strict=True)]
    if table.unfinished:
        header.append("unfinished")
        rows = [[*row, True] for row in rows]
    return csv_text(header, rows)


def _numeric(table: Table) -> list[bool]:
    columns = range(len(table.header))
    return [any(type(row[at]) in (int, float) for row in table.rows) for at in columns]


def _markdown(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    def escaped(value: object) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", readable(value))

    rule = line("---:" if numeric else "---" for numeric in _numeric(table))
    caption = escaped(table.caption())
    header, *rows = (line(map(escaped, row)) for row in table.lines())
    return "".join((header, rule, *rows, "\n", caption, "\n"))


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
    notes = [f"% {readable(note)}" for note in (r"Needs \usepackage{booktabs}.", *table.notes)]
    body = [r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
    if table.unfinished:  # A comment would not reach the printed page.
        body.append(rf"\multicolumn{{{len(columns)}}}{{l}}{{{table.unfinished}}} \\")
    if table.changes:
        body.append(rf"\multicolumn{{{len(columns)}}}{{l}}{{{_ORDER_CHANGED}}} \\")
    return "\n".join((*notes, rf"\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}", ""))


_WRITERS: dict[str, Callable[[Table], str]] = {
    "csv": _csv,
    "markdown": _markdown,
    "latex": _latex,
}
