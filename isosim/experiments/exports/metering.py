"""Measures the energy of an export's run on its gates, beside the estimate."""

import json
import math
import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from isosim.errors import CheckError, InputError
from isosim.experiments.evaluation.evaluating import execute
from isosim.experiments.evaluation.sampling import draw_inputs
from isosim.experiments.exports.cosimulating import load_export
from isosim.experiments.exports.export_record import ExportRecord
from isosim.experiments.exports.measuring import keep, kept_measurement, make_job, synth
from isosim.experiments.results.measurements import MEASURED_ENERGY
from isosim.models.technologies.devices import Device
from isosim.models.technologies.structure import rounded
from isosim.rtl.flows.flow import Job
from isosim.rtl.flows.memories import memory_instances
from isosim.rtl.package import has_keccak
from isosim.rtl.power.circuit import Circuit
from isosim.rtl.power.metering import Metered, Supply, meter
from isosim.rtl.power.netlist import read_netlist
from isosim.rtl.power.pricing import LOGIC_PARTS, PARTS
from isosim.rtl.power.recording import Recording, first_moment
from isosim.rtl.power.sampling import DEFAULT_WINDOWS, Routine, Sample, Share
from isosim.rtl.power.windows import Windows
from isosim.simulator.observer import Observer
from isosim.writing import write_whole

MAX_WINDOWS = 100_000
CONTROLLER, HASHING = "(controller)", "(hashing)"
"""The names of the cycles that belong to no routine."""
UNSEEN = (
    "This is before layout, and without delays. It leaves out the wires, the clock tree's buffers "
    "and the glitches, so a chip will take more."
)
_REPORT = "build/isosim-power.json"


@dataclass(frozen=True)
class Power:
    """The energy of one run of an export: of the cycles that `run` totals."""

    energy_uj: float
    sampling_error_uj: float
    """Half the width of the 95% confidence interval. It is 0 if every cycle was simulated."""
    power_mw: float
    logic_pj_per_cycle: float
    """Without the memories, the wires and the clock net."""
    leakage_mw: float
    """Of the logic alone."""
    cycles: int
    windows: int
    """How many of the cycles were simulated."""
    clock_mhz: float
    """The synthesised clock, on which the power and the leakage's energy rest."""
    parts: dict[str, float]
    """`energy_uj` by where it goes."""
    units: dict[str, dict[str, float]]
    """The same for each instance at the core's top level."""
    routines: dict[str, Share]
    estimate: dict[str, float | None]
    """The model's `energy_uj`, from when the export was written."""
    notes: list[str]

    def as_dict(self) -> dict[str, Any]:
        """As JSON holds it."""
        routines = {name: share._asdict() for name, share in self.routines.items()}
        basis = {"energy_uj": "synthesised", "estimate": "estimated"}
        return asdict(self) | {"routines": routines, "basis": basis}


def power(
    directory: str | os.PathLike[str],
    *,
    windows: int = DEFAULT_WINDOWS,
    seed: int = 0,
    timeout: float | None = None,
) -> Power:
    """Simulate an export's gates on its test bench's inputs, and price them from the library.

    A run of more cycles than `windows` is sampled, and `seed` draws the sample. The export is
    synthesised first, unless it has been.
    """
    if not 1 <= windows <= MAX_WINDOWS:
        raise InputError(f"windows: expected an integer from 1 to {MAX_WINDOWS:,}, not {windows}")
    if seed < 0:
        raise InputError(f"seed: expected an integer from 0 up, not {seed}")
    job, record = make_job(Path(directory), 1, timeout)
    if reason := why_unknown(job.device):
        raise InputError(f"{directory} is for {job.device.name}, whose energy is unknown: {reason}")
    if not job.lists_memories:
        raise InputError(
            f"{directory} is from an earlier release, whose script keeps no netlist to simulate; "
            "export its design.yaml again"
        )
    routines, bench_cycles = _routines(job.directory, record)
    kept = kept_measurement(job.directory, record)
    if kept is None or not (job.directory / "build/gates.v").is_file():
        synth(job.directory, timeout=timeout)
        kept = kept or kept_measurement(job.directory, record)
    if kept is None:
        raise CheckError(f"{directory} has latches, or changed while it was synthesised")
    clock_mhz = kept.figures["clock_mhz"]
    sample = Sample(routines, windows, seed)
    metered = _meter(job, sample, clock_mhz, bench_cycles)
    parts = {part: sum(unit[part] for unit in metered.units.values()) for part in PARTS}
    energy_uj, microseconds = sum(parts.values()), sample.cycles / clock_mhz
    leaked_uj = metered.logic_leakage_mw * microseconds / 1000
    logic_uj = sum(parts[part] for part in LOGIC_PARTS) + leaked_uj
    error_uj = math.hypot(*(share.sampling_error_uj for share in metered.routines.values()))
    found = Power(
        energy_uj=rounded(energy_uj),
        sampling_error_uj=rounded(error_uj),
        power_mw=rounded(1000 * energy_uj / microseconds),
        logic_pj_per_cycle=rounded(1e6 * logic_uj / sample.cycles),
        leakage_mw=rounded(metered.logic_leakage_mw),
        cycles=sample.cycles,
        windows=len(sample.moments),
        clock_mhz=clock_mhz,
        parts=_all_rounded(parts),
        units={name: _all_rounded(unit) for name, unit in metered.units.items()},
        routines={
            name: Share(cycles, count, rounded(uj), rounded(error))
            for name, (cycles, count, uj, error) in metered.routines.items()
        },
        estimate={"energy_uj": record.energy_uj},
        notes=[UNSEEN, *record.notes],
    )
    known = vars(found) | {f"{part}_uj": uj for part, uj in found.parts.items()}
    figures = {name: known[name] for name in ("cycles", *MEASURED_ENERGY)}
    keep(job.directory, replace(kept, figures=kept.figures | figures))
    write_whole(job.directory / _REPORT, json.dumps(found.as_dict(), indent=1) + "\n")
    return found


