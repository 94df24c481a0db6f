"""Where measured designs come from: CSV files, exports, confirmed sweeps and our own tables."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from isosim.errors import InputError
from isosim.experiments.config import folder
from isosim.experiments.config.loading import load_config
from isosim.experiments.config.notices import warn
from isosim.experiments.exports import export_record
from isosim.experiments.exports.measuring import device_in, kept_measurement
from isosim.experiments.results.implementations import Implementation, read_implementations
from isosim.experiments.results.measurements import KeptMeasurement
from isosim.experiments.results.store import open_store
from isosim.models.technologies.fitting import known_figures
from isosim.registry import package_files
from isosim.rtl.flows import vivado
from isosim.rtl.package import has_keccak


def shipped() -> list[Implementation]:
    """What we measured of our own Verilog."""
    tables = package_files("machines/*/measured/*.csv")
    return [row for table in tables for row in read_implementations(table)]


def read_source(path: Path) -> list[Implementation]:
    """The measured designs in a CSV file, in an export's folder or in a sweep's."""
    if not path.is_dir():
        return read_implementations(path)
    if (path / folder.STORE).exists():
        return _from_sweep(path)
    if not (path / export_record.FILE_NAME).exists():
        raise InputError(f"{path} is not an export or a sweep; give one of those, or a CSV file")
    return [_from_export(path)]


def from_measurement(
    place: str, keys: Mapping[str, Any], measurement: KeptMeasurement
) -> Implementation:
    """What the open tools measured of an export, as a row to fit."""
    row = Implementation(place, measurement.tool, "", "", "", keys, measurement.figures)
    return row._replace(basis=measurement.basis, exported=True)


def _from_sweep(directory: Path) -> list[Implementation]:
    """Where the user ran Vivado in the exports of a sweep, Yosys's counts are passed over."""
    with open_store(directory) as store:
        load_config({"folder": store.settings().folder})  # Its plug-ins are looked for there.
        confirmed = [outcome for outcome in store.outcomes() if outcome and "measured" in outcome]
    if not confirmed:
        raise InputError(f"{directory} has no measured point; run isosim confirm on it")
    exports = [directory / folder.CONFIRMED / outcome["id"] for outcome in confirmed]
    has_vivado = any(map(_has_reports, exports))
    rows, passed_over = [], 0
    for outcome, export in zip(confirmed, exports, strict=True):
        measurement = outcome["measured"]
        if _has_reports(export):
            rows.append(_from_export(export))
        elif has_vivado and "clock_mhz" not in measurement.figures:
            passed_over += 1
        else:
            place = f"{directory}, point {outcome['id']}"
            row = from_measurement(place, outcome["design"], measurement)
            is_kept = (export / export_record.FILE_NAME).is_file()
            image = export_record.read_record(export).image if is_kept else None
            rows.append(row._replace(image=image))
    if passed_over:
        warn(f"{directory}: points without Vivado's reports are left out ({passed_over:,})")
    return rows


def _has_reports(export: Path) -> bool:
    return any((export / "build" / name).exists() for name in (vivado.UTILISATION, vivado.TIMING))


def _from_export(directory: Path) -> Implementation:
    record = export_record.read_verilog_record(directory)
    device = device_in(record)
    kept = None if _has_reports(directory) else kept_measurement(directory, record)
    lacks_keccak = not has_keccak(record.files)
    if kept:
        row = from_measurement(str(directory), record.design, kept)
        return row._replace(lacks_keccak=lacks_keccak, image=record.image)
    if device.technology.flow != "xilinx":
        command = "synth" if device.liberty else "route"
        raise InputError(
            f"{directory} is not measured as it now stands; run isosim {command} on it"
        )
    run, keys = vivado.read_reports(directory / "build", str(record.top)), dict(record.design)
    if run.family != device.family:  # The script takes another part as its argument.
        if "ultrascale+" in (run.family, device.family):
            raise InputError(
                f"{directory}: its Verilog is tiled for {device.name}, and the reports are of "
                f"{run.part}; export it for a device of that family"
            )
        keys["device"] = {"name": run.part, "family": run.family}
    source = f"{directory.resolve().name}, by {run.measurement.tool}"
    figures = known_figures(run.measurement.area, run.measurement.clock_mhz)
    row = Implementation(str(directory), source, "", "", "", keys, figures)
    return row._replace(
        basis="routed", exported=True, lacks_keccak=lacks_keccak, image=record.image
    )
