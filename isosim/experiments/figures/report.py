"""`report.html`: one file that needs no network. Its script is in `report_assets`."""

import itertools
import json
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import Any

from isosim.experiments.config.axes import (
    AXES,
    MEMORY_FIGURES,
    axis_errors,
    axis_label,
    extrapolated_axes,
    on_technology,
)
from isosim.experiments.config.fabrics import technology_shown
from isosim.experiments.figures.panels import PUBLISHED_REACH
from isosim.experiments.figures.styles import COLOURS
from isosim.experiments.results.front import (
    Row,
    Sweep,
    design_keys,
    distinct,
    effective_id,
    plane,
    varied_keys,
)
from isosim.experiments.results.front_tables import basis_note, main_figures
from isosim.experiments.results.measured_front import (
    broken_when_measured,
    is_like_estimate,
    measured_fronts,
)
from isosim.experiments.results.published_designs import PUBLISHED, citation, published_beside
from isosim.experiments.results.records import SPREAD_COLUMNS
from isosim.experiments.results.spread import SAMPLE_RANGE, bars_note, power_of_cycles
from isosim.experiments.results.wording import as_cell, heading, in_words, naming_keys, phrase
from isosim.models.technologies.area import UNITS

_SCRIPTS = (
    "sweep",
    "address",
    "view",
    "axes",
    "drawing",
    "chart",
    "pointer",
    "tables",
    "details",
    "page",
)
"""Each may use those before it, and `change` from the last."""
_FROM_ROWS = (
    "problem",
    "status",
    "reason",
    "verified",
    "registers_used",
    "idle_keys",
    "authors",
    "source",
    *SPREAD_COLUMNS,
)
_FROM_DETAILS = ("phases", "counted_phases", "components_uj", "paths_ns", "system", "exports")


