"""Synthesises single modules at several sizes, for the shape of the area and clock models."""

import re
import tempfile
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from isosim.errors import ToolError
from isosim.models.technologies.module_costs import ModuleCost
from isosim.rtl.flows.tools import call
from isosim.rtl.flows.xilinx import count_area
from isosim.rtl.flows.yosys import Netlist


class Probe(NamedTuple):
    """One synthesis run. Its cell counts are divided by `copies`."""

    curve: str
    size: int
    package: str
    """Holds `top` and what it instantiates, in any of its folders."""
    top: str
    parameters: Mapping[str, int]
    copies: int = 1


def measure(probe: Probe) -> ModuleCost:
    """Synthesises one module for the 7 series, and gives its cost for each copy."""
    settings = " ".join(
        f"-set {name} {max(32, value.bit_length())}'h{value:x}" if value >> 31 else
        f"-set {name} {value}"
        for name, value in probe.parameters.items()
    )  # fmt: skip
    with tempfile.TemporaryDirectory() as folder:
        directory, names = Path(folder), []
        for package in ("isosim.rtl", probe.package):
            for source in Path(str(files(package))).rglob("*.sv"):
                (directory / source.name).symlink_to(source)
                names.append(source.name)
        script = (
            f"read_verilog -sv -defer {' '.join(sorted(names))}",
            f"chparam {settings} {probe.top}",
            f"synth_xilinx -family xc7 -flatten -noiopad -noclkbuf -nowidelut -top {probe.top}",
            "setattr -mod -unset keep_hierarchy; flatten",
            f"hierarchy -top {probe.top}; tee -o cells.json stat -json",
            "read_verilog -overwrite -lib -specify +/xilinx/cells_sim.v",
            f"hierarchy -top {probe.top}; tee -o timing.txt sta",
        )
        call(["yosys", "-qq", "-p", "; ".join(script)], directory)
        netlist = Netlist.read(directory / "cells.json")
        arrival = re.search(r"Latest arrival .* is (\d+)", (directory / "timing.txt").read_text())
    area = count_area(netlist)
    if arrival is None or area.luts is None or area.ffs is None:
        raise ToolError(f"yosys gave no timing or no cell count for {probe.top}")
    luts, ffs = (round(count / probe.copies, 3) for count in (area.luts, area.ffs))
    tool = netlist.tool.partition(" (")[0] + ", synth_xilinx and sta"
    return ModuleCost(probe.curve, probe.size, luts, ffs, int(arrival[1]) / 1000, tool)
