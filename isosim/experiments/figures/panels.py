"""What the figure of one problem's front shows, before any of it is drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from isosim.experiments.config.axes import AXES
from isosim.experiments.config.fabrics import fabric_of, technology_shown
from isosim.experiments.figures.point_labels import crowds_of, point_labels
from isosim.experiments.figures.styles import Series
from isosim.experiments.figures.view import View
from isosim.experiments.results.front import (
    Row,
    Sweep,
    by_machine,
    costs,
    distinct,
    feasible,
    non_dominated,
    varied_keys,
)
from isosim.experiments.results.measured_front import (
    MeasuredFront,
    as_measured,
    is_like_estimate,
    measured_fronts,
)
from isosim.experiments.results.published_designs import citation, published_beside, source_notes
from isosim.experiments.results.tolerance import thinned, tolerance_notes
from isosim.experiments.results.wording import describe, in_words, listed, readable, shorten

MAX_LINES = 4
"""A machine with more designs without area shows only its best."""

FEW_POINTS = 3
"""A machine with no more has each labelled, on the front or off it."""

PUBLISHED_REACH = 4
"""A published figure more than this many times our largest would squeeze our points."""

DOMINATED_REACH = 1.6
"""So would a point more than this many times as poor as the front's end."""


class Panel:
    """Chooses what to draw for one problem, and notes everything that is left out."""

    def __init__(self, swept: Sweep, problem: str, view: View) -> None:
        group = swept.groups()[problem]
        fabric = fabric_of(group[0]["design"])
        self.view = view = view.on(technology_shown(group))
        """With the axes of the panel's own technology."""
        compared = measured_fronts(group, view.objectives, swept.settings)
        self.measured = [_drawable(own, view) for own in compared]
        """With only the rows whose measured figures have a place on the axes."""

        rows = distinct(group)
        usable = feasible(rows)
        points, lines = list(filter(view.is_point, usable)), list(filter(view.is_line, usable))
        device = _device(points)
        self.title = problem.removesuffix(f" on {fabric.name}") + device if device else problem
        whole_front = non_dominated(rows, view.objectives)
        thinned_front = thinned(whole_front, view.objectives, view.tolerance, group)
        self.front = list(filter(view.is_point, thinned_front))
        self.notes = tolerance_notes(len(whole_front) - len(thinned_front), view.tolerance)
        self.notes += _not_drawn(rows, usable, points + lines)

        others = _published(swept, rows, points + lines, view, self.notes) if view.published else []
        self.published = list(filter(view.is_point, others))
        self.levels = _own_levels(lines, str(view.across), self.notes)
        """The designs without area, each with its label. They are lines across the area axis."""
        self.levels += [(row, citation(row)) for row in filter(view.is_line, others)]

        confirmed = [row for own in self.measured for row in own.rows if view.is_point(row)]
        kept = self.front + self.published + lines + confirmed
        self.points = _near_front(points, kept, view.axes) if view.crop and self.front else points
        if far := len(points) - len(self.points):
            self.notes.append(f"Off the front and beyond these axes: {far:,}.")
        self.cropped = _cropped_whole(points, self.points, view)
        """The notes on whole machines, colours or shapes that lie beyond the axes."""

        self.labels, unsaid = point_labels(self._crowds(lines, compared), usable, view)
        self.notes += [*self.cropped, *unsaid]
        names = {row["id"]: f"“{text}”" for row, text in self.labels}
        self.findings = [
            sentence
            for own in compared
            for sentence in own.sentences(lambda row: names.get(row["id"]) or row["id"], in_words)
        ]
        """What measurement says of the front."""

    def _crowds(self, lines: list[Row], compared: list[MeasuredFront]) -> list[list[Row]]:
        """What gets a label: the front, a machine's few points, and those that a finding names."""
        crowds = crowds_of(self.front, self.points + self.published + lines, self.view)
        few = (own for own in by_machine(self.points).values() if len(own) <= FEW_POINTS)
        wanted = [row for own in few for row in own if not self.view.tolerance]
        wanted += (row for own in compared for change in own.changes for row in change.rows)
        unlabelled = {row["id"] for row in self.points} - {row["id"] for row in self.front}
        return crowds + [[row] for row in distinct(wanted) if row["id"] in unlabelled]


def _not_drawn(rows: list[Row], usable: list[Row], drawn: list[Row]) -> Iterator[str]:
    if missing := len(usable) - len(drawn):
        yield f"Not drawn, for a figure that is unknown or 0 on a log axis: {missing:,}."
    if unfit := len(rows) - len(usable):
        yield f"Not drawn, as infeasible or failed: {unfit:,} of {len(rows):,} points."
    placed = by_machine(drawn)
    if placed and (absent := [name for name in by_machine(rows) if name not in placed]):
        yield f"That is every design of {listed(absent)}."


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
    near, far = [], []
    for row in published_beside(rows, swept.settings.weights):
        if view.is_point(row) or view.is_line(row):
            # A log axis has room for a far point, but a far line would leave a wide band empty.
            bounded = (name for name in reach if view.is_line(row) or name not in view.logarithmic)
            if any((row[name] or 0) > reach[name] for name in bounded):
                far.append(row["authors"])
            else:
                words = (row["problem"], row["label"]) if len(problems) > 1 else (row["label"],)
                near.append(row | {"label": ", ".join(filter(None, words))})
    notes += source_notes(near)
    if far:
        notes.append(
            f"Published designs far off this scale: {len(far)}, by {'; '.join(dict.fromkeys(far))}."
        )
    return near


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


def _cropped_whole(points: list[Row], shown: list[Row], view: View) -> list[str]:
    """A sentence for each machine, colour or shape of which the crop has left nothing."""
    notes = []
    for key in dict.fromkeys(("machine", view.colour, view.shape)):
        series = Series(points, key)
        in_sight = series.among(shown)
        for value in (value for value in series.among(points) if value not in in_sight):
            own = [row for row in points if series.value_of(row) == value]
            best = min(own, key=lambda row: costs(row, view.axes[::-1]))
            figures = " and ".join(
                f"{readable(best[name])} {AXES[name].unit}" for name in view.axes
            )
            notes.append(
                f"Wholly beyond these axes: {series.words(value)}, whose best has {figures}."
            )
    return notes


def _own_levels(lines: list[Row], across: str, notes: list[str]) -> list[tuple[Row, str]]:
    levels = []
    for machine, rows in by_machine(lines).items():
        keys = varied_keys(rows)
        if len(rows) > MAX_LINES:
            notes.append(f"The line of {machine} is the best of {len(rows):,}.")
            rows = [min(rows, key=lambda row: costs(row, [across]))]
        for row in rows:
            label = shorten(row["design"].get("name") or describe(row, ["machine", *keys]))
            levels.append((row, f"{label} (this sweep)"))
    return levels
