"""What the table of a front holds, and `results.csv`."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from isosim.design.keys import unknown_key
from isosim.errors import InputError
from isosim.experiments.config.axes import (
    AXES,
    CELL_FIGURES,
    ENERGY_FIGURES,
    FIGURES,
    MEMORY_FIGURES,
    SYSTEM_FIGURES,
    extrapolated_axes,
    on_technology,
)
from isosim.experiments.config.fabrics import fabric_of, technology_shown
from isosim.experiments.results.front import Row, Sweep, as_sweep, design_keys, grouped, varied_keys
from isosim.experiments.results.measured_front import compared_front, measured_fronts
from isosim.experiments.results.measurements import measured_cells
from isosim.experiments.results.published_designs import (
    PUBLISHED,
    citation,
    published_beside,
    source_notes,
)
from isosim.experiments.results.records import SPREAD_COLUMNS
from isosim.experiments.results.spread import spread_notes
from isosim.experiments.results.table_formats import WRITERS, Column, Table, csv_text
from isosim.experiments.results.tolerance import checked_tolerance, thinned, tolerance_notes
from isosim.experiments.results.wording import Heading, as_cell, describe, heading, naming_keys
from isosim.models.technologies.technology import Technology

if TYPE_CHECKING:
    import pandas as pd

BASIS = "Cycles are simulated; area, clock and time are estimated."
MEASURED_BASIS = (
    "Cycles are simulated; area, clock and time are estimated, unless they are marked {}."
)
_RAM_BASIS = "The RAM in a total area is priced from macros, and is never synthesised."
_ENERGY_BASIS = "Energy is estimated, without wires, the clock tree or glitches."
_ABOUT_A_ROW = ("id", "design", "source", "problem", "extrapolated")
"""The columns that are neither a design key nor a figure."""


class Selection(NamedTuple):
    """The rows of a front's table, and what was chosen of their columns."""

    objectives: Sequence[str]
    rows: list[Row]
    """The fronts' rows, and after them any published designs."""
    columns: Sequence[str] = ()
    """None chosen means the usual ones."""
    notes: Sequence[str] = ()
    """On what the choice has added or left out."""


def select(
    swept: Sweep,
    objectives: Sequence[str],
    *,
    columns: str | Sequence[str] | None = None,
    published: bool = False,
    tolerance: float = 0,
    also: Iterable[str] = (),
) -> Selection:
    """The rows of `compared_front`, less those within the tolerance, and checked columns."""
    percent, close = checked_tolerance(tolerance), set()
    for front in swept.fronts(objectives).values() if percent else ():
        kept = {row["id"] for row in thinned(front, objectives, percent, swept.rows)}
        close |= {row["id"] for row in front} - kept
    rows = [row for row in compared_front(swept, objectives, also) if row["id"] not in close]
    groups = swept.groups().values() if published else ()
    others = [row for group in groups for row in published_beside(group, swept.settings.weights)]
    notes = [*tolerance_notes(len(close), percent), *source_notes(others)]
    if published and not others:
        notes.append("isosim knows no published design of this problem on this technology.")
    names = () if columns is None else _checked_columns(swept, columns)
    return Selection(objectives, rows + others, names, notes)


def _checked_columns(swept: Sweep, columns: str | Sequence[str]) -> list[str]:
    """Text is a list with commas between its names."""
    given = columns.split(",") if isinstance(columns, str) else columns
    names = list(dict.fromkeys(filter(None, (str(name).strip().lower() for name in given))))
    if not names:
        raise InputError("columns: name at least one, as in design,slices,time_ms")
    further = ("registers_used", *SPREAD_COLUMNS)
    known = [*_ABOUT_A_ROW, *design_keys(swept.rows), *AXES]
    known += [name for name in further if any(name in row for row in swept.rows)]
    for name in names:
        if name not in known:
            raise unknown_key(name, known, "no such column")
    return names


