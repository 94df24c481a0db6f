"""What the figure of one problem's front shows, before any of it is drawn."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from isosim.experiments.axes import AXES, Weights, axis_values
from isosim.experiments.front import (
    Row,
    Sweep,
    candidates,
    costs,
    non_dominated,
    plane,
    varied_keys,
)
from isosim.experiments.front_tables import readable
from isosim.experiments.implementations import published
from isosim.models.area import Area

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#a8508a", "#b8860b", "#3aa0d8", "#6a3d9a")
"""One for each machine. They stay apart for readers who are colour-blind."""

MAX_LABEL = 44
MAX_LINES = 4
"""A machine with more designs without area shows only its best."""

LINEAR_REACH = 4
"""On a linear axis, a published figure this many times our largest would squeeze our points."""

DOMINATED_REACH = 1.6
_MARKER_SHARE = (0.012, 0.025)
"""Of the width and of the height."""


class Level(NamedTuple):
    """A design without FPGA area, which is a line across the area axis."""

    value: float
    label: str
    machine: str | None
    """None if it is published."""


class Panel(NamedTuple):
    title: str
    points: list[Row]
    front: list[Row]
    labels: list[tuple[Row, str]]
    key: list[str]
    """How to read the labels."""
    published: list[Row]
    levels: list[Level]
    notes: list[str]


def published_rows(problems: Iterable[str], weights: Weights) -> list[Row]:
    """Each has `source`, `label`, `problem` and every axis."""
    wanted = set(problems)
    return [
        {"source": one.source, "label": one.label, "problem": one.problem}
        | axis_values(one.figures, weights)
        for one in published()
        if one.problem in wanted
    ]


def has_area(row: Row) -> bool:
    return any(row[name] is not None for name in Area._fields)


def level_axis(x: str, y: str) -> str | None:
    """The figure that a design without area has, when the other axis needs area."""
    free = [name for name in (x, y) if not AXES[name].needs_area]
    return free[0] if len(free) == 1 else None


def panel(
    swept: Sweep, title: str, objectives: Sequence[str], log: Sequence[str], overlay: bool
) -> Panel:
    rows, (x, y) = swept.groups()[title], plane(objectives)
    logarithmic = [name for side, name in (("x", x), ("y", y)) if side in log]
    feasible, notes = candidates(rows, []), []

    def drawable(row: Row, names: Sequence[str]) -> bool:
        return all(row[n] is not None and (row[n] > 0 or n not in logarithmic) for n in names)

    points = [row for row in feasible if drawable(row, (x, y))]
    front = [row for row in non_dominated(rows, objectives) if drawable(row, (x, y))]
    across = level_axis(x, y)
    lines = [row for row in feasible if across and not has_area(row) and drawable(row, [across])]
    if missing := len(feasible) - len(points) - len(lines):
        notes.append(f"Not drawn, for a figure that is unknown or 0 on a log axis: {missing:,}.")
    if unfit := len(rows) - len(feasible):
        notes.append(f"Not drawn, as infeasible or failed: {unfit:,} of {len(rows):,} points.")
    levels = _own_levels(lines, across, notes) if across else []

    problems = {row["problem"] for row in rows}
    others = published_rows(problems if overlay else (), swept.settings.weights)
    if len(problems) > 1:
        others = [row | {"label": f"{row['problem']}, {row['label']}"} for row in others]
    others = [
        row
        for row in others
        if drawable(row, (x, y)) or (across and not has_area(row) and drawable(row, [across]))
    ]
    reach = {
        name: LINEAR_REACH * max(values)
        for name in (x, y)
        if name not in logarithmic and (values := [r[name] for r in points + lines if r[name]])
    }
    near = [row for row in others if all((row[n] or 0) <= most for n, most in reach.items())]
    if far := len(others) - len(near):
        notes.append(f"Published designs off this scale, which log axes show: {far}.")
    levels += [
        Level(row[across], f"{shorten(row['label'])} ({row['source']})", None)
        for row in near
        if across and not has_area(row)
    ]
    marked = [row for row in near if drawable(row, (x, y))]
    shown = _near_front(points, front + marked + lines, x, y) if front else points
    if far := len(points) - len(shown):
        notes.append(f"Off the front and beyond these axes: {far:,}.")
    labels, key = _labels(_crowds(front, shown + marked + lines, (x, y), logarithmic), feasible)
    return Panel(title, shown, front, labels, key, marked, levels, notes)


def shorten(text: str) -> str:
    text = readable(text)
    return text if len(text) <= MAX_LABEL else f"{text[: MAX_LABEL - 1]}…"


def by_machine(rows: Iterable[Row]) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row["design"]["machine"], []).append(row)
    return groups


def _values(row: Row, keys: Iterable[str]) -> list[str]:
    return [readable(row["design"][name]) for name in keys if name in row["design"]]


def _near_front(points: list[Row], kept: list[Row], *axes: str) -> list[Row]:
    """Without those so poor that they would press the front into a corner."""
    for name in axes:
        values = [row[name] for row in kept if row[name] is not None]
        if AXES[name].maximise:
            least = min(values) / DOMINATED_REACH
            points = [row for row in points if row[name] >= least]
        else:
            most = max(values) * DOMINATED_REACH
            points = [row for row in points if row[name] <= most]
    return points


def _crowds(
    front: list[Row], drawn: list[Row], axes: Sequence[str], logarithmic: Sequence[str]
) -> list[list[Row]]:
    """Runs of one machine's front points whose markers would cover each other."""

    def position(row: Row, name: str) -> float:
        return math.log(row[name]) if name in logarithmic else float(row[name])

    reach = {}
    for name, marker in zip(axes, _MARKER_SHARE, strict=True):
        positions = [position(row, name) for row in drawn if row[name] is not None]
        reach[name] = marker * (max(positions, default=0) - min(positions, default=0))
    crowds: list[list[Row]] = []
    for row in reversed(front):
        first = crowds[-1][0] if crowds else row
        near = all(abs(position(row, n) - position(first, n)) <= reach[n] for n in axes)
        if crowds and near and row["design"]["machine"] == first["design"]["machine"]:
            crowds[-1].append(row)
        else:
            crowds.append([row])
    return [sorted(crowd, key=lambda row: costs(row, axes[::-1])) for crowd in reversed(crowds)]


