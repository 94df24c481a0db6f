"""Standard cells: Yosys maps the logic to a library, and OpenSTA times it, before layout."""

import re
from pathlib import Path

from isosim.errors import ToolError
from isosim.models.technologies.area import Area
from isosim.rtl.flows.flow import Flow, Job, Measurement
from isosim.rtl.flows.paths import CriticalPath, modules_along
from isosim.rtl.flows.tools import call, require
from isosim.rtl.flows.yosys import Netlist, inferred_latches, run_yosys
from isosim.writing import write_whole

_PERIOD_NS = 100
"""What the script constrains the clock to, so that the slack gives the least period."""
_MEMORY_BITS = r"(?:memory bits: +|(?=\d+ memory bits))(\d+)"
"""Yosys 0.23 puts the count after these words, and its later versions before them."""


def _synthesise(job: Job) -> Measurement:
    require("yosys", "sta")
    build, device = job.directory / "build", job.device
    assert device.liberty is not None
    assert device.gate_area is not None
    if not Path(device.liberty).is_file():
        hint = "; osu018 comes with Debian's qflow-tech-osu018" if device.name == "osu018" else ""
        raise ToolError(f"{device.liberty} is missing{hint}")
    # The scripts name this link, so that the user's path is never part of a command.
    build.mkdir(exist_ok=True)
    (build / "cells.lib").unlink(missing_ok=True)
    (build / "cells.lib").symlink_to(device.liberty)
    netlist = run_yosys(job)
    um2 = _figure(r"Chip area for .*: ([\d.]+)", build / "area.txt")
    resources = {
        "kge": round(um2 / device.gate_area / 1000, 3),
        "um2": round(um2),
        "ffs": Netlist.read(build / "gates.json").count("$_DFF", "$_SDFF"),
        "memory_bits": int(_figure(_MEMORY_BITS, build / "memories.txt")),
    }
    path = _time(job)
    version = call(["sta", "-version"], job.directory).strip()
    return Measurement(
        "synthesised",
        f"{netlist.tool.partition(' (')[0]} and OpenSTA {version}",
        Area.of(resources),
        round(1000 / path["delay_ns"], 2),
        path,
        cells=netlist.cells,
        latches=inferred_latches(job.directory),
    )


def _figure(pattern: str, report: Path) -> float:
    """The last match, which is the whole design's."""
    found = re.findall(pattern, report.read_text("utf-8"))
    if not found:
        raise ToolError(f"{report} lacks the figure that Yosys should have written")
    return float(found[-1])


def _time(job: Job) -> CriticalPath:
    command = ["sta", "-no_init", "-no_splash", "-exit", "synth/timing.tcl"]
    printed = call(command, job.directory, job.deadline)
    report = job.directory / "build/sta.txt"
    write_whole(report, printed)
    slack = re.search(r"(-?[\d.]+) +slack", printed)
    ends = re.findall(r"(?:Start|End)point: (\S+)", printed)
    # OpenSTA ends with status 0 even when its script fails.
    if slack is None or len(ends) != 2 or "Error" in printed:
        raise ToolError(f"OpenSTA timed no path; see {report}")
    start, end = ends
    modules = modules_along(ends, job.directory, job.top)
    delay = round(_PERIOD_NS - float(slack[1]), 3)
    return CriticalPath(start=start, end=end, modules=modules, delay_ns=delay, routing_ns=None)


_SCRIPTS = (
    *("yosys.ys", "adder.v", "rom_macro.sv", "abc.script", "abc.constr"),
    *("timing.tcl", "liberty.txt"),
)

FLOW = Flow(
    {f"synth/{name}": f"cells/{name}" for name in _SCRIPTS},
    _synthesise,
    route=None,
    no_route="isosim does not lay cells out, but `isosim synth` gives their area and clock",
    prepare=lambda: require("yosys", "sta"),
)
