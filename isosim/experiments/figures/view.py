"""What a user chooses for the figure of a front."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from isosim.design.keys import expected
from isosim.errors import InputError
from isosim.experiments.config.axes import AXES, on_technology
from isosim.experiments.results.front import Row, plane
from isosim.models.technologies.area import UNITS
from isosim.models.technologies.technology import Technology
from isosim.models.technologies.xilinx import SERIES_7

WIDTHS = {"one-column": 3.4, "two-column": 7.0}
"""In inches, on a page of two columns."""

_PER_INCH = {"in": 1.0, "cm": 2.54, "mm": 25.4, "pt": 72.27}
"""The point is TeX's, in which LaTeX prints `\\the\\columnwidth`."""
_NARROWEST, _WIDEST = 3.0, 20.0


class View(NamedTuple):
    """The user's choices for a figure: its objectives, its scales and what it leaves out."""

    objectives: Sequence[str]
    log: Sequence[str]
    """The sides, x and y, that are logarithmic."""
    published: bool = True
    crop: bool = True
    tolerance: float = 0
    """In percent."""
    inches: float = WIDTHS["two-column"]
    """The width."""
    colour: str = "machine"
    """The design key that colours stand for."""
    shape: str = "machine"
    label_keys: Sequence[str] | None = None
    """The design keys that labels give. None leaves the choice to `point_labels`."""
    has_caption: bool = False
    """Whether the title and the notes go into a caption, and not into the figure."""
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
    def frame_inches(self) -> tuple[float, float]:
        """About the width and the height that are left inside the axes."""
        return self.inches - 0.8, 1.0 + 0.32 * self.inches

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


def width_in_inches(width: str) -> float:
    """From a name in `WIDTHS`, or a length with its unit."""
    text = str(width).strip().lower()
    if text in WIDTHS:
        return WIDTHS[text]
    if length := re.fullmatch(rf"(\d+(?:\.\d+)?) ?({'|'.join(_PER_INCH)})", text):
        inches = float(length[1]) / _PER_INCH[length[2]]
        if _NARROWEST <= inches <= _WIDEST:
            return inches
    accepts = f"{' or '.join(WIDTHS)}, or a length from 3in to 20in such as 122mm or 252pt"
    raise InputError(f"width: {expected(accepts, width)}")
