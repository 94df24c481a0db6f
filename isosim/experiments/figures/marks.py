"""Draws one panel's markers, bars and lines, and collects the legend's entries for them."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path

from isosim.experiments.config.axes import axis_errors, extrapolated_axes
from isosim.experiments.figures.panels import Panel
from isosim.experiments.figures.styles import INK, Series
from isosim.experiments.results.front import Row, Sweep, grouped
from isosim.experiments.results.published_designs import PUBLISHED
from isosim.experiments.results.spread import SAMPLE_RANGE, sample_range
from isosim.experiments.results.wording import shorten

Spot = tuple[float, float]

MAX_VECTOR_POINTS = 2000

_PUBLISHED = "*PXdh12+8"
_MEASURED, _MEASURED_COLOUR = "DPX", "#b2182b"
_MEASURED_STYLE: dict[str, Any] = {"color": _MEASURED_COLOUR, "markersize": 6, "mew": 0.6}
_WHISKER = Path(
    [(-1, 2), (1, 2), (0, 2), (0, -2), (-1, -2), (1, -2)], [Path.MOVETO, Path.LINETO] * 3
)
"""An upright line with a cap at each end, for the legend."""
_ON_FRONT: dict[str, Any] = {"markersize": 5, "markeredgewidth": 1.0, "zorder": 5}
_OFF_FRONT: dict[str, Any] = {"markersize": 2.8, "markeredgewidth": 0.5, "alpha": 0.4, "zorder": 2}


class _Look(NamedTuple):
    """What decides a marker. `colour` and `shape` are the values of the keys they stand for."""

    colour: object
    shape: object
    is_on_front: bool
    is_hollow: bool


class Marks:
    """Everything inside one panel's axes but the labels."""

    def __init__(self, axes: Axes, swept: Sweep, panel: Panel) -> None:
        view = panel.view
        self.axes, self.weights, self.objectives = axes, swept.settings.weights, view.objectives
        self.x, self.y = view.axes
        self.upright = view.across == self.x
        """Whether the lines of designs without area are."""
        # Of the whole sweep, so that a value looks the same in every panel.
        self.colours, self.shapes = Series(swept.rows, view.colour), Series(swept.rows, view.shape)
        self.legend: list[tuple[Artist, str]] = []
        self.strokes: list[tuple[Spot, Spot]] = []
        """The lines that a label had better not cross."""
        self._points(panel)
        self._ranges(panel.front, self._error_range, lw=1.5, ms=0, alpha=0.25, gid="error")
        self.has_bars = bool(self.strokes)
        self._staircase(panel.front, color="0.4", linewidth=0.5)
        self._whiskers(panel)
        self._measured(panel)
        self._published(panel)
        self._levels(panel)

    def spot(self, row: Row) -> Spot:
        """Where a row lies."""
        return row[self.x], row[self.y]

    def colour_of(self, row: Row) -> Any:
        """That of its marker and its label."""
        is_published = row["status"] == PUBLISHED
        return INK if is_published else self.colours.colour(self.colours.value_of(row))

    def _mark(self, rows: Sequence[Row], **style: Any) -> None:
        xs, ys = [row[self.x] for row in rows], [row[self.y] for row in rows]
        self.axes.plot(xs, ys, linestyle="", rasterized=len(rows) > MAX_VECTOR_POINTS, **style)

    def _entry(self, text: str, **style: Any) -> None:
        self.legend.append((Line2D([], [], **{"linestyle": "", **style}), text))

    def _points(self, panel: Panel) -> None:
        front, axes = {row["id"] for row in panel.front}, set(panel.view.axes)

        def look_of(row: Row) -> _Look:
            is_hollow = not axes.isdisjoint(extrapolated_axes(row))
            values = self.colours.value_of(row), self.shapes.value_of(row)
            return _Look(*values, row["id"] in front, is_hollow)

        batches = grouped(panel.points, look_of)
        for look, rows in batches.items():
            style = _ON_FRONT if look.is_on_front else _OFF_FRONT
            style = style | self._series_style(look.colour, look.shape)
            self._mark(rows, **style, **{"mfc": "white"} if look.is_hollow else {})
        self._point_entries(panel, list(batches))

    def _series_style(self, colour: object, shape: object) -> dict[str, Any]:
        return {"color": self.colours.colour(colour), "marker": self.shapes.shape(shape)}

    def _point_entries(self, panel: Panel, looks: list[_Look]) -> None:
        """An entry for each colour and each shape, and then for what size and filling mean."""
        colours, shapes = self.colours.among(panel.points), self.shapes.among(panel.points)
        plain: dict[str, Any] = {"color": INK, "marker": "o"}
        prefix = ""
        if len(colours) == len(shapes) == 1:
            plain = self._series_style(*colours, *shapes)
            prefix = f"{self.colours.words(*colours)}, "
        elif self.colours.key == self.shapes.key:
            for value in colours:
                self._entry(
                    self.colours.words(value), **_ON_FRONT, **self._series_style(value, value)
                )
        else:
            for value in colours if len(colours) > 1 else ():
                swatch = Patch(color=self.colours.colour(value))
                self.legend.append((swatch, self.colours.words(value)))
            for value in shapes if len(shapes) > 1 else ():
                marker = self.shapes.shape(value)
                self._entry(self.shapes.words(value), **_ON_FRONT, color=INK, marker=marker)
        basis = " (estimated)" if any(own.rows for own in panel.measured) else ""
        if any(look.is_on_front for look in looks):
            self._entry(f"{prefix}Pareto front{basis}", **_ON_FRONT, **plain)
        if not all(look.is_on_front for look in looks):
            self._entry(f"off the front{basis}", **_OFF_FRONT, **plain)
        if any(look.is_hollow for look in looks):
            self._entry("hollow: extrapolated", **_ON_FRONT, **plain, mfc="white")

    def _line(self, spots: Sequence[Spot], **style: Any) -> None:
        self.strokes += itertools.pairwise(spots)
        self.axes.plot([x for x, _ in spots], [y for _, y in spots], **style)

    def _ranges(
        self,
        rows: Sequence[Row],
        ends_of: Callable[[Row, str], tuple[float, float] | None],
        **style: Any,
    ) -> None:
        """A line through each row's point along each axis on which its figure has two ends."""
        for row in rows:
            (x, y), colour = self.spot(row), self.colour_of(row)
            if ends := ends_of(row, self.x):
                self._line([(end, y) for end in ends], color=colour, marker="|", **style)
            if ends := ends_of(row, self.y):
                self._line([(x, end) for end in ends], color=colour, marker="_", **style)

    def _error_range(self, row: Row, name: str) -> tuple[float, float] | None:
        error = axis_errors(row, self.weights).get(name)
        return (row[name] * max(1 - error, 0.1), row[name] * (1 + error)) if error else None

    def _whiskers(self, panel: Panel) -> None:
        """From the fastest sample to the slowest, for front designs whose cycles are a mean."""
        self._ranges(panel.front, sample_range, linewidth=0.6, markersize=4, mew=0.6, gid="spread")
        if any(sample_range(row, name) for row in panel.front for name in panel.view.axes):
            self._entry(SAMPLE_RANGE, color=INK, marker=_WHISKER, markersize=7, mew=0.6, mfc="none")

    def _staircase(self, front: Sequence[Row], **style: Any) -> None:
        if len(self.objectives) == 2:
            spots = [self.spot(row) for row in front]
            corners = [[(x, y), (then, y)] for (x, y), (then, _) in itertools.pairwise(spots)]
            self._line([*itertools.chain.from_iterable(corners), *spots[-1:]], zorder=3, **style)

    def _measured(self, panel: Panel) -> None:
        """Each measurement, with a dotted line to its estimate."""
        estimated = {row["id"] for row in panel.points}
        for own, marker in zip(panel.measured, itertools.cycle(_MEASURED)):
            for row in (row for row in own.rows if row["id"] in estimated):
                stroke = self.spot(row), self.spot(row["measured"])
                self._line(stroke, linestyle=":", color=INK, linewidth=0.7, zorder=3)
            front = [row["measured"] for row in own.front or ()]
            self._staircase(front, color=_MEASURED_COLOUR, linewidth=0.9)
            others = [row["measured"] for row in own.rows if not own.holds(row)]
            tool = f" by {shorten(own.tool)}" if len(panel.measured) > 1 else ""
            for rows, text, fill in (
                (front, ", Pareto front", _MEASURED_COLOUR),
                (others, ", off the front" if front else "", "0.8"),
            ):
                if rows:
                    style = _MEASURED_STYLE | {"marker": marker, "mfc": fill}
                    self._mark(rows, zorder=7, gid="measured", **style)
                    self._entry(f"{own.basis}{tool}{text}", **style)

    def _published(self, panel: Panel) -> None:
        papers = sorted({row["authors"] for row in panel.published})
        for authors, marker in zip(papers, itertools.cycle(_PUBLISHED)):
            size = 6.5 if marker == "*" else 5
            style = {"color": "black", "marker": marker, "markersize": size}
            style["markeredgewidth"] = 0.9 if marker in "12+" else 0
            rows = [row for row in panel.published if row["authors"] == authors]
            self._mark(rows, zorder=6, **style)
            # In one column, that word would leave room for one entry on a line.
            self._entry(f"{authors} (published)" if panel.view.inches > 4 else authors, **style)

    def _levels(self, panel: Panel) -> None:
        draw = self.axes.axvline if self.upright else self.axes.axhline
        entries: dict[str, dict[str, Any]] = {}
        values = [row[str(panel.view.across)] for row, _ in panel.levels]
        for (row, _), value in zip(panel.levels, values, strict=True):
            owner, style = "published", {"color": self.colour_of(row), "lw": 0.6, "ls": ":"}
            if row["status"] != PUBLISHED:
                owner, style = shorten(row["design"]["machine"]), style | {"lw": 0.9, "ls": "--"}
            draw(value, gid="level", **style)
            entries[f"{owner}, without area"] = style
        for text, style in entries.items():
            self._entry(text, **style)
        self.axes.autoscale_view()
        ends = self.axes.get_ylim() if self.upright else self.axes.get_xlim()
        for value in values:
            spots = ((value, end) if self.upright else (end, value) for end in ends)
            self.strokes += itertools.pairwise(spots)
