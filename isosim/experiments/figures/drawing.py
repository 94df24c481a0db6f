"""Lays one panel of a figure out: its axes, its labels, and under them its legend and notes."""

import math
import re
import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from isosim.experiments.config.axes import AXES, axis_errors, axis_label
from isosim.experiments.figures.labelling import Labeller, text_points
from isosim.experiments.figures.marks import Marks
from isosim.experiments.figures.panels import Panel
from isosim.experiments.figures.styles import INK
from isosim.experiments.results.front import Sweep
from isosim.experiments.results.front_tables import basis_note
from isosim.experiments.results.published_designs import citation
from isosim.experiments.results.spread import bars_note
from isosim.experiments.results.wording import heading, readable

MAX_LABELS = 40

# Font sizes, in points. They are the same at every width, as the figure is not to be scaled.
_TITLE_SIZE, _LEGEND_SIZE, _NOTE_SIZE = 9.5, 7.5, 6.5
# Heights, in inches.
_TITLE_LINE, _LEGEND_LINE, _NOTE_LINE, _AXIS_TITLE, _EDGE = 0.17, 0.145, 0.108, 0.46, 0.06
_LEGEND_MARKER_POINTS = 26
"""An entry's marker, with the gaps on both sides of it."""
_TIE = "\N{NO-BREAK SPACE}"