def front_table(swept: Sweep, selection: Selection) -> Table:
    """The cells of a selection. Its measured rows add columns, named as in `routed_luts`."""
    rows = selection.rows
    ours = [row for row in rows if row["status"] != PUBLISHED]
    keys = varied_keys(swept.rows)
    if "name" not in keys and any("name" in row["design"] for row in ours):
        keys.insert(0, "name")
    keys = [name for name in keys if not ours or any(name in row["design"] for row in ours)]
    names = selection.columns or _usual_columns(swept, selection, keys)
    figures = [name for name in names if name in AXES]
    naming = naming_keys(swept.rows) if "design" in names else {}

    def cell(row: Row, name: str) -> object:
        is_published = row["status"] == PUBLISHED
        match name:
            case "id" | "extrapolated" if is_published:
                return None
            case "design":
                return citation(row) if is_published else describe(row, naming[row["id"]])
            case "source":
                return _source(row)
            case "extrapolated":
                return not set(figures).isdisjoint(extrapolated_axes(row))
        return as_cell(row[name] if name in row else row["design"].get(name))

    tools = {row["measured"]["tool"] for row in rows if "measured" in row}
    # Where the usual area is slices, LUTs are all that synthesis has to show of the logic.
    always = [] if selection.columns else ["luts", "energy_uj"]
    wanted = [*figures, *["tool"] * (len(tools) > 1), *always]
    compared = [_compared_cells(row, wanted, not selection.columns) for row in rows]
    further = list(dict.fromkeys(column for cells in compared for column in cells))
    changes = [" ".join(row.get("measured", {}).get("changes", ())) for row in rows]
    notes = [basis_note(swept.rows), *weight_notes(swept, figures)]
    unmarked = sum(bool(cell(row, "extrapolated")) for row in ours if "extrapolated" not in names)
    if unmarked:
        notes.append(f"Designs with an extrapolated figure: {unmarked:,} of {len(ours):,}.")
    return Table(
        columns=[*(Column(name, heading(name), name in AXES) for name in names), *further],
        rows=[
            [*(cell(row, name) for name in names), *map(cells.get, further)]
            for row, cells in zip(rows, compared, strict=True)
        ],
        notes=[*notes, *_findings(swept, selection.objectives), *selection.notes],
        unfinished=swept.unfinished_note(),
        changes=changes if any(changes) else (),
        published=len(rows) - len(ours),
        idle={(at, name) for at, row in enumerate(rows) for name in row.get("idle_keys", ())},
    )


def _usual_columns(swept: Sweep, selection: Selection, keys: Sequence[str]) -> list[str]:
    """The id, the keys that vary and the main figures, and a source if any row is published."""
    ours = [row for row in selection.rows if row["status"] != PUBLISHED]
    by_fabric = grouped(ours or swept.rows, lambda row: fabric_of(row["design"]).name)
    technologies = map(technology_shown, by_fabric.values())
    figures = (name for each in technologies for name in main_figures(selection.objectives, each))
    origin = []
    if len(ours) < len(selection.rows):
        has_several = len({row["problem"] for row in selection.rows}) > 1
        origin = ["source", "problem"] if has_several else ["source"]
    return ["id", *origin, *keys, *dict.fromkeys(figures), "extrapolated"]


def main_figures(objectives: Sequence[str], technology: Technology) -> tuple[str, ...]:
    """The objectives, and the other figures that a table shows of a technology's designs."""
    # On an FPGA, the blocks often run out before the logic does.
    parts = ("kge", "memory_bits") if technology.is_cells else ("dsps", "brams")
    names = [*objectives, "cycles", "clock_mhz", "time_ms", "area", *parts]
    return on_technology(names, technology)


def _compared_cells(row: Row, figures: Sequence[str], with_spread: bool) -> dict[Column, object]:
    own = (*SPREAD_COLUMNS[1:], "pareto") if with_spread else ("pareto",)
    cells = {Column(name, heading(name)): row[name] for name in own if name in row}
    measured = row.get("measured", {})
    for name in (*figures, "pareto"):
        if name != "cycles" and measured.get(name) is not None:
            title, unit = heading(name)
            words = Heading(f"{title}, {measured['basis']}", unit)
            cells[Column(f"{measured['basis']}_{name}", words, name in AXES)] = measured[name]
    return cells


