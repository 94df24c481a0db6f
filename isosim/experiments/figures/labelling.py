"""Puts labels beside points and lines, where they cover nothing else."""

import itertools
import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from numpy.typing import ArrayLike, NDArray

Boxes = NDArray[np.float64]
"""A row for each: left, bottom, right, top, in points."""

FONT_SIZE = 6.5
_LINE_SPACING = 1.2
_LINE_COST = 5
"""A further line in a label is as bad as so many points of distance from its marker."""
_MARKER = 3.2
_CROWD = 5
"""Markers that are closer than this cover each other, and share a label."""
_MARGIN = 1.0
_DISTANCES = (4, 7, 11, 16, 22, 30, 40, 52)
_NEAR = 7
"""A label farther away than this gets a leader line."""
_CLOSE = 16
_DIRECTIONS = [(math.cos(turn), math.sin(turn)) for turn in np.arange(16) * math.pi / 8]


class _Place(NamedTuple):
    """Where one form of a label could go."""

    cost: float
    text: str
    box: Boxes
    leader: Boxes | None
    """The line to its marker, as a chain of small boxes."""


def text_points(axes: Axes, text: str, size: float | str) -> float:
    """The width of a line of text. The axes must be on an Agg canvas."""
    ruler = axes.figure.canvas.get_renderer()  # type: ignore[attr-defined]
    width, _, _ = ruler.get_text_width_height_descent(text, FontProperties(size=size), ismath=False)
    return float(width * 72 / axes.figure.dpi)


def _forms(text: str) -> list[str]:
    """The label on one line, on two of about equal length, and with a line for each phrase."""
    phrases = re.split(r"(?<=,) | (?=\()", text)
    halves = (
        f"{' '.join(phrases[:at])}\n{' '.join(phrases[at:])}" for at in range(1, len(phrases))
    )
    balanced = min(halves, key=lambda form: max(map(len, form.split("\n"))), default=text)
    return list(dict.fromkeys((text, balanced, "\n".join(phrases))))


