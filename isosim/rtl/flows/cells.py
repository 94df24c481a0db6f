"""Standard cells: Yosys maps the logic to a library, and OpenSTA times it, before layout."""

import re
from collections.abc import Sequence
from pathlib import Path

from isosim.errors import ToolError
from isosim.models.technologies.area import Area
from isosim.models.technologies.devices import Device
from isosim.models.technologies.liberty_files import joined
from isosim.rtl.flows.flow import Flow, Job, Measurement
from isosim.rtl.flows.memories import Instance, memory_instances, roms_as_blif
from isosim.rtl.flows.paths import CriticalPath, modules_along
from isosim.rtl.flows.tools import call, require
from isosim.rtl.flows.yosys import Netlist, inferred_latches, run_script, run_yosys
from isosim.writing import write_whole

_PERIOD_NS = 100
"""What the script constrains the clock to, so that the slack gives the least period."""
_AREA = r"Chip area for .*: ([\d.]+)"
_AREAS = r"Chip area for module '(.*)': ([\d.]+)"
_MEMORY_BITS = r"(?:memory bits: +|(?=\d+ memory bits))(\d+)"
"""Yosys 0.23 puts the count after these words, and its later versions before them."""


def _synthesise(job: Job) -> Measurement:
    require("yosys", "sta")
    build, device = job.directory / "build", job.device
    assert device.memories is not None
    family = device.library().family
    _place_library(device, build / "cells.lib")
    netlist = run_yosys(job)
    um2 = _figure(_AREA, build / "area.txt")
    resources = {
        "kge": _kge(um2, device),
        "um2": round(um2),
        "ffs": Netlist.read(build / "gates.json").count("$_DFF", "$_SDFF"),
        "memory_bits": int(_figure(_MEMORY_BITS, build / "memories.txt")),
    }
    path = _time(job)
    if job.lists_memories:
        memories = memory_instances(build)
        bill = device.memories.bill([memory.shape for memory in memories])
        of_gates = [memory for memory in memories if memory.shape not in bill.prices]
        rom_kge = _kge(_synthesise_roms(job, of_gates) if of_gates else bill.rom_um2, device)
        ram_kge = _kge(bill.ram_um2, device)
        total_kge = round(resources["kge"] + rom_kge + ram_kge, 3)
        resources |= {"rom_kge": rom_kge, "ram_kge": ram_kge, "total_kge": total_kge}
        if bill.access_ns > path["delay_ns"]:
            name, _, module, *_ = next(one for one in memories if one.shape == bill.slowest)
            path = CriticalPath(
                start=name, end=name, modules=[module], delay_ns=bill.access_ns, routing_ns=None
            )
    version = call(["sta", "-version"], job.directory).strip()
    tool = f"{netlist.tool.partition(' (')[0]} and OpenSTA {version}"
    tool += ", with RAM priced from macros" * job.lists_memories
    # A built-in library's estimates are for one version of its file, and a user may have another.
    tool += f", on {family} in place of {device.family}" * (family != device.family)
    return Measurement(
        "synthesised",
        tool,
        Area.of(resources),
        round(1000 / path["delay_ns"], 2),
        path,
        cells=netlist.cells,
        latches=inferred_latches(job.directory),
    )


def _place_library(device: Device, path: Path) -> None:
    """The scripts name this one file, so that the user's paths are never part of a command."""
    path.parent.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)
    if device.is_ready:
        path.symlink_to(device.files[0].absolute())
    else:
        write_whole(path, joined(device.files, device.left_out))


def _kge(um2: float, device: Device) -> float:
    assert device.gate_area is not None
    return round(um2 / device.gate_area / 1000, 3)


def _synthesise_roms(job: Job, roms: Sequence[Instance]) -> float:
    """Makes gates of the ROMs, and returns their area in µm²."""
    build = job.directory / "build"
    write_whole(build / "roms.blif", roms_as_blif(roms, job.directory, job.device.gates_clocks))
    run_script(job, "roms")
    report = (build / "roms.txt").read_text("utf-8")
    # Yosys gives no area for a ROM of one word, which has no gate.
    found = {kind.strip("\\"): float(area) for kind, area in re.findall(_AREAS, report)}
    return sum(found.get(rom.type, 0) for rom in roms)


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
    # There is a path for each group of checks, and the enables of clock gates may have their own.
    paths = re.findall(r"(?s)Startpoint: (\S+).*?Endpoint: (\S+).*?(-?[\d.]+) +slack", printed)
    # OpenSTA ends with status 0 even when its script fails.
    if not paths or "Error" in printed:
        raise ToolError(f"OpenSTA timed no path; see {report}")
    start, end, slack = min(paths, key=lambda path: float(path[2]))
    modules = modules_along((start, end), job.directory, job.top)
    delay = round(_PERIOD_NS - float(slack), 3)
    return CriticalPath(start=start, end=end, modules=modules, delay_ns=delay, routing_ns=None)


_SCRIPTS = (
    *("yosys.ys", "adder.v", "rom_macro.sv", "abc.script", "abc.constr"),
    *("roms.ys", "timing.tcl", "liberty.txt"),
)

FLOW = Flow(
    {f"synth/{name}": f"cells/{name}" for name in _SCRIPTS},
    _synthesise,
    route=None,
    no_route="isosim does not lay cells out, but `isosim synth` gives their area and clock",
    prepare=lambda: require("yosys", "sta"),
    gating_scripts={
        f"synth/{name}.v": f"cells/{name}.v" for name in ("gated_registers", "clock_gate")
    },
)
