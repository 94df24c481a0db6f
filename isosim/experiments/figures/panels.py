"""What the figure of one problem's front shows, before any of it is drawn."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from isosim.experiments.config.axes import AXES, Weights, axis_values, on_technology
from isosim.experiments.config.fabrics import fabric_of
from isosim.experiments.results.front import (
    Row,
    Sweep,
    costs,
    distinct,
    feasible,
    non_dominated,
    plane,
    varied_keys,
)
from isosim.experiments.results.front_tables import readable
from isosim.experiments.results.implementations import published
from isosim.experiments.results.measured_front import (
    MeasuredFront,
    as_measured,
    is_like_estimate,
    measured_fronts,
)
from isosim.models.technologies.area import UNITS
from isosim.models.technologies.technology import Technology
from isosim.models.technologies.xilinx import SERIES_7

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#a8508a", "#b8860b", "#3aa0d8", "#6a3d9a")
"""One for each machine. They stay apart for readers who are colour-blind."""

MAX_LABEL = 44
MAX_LINES = 4
"""A machine with more designs without area shows only its best."""

FEW_POINTS = 3
"""A machine with no more has each labelled, on the front or off it."""

PUBLISHED_REACH = 4
"""A published figure more than this many times our largest would squeeze our points."""

DOMINATED_REACH = 1.6
"""So would a point more than this many times as poor as the front's end."""

_MARKER_SHARE = (0.012, 0.025)
"""Of the width and of the height."""


class Level(NamedTuple):
    """A design without FPGA area, which is a line across the area axis."""

    value: float
    label: str
    machine: str | None
    """None if it is published."""


class Panel(NamedTuple):
    """The points, lines, labels and notes of one problem's part of a figure."""

    title: str
    points: list[Row]
    front: list[Row]
    labels: list[tuple[Row, str]]
    key: list[str]
    """How to read the labels."""
    published: list[Row]
    levels: list[Level]
    notes: list[str]
    view: "View"
    """With the axes of the panel's own technology."""
    measured: list[MeasuredFront]
    """With only the rows whose measured figures have a place on the axes."""
    findings: list[str]
    """What measurement says of the front."""


def published_rows(problems: Iterable[str], weights: Weights) -> list[Row]:
    """Each has `source`, `label`, `problem` and every axis."""
    wanted = set(problems)
    return [
        {"source": design.source, "label": design.label, "problem": design.problem}
        | axis_values(design.figures, weights)
        for design in published()
        if design.problem in wanted
    ]


class View(NamedTuple):
    """The user's choices for a figure: its objectives, its scales and what it leaves out."""

    objectives: Sequence[str]
    log: Sequence[str]
    """The sides, x and y, that are logarithmic."""
    published: bool
    crop: bool
    technology: Technology = SERIES_7

    def on(self, technology: Technology) -> "View":
        """The same view of another technology's designs."""
        objectives = on_technology(self.objectives, technology)
        return self._replace(objectives=objectives, technology=technology)

    @property
    def axes(self) -> tuple[str, str]:
        """The names of the figures along x and along y."""
        return plane(self.objectives, self.technology.usual_area)

    @property
    def logarithmic(self) -> list[str]:
        """The names of the figures that are drawn on a log scale."""
        return [name for side, name in zip("xy", self.axes, strict=True) if side in self.log]

    @property
    def across(self) -> str | None:
        """The figure that a design without area has, when the other axis needs area."""
        free = [name for name in self.axes if not AXES[name].needs_area]
        return free[0] if len(free) == 1 else None

    def is_point(self, row: Row) -> bool:
        """Whether a row has a place on both axes."""
        return all(self._has(row, name) for name in self.axes)

    def is_line(self, row: Row) -> bool:
        """Whether a row has no area, and so is drawn as a line across the area axis."""
        bare = all(row[name] is None for name in UNITS)
        return bare and self.across is not None and self._has(row, self.across)

    def _has(self, row: Row, name: str) -> bool:
        return row[name] is not None and (row[name] > 0 or name not in self.logarithmic)