def why_unknown(device: Device) -> str | None:
    """Why no energy can be measured on a device. None if it can."""
    if device.memories is None:
        return "it is an FPGA. An export with --set device=sg13g2 can be measured"
    library = device.library()
    pins = (pin for cell in library.cells.values() for pin in cell.pins.values())
    if library.voltage is None or not any(pin.internal_power for pin in pins):
        return "its library has no nom_voltage, or no tables of internal_power"
    rams, roms = device.memories.ram, device.memories.rom
    energies = [*(macro.price.read_pj for macro in rams + roms), *(m.price.write_pj for m in rams)]
    return "give its memories' read_pj and write_pj" if None in energies else None


def _meter(job: Job, sample: Sample, clock_mhz: float, bench_cycles: int) -> Metered:
    """Of an export that has been synthesised."""
    build, library, macros = job.directory / "build", job.device.library(), job.device.memories
    assert macros is not None
    assert library.voltage is not None
    shapes = {memory.name: memory.shape for memory in memory_instances(build)}
    priced = {
        name: ("rom" if shape.is_rom else "ram", price)
        for name, shape in shapes.items()
        if (price := macros.price(shape))
    }
    roms = (build / "roms.v").read_text("utf-8") if len(priced) < len(shapes) else ""
    netlist = read_netlist((build / "gates.v").read_text("utf-8"), job.top, library, roms)
    if strange := netlist.memories.keys() - shapes.keys():
        raise CheckError(f"{min(strange)} of the netlist in {build} is no cell of the library")
    depths = {name: shape.words for name, shape in shapes.items()}
    windows = Windows(Circuit(netlist), sample.moments, depths)
    recording = Recording(job, windows.signals, windows.moments, bench_cycles)
    return meter(windows, recording, sample, Supply(library.voltage, clock_mhz, priced))


def _routines(directory: Path, record: ExportRecord) -> tuple[dict[str, Routine], int]:
    """When the test bench runs each routine of the totalled phases, and all its tasks' cycles."""
    workload, build = load_export(directory, record)
    host = execute(workload, build, draw_inputs(workload, record.inputs, 0)).host
    observer = Observer(build.engine("simpy"))
    counted = {id(task) for phase in workload.counted_phases for task in host.by_phase[phase]}
    stretches: dict[str, list[range]] = defaultdict(list)
    for job, task in enumerate(host.transactions):
        if id(task) in counted:
            first = now = first_moment(job)
            for call in observer.calls(task):
                stretches[CONTROLLER].append(range(now, first + call.start))
                now = first + call.start + call.cycles
                stretches[observer.routine_names[call.entry]].append(range(now - call.cycles, now))
            stretches[CONTROLLER].append(range(now, first + task.run.cycles))
    routines = {name: Routine(own, sum(map(len, own))) for name, own in stretches.items()}
    phases, length = workload.counted_phases, build.keccak_unit.permutation_cycles
    hashings = host.hashings if has_keccak(record.files) else []
    if permuting := sum(hashing.busy_cycles for hashing in hashings if hashing.phase in phases):
        # The test bench hashes after its tasks, and one permutation is as dear as another.
        count = sum(hashing.busy_cycles // length for hashing in hashings)
        firsts = (first_moment(len(host.transactions) + job) for job in range(count))
        routines[HASHING] = Routine([range(at, at + length) for at in firsts], permuting)
    # While the rest of the hashing is done, the core waits as it does between two calls.
    waiting = sum(host.hash_cycles[phase] for phase in phases) - permuting
    between = routines[CONTROLLER]
    routines[CONTROLLER] = between._replace(cycles=between.cycles + waiting)
    return {name: each for name, each in routines.items() if each.cycles}, host.cycles.total()


def _all_rounded(figures: Mapping[str, float]) -> dict[str, float]:
    return {name: rounded(figure) for name, figure in figures.items()}
