"""Measures a list of whole cores on one device, and fits that device's family to them."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from isosim.design.machine import MACHINES
from isosim.design.point import resolve
from isosim.errors import InputError
from isosim.experiments.calibration.calibrating import calibrate_families
from isosim.experiments.calibration.samples import YOSYS_IS_NOT_VIVADO
from isosim.experiments.calibration.sources import from_measurement, shipped
from isosim.experiments.config.fabrics import fabric_of
from isosim.experiments.config.loading import load_config, with_path
from isosim.experiments.config.outputs import check_outputs
from isosim.experiments.evaluation.calibration_files import calibration_text
from isosim.experiments.exports.campaign import Campaign, Candidate, Failure, Finished
from isosim.experiments.results.front import grouped
from isosim.experiments.results.implementations import Implementation, read_implementations
from isosim.experiments.results.measurements import MEASURED_ENERGY, path_in_words
from isosim.experiments.results.store import exclusive
from isosim.experiments.results.table_formats import csv_text
from isosim.models.technologies.area import UNITS
from isosim.models.technologies.calibration import Calibration
from isosim.models.technologies.devices import Device, named_devices
from isosim.models.technologies.xilinx import SERIES_7
from isosim.rtl.digest import verilog_digest, verilog_in
from isosim.writing import write_whole

_Path: TypeAlias = str | os.PathLike[str]
_RESULT_COLUMNS = (
    *UNITS,
    *("clock_mhz", "cycles", *MEASURED_ENERGY),
    *("basis", "source", "clocks_mhz", "critical_path", "verilog", "exported", "note"),
)


@dataclass(frozen=True)
class Characterisation:
    """What `characterise` did."""

    calibration: Calibration | None
    """The fits of the device's family. None if no design was measured."""
    measured: list[str]
    """The ids of the designs that were measured."""
    failures: dict[str, str]
    """The reason for each of the others, by its id."""
    work: Path
    """The folder that holds each design's export, under its id."""


def characterise(
    device: _Path | Sequence[_Path] | Mapping[str, Any],
    *,
    out: str | os.PathLike[str],
    table: str | os.PathLike[str] | None = None,
    designs: str | os.PathLike[str] | None = None,
    machine: str = "systolic",
    work: str | os.PathLike[str] | None = None,
    seeds: int = 1,
    timeout: float | None = None,
    jobs: int | None = None,
    cosim: bool = True,
    energy: bool = True,
    progress: Callable[[int, int], None] = lambda done, total: None,
    notify: Callable[[str], None] = lambda message: print(message, file=sys.stderr),
) -> Characterisation:
    """Measure cores on a named device or a library, and write their fit to `out`.

    A library is a Liberty file, a list of them, or a value of the design key `device`.
    `designs` is a CSV file of design keys, in place of isosim's own list for `machine`. `table`
    gets a row for each design, and is written again whenever one ends. Running it again resumes.
    In standard cells, each core's energy is measured too, unless `energy` is false.
    """
    key, target = _device(device)
    calibration_path, table_path = Path(out), None if table is None else Path(table)
    folder = Path(work) if work else calibration_path.with_name(f"{calibration_path.stem}-cores")
    if designs:
        listed = read_implementations(Path(designs), needs_figures=False)
    else:
        listed = _cores(MACHINES.canonical(machine), target)
    rows, candidates = _candidates(listed, key, folder)
    check_outputs([out, table], designs, *(row.keys for row in rows))
    campaign = Campaign(seeds, timeout, jobs, progress, notify, cosim, energy)
    campaign.check(candidates)
    results: list[dict[str, Any]] = [{"note": "not measured yet"} for _ in rows]
    found, failures = {}, {}

    def record(index: int, outcome: Finished | Failure) -> None:
        row, name = rows[index], candidates[index].name
        if isinstance(outcome, Failure):
            failures[name] = outcome.reason
            results[index] = {"note": f"failed: {' '.join(outcome.reason.split())}"}
        else:
            sample = from_measurement(row.place, row.keys, outcome.measurement)
            found[name] = sample._replace(group=row.group)
            results[index] = _result_cells(outcome, candidates[index].directory)
        if table_path:
            write_whole(table_path, _table_text(rows, results))

    folder.mkdir(parents=True, exist_ok=True)
    with exclusive(folder):
        campaign.run(candidates, record)
    measured = {core.name: found[core.name] for core in candidates if core.name in found}
    calibration = calibrate_families(list(measured.values())) if measured else None
    if calibration:
        write_whole(calibration_path, calibration_text(calibration))
    return Characterisation(calibration, list(measured), failures, folder)


