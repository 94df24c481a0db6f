"""A sweep's front as a figure, with a panel for each problem. It needs no display."""

import io
import os
import string
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from isosim.design.keys import unknown_key
from isosim.errors import InputError
from isosim.experiments.config.notices import warn
from isosim.experiments.config.outputs import check_outputs
from isosim.experiments.figures.drawing import Drawing
from isosim.experiments.figures.panels import Panel
from isosim.experiments.figures.styles import Series
from isosim.experiments.figures.view import View, width_in_inches
from isosim.experiments.results.front import Sweep, as_sweep, design_keys
from isosim.experiments.results.front_tables import weight_notes
from isosim.experiments.results.table_formats import latex_text
from isosim.experiments.results.tolerance import checked_tolerance
from isosim.writing import write_whole

MAX_PANELS = 6

_UNDATED: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}
_CAPTIONS = (".tex", ".txt")
_STYLE: dict[Any, Any] = {
    "font.size": 8,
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
    tolerance: float = 0,
    width: str = "two-column",
    colour: str | None = None,
    shape: str | None = None,
    labels: str | Sequence[str] | None = None,
    caption: str | os.PathLike[str] | None = None,
) -> Figure:
    """Draw the front of a sweep or of its folder.

    `log` is "x", "y", "xy" or "". `crop` leaves out what lies so far off that it would squeeze the
    front, and says so in the notes. `tolerance`, in percent, keeps one of each group of designs
    that are so close. `width` is "one-column", "two-column" or a length such as "122mm".

    `colour` and `shape` each name the design key that they stand for, and `labels` those that the
    labels give, or "none". `caption` is a .tex or .txt file, which then gets the title and the
    notes in place of the figure.
    """
    image_path = _output(out, "a figure", tuple(_UNDATED))
    caption_path = _output(caption, "a caption", _CAPTIONS)
    swept = as_sweep(sweep)
    check_outputs([out, caption], *(row["design"] for row in swept.rows))
    sides = tuple(swept.settings.log if log is None else log)
    if not set(sides) <= {"x", "y"}:
        raise InputError(f"log: expected x, y or xy, not {log!r}")
    view = View(
        objectives=swept.objectives(x, y),
        log=sides,
        published=published,
        crop=crop,
        tolerance=checked_tolerance(tolerance),
        inches=width_in_inches(width),
        colour=_series_key(swept, colour, "colour"),
        shape=_series_key(swept, shape, "shape"),
        label_keys=_label_keys(swept, labels),
        has_caption=caption is not None,
    )
    figure, drawings = draw_view(swept, view, image_path)
    for note in (note for drawing in drawings for note in drawing.panel.cropped):
        warn(f"{note} --no-crop draws it.")
    if caption_path:
        text = _caption(drawings)
        is_latex = caption_path.suffix.lower() == ".tex"
        write_whole(caption_path, f"\\caption{{{latex_text(text)}}}\n" if is_latex else f"{text}\n")
    return figure


def _output(name: str | os.PathLike[str] | None, what: str, suffixes: Sequence[str]) -> Path | None:
    if name is None:
        return None
    if Path(name).suffix.lower() not in suffixes:
        raise InputError(f"{name}: {what}'s name ends in {', '.join(suffixes)}")
    return Path(name)


def _design_key(swept: Sweep, given: str, option: str) -> str:
    name, known = str(given).strip().lower(), design_keys(swept.rows)
    if name not in known:
        raise unknown_key(name, known, f"{option} takes a key of this sweep's designs")
    return name


def _series_key(swept: Sweep, given: str | None, option: str) -> str:
    if given is None:
        return "machine"
    name = _design_key(swept, given, option)
    Series(swept.rows, name).check_fits(option)
    return name


def _label_keys(swept: Sweep, labels: str | Sequence[str] | None) -> tuple[str, ...] | None:
    """Text is a list with commas between its names."""
    if labels is None:
        return None
    if isinstance(labels, str):
        labels = () if labels.lower() == "none" else list(filter(str.strip, labels.split(",")))
    return tuple(dict.fromkeys(_design_key(swept, name, "labels") for name in labels))


def draw_view(swept: Sweep, view: View, out: Path | None) -> tuple[Figure, list[Drawing]]:
    """As `plot`, without its checks of what a user asked for. A sweep draws its own figure so."""
    with matplotlib.rc_context(_STYLE):
        figure = Figure(dpi=200)
        FigureCanvasAgg(figure)
        drawings = _draw(figure, swept, view)
        if out is not None:
            image, suffix = io.BytesIO(), out.suffix.lower()
            dots = 1400 / min(view.inches, 7)  # A narrow PNG is as sharp in print as a wide one.
            figure.savefig(image, format=suffix[1:], dpi=dots, metadata=_UNDATED[suffix])
            write_whole(out, image.getvalue())
    return figure, drawings


def _draw(figure: Figure, swept: Sweep, view: View) -> list[Drawing]:
    problems = list(swept.groups())
    if not problems:
        raise InputError("this sweep has no finished point yet")
    panels = [Panel(swept, problem, view) for problem in problems[:MAX_PANELS]]
    panels[-1].notes.extend(weight_notes(swept, view.objectives))
    if len(problems) > MAX_PANELS:
        panels[-1].notes.append(f"Further problems, for --problem: {len(problems) - MAX_PANELS}.")
    titles = _tags(len(panels)) if view.has_caption else [content.title for content in panels]
    drawings = [
        Drawing(figure.add_axes((0, 0, 1, 1)), swept, content, title)
        for content, title in zip(panels, titles, strict=True)
    ]
    heights = [drawing.inches for drawing in drawings]
    figure.set_size_inches(view.inches, sum(heights))
    for at, drawing in enumerate(drawings):
        drawing.place(top=sum(heights[at:]), whole=sum(heights))
    return drawings


def _tags(count: int) -> list[str]:
    """What a caption calls each panel. A lone one needs no name."""
    return [f"({letter})" for letter in string.ascii_lowercase[:count]] if count > 1 else [""]


def _caption(drawings: Sequence[Drawing]) -> str:
    """The notes that all panels share stand once, at the end."""
    shared = [note for note in drawings[0].notes if all(note in other.notes for other in drawings)]
    sentences = []
    for tag, drawing in zip(_tags(len(drawings)), drawings, strict=True):
        sentences.append(f"{tag} The Pareto front of {drawing.panel.title}.".lstrip())
        sentences += [note for note in drawing.notes if note not in shared]
    return " ".join([*sentences, *shared])
