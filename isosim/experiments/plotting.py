"""A sweep's front as a figure."""

import os
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from isosim.errors import InputError
from isosim.experiments.axes import AXES, axis_error
from isosim.experiments.front import Row, Sweep, load_sweep

FORMATS = (".png", ".svg", ".pdf")


def plot(
    sweep: Sweep | str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    x: str | None = None,
    y: str | None = None,
) -> Figure:
    if out is not None and Path(out).suffix.lower() not in FORMATS:
        raise InputError(f"{out}: a figure's name ends in {', '.join(FORMATS)}")
    swept = sweep if isinstance(sweep, Sweep) else load_sweep(sweep)
    objectives = swept.objectives(x, y)
    x, y = objectives[0], objectives[:2][-1]
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.add_subplot(xlabel=AXES[x].label, ylabel=AXES[y].label)
    rows = swept.candidates(objectives)
    axes.plot(*_columns(rows, x, y), ".", color="0.7", label="Dominated")
    for problem, front in swept.fronts(objectives).items():
        _draw_front(axes, swept, problem, front, x, y)
    axes.legend()
    if out is not None:
        figure.savefig(out, dpi=200)
    return figure


def _columns(rows: list[Row], *names: str) -> list[list[float]]:
    return [[row[name] for row in rows] for name in names]


def _draw_front(axes: Axes, swept: Sweep, problem: str, front: list[Row], x: str, y: str) -> None:
    x_bars, y_bars = (
        [row[name] * (axis_error(name, row, swept.settings.weights) or 0) for row in front]
        for name in (x, y)
    )
    xs, ys = _columns(front, x, y)
    axes.errorbar(xs, ys, y_bars, x_bars, "o-", elinewidth=0.5, label=f"{problem} front")
    varied = swept.varied_keys()
    for row in front:
        label = ", ".join(str(row["design"][name]) for name in varied if name in row["design"])
        axes.annotate(label, (row[x], row[y]), (4, 4), textcoords="offset points", fontsize=7)