class _Pool:
    """Numbers each different value. Points share most of theirs, so the file stays small."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = {}
        self.values: list[object] = []

    def code(self, value: object) -> int:
        code = self._codes.setdefault(repr(value), len(self.values))
        if code == len(self.values):
            self.values.append(value)
        return code


def report_html(swept: Sweep, details: Iterable[Mapping[str, Any]], manifest: str) -> str:
    """`details` has an entry for each row."""
    import jinja2

    def asset(name: str) -> str:
        return (files(__package__) / "report_assets" / name).read_text("utf-8")

    # Without a <, no text in the data can end its script element.
    data = json.dumps(_data(swept, details), separators=(",", ":")).replace("<", "\\u003c")
    template: jinja2.Template = jinja2.Template(asset("report.html.j2"), autoescape=True)
    return template.render(
        title=", ".join(dict.fromkeys(row["problem"] for row in swept.rows)),
        basis=basis_note(swept.rows),
        bars=bars_note(swept.rows),
        weights=swept.settings.weights.formula(),
        manifest=manifest,
        style=asset("report.css"),
        data=data,
        scripts=[asset(f"{name}.js") for name in _SCRIPTS],
    )


def _data(swept: Sweep, details: Iterable[Mapping[str, Any]]) -> dict[str, object]:
    """The sweep in columns. Published designs follow its rows, so that the page has one kind."""
    settings, pool, groups = swept.settings, _Pool(), swept.groups()
    views = {title: _view(swept, members) for title, members in groups.items()}
    others = {title: published_beside(rows, settings.weights) for title, rows in groups.items()}
    published = [row for rows in others.values() for row in rows]
    rows = swept.rows + published
    keys = list(dict.fromkeys([*design_keys(rows), "device"]))
    measurements = _measurements(swept)
    group_of = {row["id"]: title for title in groups for row in groups[title] + others[title]}
    wanted = {name for view in views.values() for name in (*view["plane"], *view["objectives"])}
    figures = [*measurements.values(), *swept.rows]
    known = {name for name in AXES if any(row[name] is not None for row in figures)}
    # Each group's axes have their own names, so `area` would only repeat one of them.
    axes = [name for name in AXES if name in wanted | known and "area" not in AXES[name].factors]

    columns: dict[str, list[int]] = {}
    naming = naming_keys(swept.rows)
    for row in published:  # Its problem and its device have columns of their own.
        own = (name for name in row["design"] if name not in ("workload", "prime", "device"))
        naming[row["id"]] = list(own)
    named = {*axes, *keys, *UNITS, *SPREAD_COLUMNS}
    for row, detail in zip(rows, itertools.chain(details, [{}] * len(published)), strict=True):
        cells = {name: row.get(name) for name in _FROM_ROWS}
        cells |= {name: detail.get(name) for name in _FROM_DETAILS}
        cells["components"] = [pool.code(part) for part in detail.get("components", {}).items()]
        cells["measured"] = measurements.get(effective_id(row)) if row["cycles"] else None
        cells["unchecked"] = "unchecked_limits" in row
        cells["group"] = group_of[row["id"]]
        cells["errors"] = axis_errors(row, settings.weights)
        cells["extrapolated"] = extrapolated_axes(row)
        cells["worded"] = naming[row["id"]]
        cells["notes"] = [in_words(note) for note in detail.get("notes", ())]
        cells["why"] = in_words(row["reason"])
        cells["citation"] = citation(row) if row["status"] == PUBLISHED else None
        named.update(detail.get("system", ()))
        for name, cell in cells.items():
            columns.setdefault(name, []).append(pool.code(cell))
    design = {name: [pool.code(as_cell(row["design"].get(name))) for row in rows] for name in keys}
    first_of: dict[str, int] = {}
    firsts = [first_of.setdefault(effective_id(row), at) for at, row in enumerate(rows)]
    return {
        "ids": [row["id"] for row in rows],
        "figures": {name: [row[name] for row in rows] for name in axes},
        "design": {name: _shortened(codes) for name, codes in design.items()},
        "columns": {name: _shortened(codes) for name, codes in columns.items()},
        "repeats": {at: first for at, first in enumerate(firsts) if first != at},
        "pool": pool.values,
        "varied": varied_keys(swept.rows),
        "phrases": {
            name: {pool.code(as_cell(value)): phrase(name, value) for value in _values(rows, name)}
            for name in dict.fromkeys(itertools.chain(*naming.values()))
        },
        "headings": {name: str(heading(name)) for name in sorted(named)},
        "axes": {
            name: AXES[name]._asdict()
            | {
                "unit": AXES[name].unit,
                "needsArea": AXES[name].needs_area,
                "powerOfCycles": power_of_cycles(name),
            }
            for name in axes
        },
        "spreadColumns": SPREAD_COLUMNS,
        "sampleRange": SAMPLE_RANGE,
        "counts": ["cycles", *MEMORY_FIGURES],
        "areas": list(UNITS),
        "groups": views,
        "log": settings.log,
        "colours": COLOURS,
        "publishedReach": PUBLISHED_REACH,
    }


def _measurements(swept: Sweep) -> dict[str, dict[str, Any]]:
    """By `effective_id`, as repeats are the same hardware. `why` names the limits it breaks."""
    return {
        effective_id(row): row["measured"]
        | {"why": in_words("; ".join(broken_when_measured(row, swept.settings)))}
        for row in distinct(row for row in swept.rows if "measured" in row)
    }


def _shortened(codes: list[int]) -> list[int] | int:
    """A column, or one code if all its cells are the same."""
    return codes[0] if len(set(codes)) == 1 else codes


def _values(rows: list[Row], name: str) -> Iterable[object]:
    values = (row["design"].get(name) for row in rows)
    return {repr(value): value for value in values if value is not None}.values()


def _view(swept: Sweep, rows: list[Row]) -> dict[str, Any]:
    """What the page shows of one group of rows, before the reader chooses otherwise."""
    technology = technology_shown(rows)
    objectives = on_technology(swept.settings.objectives, technology)
    compared = measured_fronts(rows, objectives, swept.settings)
    return {
        "objectives": objectives,
        "plane": plane(objectives, technology.usual_area),
        "usualArea": technology.usual_area,
        "figures": main_figures((), technology),
        "labels": {name: axis_label(name, technology) for name in AXES},
        "measuresWhatIsEstimated": is_like_estimate(rows[0]),
        "findings": [
            sentence for measured in compared for sentence in measured.sentences(reword=in_words)
        ],
    }
