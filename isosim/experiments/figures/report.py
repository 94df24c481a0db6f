"""`report.html`: one file that needs no network. Its script is in `report_assets`."""

import json
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import Any

from isosim.experiments.config.axes import AXES, axis_errors, extrapolated_axes
from isosim.experiments.figures.panels import COLOURS, published_rows
from isosim.experiments.results.front import Sweep, design_keys, effective_id, plane, varied_keys
from isosim.experiments.results.front_tables import BASIS, as_cell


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
        basis=BASIS,
        weights=swept.settings.weights.formula(),
        manifest=manifest,
        style=asset("report.css"),
        data=data,
        scripts=[get_plotlyjs(), *map(asset, ("sweep.js", "chart.js", "page.js"))],
    )


def _data(swept: Sweep, details: Iterable[Mapping[str, Any]]) -> dict[str, object]:
    rows, settings, pool = swept.rows, swept.settings, _Pool()
    axes = [
        name
        for name in AXES
        if name in plane(settings.objectives) + settings.objectives
        or any(row[name] is not None for row in rows)
    ]
    columns: dict[str, list[object]] = {}
    design_numbers: dict[str, int] = {}
    for row, detail in zip(rows, details, strict=True):
        cells = {name: row[name] for name in ("problem", "status", "reason", "verified")}
        cells |= {name: detail.get(name) for name in ("phases", "paths_ns", "system", "notes")}
        cells["components"] = [pool.code(part) for part in detail.get("components", {}).items()]
        cells["distinct"] = design_numbers.setdefault(effective_id(row), len(design_numbers))
        cells["unchecked"] = "unchecked_limits" in row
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
        "objectives": settings.objectives,
        "plane": plane(settings.objectives),
        "log": settings.log,
        "sharedFront": settings.shared_front,
        "published": published_rows({row["problem"] for row in rows}, settings.weights),
        "colours": COLOURS,
    }
