"""Where no point meets the limits: the one that comes nearest, and what makes it miss."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from isosim.experiments.config.axes import AXES, ENERGY_FIGURES, MEMORY_FIGURES, axis_values
from isosim.experiments.config.fabrics import fpga_of
from isosim.experiments.config.loading import Settings
from isosim.experiments.results.front import Row, varied_keys
from isosim.experiments.results.store import open_store
from isosim.experiments.results.wording import describe, readable

_PARTS_SHOWN = 3


def nearest_miss(directory: Path, rows: Sequence[Row], settings: Settings) -> list[str]:
    """Sentences on these points of the sweep in a folder. There are none if one is feasible."""
    built = [row for row in rows if row["verified"]]
    if not built or any(row["status"] == "ok" for row in built):
        return []
    row = min(built, key=lambda row: sorted(_excesses(row, settings).values(), reverse=True))
    keys = describe(row, varied_keys(built))
    named = f"{row['id']} ({keys})" if keys else row["id"]
    sentences = [f"The nearest miss is {named}: {readable(row['reason'])}"]
    excesses = _excesses(row, settings)
    worst = max(excesses, key=excesses.__getitem__, default="time_ms")
    return sentences + largest_parts(
        AXES[worst].factors[0], row, details_of(directory, row), settings
    )


def largest_parts(figure: str, row: Row, details: dict[str, Any], settings: Settings) -> list[str]:
    """A sentence on what a point's figure mostly comes from, if that is known."""
    unit, parts = _parts(figure, row, details, settings)
    known = sorted(((size, name) for name, size in parts.items() if size), reverse=True)
    largest = [f"{name} ({readable(size)})" for size, name in known[:_PARTS_SHOWN]]
    return [f"Its largest parts, in {unit}: {', '.join(largest)}"] if largest else []


def _excesses(row: Row, settings: Settings) -> dict[str, float]:
    """The factor by which each limited figure is off, which is above 1 if it breaks its limit."""
    capacity = device.capacity if (device := fpga_of(row["design"])) else {}
    excesses: dict[str, float] = {}
    for name, limit in (*capacity.items(), *settings.limits.items()):
        if limit is not None and row[name] is not None:
            above, below = (limit, row[name]) if AXES[name].maximise else (row[name], limit)
            # Even a limit of 0 is missed by less with a smaller figure.
            excesses[name] = max(above / max(below, 1e-9), excesses.get(name, 0))
    return excesses | {name: math.inf for name in settings.limits if row[name] is None}


def details_of(directory: Path, row: Row) -> dict[str, Any]:
    """The components, paths, phases and notes of a point of the sweep in a folder."""
    with open_store(directory) as store:
        stored = zip(filter(None, store.outcomes()), store.details(), strict=True)
        return next(details for outcome, details in stored if outcome["id"] == row["id"])


def _parts(
    figure: str, row: Row, details: dict[str, Any], settings: Settings
) -> tuple[str, dict[str, Any]]:
    """A unit, and in it the size of each block, path or phase that the figure comes from."""
    if AXES[figure].needs_area:
        return AXES[figure].unit, {
            name: axis_values(area | {"design": row["design"]}, settings.weights)[figure]
            for name, area in details["components"].items()
        }
    if figure in MEMORY_FIGURES:
        return "bits", {}
    if figure in ENERGY_FIGURES:
        return "µJ", details.get("components_uj", {})
    if figure == "clock_mhz":
        return "ns", details["paths_ns"]
    counted = details.get("counted_phases", details["phases"])
    return "cycles", {name: cycles for name, cycles in details["phases"].items() if name in counted}