def basis_note(rows: Iterable[Row]) -> str:
    """The sentences that say where the figures of these rows come from."""
    rows = list(rows)
    bases = sorted({row["measured"]["basis"] for row in rows if "measured" in row})
    note = MEASURED_BASIS.format(" or ".join(bases)) if bases else BASIS
    has_total = any(row.get("total_kge") for row in rows)
    has_energy = any(row.get("energy_uj") for row in rows)
    caveats = [_RAM_BASIS] * has_total + [_ENERGY_BASIS] * has_energy
    return " ".join([note, *caveats, *spread_notes(rows)])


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
    sweep: Sweep | str | os.PathLike[str],
    *,
    x: str | None = None,
    y: str | None = None,
    columns: str | Sequence[str] | None = None,
    published: bool = False,
    tolerance: float = 0,
) -> "pd.DataFrame":
    """The front of a sweep or of its folder, on the config's objectives or on `x` and `y`.

    After `confirm`, it also has the measured figures, and the designs that they put on the front.
    `published` adds the published designs. `tolerance`, in percent, keeps one of each group of
    designs that are so close.
    """
    import pandas as pd

    swept = as_sweep(sweep)
    objectives = swept.objectives(x, y)
    chosen = select(swept, objectives, columns=columns, published=published, tolerance=tolerance)
    if chosen.columns:
        table = front_table(swept, chosen)
        return pd.DataFrame(table.rows, columns=table.header)
    frame = swept.frame(chosen.rows)
    if published:
        frame["source"] = [_source(row) for row in chosen.rows]
    return frame


def _source(row: Row) -> str:
    return citation(row) if row["status"] == PUBLISHED else "this sweep"


def pareto_table(
    sweep: Sweep | str | os.PathLike[str],
    format: str = "markdown",
    *,
    x: str | None = None,
    y: str | None = None,
    columns: str | Sequence[str] | None = None,
    published: bool = False,
    tolerance: float = 0,
) -> str:
    """The front as the text of a `csv`, `markdown` or `latex` table. See `pareto` for the rest."""
    if format.lower() not in WRITERS:
        raise InputError(f"format: expected {' or '.join(WRITERS)}, not {format!r}")
    swept = as_sweep(sweep)
    objectives = swept.objectives(x, y)
    chosen = select(swept, objectives, columns=columns, published=published, tolerance=tolerance)
    return WRITERS[format.lower()](front_table(swept, chosen))


def results_csv(swept: Sweep, *, measured: bool = True) -> str:
    """The text of `results.csv`, which has every point, on the front or not.

    Unless `measured` is false, it ends with what `confirm` measured, if that is anything.
    """
    front = {row["id"] for row in swept.front()}
    names = ["id", *design_keys(swept.rows), "status", "reason", *FIGURES]
    names += ["extrapolated", "verified", "pareto"]
    further = *SYSTEM_FIGURES, "registers_used", *SPREAD_COLUMNS, *CELL_FIGURES, *MEMORY_FIGURES
    further += ENERGY_FIGURES
    names += [name for name in further if any(row.get(name) is not None for row in swept.rows)]
    confirmed = [row["id"] for row in swept.rows if measured and "measured" in row]
    compared = compared_front(swept, swept.objectives(), confirmed) if confirmed else []
    measurements = {row["id"]: measured_cells(row) for row in compared}
    names += dict.fromkeys(name for cells in measurements.values() for name in cells)

    def cells(row: Row) -> list[object]:
        flags = {"extrapolated": " ".join(row["extrapolated"]), "pareto": row["id"] in front}
        return list(map((row["design"] | row | flags | measurements.get(row["id"], {})).get, names))

    return csv_text(names, map(cells, swept.rows))
