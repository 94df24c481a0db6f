"""Which designs count their area in the same units, and so may share a front."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from isosim.design.device_key import Capacities
from isosim.models.technologies.cells import STANDARD_CELLS
from isosim.models.technologies.devices import (
    REFERENCE_FAMILY,
    Device,
    named_devices,
    technology_of,
)
from isosim.models.technologies.technology import Technology

EARLIER_AREA = "usual_area"
"""Names the usual area of a stored row, if that is not its technology's of today."""


class Fabric(NamedTuple):
    """A kind of FPGA, or one library of cells. One's LUT or gate is not another's."""

    name: str
    technology: Technology


def fabric_of(design: Mapping[str, Any]) -> Fabric:
    """From a design's keys as they are stored. It reads no file, as a library may be gone."""
    device = design.get("device")
    if isinstance(device, Mapping) and "liberty" in device:
        unit = f", a gate of {device['gate_area']} µm²" if device.get("gate_area") else ""
        files = device["liberty"]
        name = files if isinstance(files, str) else " + ".join(files)
        return Fabric(f"{name}{unit}", STANDARD_CELLS)
    if isinstance(device, Mapping):
        family = str(device.get("family", REFERENCE_FAMILY))
    elif named := named_devices().get(str(device)):
        if named.liberty:
            return Fabric(named.name, named.technology)
        family = named.family
    else:
        family = REFERENCE_FAMILY
    technology = technology_of(family)
    return Fabric(technology.name, technology)


def technology_shown(rows: Iterable[Mapping[str, Any]]) -> Technology:
    """That of a group of rows. Those that an earlier release stored keep their usual area."""
    rows = list(rows)
    technology = fabric_of(rows[0].get("design", {})).technology
    earlier = next((row[EARLIER_AREA] for row in rows if EARLIER_AREA in row), None)
    return replace(technology, usual_area=earlier) if earlier else technology


def fpga_of(design: Mapping[str, Any]) -> Device | None:
    """The device of a design's stored keys. None for a library's file, which limits nothing."""
    device = design.get("device")
    if isinstance(device, Mapping):
        return None if "liberty" in device else Capacities.parse(device).device()
    return named_devices().get(str(device))


def usual_area(technologies: Iterable[Technology]) -> str:
    """The figure that all of them are compared by, or else the axis `area`, which is each one's."""
    first, *others = {technology.usual_area for technology in technologies} or {"slices"}
    return "area" if others else first
