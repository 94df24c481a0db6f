"""The tools of one technology, and what they measure of an export."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from isosim.models.technologies.area import Area
from isosim.models.technologies.devices import Device
from isosim.registry import Registry
from isosim.rtl.flows.paths import CriticalPath
from isosim.rtl.flows.tools import Deadline, require


@dataclass(frozen=True)
class Measurement:
    """What a tool found. None is what it does not measure."""

    basis: Literal["synthesised", "routed"]
    tool: str
    area: Area
    clock_mhz: float | None = None
    critical_path: CriticalPath | None = None
    clocks_mhz: list[float] = field(default_factory=list)
    """With each of the router's seeds. `clock_mhz` is their median, or the lower middle one."""
    cells: Mapping[str, int] = field(default_factory=dict)
    """How many of each type the netlist has."""
    latches: int = 0


class Job(NamedTuple):
    """An export that is handed to the tools."""

    directory: Path
    top: str
    device: Device
    deadline: Deadline = Deadline()
    seeds: int = 1
    lists_memories: bool = True
    """In standard cells: whether its scripts list its memories, and keep its netlist."""


class Flow(NamedTuple):
    """A technology's tools."""

    scripts: Mapping[str, str]
    """The template of each file that they read, by its path inside an export."""
    synthesise: Callable[[Job], Measurement]
    route: Callable[[Job], Measurement] | None
    """None if no open tool places and routes this technology."""
    no_route: str = ""
    """What to do instead."""
    prepare: Callable[[], None] = lambda: require("yosys")
    """Makes sure that its programs are ready to run, several at a time."""
    gating_scripts: Mapping[str, str] = {}
    """The further ones of a design with `clock_gating`."""


_FLOWS = Registry[Flow]("flow", ["rtl/flows/*.py"], "FLOW")


def flow_of(device: Device) -> Flow:
    """The flow of the device's technology."""
    return _FLOWS[device.technology.flow]