def _device(given: _Path | Sequence[_Path] | Mapping[str, Any]) -> tuple[object, Device]:
    """The value of the design key `device`, and what it stands for."""
    if isinstance(given, str | os.PathLike):
        name = os.fspath(given)
        if name.lower() not in named_devices() and not Path(name).is_file():
            raise InputError(
                f"device: {name} is no Liberty file, and none of {', '.join(named_devices())}"
            )
        given = name.lower() if name.lower() in named_devices() else {"liberty": name}
    elif not isinstance(given, Mapping):
        given = {"liberty": list(given)}
    key = with_path("device", given, lambda name: Path(name).absolute())
    device = resolve({"device": key}).device
    if device.technology is SERIES_7:
        raise InputError(f"device: {YOSYS_IS_NOT_VIVADO}")
    return key, device


def _cores(machine: str, device: Device) -> list[Implementation]:
    """The designs of isosim's own fit of the machine: on this device, its technology, or any."""
    cores = [row for row in shipped() if resolve(row.keys).common.machine == machine]
    if not cores:
        raise InputError(f"isosim has no list of {machine} cores; give --designs FILE")
    tables = grouped(cores, lambda row: row.keys["device"])
    # A table of one core checks the prices that another machine lends, and makes no fit.
    several = [rows for rows in tables.values() if len(rows) > 1] or [cores]
    here = (rows for rows in several if fabric_of(rows[0].keys).technology is device.technology)
    return tables.get(device.name) or next(here, several[0])


def _candidates(
    listed: Sequence[Implementation], device: object, folder: Path
) -> tuple[list[Implementation], list[Candidate]]:
    """Each row of the list on this device, and the same as a design to measure."""
    rows, candidates = [], []
    places: dict[str, str] = {}
    for row in listed:
        keys = {**row.keys, "device": device}
        try:
            design = resolve(keys)
            design.check()
        except InputError as error:
            raise InputError(f"{row.place}: {error}") from None
        if places.setdefault(design.id, row.place) != row.place:
            raise InputError(f"{row.place}: this is the design of {places[design.id]} again")
        rows.append(row._replace(keys=keys))
        candidates.append(Candidate(design.id, load_config({"design": keys}), folder / design.id))
    return rows, candidates


def _table_text(rows: Sequence[Implementation], results: Sequence[dict[str, Any]]) -> str:
    """A design without figures keeps its row, so that the table can serve as the list again."""
    lines = [
        {"label": row.label, "group": row.group, **row.keys, **cells}
        for row, cells in zip(rows, results, strict=True)
    ]
    keys = dict.fromkeys(name for row in rows for name in row.keys)
    header = [
        name
        for name in ("label", "group", *keys, *_RESULT_COLUMNS)
        if any(line.get(name) not in (None, "") for line in lines) or name == "clock_mhz"
    ]
    return csv_text(header, ([line.get(name) for name in header] for line in lines))


def _result_cells(outcome: Finished, export: Path) -> dict[str, Any]:
    measurement = outcome.measurement
    return {
        **measurement.figures,
        "cycles": outcome.cycles,
        "basis": measurement.basis,
        "source": measurement.tool,
        "clocks_mhz": " ".join(map(str, measurement.clocks_mhz)),
        "critical_path": path_in_words(measurement.critical_path),
        "verilog": verilog_digest(verilog_in(export)),
        # It matters only to a design of which the export leaves a part out.
        "exported": "true" if measurement.notes else "",
    }