class Drawing:
    """One panel. It is drawn first, then placed once the figure's size is known, then labelled."""

    def __init__(self, axes: Axes, swept: Sweep, panel: Panel, title: str) -> None:
        self.axes, self.panel, self.view = axes, panel, panel.view
        x, y = self.view.axes
        axes.set(
            axisbelow=True,
            xlabel=axis_label(x, self.view.technology),
            ylabel=axis_label(y, self.view.technology),
        )
        axes.set(**{f"{side}scale": "log" for side in self.view.log})
        axes.grid(color="0.93", linewidth=0.5)
        axes.margins(0.08, 0.11)
        self.marks = Marks(axes, swept, panel)
        for axis, inches in zip((axes.xaxis, axes.yaxis), self.view.frame_inches, strict=True):
            _plain_ticks(axis, inches if axis is axes.xaxis else 2 * inches)
        self.notes = self._notes(swept)
        """In sentences, whether they are drawn or go into a caption."""

        # A figure may be parted from its caption, so these marks are always drawn.
        marks = ["(unfinished sweep)"] if swept.unfinished else []
        if any(own.changes for own in panel.measured):
            marks.append("(measurement changes the order)")
        elif not panel.front:
            marks.append("(no point is on this front)")
        words = " ".join([textwrap.shorten(title, 90, placeholder=" …"), *marks]).lstrip()
        title_lines = self._wrapped(words, _TITLE_SIZE, self.view.frame_inches[0])
        axes.set_title("\n".join(title_lines), size=_TITLE_SIZE)
        drawn_notes = "" if self.view.has_caption else " ".join(self.notes)
        self.note_lines = self._wrapped(drawn_notes, _NOTE_SIZE, self.view.inches - 0.25)
        self.legend_columns = self._legend_columns()

        # Where each part begins, in inches below the panel's top.
        self._frame_top = _EDGE + len(title_lines) * _TITLE_LINE + (_EDGE if title_lines else 0)
        self._legend_top = self._frame_top + self.view.frame_inches[1] + _AXIS_TITLE
        legend_lines = math.ceil(len(self.marks.legend) / self.legend_columns)
        self._notes_top = self._legend_top + legend_lines * _LEGEND_LINE + _EDGE
        notes = (len(self.note_lines) + 1) * _NOTE_LINE if self.note_lines else 0
        self.inches = self._notes_top + notes + _EDGE
        """The height that the panel needs. One line is kept for the count of missing labels."""

    def place(self, top: float, whole: float) -> None:
        """The panel's top is `top` inches above the foot of a figure that is `whole` high."""
        axes, width, height = self.axes, self.view.inches, self.view.frame_inches[1]
        low, high = axes.get_ylim()
        ticks = (tick for tick in axes.get_yticklabels() if low <= tick.get_position()[1] <= high)
        widest = max(
            (text_points(axes, tick.get_text(), tick.get_fontsize()) for tick in ticks), default=0
        )
        left, foot = 0.34 + widest / 72, top - self._frame_top - height
        # The margin on the right is for half of the last tick's number.
        axes.set_position(
            (left / width, foot / whole, (width - left - 0.22) / width, height / whole)
        )
        if self.marks.legend:
            axes.legend(
                *zip(*self.marks.legend, strict=True),
                loc="upper center",
                bbox_to_anchor=(0.5, (top - self._legend_top) / whole),
                bbox_transform=axes.figure.transSubfigure,
                ncols=self.legend_columns,
                fontsize=_LEGEND_SIZE,
                frameon=False,
                borderaxespad=0,
                borderpad=0.1,
                labelspacing=0.35,
                handlelength=1.6,
                handletextpad=0.4,
                columnspacing=1.2,
            )
        notes_top = (top - self._notes_top) / whole
        if left_out := self._label():
            self.notes.append(f"Labels without room: {left_out:,}.")
        if self.note_lines:
            lines = self._wrapped(" ".join(self.notes), _NOTE_SIZE, width - 0.25)
            axes.figure.text(
                0.1 / width, notes_top, "\n".join(lines), size=_NOTE_SIZE, color=INK, va="top"
            )

    def _notes(self, swept: Sweep) -> list[str]:
        panel, objectives = self.panel, self.view.objectives
        measured = (row for own in panel.measured for row in own.rows)
        basis = basis_note([*measured, *(row for row in panel.points if "measured" not in row)])
        notes = [*filter(None, [swept.unfinished_note()]), basis]
        if self.marks.has_bars:
            notes.append(bars_note(panel.front))
        known = (axis_errors(row, swept.settings.weights).keys() for row in panel.front)
        if any(not errors >= set(self.view.axes) for errors in known):
            notes.append("A missing bar is an error that could not be measured.")
        if len(objectives) != 2:
            names = ", ".join(str(heading(name)) for name in objectives)
            notes.append(f"The front's objectives: {names}.")
        return [*notes, *panel.findings, *panel.notes]

    def _wrapped(self, text: str, size: float, inches: float) -> list[str]:
        """The text in lines that are no wider than `inches`."""
        characters = int(inches * 72 / size * 2.1)
        tied = re.sub(r"(?<=:) (?=\d)", _TIE, text)  # A count stays with what it counts.
        while True:
            lines = textwrap.wrap(tied, characters, break_on_hyphens=False)
            lines = [line.replace(_TIE, " ") for line in lines]
            if all(text_points(self.axes, line, size) <= inches * 72 for line in lines):
                return lines
            characters -= 2

    def _legend_columns(self) -> int:
        """The fewest that give the fewest lines. Matplotlib fills one column after another."""
        widths = [text_points(self.axes, text, _LEGEND_SIZE) for _, text in self.marks.legend]
        for lines in range(1, len(widths)):
            count = math.ceil(len(widths) / lines)
            columns = np.array_split(widths, count)
            if (
                sum(max(column) + _LEGEND_MARKER_POINTS for column in columns)
                < self.view.inches * 72
            ):
                return count
        return 1

    def _label(self) -> int:
        """Returns how many labels found no room."""
        panel, marks = self.panel, self.marks
        measured = [row["measured"] for own in panel.measured for row in own.rows]
        markers = [marks.spot(row) for row in panel.front + panel.published + measured]
        points = [marks.spot(row) for row in panel.points]
        labeller = Labeller(self.axes, markers, points, marks.strokes)
        placed = []
        for row, name in panel.levels:
            across = str(self.view.across)
            text = f"{name}: {readable(row[across])} {AXES[across].unit}"
            colour = marks.colour_of(row)
            placed.append(labeller.label_line(row[across], marks.upright, text, colour))
        for at in _coarse_to_fine(len(panel.labels))[:MAX_LABELS]:
            row, text = panel.labels[at]
            placed.append(labeller.label_point(marks.spot(row), text, marks.colour_of(row)))
        for row in panel.published if self.view.label_keys != () else ():
            # The legend names the authors too, so these labels need not squeeze in.
            spot, text = marks.spot(row), citation(row)
            placed.append(labeller.label_point(spot, text, INK, only_if_clear=True))
        return placed.count(False) + max(len(panel.labels) - MAX_LABELS, 0)


def _plain_ticks(axis: Axis, inches: float) -> None:
    """Numbers such as 20,000, with no power of ten set apart, and as many as `inches` hold."""
    low, high = axis.get_view_interval()
    room = max(3, min(8, int(inches * 12 / max(len(f"{high:,.0f}"), 4) / 1.2)))
    if axis.get_scale() == "log" and high > 6 * low:
        decades = math.log10(high / low)
        choices: Sequence[tuple[int, ...]] = (1, 2, 3, 5, 7), (1, 2, 5), (1, 3)
        marks = next((marks for marks in choices if len(marks) * decades <= room + 1), (1,))
        axis.set_major_locator(LogLocator(subs=marks, numticks=20))
    else:
        axis.set_major_locator(MaxNLocator(room, steps=[1, 2, 2.5, 5, 10]))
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
