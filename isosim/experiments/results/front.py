"""A sweep's points, and their Pareto front. Every table and figure takes its front from here."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np

from isosim.design.hardware_keys import HardwareKeys
from isosim.design.machine import MACHINES
from isosim.design.point import DEFAULT_DEVICE
from isosim.errors import InputError
from isosim.experiments.config.axes import (
    AXES,
    CELL_FIGURES,
    ENERGY_FIGURES,
    MEMORY_FIGURES,
    axis_name,
    axis_values,
)
from isosim.experiments.config.fabrics import (
    EARLIER_AREA,
    fabric_of,
    fpga_of,
    technology_shown,
    usual_area,
)
from isosim.experiments.config.loading import Settings
from isosim.experiments.config.notices import warn
from isosim.experiments.results.measurements import KeptMeasurement, measured_cells
from isosim.experiments.results.records import SPREAD_COLUMNS
from isosim.experiments.results.store import open_store
from isosim.models.technologies.area import UNITS, Area
from isosim.models.technologies.structure import rounded

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
Key = TypeVar("Key")

Row: TypeAlias = dict[str, Any]
"""`id`, `design`, `problem`, `status`, `reason`, `verified`, `extrapolated`, `errors`, the axes.

A design with an idle key away from its default also has `effective_id`, the id without that value.
`idle_keys` names the keys that have no effect on it, if the store records them.
One without any area, in a sweep that limits area, has those limits' names in `unchecked_limits`.
One that was confirmed has `measured`: `basis`, `tool`, the axes, `clocks_mhz`, `critical_path` and
`notes`.
"""

CHOICES = {
    "fastest": "time_ms",
    "smallest": "area",
    "best-area-time": "area_time",
    "least-energy": "energy_uj",
}
"""The figure that each name for a point minimises."""
_LAST_AXES = (*MEMORY_FIGURES, *ENERGY_FIGURES, "energy_time")
_LATER_AXES = (*CELL_FIGURES, "luts_time", "kge_time", "total_kge_time", "area", "area_time")


@dataclass(frozen=True)
class Sweep:
    """The rows of a sweep's points, and the settings by which their fronts are found."""

    settings: Settings
    rows: list[Row] = field(repr=False)
    """In the order of the space."""
    unfinished: int = 0
    """Points without a row, as their sweep was stopped or is still running, or they are damaged."""

    def unfinished_note(self) -> str | None:
        """The sentence that marks every table and figure of an unfinished sweep."""
        if not self.unfinished:
            return None
        return f"{self.unfinished:,} points of this sweep are not simulated yet: it is unfinished."

    def warn_if_unfinished(self) -> None:
        """Issues `unfinished_note` as a Python warning."""
        if note := self.unfinished_note():
            warn(f"{note} The front may change; run the sweep again to finish it.")

    def objectives(self, x: str | None = None, y: str | None = None) -> tuple[str, ...]:
        """The config's, or two axes if one of them is given."""
        if x is None and y is None:
            return self.settings.objectives
        x, y = x and axis_name(x), y and axis_name(y)
        if x == y:
            raise InputError(f"x and y are both {x!r}; choose two figures")
        first, second = plane(self.settings.objectives, self.usual_area())
        return x or (second if y == first else first), y or (first if x == second else second)

    def usual_area(self) -> str:
        """The figure of area that the sweep's technology is compared by, or `area` for several."""
        by_fabric = grouped(self.rows, lambda row: fabric_of(row["design"]).name)
        return usual_area(map(technology_shown, by_fabric.values()))

    def groups(self) -> dict[str, list[Row]]:
        """The rows that compete with each other, by the name of their problem.

        In a sweep over several technologies, each has groups of its own, named "… on ECP5".
        """
        by_fabric, groups = grouped(self.rows, lambda row: fabric_of(row["design"]).name), {}
        for fabric, own in by_fabric.items():
            problems = grouped(own, lambda row: row["problem"])
            for rows in [own] if self.settings.shared_front else problems.values():
                title = ", ".join(dict.fromkeys(row["problem"] for row in rows))
                groups[f"{title} on {fabric}" if len(by_fabric) > 1 else title] = rows
        return groups

    def fronts(self, objectives: Sequence[str] | None = None) -> dict[str, list[Row]]:
        """By problem, from the best first objective on. Different designs that tie are all kept."""
        self.warn_if_unfinished()
        chosen = objectives or self.settings.objectives
        return {problem: non_dominated(rows, chosen) for problem, rows in self.groups().items()}

    def front(self, objectives: Sequence[str] | None = None) -> list[Row]:
        """The rows of every problem's front, one problem after another."""
        return [row for rows in self.fronts(objectives).values() for row in rows]

    def frame(self, rows: Sequence[Row] | None = None) -> "pd.DataFrame":
        """The design keys, every axis and what was measured, of all rows or of some."""
        import pandas as pd

        self.warn_if_unfinished()
        chosen = self.rows if rows is None else rows
        names = ["id", *design_keys(self.rows), "problem", "status", "reason"]
        names += [name for name in AXES if name not in (*_LATER_AXES, *_LAST_AXES)]
        names += ["extrapolated", "verified"]
        further = "registers_used", *SPREAD_COLUMNS
        names += [name for name in further if any(name in row for row in self.rows)]
        if self.usual_area() != "slices":
            names += [name for name in _LATER_AXES if any(row[name] for row in self.rows)]
        names += [name for name in _LAST_AXES if any(row[name] for row in self.rows)]
        if any("pareto" in row for row in chosen):
            names.append("pareto")
        names += dict.fromkeys(name for row in chosen for name in measured_cells(row))
        cells = [row["design"] | row | measured_cells(row) for row in chosen]
        return pd.DataFrame(cells, columns=names)

    def choose(self, point: str) -> Row:
        """A point by its id, or `fastest`, `smallest`, `best-area-time` or `least-energy`."""
        self.warn_if_unfinished()
        point = point.lower()
        if point not in CHOICES:
            for row in self.rows:
                if row["id"] == point:
                    return row
            raise InputError(f"--point {point}: give an id of this sweep, or {', '.join(CHOICES)}")
        figure = CHOICES[point].replace("area", self.usual_area())
        groups = {name: candidates(rows, [figure]) for name, rows in self.groups().items()}
        groups = {name: rows for name, rows in groups.items() if rows}
        if not groups:
            raise InputError(f"--point {point}: this sweep has no feasible point with {figure}")
        if len(groups) > 1:
            raise InputError(f"--point {point}: {' and '.join(groups)} each have one; give an id")
        (rows,) = groups.values()

        def rank(row: Row) -> list[float]:
            values = row[figure], row["time_ms"], row["area"]  # The last two break a tie.
            return [np.inf if value is None else value for value in values]

        return min(rows, key=rank)


