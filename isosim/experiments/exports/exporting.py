"""Writes one design point as a package that stands without isosim."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from isosim.errors import CheckError, InputError
from isosim.experiments.config.documents import to_yaml
from isosim.experiments.config.loading import Config, Source, load_config
from isosim.experiments.evaluation.evaluating import draw_inputs, execute, summarise
from isosim.experiments.evaluation.result import Result
from isosim.experiments.exports import export_record
from isosim.experiments.exports.export_record import ExportRecord, read_record
from isosim.rtl.package import DEFAULT_TOP, check_top_name, image_files, package_files, write_files


@dataclass(frozen=True)
class Export:
    directory: Path
    files: list[str]
    notes: list[str]
    result: Result


def export(
    source: Source = None,
    *,
    out: str | os.PathLike[str],
    point: str | None = None,
    overrides: Mapping[str, Any] | None = None,
    inputs: Mapping[str, object] | None = None,
    seed: int | None = None,
    top: str = DEFAULT_TOP,
    image_only: bool = False,
) -> Export:
    """`source` is a config, or a sweep's folder, of which `point` picks one design."""
    directory = Path(out)
    check_top_name(top)
    replaced = _own_files(directory)
    config = _config(source, point, overrides or {})
    design = config.design()
    with config.base.locating():
        build, workload = design.build(), design.workload.workload()
    hardware, software = (
        (None, {}) if image_only else (build.hardware(design.device.technology), build.software())
    )
    if hardware is None and software is None:
        raise InputError(
            f"this {design.common.machine} design has no Verilog; "
            "--image-only writes its ROM words and its listing"
        )
    drawn = draw_inputs(workload, inputs, config.settings.seed if seed is None else seed)
    execution = execute(workload, build, drawn)
    result, notes = summarise(design, build, execution), list(build.export_notes())
    if not result.verified:
        raise CheckError("the outputs differ from the plain evaluation, so nothing was exported")
    contents = dict(software or image_files(build.image))
    if hardware is not None:
        if result.clock_mhz is None:
            raise InputError("calibration: it has no clock for this design's constraint file")
        contents = package_files(
            hardware,
            build.image,
            execution.host.transactions,
            top=top,
            clock_mhz=result.clock_mhz,
            device=design.device,
            notes=notes,
        )
    contents["design.yaml"] = to_yaml({"version": 1, "design": result.design})
    contents["listing.txt"] = build.listing()
    names = sorted(contents)
    module = top if hardware else None
    record = ExportRecord(
        1, module, names, result.design, result.inputs, result.area, notes, build.image
    )
    _replace(directory, replaced, {export_record.FILE_NAME: record.text(), **contents})
    return Export(directory, names, notes, result)


def _config(source: Source, point: str | None, overrides: Mapping[str, Any]) -> Config:
    if source is None or isinstance(source, Mapping) or not Path(source).is_dir():
        if point is not None:
            raise InputError("--point picks from a sweep: give the folder that `sweep` wrote")
        return load_config(source, overrides)
    from isosim.experiments.results.front import load_sweep

    swept = load_sweep(source)
    design = swept.choose(point or "best-area-time")["design"]
    stored = {"design": design, "seed": swept.settings.seed, "folder": swept.settings.folder}
    return load_config(stored, overrides)


def _own_files(directory: Path) -> set[Path]:
    """What an earlier export wrote there. Any other folder with content is refused."""
    if not directory.exists() or (directory.is_dir() and not any(directory.iterdir())):
        return set()
    if not (directory / export_record.FILE_NAME).is_file():
        raise InputError(f"{directory} exists and is not an export of isosim's; name a new folder")
    paths = (directory / name for name in (*read_record(directory).files, export_record.FILE_NAME))
    return {path for path in paths if path.resolve().is_relative_to(directory.resolve())}


def _replace(directory: Path, old: set[Path], contents: Mapping[str, str]) -> None:
    for path in (directory / name for name in contents):
        if path not in old and os.path.lexists(path):
            raise InputError(f"{path} was not written by isosim; move it, or name a new folder")
    for path in old:
        path.unlink(missing_ok=True)
    write_files(directory, contents)
