"""A sweep's front as a figure, with a panel for each problem. It needs no display."""

import io
import itertools
import math
import os
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from isosim.errors import InputError
from isosim.experiments.config.axes import AXES, axis_errors, axis_label, extrapolated_axes
from isosim.experiments.config.files import write_whole
from isosim.experiments.figures.labelling import Labeller
from isosim.experiments.figures.panels import COLOURS, Panel, View, by_machine, panel, shorten
from isosim.experiments.results.folder import refuse_own_file
from isosim.experiments.results.front import Row, Sweep, as_sweep
from isosim.experiments.results.front_tables import basis_note, readable, weight_notes

MAX_PANELS = 6
MAX_LABELS = 40
MAX_VECTOR_POINTS = 2000

_UNDATED: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}
_WIDTH, _PANEL_HEIGHT, _LINE_HEIGHT = 7.0, 4.0, 0.125
_INK = "0.25"
_OURS, _PUBLISHED = "osD^v<>p", "*PXhd8H"
_MEASURED, _MEASURED_COLOUR = "DPX", "#b2182b"
_STYLE: dict[Any, Any] = {
    "font.size": 8.5,
    "text.parse_math": False,
    "text.usetex": False,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.hashsalt": "isosim",
}


def plot(
    sweep: Sweep | str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    x: str | None = None,
    y: str | None = None,
    log: str | Sequence[str] | None = None,
    published: bool = True,
    crop: bool = True,
) -> Figure:
    """Draw the front of a sweep or of its folder.

    `log` is "x", "y", "xy" or "". `crop` leaves out what lies so far off that it would squeeze the
    front, and says so under the figure.
    """
    if out is not None:
        if Path(out).suffix.lower() not in _UNDATED:
            raise InputError(f"{out}: a figure's name ends in {', '.join(_UNDATED)}")
        refuse_own_file(Path(out))
    swept = as_sweep(sweep)
    sides = tuple(swept.settings.log if log is None else log)
    if not set(sides) <= {"x", "y"}:
        raise InputError(f"log: expected x, y or xy, not {log!r}")
    view = View(swept.objectives(x, y), sides, published, crop)
    return draw_view(swept, view, None if out is None else Path(out))


def draw_view(swept: Sweep, view: View, out: Path | None) -> Figure:
    """As `plot`, without its checks of what a user asked for. A sweep draws its own figure so."""
    with matplotlib.rc_context(_STYLE):
        figure = _figure(swept, view)
        if out is not None:
            image, suffix = io.BytesIO(), out.suffix.lower()
            figure.savefig(image, format=suffix[1:], dpi=200, metadata=_UNDATED[suffix])
            write_whole(out, image.getvalue())
    return figure


def _figure(swept: Sweep, view: View) -> Figure:
    titles = list(swept.groups())
    if not titles:
        raise InputError("this sweep has no finished point yet")
    panels = [panel(swept, title, view) for title in titles[:MAX_PANELS]]
    panels[-1].notes.extend(weight_notes(swept, view.objectives))
    if len(titles) > MAX_PANELS:
        panels[-1].notes.append(f"Further problems, for --problem: {len(titles) - MAX_PANELS}.")
    figure = Figure(dpi=200)
    FigureCanvasAgg(figure)
    drawings = [_Drawing(figure.add_axes((0, 0, 1, 1)), swept, content.view) for content in panels]
    heights = [drawing.draw(content) for drawing, content in zip(drawings, panels, strict=True)]
    figure.set_size_inches(_WIDTH, sum(heights))
    for at, (drawing, content) in enumerate(zip(drawings, panels, strict=True)):
        drawing.place(sum(heights[at:]) / sum(heights), sum(heights))
        drawing.label(content)
    return figure