def load_sweep(
    directory: str | os.PathLike[str],
    *,
    problem: str | None = None,
    shared_front: bool | None = None,
    weights: Mapping[str, float] | None = None,
) -> Sweep:
    """Reads the sweep in a folder, and warns if it is unfinished.

    `problem`, such as "SIKE p751", keeps its points alone. The others override the config.
    """
    with open_store(Path(directory)) as store:
        stored = store.settings().model_dump()
        stored["weights"] |= weights or {}
        stored |= {} if shared_front is None else {"shared_front": shared_front}
        settings = Settings.parse(stored)
        rows, damaged = [], 0
        for outcome in store.outcomes():
            if outcome is None:
                damaged += 1
            else:
                rows.append(as_row(outcome, settings))
        _list_added_keys([row["design"] for row in rows])
        swept = Sweep(settings, rows, store.planned() - len(rows))
    if damaged:
        warn(
            f"{directory}: damaged points in the store are left out ({damaged:,}); "
            "run the sweep again to simulate them anew"
        )
    swept.warn_if_unfinished()
    _warn_of_unchecked_limits(swept)
    if problem is not None:
        problems = ", ".join(dict.fromkeys(repr(row["problem"]) for row in rows))
        rows = [row for row in rows if row["problem"].lower() == problem.lower()]
        if not rows:
            raise InputError(f"problem: this sweep has no {problem!r}; choose {problems}")
    return replace(swept, rows=rows)


def _list_added_keys(designs: list[dict[str, Any]]) -> None:
    """A design leaves out the default of a key that is marked `ADDED`, and a table should not."""
    for machine in {design["machine"] for design in designs}:
        keys = MACHINES[machine] if machine in MACHINES.names() else HardwareKeys
        own = [design for design in designs if design["machine"] == machine]
        for name, default in keys.added_defaults().items():
            if any(name in design for design in own):
                for design in own:
                    design.setdefault(name, default)


def _warn_of_unchecked_limits(swept: Sweep) -> None:
    simulated = [row for row in swept.rows if row["verified"]]
    for name in swept.settings.limits:
        if unknown := [row for row in simulated if row[name] is None]:
            warn(
                f"limits: {name} is unknown for {len(unknown):,} of {len(swept.rows):,} points. "
                "The limit cannot be checked for them, so they are on no front."
            )


def as_sweep(sweep: Sweep | str | os.PathLike[str]) -> Sweep:
    """The sweep itself, or the one in a folder. Either way, it warns if that is unfinished."""
    if not isinstance(sweep, Sweep):
        return load_sweep(sweep)
    sweep.warn_if_unfinished()
    return sweep


def as_row(outcome: Mapping[str, Any], settings: Settings) -> Row:
    """Limits and weights apply here, so that changing them simulates nothing again."""
    row = {"extrapolated": [], "errors": {}, "verified": False, **outcome}
    row |= axis_values(outcome, settings.weights)
    row.pop("files_read", None)
    exceeded = row.pop("exceeded", [])
    if row["status"] == "ok":
        if reasons := (exceeded or _doubts_of_fit(outcome)) + settings.broken_limits(row):
            row |= {"status": "infeasible", "reason": "; ".join(reasons)}
        elif unchecked := settings.inapplicable_limits(row):
            row["unchecked_limits"] = unchecked
    if "measured" in row:
        row["measured"] = _measured(row["measured"], row, settings)
    return row


