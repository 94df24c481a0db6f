"""A routine's Gantt chart, and the triangles of a design's strategies."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from matplotlib import colormaps
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from isosim.simulator.activity import Activity, Busy
from isosim.strategies.expansion import WalkTree
from isosim.strategies.traversal import Splits

Segment: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
"""Between two points, each given as (isogenies applied, multiplications made)."""

_MULTIPLICATION, _EVALUATION = "#0072b2", "#d55e00"


def gantt(title: str, activity: Activity) -> Figure:
    """A row for each lane of each unit, idle ones included."""
    lanes = dict(sorted({busy.unit: busy.lanes for busy in activity.busy}.items()))
    rows = [(unit, lane) for unit, count in lanes.items() for lane in range(count)]
    actions = sorted({busy.action for busy in activity.busy})
    colours = {action: colormaps["tab10"](at % 10) for at, action in enumerate(actions)}
    groups: dict[tuple[str, int, str], list[Busy]] = {}
    for busy in activity.busy:
        groups.setdefault((busy.unit, busy.lane, busy.action), []).append(busy)
    figure = Figure(figsize=(10, 1.7 + 0.28 * len(rows)), layout="constrained")
    axes = figure.add_subplot(xlabel="Cycle (simulated)", xlim=(0, activity.cycles))
    for (unit, lane, action), work in groups.items():
        # An edge parts long bars that touch, and keeps the bar of a single cycle visible.
        edges = [
            "white" if busy.cycles * 100 > activity.cycles else colours[action] for busy in work
        ]
        axes.broken_barh(
            [(busy.start, busy.cycles) for busy in work],
            (rows.index((unit, lane)) - 0.4, 0.8),
            facecolor=colours[action],
            edgecolor=edges,
            linewidth=0.5,
        )
    labels = [f"{unit} {lane}" if lanes[unit] > 1 else unit for unit, lane in rows]
    axes.set_yticks(range(len(rows)), labels)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_title(title, parse_math=False)
    handles = [Patch(color=colour, label=action) for action, colour in colours.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=7, frameon=False)
    return figure


def triangles(walks: Sequence[WalkTree]) -> Figure:
    """The root is the kernel's generator, and the leaves are the isogenies from left to right."""
    tasks: dict[tuple[int, int, Splits], list[str]] = {}
    for walk in walks:
        tasks.setdefault((walk.degree, walk.length, walk.splits), []).append(walk.task)
    columns = min(2, len(tasks))
    rows = -(-len(tasks) // columns)
    figure = Figure(figsize=(5.5 * columns, 5.6 * rows), layout="constrained")
    for at, ((degree, length, splits), names) in enumerate(tasks.items(), start=1):
        axes = figure.add_subplot(rows, columns, at)
        down, across = zip(*edges(length, splits), strict=True) if splits else ((), ())
        for segments, colour, steps in (
            (down, _MULTIPLICATION, f"multiplications by {degree}"),
            (across, _EVALUATION, "evaluations"),
        ):
            count = sum(sum(end) - sum(start) for start, end in segments)
            lines = [[(i - m, -i - m) for i, m in segment] for segment in segments]
            label = f"{count:,} {steps}"
            axes.add_collection(LineCollection(lines, color=colour, linewidth=0.8, label=label))
        axes.set(xlim=(-length, length), ylim=(-length, 1))
        axes.set_axis_off()
        axes.set_title(f"{length} isogenies of degree {degree}\n{', '.join(names)}", fontsize=10)
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False)
    return figure


def edges(length: int, splits: Splits) -> Iterator[tuple[Segment, Segment]]:
    """For each split: the multiplications to its first subtree, the evaluations to its second."""
    remaining, waiting = iter(splits), [((0, 0), length)]
    while waiting:
        root, size = waiting.pop()
        if size > 1:
            split = next(remaining)
            first, second = (root[0], root[1] + split), (root[0] + size - split, root[1])
            yield (root, first), (root, second)
            waiting += [(second, split), (first, size - split)]