def _labels(
    crowds: list[list[Row]], feasible: list[Row]
) -> tuple[list[tuple[Row, str]], list[str]]:
    """The values that tell a machine's front points apart. Notes name their keys."""
    labels, notes, machines = {}, [], by_machine(feasible)
    whole_front = by_machine(row for crowd in crowds for row in crowd)
    for machine, rows in by_machine(crowd[0] for crowd in crowds).items():
        swept = varied_keys(machines[machine])
        variety = {name: len({str(row["design"].get(name)) for row in rows}) for name in swept}
        keys = sorted(varied_keys(rows) or swept, key=variety.__getitem__, reverse=True)
        if "name" in keys and len({row["design"].get("name") for row in rows} - {None}) == len(
            rows
        ):
            keys = ["name"]
        for row in rows:
            alone = row["design"].get("name", machine)
            labels[row["id"]] = shorten(", ".join(_values(row, keys)) or alone)
        if keys and keys != ["name"]:
            differing = keys + varied_keys(whole_front[machine])
            common = [name for name in swept if name not in differing and name in rows[0]["design"]]
            pairs = map(" ".join, zip(common, map(shorten, _values(rows[0], common)), strict=True))
            shared = f"; each with {', '.join(pairs)}" if common else ""
            notes.append(f"Labels of {machine}: {', '.join(keys)}{shared}.")
    if any(crowd[1:] for crowd in crowds):
        notes.append("(+n): n more front points lie under that marker.")
    texts = [(row, labels[row["id"]] + f" (+{len(rest)})" * bool(rest)) for row, *rest in crowds]
    return texts, notes


def _own_levels(lines: list[Row], across: str, notes: list[str]) -> list[Level]:
    levels = []
    for machine, rows in by_machine(lines).items():
        keys = varied_keys(rows)
        if len(rows) > MAX_LINES:
            notes.append(f"The line of {machine} is the best of {len(rows):,}.")
            rows = [min(rows, key=lambda row: costs(row, [across]))]
        for row in rows:
            label = shorten(row["design"].get("name") or ", ".join((machine, *_values(row, keys))))
            levels.append(Level(row[across], f"{label} (this sweep)", machine))
    return levels
