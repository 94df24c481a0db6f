"""A finished sweep as a table, and its Pareto front."""

import csv
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from isosim.errors import InputError
from isosim.experiments.axes import AXES, axis_name, axis_values
from isosim.experiments.config import Settings
from isosim.experiments.store import Store
from isosim.models.area import Area

Row = dict[str, Any]

_FIGURES = ("cycles", "clock_mhz", "time_ms", *Area._fields)
_CHOICES = {"fastest": "time_ms", "smallest": "slices", "best-area-time": "slices_time"}


@dataclass(frozen=True)
class Sweep:
    settings: Settings
    rows: list[Row]
    """In the order of the space. Each has `id`, `design`, `problem`, `status`, and every axis."""

    def objectives(self, x: str | None = None, y: str | None = None) -> tuple[str, ...]:
        """The config's, or two axes if one of them is given."""
        own = self.settings.objectives
        if x is None and y is None:
            return own
        return axis_name(x or own[0]), axis_name(y or own[:2][-1])

    def candidates(self, objectives: Sequence[str]) -> list[Row]:
        feasible = (row for row in self.rows if row["status"] == "ok")
        return [row for row in feasible if all(row[name] is not None for name in objectives)]

    def fronts(self, objectives: Sequence[str]) -> dict[str, list[Row]]:
        """By problem, from the best first objective on. Points that tie are all kept."""
        groups: dict[str, list[Row]] = {}
        for row in self.candidates(objectives):
            groups.setdefault("all" if self.settings.shared_front else row["problem"], []).append(
                row
            )
        return {problem: _non_dominated(rows, objectives) for problem, rows in groups.items()}

    def front(self, objectives: Sequence[str]) -> list[Row]:
        return [row for rows in self.fronts(objectives).values() for row in rows]

    def design_keys(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row["design"]))

    def varied_keys(self) -> list[str]:
        def values(name: str) -> set[str]:
            return {str(row["design"][name]) for row in self.rows if name in row["design"]}

        return [name for name in self.design_keys() if len(values(name)) > 1]

    def frame(self, rows: Sequence[Row] | None = None) -> pd.DataFrame:
        """The design keys and every axis, of all rows or of some."""
        names = ["id", *self.design_keys(), "problem", "status", "reason", *AXES, "extrapolated"]
        chosen = self.rows if rows is None else rows
        return pd.DataFrame([row | row["design"] for row in chosen], columns=names)

    def choose(self, point: str) -> Row:
        """A point by its id, or `fastest`, `smallest` or `best-area-time`."""
        point = point.lower()
        if point not in _CHOICES:
            for row in self.rows:
                if row["id"] == point:
                    return row
            raise InputError(f"--point {point}: give an id of this sweep, or {', '.join(_CHOICES)}")
        order = (_CHOICES[point], "time_ms", "slices")
        rows = self.candidates(order)
        problems = sorted({row["problem"] for row in rows})
        if not rows:
            raise InputError(f"--point {point}: this sweep has no feasible point")
        if len(problems) > 1 and not self.settings.shared_front:
            raise InputError(f"--point {point}: {' and '.join(problems)} each have one; give an id")
        return min(rows, key=lambda row: [row[name] for name in order])

    def write_csv(self, path: Path) -> None:
        front = {row["id"] for row in self.front(self.objectives())}
        names = ["id", *self.design_keys(), "status", "reason", *_FIGURES]
        names += ["extrapolated", "verified", "pareto"]
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(names)
            for row in self.rows:
                cells = row | row["design"] | {"pareto": row["id"] in front}
                cells["extrapolated"] = " ".join(row["extrapolated"])
                writer.writerow(_cell(cells.get(name)) for name in names)


def load_sweep(directory: str | os.PathLike[str]) -> Sweep:
    with Store(Path(directory)) as store:
        settings = Settings.parse(store.settings())
        return Sweep(settings, [_row(outcome, settings) for outcome in store.outcomes()])


def pareto(
    directory: str | os.PathLike[str], *, x: str | None = None, y: str | None = None
) -> pd.DataFrame:
    swept = load_sweep(directory)
    return swept.frame(swept.front(swept.objectives(x, y)))


def _row(outcome: Row, settings: Settings) -> Row:
    row = {"extrapolated": [], "errors": {}, "verified": False} | outcome
    row |= axis_values({name: outcome.get(name) for name in _FIGURES}, settings.weights)
    if row["status"] == "ok" and (reasons := outcome["exceeded"] + settings.broken_limits(row)):
        row |= {"status": "infeasible", "reason": "; ".join(reasons)}
    return row


def _non_dominated(rows: list[Row], objectives: Sequence[str]) -> list[Row]:
    def costs(row: Row) -> list[float]:
        return [-row[name] if AXES[name].maximise else row[name] for name in objectives]

    front, kept = [], np.empty((0, len(objectives)))
    # In this order, only an earlier point can dominate a later one.
    for row in sorted(rows, key=costs):
        cost = np.array(costs(row))
        if not ((kept <= cost).all(axis=1) & (kept < cost).any(axis=1)).any():
            front.append(row)
            kept = np.vstack([kept, cost])
    return front


def _cell(value: object) -> object:
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False)
    # A spreadsheet would take this text for a formula.
    is_formula = isinstance(value, str) and value.startswith(tuple("=+-@\t\r"))
    return f"'{value}" if is_formula else value