def panel(swept: Sweep, problem: str, view: View) -> Panel:
    """Chooses what to draw for one problem, and notes everything that is left out."""
    group = swept.groups()[problem]
    fabric = fabric_of(group[0]["design"])
    view = view.on(fabric.technology)
    rows, across = distinct(group), view.across
    compared = measured_fronts(group, view.objectives, swept.settings)
    measured = [_drawable(own, view) for own in compared]
    confirmed = [row for own in measured for row in own.rows if view.is_point(row)]
    usable, notes = feasible(rows), []
    points, lines = list(filter(view.is_point, usable)), list(filter(view.is_line, usable))
    front = list(filter(view.is_point, non_dominated(rows, view.objectives)))
    if missing := len(usable) - len(points) - len(lines):
        notes.append(f"Not drawn, for a figure that is unknown or 0 on a log axis: {missing:,}.")
    if unfit := len(rows) - len(usable):
        notes.append(f"Not drawn, as infeasible or failed: {unfit:,} of {len(rows):,} points.")
    # The published designs are on the 7 series, and their LUTs are no other technology's.
    has_published = view.published and view.technology is SERIES_7
    others = _published(swept, rows, points + lines, view, notes) if has_published else []
    marked, levels = list(filter(view.is_point, others)), []
    if across:
        levels = _own_levels(lines, across, notes) + [
            Level(row[across], f"{shorten(row['label'])} ({row['source']})", None)
            for row in filter(view.is_line, others)
        ]
    shown = (
        _near_front(points, front + marked + lines + confirmed, view.axes)
        if view.crop and front
        else points
    )
    if far := len(points) - len(shown):
        notes.append(f"Off the front and beyond these axes: {far:,}.")
    crowds, best = _crowds(front, shown + marked + lines, view), {row["id"] for row in front}
    for own in by_machine(shown).values():
        crowds += [[row] for row in own if len(own) <= FEW_POINTS and row["id"] not in best]
    labelled, drawn = {row["id"] for crowd in crowds for row in crowd}, {row["id"] for row in shown}
    discussed = distinct(row for own in compared for change in own.changes for row in change.rows)
    crowds += [[row] for row in discussed if row["id"] in drawn - labelled]
    labels, key = _labels(crowds, usable)
    names = {row["id"]: f"“{text}”" for row, text in labels}
    findings = [
        sentence
        for own in compared
        for sentence in own.sentences(lambda row: names.get(row["id"]) or row["id"])
    ]
    title = (
        problem.removesuffix(f" on {fabric.name}") + device
        if (device := _device(points))
        else problem
    )
    return Panel(title, shown, front, labels, key, marked, levels, notes, view, measured, findings)


def _drawable(measured: MeasuredFront, view: View) -> MeasuredFront:
    rows = [
        row for row in measured.rows if is_like_estimate(row) and view.is_point(as_measured(row))
    ]
    ids = {row["id"] for row in rows}
    return replace(
        measured, rows=rows, front=[row for row in measured.front or () if row["id"] in ids]
    )


def _device(points: list[Row]) -> str:
    first, *others = [row["design"].get("device") for row in points] or [None]
    shared = isinstance(first, str) and all(other == first for other in others)
    return f" on {first}" if shared else ""


def _published(
    swept: Sweep, rows: list[Row], ours: list[Row], view: View, notes: list[str]
) -> list[Row]:
    problems = {row["problem"] for row in rows}
    reach = {
        name: PUBLISHED_REACH * max(values)
        for name in view.axes
        if view.crop and (values := [row[name] for row in ours if row[name]])
    }
    near, far = [], 0
    for row in published_rows(problems, swept.settings.weights):
        if view.is_point(row) or view.is_line(row):
            # A log axis has room for a far point, but a far line would leave a wide band empty.
            bounded = (name for name in reach if view.is_line(row) or name not in view.logarithmic)
            if any((row[name] or 0) > reach[name] for name in bounded):
                far += 1
            else:
                prefix = f"{row['problem']}, " if len(problems) > 1 else ""
                near.append(row | {"label": prefix + row["label"]})
    if near:
        notes.append("Published designs are on their own devices.")
    if far:
        notes.append(f"Published designs far off this scale: {far}.")
    return near


