"""Standard cells: Yosys maps the logic to a library, and OpenSTA times it, before layout."""

import re
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path

from isosim.errors import ToolError
from isosim.models.technologies.area import Area
from isosim.models.technologies.devices import Device
from isosim.models.technologies.liberty_files import joined
from isosim.rtl.flows.flow import Flow, Job, Measurement
from isosim.rtl.flows.memories import memory_instances, roms_as_blif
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
    assert device.gate_area is not None
    family = device.library().family
    _place_library(device, build / "cells.lib")
    netlist = run_yosys(job)
    um2 = _figure(_AREA, build / "area.txt")
    # An export of an earlier release has no script for its ROMs, and lists no memories.
    kge = _memories_kge(job) if (job.directory / "synth/roms.ys").is_file() else {}
    resources = {
        "kge": round(um2 / device.gate_area / 1000, 3),
        "um2": round(um2),
        "ffs": Netlist.read(build / "gates.json").count("$_DFF", "$_SDFF"),
        "memory_bits": int(_figure(_MEMORY_BITS, build / "memories.txt")),
    }
    if kge:
        resources |= kge | {"total_kge": round(resources["kge"] + sum(kge.values()), 3)}
    path = max([_time(job), *(_macro_paths(job) if kge else ())], key=itemgetter("delay_ns"))
    version = call(["sta", "-version"], job.directory).strip()
    tool = f"{netlist.tool.partition(' (')[0]} and OpenSTA {version}"
    tool += ", with RAM priced from macros" * bool(kge)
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


def _memories_kge(job: Job) -> dict[str, float]:
    """Of the RAM and of the ROM. Macros are priced, and a ROM without any is synthesised."""
    build, macros = job.directory / "build", job.device.memories
    assert macros is not None
    assert job.device.gate_area is not None
    areas, of_gates = {"rom_kge": 0.0, "ram_kge": 0.0}, []
    for memory in memory_instances(build):
        if price := macros.price(memory.shape):
            areas["rom_kge" if memory.shape.is_rom else "ram_kge"] += price.um2
        else:
            of_gates.append(memory)
    if of_gates:
        gates = roms_as_blif(of_gates, job.directory, job.device.gates_clocks)
        write_whole(build / "roms.blif", gates)
        run_script(job, "roms")
        report = (build / "roms.txt").read_text("utf-8")
        # Yosys gives no area for a ROM of one word, which has no gate.
        found = {kind.strip("\\"): float(area) for kind, area in re.findall(_AREAS, report)}
        areas["rom_kge"] = sum(found.get(rom.type, 0) for rom in of_gates)
    return {name: round(um2 / job.device.gate_area / 1000, 3) for name, um2 in areas.items()}


def _macro_paths(job: Job) -> Iterator[CriticalPath]:
    """From each macro's clock to its output, where that time is known."""
    assert job.device.memories is not None
    for memory in memory_instances(job.directory / "build"):
        price, name = job.device.memories.price(memory.shape), memory.name
        if price and (ns := price.access_ns):
            modules = [memory.module]
            yield CriticalPath(start=name, end=name, modules=modules, delay_ns=ns, routing_ns=None)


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
