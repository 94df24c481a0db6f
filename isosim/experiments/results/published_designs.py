"""The published designs that a sweep's rows can be compared with, as rows of the same shape."""

from collections.abc import Iterable, Sequence

from isosim.experiments.config.axes import Weights, axis_values
from isosim.experiments.config.fabrics import fabric_of
from isosim.experiments.results.front import Row
from isosim.experiments.results.implementations import published
from isosim.experiments.results.wording import listed
from isosim.models.technologies.xilinx import SERIES_7
from isosim.registry.fingerprints import digest

PUBLISHED = "published"
"""The `status` of such a row."""


def published_beside(group: Sequence[Row], weights: Weights) -> list[Row]:
    """Those of the problems in one of `Sweep.groups`. Each also has `authors`, `label`, `source`.

    Only the 7 series has any, as their LUTs and slices are no other technology's.
    """
    if fabric_of(group[0]["design"]).technology is not SERIES_7:
        return []
    problems = {row["problem"] for row in group}
    return [
        {
            "id": f"published-{digest(design.authors, design.label, design.problem)[:6]}",
            "design": {**design.keys, **design.stated},
            "problem": design.problem,
            "status": PUBLISHED,
            "reason": "",
            "verified": False,
            "extrapolated": [],
            "errors": {},
            "authors": design.authors,
            "label": design.label,
            "source": design.source,
            **axis_values(design.figures, weights),
        }
        for design in published()
        if design.problem in problems
    ]


def citation(row: Row) -> str:
    """A published design by its authors and year, and by what tells it from their others."""
    return f"{row['authors']}, {row['label']}" if row["label"] else str(row["authors"])


def source_notes(rows: Iterable[Row]) -> list[str]:
    """The sentence that says where the figures of these published rows were read."""
    places: dict[str, set[str]] = {}
    for row in rows:
        paper, _, place = row["source"].partition(", Table")
        places.setdefault(paper, set()).update([f"Table{place}"] if place else [])
    sources = "; ".join(
        f"{paper}, {listed(sorted(tables))}" if tables else paper
        for paper, tables in places.items()
    )
    return [f"Published designs are on their own devices, as given in {sources}."] if places else []
