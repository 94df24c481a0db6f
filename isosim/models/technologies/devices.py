"""FPGAs: their capacities, and the family that sets their speed."""

import csv
from collections.abc import Mapping
from importlib.resources import files
from typing import NamedTuple

from isosim.caches import constant
from isosim.models.technologies.area import Area
from isosim.models.technologies.cells import STANDARD_CELLS
from isosim.models.technologies.ecp5 import ECP5
from isosim.models.technologies.technology import Technology
from isosim.models.technologies.xilinx import SERIES_7, ULTRASCALE_PLUS

REFERENCE_FAMILY = "virtex7"
TECHNOLOGIES = {
    "virtex7": SERIES_7,
    "artix7": SERIES_7,
    "ultrascale+": ULTRASCALE_PLUS,
    "ecp5": ECP5,
}
"""By family. Each library of standard cells is a family of its own."""


class Device(NamedTuple):
    name: str
    family: str
    capacity: Area
    """None sets no limit."""
    part: str | None = None
    """For Vivado."""

    @property
    def technology(self) -> Technology:
        """What the device is built from."""
        return TECHNOLOGIES.get(self.family, STANDARD_CELLS)

    def exceeded(self, area: Area) -> list[str]:
        """A sentence for each resource that runs out."""
        return [
            f"{name}: needs {used:,}, and {self.name} has {limit:,}"
            for name, used, limit in zip(Area._fields, area, self.capacity, strict=True)
            if used is not None and limit is not None and used > limit
        ]


@constant
def named_devices() -> Mapping[str, Device]:
    text = (files(__package__) / "devices.csv").read_text("utf-8")
    return {
        row["name"]: Device(
            row["name"], row["family"], Area(*(int(row[key]) for key in Area._fields)), row["part"]
        )
        for row in csv.DictReader(text.splitlines())
    }