class Labeller:
    """The axes must be on an Agg canvas, with their final size and limits."""

    def __init__(self, axes: Axes) -> None:
        self._axes = axes
        self._scale = 72 / axes.figure.dpi
        self._frame = np.array(axes.bbox.extents) * self._scale
        self._solid = self._faint = self._written = np.empty((0, 4))
        self._markers = np.empty((0, 2))

    def avoid_markers(self, points: ArrayLike) -> None:
        """No later label will cover a marker at these data coordinates."""
        self._markers = np.vstack([self._markers, self._on_page(points)])
        self._solid = np.vstack([self._solid, _around(self._on_page(points), _MARKER)])

    def prefer_clear_of(self, points: ArrayLike) -> None:
        """A later label may cover these points, but a place beside them is preferred."""
        spots = np.unique(np.round(self._on_page(points) / 3), axis=0) * 3
        self._faint = np.vstack([self._faint, _around(spots, 1.5)])

    def prefer_clear_of_line(self, start: Sequence[float], end: Sequence[float]) -> None:
        """The line is level or upright."""
        ends = self._on_page([start, end])
        self._faint = np.vstack([self._faint, [*ends.min(axis=0), *ends.max(axis=0)]])

    def label_point(
        self, point: Sequence[float], text: str, colour: str, *, only_if_clear: bool = False
    ) -> bool:
        """On one line or on several, whichever fits better. False if there is no room.

        `only_if_clear` takes no place that is far from the point, or covers even a faint mark.
        """
        (anchor,) = self._on_page([point])
        found = (self._best_place(anchor, form, only_if_clear) for form in _forms(text))
        places = [place for place in found if place]
        if not places:
            return False
        place = min(places, key=lambda place: place.cost + _LINE_COST * place.text.count("\n"))
        self._write(place.box, place.text, colour)
        if place.leader is not None:
            self._solid = np.vstack([self._solid, place.leader[3:]])
            centres = (place.leader[:, :2] + place.leader[:, 2:]) / 2
            self._lead(centres[0], centres[-1], colour)
        return True

    def _best_place(
        self, anchor: NDArray[np.float64], text: str, only_if_clear: bool
    ) -> _Place | None:
        size = self._size(text)
        options = list(itertools.product(_DISTANCES, _DIRECTIONS))
        distances = np.array([distance for distance, _ in options], dtype=float)
        towards = np.array([direction for _, direction in options])
        tips = anchor + towards * distances[:, None]
        # The box touches the tip with the corner or the edge that faces the point.
        centres = tips + np.sign(towards.round(6)) * size / 2
        boxes = np.hstack([centres - size / 2, centres + size / 2])
        # Without a leader, a label must be over twice as far from any other marker as from its own.
        others = self._markers[np.linalg.norm(self._markers - anchor, axis=1) > _CROWD]
        gaps = _gaps(boxes, others).min(axis=1, initial=np.inf)
        doubtful = gaps < 2 * _gaps(boxes, anchor[None])[:, 0] + _MARKER
        led = (distances > _NEAR) | doubtful
        leader_cost = np.where(led, 4, 0) + np.where(doubtful, 4, 0)
        clutter_cost = 5 * np.minimum(_overlaps(boxes, self._faint), 8)
        cost = distances + leader_cost + clutter_cost
        cost -= towards.sum(axis=1)  # Among equal places, prefer above and to the right.
        free = self._is_free(boxes) & ~(led & (distances <= _DISTANCES[0]))
        if only_if_clear:
            free &= (clutter_cost == 0) & (distances <= _CLOSE)
        for at in sorted(np.flatnonzero(free), key=cost.__getitem__):
            start = anchor + towards[at] * _MARKER
            leader = _around(np.linspace(start, tips[at], int(distances[at])), 0.3)
            beyond = leader[3:]
            if _overlaps(leader, self._written).any() or _overlaps(beyond, self._solid).any():
                continue
            return _Place(float(cost[at]), text, boxes[at], leader if led[at] else None)
        return None

    def label_line(self, value: float, upright: bool, text: str, colour: str) -> bool:
        """For a line across the axes. A label that cannot touch its line gets a leader."""
        along, across = (1, 0) if upright else (0, 1)
        size = self._size(text)[:: -1 if upright else 1]
        level = self._on_page([[value, value]])[0, across]
        low, high = self._frame[along] + 3, self._frame[along + 2] - size[along] - 3
        options = list(
            itertools.product((1.5, 10, 19, 28, 37), (1, -1), np.linspace(high, low, 24))
        )
        corners = np.empty((len(options), 2))
        for corner, (gap, side, start) in zip(corners, options, strict=True):
            corner[along] = start
            corner[across] = level + side * gap - (size[across] if side < 0 else 0)
        boxes = np.hstack([corners, corners + size])
        cost = np.array([gap for gap, _, _ in options]) + 3 * _overlaps(boxes, self._faint)
        for at in sorted(np.flatnonzero(self._is_free(boxes)), key=cost.__getitem__):
            gap, side, start = options[at]
            foot, tip = np.empty(2), np.empty(2)
            foot[along] = tip[along] = start + 2
            foot[across], tip[across] = level, level + side * gap
            leader = _around(np.linspace(foot, tip, int(gap) + 1), 0.3)
            obstacles = np.vstack([self._written, self._solid]) if gap > _NEAR else self._written
            if not _overlaps(leader, obstacles).any():
                self._write(boxes[at], text, colour, upright)
                if gap > _NEAR:
                    self._solid = np.vstack([self._solid, leader])
                    self._lead(foot, tip, colour)
                return True
        return False

    def _on_page(self, points: ArrayLike) -> NDArray[np.float64]:
        table = np.asarray(points, dtype=float).reshape(-1, 2)
        return np.asarray(self._axes.transData.transform(table) * self._scale)

    def _in_data(self, spots: Iterable[ArrayLike]) -> NDArray[np.float64]:
        return self._axes.transData.inverted().transform(np.array(list(spots)) / self._scale)

    def _size(self, text: str) -> NDArray[np.float64]:
        lines = text.split("\n")
        width = max(text_points(self._axes, line, FONT_SIZE) for line in lines)
        height = FONT_SIZE * (1 + _LINE_SPACING * (len(lines) - 1))
        return np.array([width + _MARGIN, height + _MARGIN])

    def _is_free(self, boxes: Boxes) -> NDArray[np.bool_]:
        inside = (boxes[:, :2] > self._frame[:2] + 1) & (boxes[:, 2:] < self._frame[2:] - 1)
        spaced = boxes + np.array([-2, -0.5, 2, 0.5])
        covered = _overlaps(boxes, self._solid) + _overlaps(spaced, self._written)
        return np.asarray(inside.all(axis=1) & (covered == 0))

    def _write(self, box: Boxes, text: str, colour: str, upright: bool = False) -> None:
        self._written = np.vstack([self._written, box])
        ((x, y),) = self._in_data([(box[:2] + box[2:]) / 2])
        ground = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.3}
        self._axes.text(
            x,
            y,
            text,
            size=FONT_SIZE,
            color=colour,
            ha="center",
            va="center",
            multialignment="left",
            rotation=90 if upright else 0,
            bbox=ground,
            parse_math=False,
            zorder=4,
        )

    def _lead(self, start: ArrayLike, end: ArrayLike, colour: str) -> None:
        xs, ys = self._in_data([start, end]).T
        self._axes.plot(xs, ys, color=colour, linewidth=0.4, scalex=False, scaley=False, zorder=4)


def _around(spots: NDArray[np.float64], radius: float) -> Boxes:
    return np.hstack([spots - radius, spots + radius])


def _overlaps(boxes: Boxes, others: Boxes) -> NDArray[np.int_]:
    """For each box, how many of the others it meets."""
    meets = (boxes[:, None, :2] < others[None, :, 2:]) & (boxes[:, None, 2:] > others[None, :, :2])
    return np.asarray(meets.all(axis=2).sum(axis=1))


def _gaps(boxes: Boxes, spots: NDArray[np.float64]) -> NDArray[np.float64]:
    """From each box to each spot."""
    outside = np.maximum(boxes[:, None, :2] - spots[None], spots[None] - boxes[:, None, 2:])
    return np.asarray(np.linalg.norm(np.maximum(outside, 0), axis=2))