class _Drawing:
    """One panel: its axes, and under them its legend and its notes."""

    def __init__(self, axes: Axes, swept: Sweep, view: View) -> None:
        self.axes, self.weights, self.objectives = axes, swept.settings.weights, view.objectives
        self.x, self.y = view.axes
        self.unfinished = swept.unfinished_note()
        self.upright = view.across == self.x
        self.styles = {
            machine: (COLOURS[at % len(COLOURS)], _OURS[at % len(_OURS)])
            for at, machine in enumerate(by_machine(swept.rows))
        }
        self.legend: list[tuple[Artist, str]] = []
        self.strokes: list[tuple[Sequence[float], Sequence[float]]] = []
        axes.set(
            axisbelow=True,
            xlabel=axis_label(self.x, view.technology),
            ylabel=axis_label(self.y, view.technology),
        )
        axes.set(**{f"{side}scale": "log" for side in view.log})
        axes.grid(color="0.93", linewidth=0.5)
        axes.margins(0.08, 0.1)

    def draw(self, panel: Panel) -> float:
        """Returns the height that the panel needs, in inches."""
        mark = " (unfinished sweep)" if self.unfinished else ""
        title = textwrap.shorten(panel.title, 90 - len(mark), placeholder=" …")
        self.axes.set_title(title + mark, size=10)
        self._points(panel)
        has_bars = self._front(panel)
        self._measured(panel)
        self._published(panel)
        self._levels(panel)
        if any(own.changes for own in panel.measured):
            self.axes.set_title(
                "Measurement changes the order", loc="right", size=7, y=0.94, x=0.99
            )
        elif not panel.front:
            self.axes.set_title("No point is on this front", loc="right", size=7)
        for axis in (self.axes.xaxis, self.axes.yaxis):
            _plain_ticks(axis)
        measured = (row for own in panel.measured for row in own.rows)
        basis = basis_note([*measured, *(row for row in panel.points if "measured" not in row)])
        notes = [self.unfinished, basis] if self.unfinished else [basis]
        if has_bars:
            notes.append("Bars: the largest error on designs left out of the fit.")
        known = (axis_errors(row, self.weights).keys() for row in panel.front)
        if any(not errors >= {self.x, self.y} for errors in known):
            notes.append("A missing bar is an error that could not be measured.")
        if len(self.objectives) != 2:
            notes.append(f"The front is that of {', '.join(self.objectives)}.")
        self.lines = [
            line
            for paragraph in (panel.key, panel.findings, notes + panel.notes)
            for line in textwrap.wrap(" ".join(paragraph), 138)
        ]
        self.columns = 3 if all(len(text) < 38 for _, text in self.legend) else 2
        legend_rows = math.ceil(len(self.legend) / self.columns)
        self.legend_height = legend_rows * 0.155 + 0.08
        return _PANEL_HEIGHT + self.legend_height + (len(self.lines) + 1) * _LINE_HEIGHT + 0.05

    def place(self, top: float, inches: float) -> None:
        """`top` is a fraction of the figure's height, which is `inches`."""
        ticks = max(len(label.get_text()) for label in self.axes.get_yticklabels())
        left, under = (0.42 + 0.072 * ticks) / _WIDTH, top - _PANEL_HEIGHT / inches
        height = (_PANEL_HEIGHT - 0.8) / inches
        self.axes.set_position((left, under + 0.5 / inches, 0.965 - left, height))
        self.page = self.axes.figure.transSubfigure
        if self.legend:
            self.axes.legend(
                *zip(*self.legend, strict=True),
                loc="upper center",
                bbox_to_anchor=(0.52, under),
                bbox_transform=self.page,
                ncols=self.columns,
                fontsize=7.5,
                frameon=False,
                borderaxespad=0,
            )
        self.notes_top = under - (self.legend_height + 0.03) / inches

    def label(self, panel: Panel) -> None:
        labeller = Labeller(self.axes)
        labeller.avoid_markers([self._spot(row) for row in panel.front + panel.published])
        measured = [row["measured"] for own in panel.measured for row in own.rows]
        labeller.avoid_markers([self._spot(figures) for figures in measured])
        labeller.prefer_clear_of([self._spot(row) for row in panel.points])
        for start, end in self.strokes:
            labeller.prefer_clear_of_line(start, end)
        limits = self.axes.get_ylim() if self.upright else self.axes.get_xlim()
        for level in panel.levels:
            ends = [(level.value, end) if self.upright else (end, level.value) for end in limits]
            labeller.prefer_clear_of_line(*ends)
        left_out, unit = 0, AXES[self.x if self.upright else self.y].unit
        for level in panel.levels:
            colour = self.styles[level.machine][0] if level.machine else _INK
            text = f"{level.label}: {readable(level.value)} {unit}"
            if not labeller.label_line(level.value, self.upright, text, colour):
                left_out += 1
        left_out += max(len(panel.labels) - MAX_LABELS, 0)
        for row, text in (
            panel.labels[at] for at in _coarse_to_fine(len(panel.labels))[:MAX_LABELS]
        ):
            colour = self.styles[row["design"]["machine"]][0]
            if not labeller.label_point(self._spot(row), text, colour):
                left_out += 1
        for row in panel.published:
            if not labeller.label_point(self._spot(row), shorten(row["label"]), _INK):
                left_out += 1
        notes = "\n".join(self.lines)
        if left_out:
            notes += f"\nLabels without room: {left_out:,}."
        self.axes.figure.text(0.04, self.notes_top, notes, size=6.5, color=_INK, va="top")

    def _spot(self, row: Row) -> tuple[float, float]:
        return row[self.x], row[self.y]

    def _mark(self, rows: Sequence[Row], **style: Any) -> None:
        xs, ys = [row[self.x] for row in rows], [row[self.y] for row in rows]
        self.axes.plot(xs, ys, linestyle="", rasterized=len(rows) > MAX_VECTOR_POINTS, **style)

    def _entry(self, text: str, **style: Any) -> None:
        self.legend.append((Line2D([], [], **{"linestyle": "", **style}), text))

    def _points(self, panel: Panel) -> None:
        front = {row["id"] for row in panel.front}
        hollow = {
            row["id"]
            for row in panel.points
            if not {self.x, self.y}.isdisjoint(extrapolated_axes(row))
        }
        kinds: dict[bool, dict[str, Any]] = {
            True: {"markersize": 5, "markeredgewidth": 1.0, "zorder": 5},
            False: {"markersize": 2.8, "markeredgewidth": 0.5, "alpha": 0.4, "zorder": 2},
        }
        for machine, rows in by_machine(panel.points).items():
            colour, marker = self.styles[machine]
            for best, kind in kinds.items():
                style = kind | {"color": colour, "marker": marker}
                chosen = [row for row in rows if (row["id"] in front) == best]
                self._mark([row for row in chosen if row["id"] in hollow], mfc="white", **style)
                self._mark([row for row in chosen if row["id"] not in hollow], **style)
                if chosen:
                    place = "Pareto front" if best else "off the front"
                    is_beside = any(own.rows for own in panel.measured)
                    basis = " (estimated)" if is_beside else ""
                    self._entry(f"{shorten(machine)}, {place}{basis}", **style)
        if hollow:
            style = kinds[True] | {"color": _INK, "marker": "o", "mfc": "white"}
            self._entry("hollow: extrapolated estimate", **style)

    def _front(self, panel: Panel) -> bool:
        """Returns whether any point has an error bar."""
        for row in panel.front:
            x, y = self._spot(row)
            errors = axis_errors(row, self.weights)
            wide, tall = errors.get(self.x, 0), errors.get(self.y, 0)
            bars = [((x * max(1 - wide, 0.1), y), (x * (1 + wide), y))] if wide else []
            bars += [((x, y * max(1 - tall, 0.1)), (x, y * (1 + tall)))] if tall else []
            colour = self.styles[row["design"]["machine"]][0]
            for bar in bars:
                xs, ys = zip(*bar, strict=True)
                self.axes.plot(xs, ys, color=colour, linewidth=1.5, alpha=0.25, gid="error")
            self.strokes += bars
        has_bars = bool(self.strokes)
        self._staircase(panel.front, color="0.4", linewidth=0.5)
        return has_bars

    def _staircase(self, front: Sequence[Row], **style: Any) -> None:
        if len(self.objectives) == 2:
            spots = [self._spot(row) for row in front]
            corners = [[(x, y), (then, y)] for (x, y), (then, _) in itertools.pairwise(spots)]
            steps = [*itertools.chain.from_iterable(corners), *spots[-1:]]
            self.strokes += itertools.pairwise(steps)
            self.axes.plot([x for x, _ in steps], [y for _, y in steps], zorder=3, **style)

    def _measured(self, panel: Panel) -> None:
        """Each measurement, with a dotted line to its estimate."""
        estimated = {row["id"] for row in panel.points}
        for own, marker in zip(panel.measured, itertools.cycle(_MEASURED)):
            for row in (row for row in own.rows if row["id"] in estimated):
                stroke = self._spot(row), self._spot(row["measured"])
                self.strokes.append(stroke)
                self.axes.plot(*zip(*stroke, strict=True), ":", color=_INK, linewidth=0.7, zorder=3)
            front = [row["measured"] for row in own.front or ()]
            self._staircase(front, color=_MEASURED_COLOUR, linewidth=0.9)
            others = [row["measured"] for row in own.rows if not own.holds(row)]
            tool = f" by {shorten(own.tool)}" if len(panel.measured) > 1 else ""
            for rows, text, fill in (
                (front, ", Pareto front", _MEASURED_COLOUR),
                (others, ", off the front" if front else "", "0.8"),
            ):
                if rows:
                    style = {
                        "color": _MEASURED_COLOUR,
                        "marker": marker,
                        "markersize": 6,
                        "mfc": fill,
                        "mew": 0.6,
                    }
                    self._mark(rows, zorder=7, gid="measured", **style)
                    self._entry(f"{own.basis}{tool}{text}", **style)

    def _published(self, panel: Panel) -> None:
        sources = dict.fromkeys(row["source"] for row in panel.published)
        for source, marker in zip(sources, itertools.cycle(_PUBLISHED)):
            size = 6.5 if marker == "*" else 4.5
            style = {"color": "black", "marker": marker, "markersize": size, "markeredgewidth": 0}
            rows = [row for row in panel.published if row["source"] == source]
            self._mark(rows, zorder=6, **style)
            self._entry(f"{source} (published)", **style)

    def _levels(self, panel: Panel) -> None:
        draw = self.axes.axvline if self.upright else self.axes.axhline
        for machine in dict.fromkeys(level.machine for level in panel.levels):
            colour = self.styles[machine][0] if machine else _INK
            style: dict[str, Any] = {"color": colour, "linewidth": 0.9 if machine else 0.6}
            style["linestyle"] = "--" if machine else ":"
            for level in panel.levels:
                if level.machine == machine:
                    draw(level.value, gid="level", **style)
            text = f"{shorten(machine)}, no FPGA area" if machine else "published without area"
            self._entry(text, **style)
        self.axes.autoscale_view()


def _plain_ticks(axis: Axis) -> None:
    """Numbers such as 20,000, with no power of ten set apart."""
    low, high = axis.get_view_interval()
    if axis.get_scale() == "log" and high > 4 * low:
        marks = (1, 2, 5) if high < 2000 * low else (1,)
        axis.set_major_locator(LogLocator(subs=(1, 2, 3, 5, 7) if high < 15 * low else marks))
    else:
        axis.set_major_locator(MaxNLocator(7, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(lambda value, _: f"{value:,.15g}")
    axis.set_minor_formatter(NullFormatter())


def _coarse_to_fine(count: int) -> list[int]:
    """The ends, then the middle, then the middles of the halves: any start of it is spread out."""
    order, spans = [0, count - 1], [(0, count - 1)]
    for low, high in spans:
        if high - low > 1:
            order.append((low + high) // 2)
            spans += [(low, order[-1]), (order[-1], high)]
    return order[:count]
