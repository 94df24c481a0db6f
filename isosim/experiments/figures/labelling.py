"""Puts labels beside points and lines, where they cover nothing else."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from numpy.typing import ArrayLike, NDArray

Boxes = NDArray[np.float64]
"""A row for each: left, bottom, right, top, in points."""
Spots = NDArray[np.float64]
"""A row for each: x and y."""

FONT_SIZE = 6.5
_LINE_SPACING = 1.2
_LINE_COST = 5
"""A further line in a label is as bad as so many points of distance from its marker."""
_MARKER, _LEADER = 3.2, 0.3
"""The room that each takes on either side of its middle."""
_CROWD = 5
"""Markers that are closer than this cover each other, and share a label."""
_MARGIN = 1.0
_DISTANCES = (4, 7, 11, 16, 22, 30, 40, 52)
_NEAR = 7
"""A label farther away than this gets a leader line."""
_CLOSE = 16
_DIRECTIONS = [(math.cos(turn), math.sin(turn)) for turn in np.arange(16) * math.pi / 8]
_SPOTS_ON_A_LINE = 48


class _Place(NamedTuple):
    """Where one form of a label could go."""

    cost: float
    text: str
    box: Boxes
    leader: Spots | None
    """Close steps along the line to its marker."""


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
    """The axes must be on an Agg canvas, with their final size and limits.

    No label covers one of the `markers`. One may cover `points` and `lines`, which are level or
    upright, but a place beside them is preferred. All are in data coordinates.
    """

    def __init__(self, axes: Axes, markers: ArrayLike, points: ArrayLike, lines: ArrayLike) -> None:
        self._axes = axes
        self._scale = 72 / axes.figure.dpi
        self._frame = np.array(axes.bbox.extents) * self._scale
        self._markers = self._on_page(markers)
        self._solid, self._written = _around(self._markers, _MARKER), np.empty((0, 4))
        spots = np.unique(np.round(self._on_page(points) / 3), axis=0) * 3
        ends = self._on_page(lines).reshape(-1, 2, 2)
        strokes = np.hstack([ends.min(axis=1), ends.max(axis=1)])
        self._faint = np.vstack([_around(spots, 1.5), strokes])

    def label_point(
        self, point: Sequence[float], text: str, colour: str, *, only_if_clear: bool = False
    ) -> bool:
        """On one line or on several, whichever fits better. False if there is no room.

        `only_if_clear` takes no place that is far from the point, or covers even a faint mark.
        """
        anchors = self._on_page([point] * len(_DIRECTIONS))
        return self._label(anchors, np.array(_DIRECTIONS), text, colour, False, only_if_clear)

    def label_line(self, value: float, upright: bool, text: str, colour: str) -> bool:
        """For a line across the axes, on either side of it, and by choice near its far end."""
        spots = np.linspace(self._frame[2:], self._frame[:2], _SPOTS_ON_A_LINE).repeat(2, axis=0)
        across = 0 if upright else 1
        spots[:, across] = self._on_page([[value, value]])[0, across]
        sides = np.zeros_like(spots)
        sides[:, across] = [1, -1] * _SPOTS_ON_A_LINE
        # Each spot is labelled as a marker would be whose edge lies on the line.
        return self._label(spots - sides * _MARKER, sides, text, colour, upright, False)

    def _label(
        self, anchors: Spots, towards: Spots, text: str, colour: str, upright: bool, clear: bool
    ) -> bool:
        """Tries each form of the text at each distance from each anchor, in its direction."""
        found = (self._best_place(anchors, towards, form, upright, clear) for form in _forms(text))
        place = min(filter(None, found), key=lambda place: place.cost, default=None)
        if place:
            self._write(place, colour, upright)
        return place is not None

    def _best_place(
        self, anchors: Spots, towards: Spots, text: str, upright: bool, only_if_clear: bool
    ) -> _Place | None:
        size = self._size(text)[:: -1 if upright else 1]
        distances = np.repeat(_DISTANCES, len(anchors))
        anchors, towards = (np.tile(each, (len(_DISTANCES), 1)) for each in (anchors, towards))
        tips = anchors + towards * distances[:, None]
        # The box touches the tip with the corner or the edge that faces the anchor.
        boxes = _around(tips + np.sign(towards.round(6)) * size / 2, size / 2)
        # Without a leader, a label must be over twice as far from any other marker as from its own.
        is_other = np.linalg.norm(self._markers - anchors[:, None], axis=2) > _CROWD
        gaps = _gaps(boxes[:, None], self._markers).min(axis=1, where=is_other, initial=np.inf)
        doubtful = gaps < 2 * _gaps(boxes, anchors) + _MARKER
        led = (distances > _NEAR) | doubtful
        leader_cost = np.where(led, 4, 0) + np.where(doubtful, 4, 0)
        clutter_cost = 5 * np.minimum(_overlaps(boxes, self._faint), 8)
        # Among equal places, prefer above and to the right.
        cost = distances + leader_cost + clutter_cost - towards.sum(axis=1)
        cost += _LINE_COST * text.count("\n")
        free = self._is_free(boxes) & ~(led & (distances <= _DISTANCES[0]))
        if only_if_clear:
            free &= (clutter_cost == 0) & (distances <= _CLOSE)
        for at in sorted(np.flatnonzero(free), key=cost.__getitem__):
            leader = np.linspace(anchors[at] + towards[at] * _MARKER, tips[at], distances[at])
            chain = _around(leader, _LEADER)
            if not (
                _overlaps(chain, self._written).any() or _overlaps(chain[3:], self._solid).any()
            ):
                return _Place(float(cost[at]), text, boxes[at], leader if led[at] else None)
        return None

    def _on_page(self, points: ArrayLike) -> NDArray[np.float64]:
        table = np.asarray(points, dtype=float).reshape(-1, 2)
        return np.asarray(self._axes.transData.transform(table) * self._scale)

    def _in_data(self, spots: Spots) -> Spots:
        return self._axes.transData.inverted().transform(spots / self._scale)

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

    def _write(self, place: _Place, colour: str, upright: bool) -> None:
        self._written = np.vstack([self._written, place.box])
        if place.leader is not None:
            self._solid = np.vstack([self._solid, _around(place.leader[3:], _LEADER)])
            xs, ys = self._in_data(place.leader[[0, -1]]).T
            self._axes.plot(xs, ys, color=colour, lw=0.4, scalex=False, scaley=False, zorder=4)
        x, y = self._in_data((place.box[:2] + place.box[2:]) / 2)
        ground = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.3}
        self._axes.text(
            x,
            y,
            place.text,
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


def _around(spots: Spots, radius: float | Spots) -> Boxes:
    return np.hstack([spots - radius, spots + radius])


def _overlaps(boxes: Boxes, others: Boxes) -> NDArray[np.int_]:
    """For each box, how many of the others it meets."""
    meets = (boxes[:, None, :2] < others[None, :, 2:]) & (boxes[:, None, 2:] > others[None, :, :2])
    return np.asarray(meets.all(axis=2).sum(axis=1))


def _gaps(boxes: Boxes, spots: Spots) -> NDArray[np.float64]:
    """From boxes to spots, which are paired as numpy broadcasts them."""
    outside = np.maximum(boxes[..., :2] - spots, spots - boxes[..., 2:])
    return np.asarray(np.linalg.norm(np.maximum(outside, 0), axis=-1))
