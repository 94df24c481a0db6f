"""Hands an export to its technology's tools, and keeps what they measure beside the estimate."""

import os
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from isosim.design.device_key import DeviceKey, device_of
from isosim.errors import InputError
from isosim.experiments.config.files import read_bytes
from isosim.experiments.exports.export_migrations import lists_memories
from isosim.experiments.exports.export_record import ExportRecord, file_digest, read_verilog_record
from isosim.experiments.results.measurements import KeptMeasurement
from isosim.models.technologies.area import Area
from isosim.models.technologies.devices import Device
from isosim.models.technologies.fitting import known_figures
from isosim.rtl.flows.flow import Job, Measurement, flow_of
from isosim.rtl.flows.tools import Deadline
from isosim.writing import write_whole

MAX_SEEDS = 100
_FILE_NAME = "build/isosim-measured.json"
_MAX_BYTES = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Measured(Measurement):
    """What the tools measured of an export, beside what isosim estimated when it wrote it."""

    estimate: Area
    estimated_clock_mhz: float | None
    notes: list[str]

    def as_dict(self) -> dict[str, Any]:
        """As JSON holds it."""
        areas = {"area": self.area.as_dict(), "estimate": self.estimate.as_dict()}
        return asdict(self) | areas | {"basis": {"area": self.basis, "estimate": "estimated"}}


def synth(directory: str | os.PathLike[str], *, timeout: float | None = None) -> Measured:
    """Synthesise an export with Yosys. Standard cells are also timed, with OpenSTA."""
    job, record = make_job(Path(directory), 1, timeout)
    flow = flow_of(job.device)
    return _measure(flow.synthesise, job, record, is_best=flow.route is None)


def route(
    directory: str | os.PathLike[str], *, seeds: int = 1, timeout: float | None = None
) -> Measured:
    """Place and route an export, once with each of the seeds from 1 to `seeds`."""
    job, record = make_job(Path(directory), seeds, timeout)
    flow = flow_of(job.device)
    if flow.route is None:
        raise InputError(
            f"{directory} is for {job.device.name}, which no open tool routes: {flow.no_route}. "
            "An export with --set device=lfe5u-85f can be routed here"
        )
    return _measure(flow.route, job, record, is_best=True)


def kept_measurement(directory: Path, record: ExportRecord) -> KeptMeasurement | None:
    """The export's best measurement, unless its files have changed since."""
    path = directory / _FILE_NAME
    if not path.is_file():
        return None
    kept = KeptMeasurement.parse(read_bytes(path, _MAX_BYTES))
    if kept is None:
        raise InputError(f"{path} is damaged, or is not of format version 1")
    return kept if kept.sources == _sources_digest(directory, record) else None


def measurement_nearby(directory: Path) -> KeptMeasurement | None:
    """The fullest measurement of this export's files, in it or in an export beside it.

    One that is damaged is passed over.
    """
    sources = _sources_digest(directory, read_verilog_record(directory))
    paths = sorted(directory.parent.glob(f"*/{_FILE_NAME}"))
    found = (KeptMeasurement.parse(read_bytes(path, _MAX_BYTES)) for path in paths)
    same = (kept for kept in found if kept and kept.sources == sources)
    return max(
        same,
        key=lambda kept: (len(kept.clocks_mhz), len(kept.figures), kept.cosimulated),
        default=None,
    )


def keep(directory: Path, measurement: KeptMeasurement) -> None:
    """Writes the measurement that `kept_measurement` reads."""
    (directory / _FILE_NAME).parent.mkdir(exist_ok=True)
    write_whole(directory / _FILE_NAME, measurement.text())


def sources_in(directory: Path) -> str | None:
    """The digest that a measurement of this export would have. None if it is no whole export."""
    try:
        record = read_verilog_record(directory)
    except InputError:
        return None
    is_whole = all((directory / name).is_file() for name in record.files)
    return _sources_digest(directory, record) if is_whole else None


def device_in(record: ExportRecord) -> Device:
    """The device that an export was written for."""
    try:
        device = device_of(TypeAdapter(DeviceKey).validate_python(record.design["device"]))
        return device._replace(gates_clocks=record.design.get("clock_gating") is True)
    except ValidationError as invalid:
        raise InputError(f"device: {invalid.errors()[0]['msg']}") from None


def check_limits(seeds: int, timeout: float | None) -> None:
    """Refuses a count of seeds or a time limit that makes no sense."""
    if not 1 <= seeds <= MAX_SEEDS:
        raise InputError(f"seeds: expected an integer from 1 to {MAX_SEEDS}, not {seeds}")
    if timeout is not None and not 0 < timeout <= 1e6:
        raise InputError(f"timeout: expected seconds above 0 and up to 1,000,000, not {timeout}")


def make_job(directory: Path, seeds: int, timeout: float | None) -> tuple[Job, ExportRecord]:
    """An export as the tools get it, with its record."""
    check_limits(seeds, timeout)
    record = read_verilog_record(directory)
    assert record.top is not None
    job = Job(directory, record.top, device_in(record), Deadline.after(timeout), seeds)
    return job._replace(lists_memories=lists_memories(record.files)), record


def _measure(
    tool: Callable[[Job], Measurement], job: Job, record: ExportRecord, *, is_best: bool
) -> Measured:
    sources = _sources_digest(job.directory, record)
    found, macros = tool(job), job.device.memories
    if is_best and not found.latches:
        kept = KeptMeasurement(
            version=1,
            sources=sources,
            basis=found.basis,
            tool=found.tool,
            figures=known_figures(found.area, found.clock_mhz),
            clocks_mhz=found.clocks_mhz,
            critical_path=dict(found.critical_path) if found.critical_path else None,
            notes=record.notes,
        )
        keep(job.directory, kept)
    return Measured(
        **vars(found),
        estimate=Area.of(record.resources),
        estimated_clock_mhz=record.clock_mhz,
        notes=[*record.notes, *([macros.note()] if macros and found.area.total_kge else [])],
    )


def _sources_digest(directory: Path, record: ExportRecord) -> str:
    """Of all that the open tools read. Vivado's constraint file holds only our estimated clock."""
    paths = (
        directory / name
        for name in record.files
        if name.startswith(("rtl/", "rom/", "synth/")) and not name.endswith(".xdc")
    )
    contents = [path.read_bytes() for path in paths if path.is_file()]
    device = device_in(record)
    if device.liberty:  # The family's name has a digest of the library's file.
        contents.append(f"{device.family} {device.gate_area}".encode())
    if isinstance(key := record.design["device"], dict) and (key.get("ram") or key.get("rom")):
        contents.append(repr(device.memories).encode())
    return file_digest(b"".join(contents))