def _doubts_of_fit(outcome: Mapping[str, Any]) -> list[str]:
    """Why a design whose estimates exceed nothing may still not fit. A measurement settles it."""
    device = fpga_of(outcome["design"])
    unknown = [name for name in UNITS if name in outcome and outcome[name] is None]
    if device is None or not unknown:
        return []
    # A processor has a clock and no area. A machine with neither can still be swept for its cycles.
    is_exempt = outcome.get("clock_mhz") or outcome["design"]["device"] == DEFAULT_DEVICE
    if is_exempt and all(outcome.get(name) is None for name in UNITS):
        return []
    measured = outcome["measured"].figures if "measured" in outcome else {}
    amounts = {name: measured.get(name) for name in unknown}
    return device.exceeded(Area.of(amounts)) or device.unchecked(amounts)


def _measured(measurement: KeptMeasurement, row: Row, settings: Settings) -> dict[str, Any]:
    """Every axis from the measured figures and the exact counts. No estimate fills a gap."""
    counts = {name: row[name] for name in ("cycles", *MEMORY_FIGURES, EARLIER_AREA) if name in row}
    figures = {**measurement.figures, **counts, "design": row["design"]}
    if clock := figures.get("clock_mhz"):
        figures["time_ms"] = round(row["cycles"] / clock / 1000, 6)
    if energy := figures.get("energy_uj"):  # It is of one run, and the row may be a mean of many.
        figures["energy_uj"] = rounded(energy * row["cycles"] / measurement.figures["cycles"])
    return {
        "basis": measurement.basis,
        "tool": measurement.tool,
        **axis_values(figures, settings.weights),
        "clocks_mhz": measurement.clocks_mhz,
        "critical_path": measurement.critical_path,
        "notes": measurement.notes,
    }


def plane(objectives: Sequence[str], area: str) -> tuple[str, str]:
    """The two figures that a front is drawn over. `area` stands beside a lone time."""
    if len(objectives) > 1:
        return objectives[0], objectives[1]
    (only,) = objectives
    return (only, "time_ms") if AXES[only].needs_area else (area, only)


def feasible(rows: Iterable[Row]) -> list[Row]:
    """Those that were verified, fit their device and break no limit."""
    return [row for row in rows if row["status"] == "ok"]


def candidates(rows: Iterable[Row], figures: Sequence[str]) -> list[Row]:
    """Those that can reach a front: they are known to meet every limit, and have each figure."""
    within_limits = (row for row in feasible(rows) if "unchecked_limits" not in row)
    return [row for row in within_limits if all(row[name] is not None for name in figures)]


def costs(row: Row, objectives: Sequence[str]) -> list[float]:
    """A row's objectives, with those to maximise negated, so that less is always better."""
    return [-row[name] if AXES[name].maximise else row[name] for name in objectives]


def effective_id(row: Row) -> str:
    """An id that rows share if their designs differ only in keys that have no effect."""
    return str(row.get("effective_id", row["id"]))


def distinct(rows: Iterable[Row]) -> list[Row]:
    """The first row of each `effective_id`."""
    return [same[0] for same in grouped(rows, effective_id).values()]


def non_dominated(rows: Iterable[Row], objectives: Sequence[str]) -> list[Row]:
    """The Pareto front, with each design once, from the best first objective on."""
    ordered = sorted(distinct(candidates(rows, objectives)), key=lambda row: costs(row, objectives))
    table = np.array([costs(row, objectives) for row in ordered], dtype=float)
    left = np.arange(len(ordered))
    front: list[int] = []
    # In this order, nothing dominates the first point that is left.
    while left.size:
        best, others = table[left[0]], table[left]
        front += left[(others == best).all(axis=1)].tolist()
        left = left[(others < best).any(axis=1)]
    return [ordered[at] for at in front]


def grouped(items: Iterable[T], key: Callable[[T], Key]) -> dict[Key, list[T]]:
    """The items under their key, in the order in which they came."""
    groups: dict[Key, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def by_machine(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """The rows under their machine's name."""
    return grouped(rows, lambda row: row["design"]["machine"])


def design_keys(rows: Iterable[Row]) -> list[str]:
    """Each key that any of the designs has, in the order of first appearance."""
    return list(dict.fromkeys(name for row in rows for name in row["design"]))


def varied_keys(rows: Sequence[Row]) -> list[str]:
    """Those in which two designs of one machine differ, or else two machines."""

    def varies(name: str) -> bool:
        across_machines = name in ("name", "machine", "workload", "prime", "curve", "device")
        first_values: dict[str, object] = {}
        for design in (row["design"] for row in rows):
            value = design.get(name)
            if value is None and name != "name":  # A missing name is a difference too.
                continue
            group = "" if across_machines else design["machine"]
            if value != first_values.setdefault(group, value):
                return True
        return False

    return [name for name in design_keys(rows) if varies(name)]
