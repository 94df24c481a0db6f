"""A table as CSV, Markdown or LaTeX. A user's text stays text in each."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from isosim.experiments.results.wording import Heading, as_cell, readable

SUFFIXES = {".csv": "csv", ".md": "markdown", ".tex": "latex"}
_ORDER_CHANGED = "Measurement changes the order of these designs."
_SIGNIFICANT_DIGITS = 4
"""As many as `readable` shows."""


class Column(NamedTuple):
    """One column of a table."""

    name: str
    """For programs and for the command line, as in `time_ms`."""
    heading: Heading
    """For print."""
    is_figure: bool = False


class Table(NamedTuple):
    """A front's cells and notes, before they are written in any format."""

    columns: list[Column]
    rows: list[list[object]]
    notes: list[str]
    unfinished: str | None = None
    """The mark of an unfinished sweep, which every format shows."""
    changes: Sequence[str] = ()
    """For each row, how measurement changes its place. It is empty if no place changes."""
    published: int = 0
    """How many of the last rows are published designs."""
    idle: Collection[tuple[int, str]] = ()
    """The row and the name of each key without effect, whose value would mislead in print."""

    @property
    def header(self) -> list[str]:
        """The names of the columns."""
        return [column.name for column in self.columns]

    def caption(self, separator: str = " ") -> str:
        """The notes as one paragraph, after the mark of an unfinished sweep."""
        return separator.join([self.unfinished, *self.notes] if self.unfinished else self.notes)

    def lines(self) -> list[Sequence[object]]:
        """The header, and then each row."""
        return [self.header, *self.rows]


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


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _numeric(table: Table) -> list[bool]:
    columns = range(len(table.header))
    return [any(_is_number(row[at]) for row in table.rows) for at in columns]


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
        **{mark: f"{{{mark}}}" for mark in "[]*`'"},  # These act after \\, or form ligatures.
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


def latex_text(text: str) -> str:
    """Any text on one line, such that LaTeX prints it as it is."""
    return re.sub("-(?=-)", "-{}", readable(text).translate(_LATEX))  # Two would be a dash.


def _latex(table: Table) -> str:
    numeric = _numeric(table)
    columns = [_latex_column(table, at) for at in range(len(numeric))]
    headings = [column.heading for column in table.columns]
    header = [[latex_text(heading.title) for heading in headings]]
    if any(heading.unit for heading in headings):
        header.append([heading.unit and latex_text(f"({heading.unit})") for heading in headings])

    def lines(rows: Iterable[Sequence[str]]) -> list[str]:
        return [" & ".join(row) + r" \\" for row in rows]

    rows = lines(zip(*columns, strict=True))
    if 0 < table.published < len(rows):
        rows.insert(-table.published, r"\midrule")
    body = [r"\toprule", *lines(header), r"\midrule", *rows, r"\bottomrule"]
    # A comment would not reach the printed page.
    for mark in filter(None, (table.unfinished, table.changes and _ORDER_CHANGED)):
        body.append(rf"\multicolumn{{{len(columns)}}}{{l}}{{{mark}}} \\")
    notes = [f"% {readable(note)}" for note in (r"Needs \usepackage{booktabs}.", *table.notes)]
    alignment = "".join("r" if is_numeric else "l" for is_numeric in numeric)
    return "\n".join((*notes, rf"\begin{{tabular}}{{{alignment}}}", *body, r"\end{tabular}", ""))


def _latex_column(table: Table, at: int) -> list[str]:
    """A column's cells. Its numbers get the same width after the decimal point, and so align.

    Our figures are filled up with zeros, as far as those are significant digits. The rest, and a
    published figure, which is given as its paper gives it, are filled up with blank space.
    """
    name = table.columns[at].name
    values = [
        None if (line, name) in table.idle else row[at] for line, row in enumerate(table.rows)
    ]
    numbers = {line: readable(value) for line, value in enumerate(values) if _is_number(value)}
    numbers = {line: text for line, text in numbers.items() if "e" not in text}
    places = max((len(text.partition(".")[2]) for text in numbers.values()), default=0)
    cells = ["--" if value is None else latex_text(readable(value)) for value in values]
    for line, text in numbers.items():
        whole, _, decimals = text.partition(".")
        if table.columns[at].is_figure and line < len(values) - table.published:
            digits = len((whole + decimals).replace(",", "").lstrip("0"))
            decimals += "0" * min(places - len(decimals), _SIGNIFICANT_DIGITS - digits)
        blank = ("" if decimals else ".") + "0" * (places - len(decimals)) if places else ""
        cells[line] = whole + (decimals and f".{decimals}") + (blank and rf"\phantom{{{blank}}}")
    return cells


WRITERS: dict[str, Callable[[Table], str]] = {
    "csv": _csv,
    "markdown": _markdown,
    "latex": _latex,
}
