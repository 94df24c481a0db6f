"""`report.html`: one file that needs no network. Its script is in `report_assets`."""

import json
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import Any

from isosim.experiments.config.axes import (
    AXES,
    axis_errors,
    axis_label,
    extrapolated_axes,
    on_technology,
)
from isosim.experiments.config.fabrics import fabric_of
from isosim.experiments.figures.panels import COLOURS, published_rows
from isosim.experiments.results.front import (
    Row,
    Sweep,
    design_keys,
    effective_id,
    plane,
    varied_keys,
)
from isosim.experiments.results.front_tables import as_cell, basis_note, main_figures
from isosim.experiments.results.measured_front import is_like_estimate, measured_fronts
from isosim.models.technologies.area import UNITS
from isosim.models.technologies.xilinx import SERIES_7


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
    from plotly.offline import get_plotlyjs  # type: ignore[import-untyped]

    def asset(name: str) -> str:
        return (files(__package__) / "report_assets" / name).read_text("utf-8")

    # Without a <, no text in the data can end its script element.
    data = json.dumps(_data(swept, details), separators=(",", ":")).replace("<", "\\u003c")
    template: jinja2.Template = jinja2.Template(asset("report.html.j2"), autoescape=True)
    return template.render(
        title=", ".join(dict.fromkeys(row["problem"] for row in swept.rows)),
        basis=basis_note(swept.rows),
        weights=swept.settings.weights.formula(),
        manifest=manifest,
        style=asset("report.css"),
        data=data,
        scripts=[get_plotlyjs(), *map(asset, ("sweep.js", "chart.js", "page.js"))],
    )


def _data(swept: Sweep, details: Iterable[Mapping[str, Any]]) -> dict[str, object]:
    rows, settings, pool = swept.rows, swept.settings, _Pool()
    groups = swept.groups()
    views = {title: _view(swept, members) for title, members in groups.items()}
    group_of = {row["id"]: title for title, members in groups.items() for row in members}
    wanted = {name for view in views.values() for name in (*view["plane"], *view["objectives"])}
    figures = [row["measured"] for row in rows if "measured" in row] + rows
    known = {name for name in AXES if any(row[name] is not None for row in figures)}
    # Each group's axes have their own names, so `area` would only repeat one of them.
    axes = [name for name in AXES if name in wanted | known and "area" not in AXES[name].factors]
    columns: dict[str, list[object]] = {}
    design_numbers: dict[str, int] = {}
    for row, detail in zip(rows, details, strict=True):
        cells = {name: row[name] for name in ("problem", "status", "reason", "verified")}
        cells |= {name: detail.get(name) for name in ("phases", "paths_ns", "system", "notes")}
        cells["components"] = [pool.code(part) for part in detail.get("components", {}).items()]
        cells["distinct"] = design_numbers.setdefault(effective_id(row), len(design_numbers))
        cells["unchecked"] = "unchecked_limits" in row
        cells["group"] = group_of[row["id"]]
        cells["measured"] = row.get("measured")
        cells["errors"] = axis_errors(row, settings.weights)
        cells["extrapolated"] = extrapolated_axes(row)
        for name, cell in cells.items():
            columns.setdefault(name, []).append(pool.code(cell))
    design = {
        name: [pool.code(as_cell(row["design"].get(name))) for row in rows]
        for name in design_keys(rows)
    }
    return {
        "ids": [row["id"] for row in rows],
        "figures": {name: [row[name] for row in rows] for name in axes},
        "design": design,
        "columns": columns,
        "pool": pool.values,
        "varied": varied_keys(rows),
        "axes": {
            name: AXES[name]._asdict() | {"needsArea": AXES[name].needs_area} for name in axes
        },
        "areas": list(UNITS),
        "groups": views,
        "log": settings.log,
        "sharedFront": settings.shared_front,
        "published": published_rows({row["problem"] for row in rows}, settings.weights),
        "colours": COLOURS,
    }


def _view(swept: Sweep, rows: list[Row]) -> dict[str, Any]:
    """What the page shows of one group of rows, before the reader chooses otherwise."""
    technology = fabric_of(rows[0]["design"]).technology
    objectives = on_technology(swept.settings.objectives, technology)
    compared = measured_fronts(rows, objectives, swept.settings)
    return {
        "objectives": objectives,
        "plane": plane(objectives, technology.usual_area),
        "figures": main_figures((), technology),
        "labels": {name: axis_label(name, technology) for name in AXES},
        "publishedProblems": sorted({row["problem"] for row in rows if technology is SERIES_7}),
        "drawsMeasured": is_like_estimate(rows[0]),
        "findings": [sentence for measured in compared for sentence in measured.sentences()],
    }
