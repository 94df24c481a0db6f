"""The tools of one technology."""

from collections.abc import Mapping
from typing import NamedTuple

from isosim.models.technologies.devices import Device


class Flow(NamedTuple):
    """What an export needs for them."""

    scripts: Mapping[str, str]
    """The template of each, by its path inside an export."""


def flow_of(device: Device) -> Flow:
    """The flow of the device's technology."""
    names = "yosys.ys", "netlist.ys", "vivado.tcl", "clock.xdc"
    return Flow({f"synth/{name}": name for name in names})