def shorten(text: str) -> str:
    """The text on one line, cut to the length of a label."""
    text = readable(text)
    return text if len(text) <= MAX_LABEL else f"{text[: MAX_LABEL - 1]}…"


def by_machine(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """The rows under their machine's name, in the order in which they came."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row["design"]["machine"], []).append(row)
    return groups


def _values(row: Row, keys: Iterable[str]) -> list[str]:
    return [readable(row["design"][name]) for name in keys if name in row["design"]]


def _near_front(points: list[Row], kept: list[Row], axes: Sequence[str]) -> list[Row]:
    for name in axes:
        values = [row[name] for row in kept if row[name] is not None]
        if AXES[name].maximise:
            least = min(values) / DOMINATED_REACH
            points = [row for row in points if row[name] >= least]
        else:
            most = max(values) * DOMINATED_REACH
            points = [row for row in points if row[name] <= most]
    return points


def _crowds(front: list[Row], drawn: list[Row], view: View) -> list[list[Row]]:
    """Runs of one machine's front points whose markers would cover each other."""
    axes, logarithmic = view.axes, view.logarithmic

    def position(row: Row, name: str) -> float:
        return math.log(row[name]) if name in logarithmic else float(row[name])

    reach = {}
    for name, marker in zip(axes, _MARKER_SHARE, strict=True):
        positions = [position(row, name) for row in drawn if row[name] is not None]
        reach[name] = marker * (max(positions, default=0) - min(positions, default=0))
    crowds: list[list[Row]] = []
    for row in reversed(front):
        first = crowds[-1][0] if crowds else row
        near = all(abs(position(row, name) - position(first, name)) <= reach[name] for name in axes)
        if crowds and near and row["design"]["machine"] == first["design"]["machine"]:
            crowds[-1].append(row)
        else:
            crowds.append([row])
    return [sorted(crowd, key=lambda row: costs(row, axes[::-1])) for crowd in reversed(crowds)]


def _labels(crowds: list[list[Row]], usable: list[Row]) -> tuple[list[tuple[Row, str]], list[str]]:
    """The values that tell a machine's front points apart. Notes name their keys."""
    labels, notes, machines = {}, [], by_machine(usable)
    with_hidden = by_machine(row for crowd in crowds for row in crowd)
    for machine, rows in by_machine(crowd[0] for crowd in crowds).items():
        swept = varied_keys(machines[machine])
        variety = {name: len({str(row["design"].get(name)) for row in rows}) for name in swept}
        designs = [row["design"] for row in with_hidden[machine]]
        partial = [name for name in swept if len({name in design for design in designs}) > 1]
        telling = dict.fromkeys((varied_keys(with_hidden[machine]) or swept) + partial)
        keys = sorted(telling, key=lambda name: (name in partial, -variety[name]))
        names = {row["design"].get("name") for row in rows} - {None}
        if "name" in keys and len(names) == len(rows):  # Each point has a name of its own.
            keys = ["name"]
        for row in rows:
            alone = row["design"].get("name", machine)
            labels[row["id"]] = shorten(", ".join(_values(row, keys)) or alone)
        if keys and keys != ["name"]:
            common = [name for name in swept if name not in keys and name in rows[0]["design"]]
            pairs = map(" ".join, zip(common, map(shorten, _values(rows[0], common)), strict=True))
            shared = f"; each with {', '.join(pairs)}" if common else ""
            forms = (", ".join(name for name in keys if name in row["design"]) for row in rows)
            notes.append(f"Labels of {machine}: {'; or '.join(dict.fromkeys(forms))}{shared}.")
    if any(len(crowd) > 1 for crowd in crowds):
        notes.append("(+n): n more front points lie under that marker.")
    texts = []
    for row, *hidden in crowds:
        count = f" (+{len(hidden)})" if hidden else ""
        texts.append((row, labels[row["id"]] + count))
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
