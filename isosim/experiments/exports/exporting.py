"""Writes one design point as a package that stands without isosim."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from isosim.design.keys import expected
from isosim.design.point import Design
from isosim.errors import CheckError, InputError
from isosim.experiments.config.documents import to_yaml
from isosim.experiments.config.loading import Config, Source, load_config
from isosim.experiments.config.outputs import input_files
from isosim.experiments.evaluation.evaluating import execute, summarise
from isosim.experiments.evaluation.result import Result
from isosim.experiments.evaluation.running import evaluate_config
from isosim.experiments.evaluation.sampling import draw_inputs
from isosim.experiments.exports.driver import describe_driver
from isosim.experiments.exports.export_record import ExportRecord, file_digest
from isosim.experiments.exports.replacing import earlier_export, replace_export
from isosim.experiments.results.front import Row, Sweep, load_sweep
from isosim.experiments.results.measured_front import preference
from isosim.models.technologies.area import sum_areas
from isosim.models.technologies.calibration import FURTHER_CORES
from isosim.registry.plugins import blaming
from isosim.rtl.bus.package import BUSES
from isosim.rtl.names import DEFAULT_TOP, check_top_name
from isosim.rtl.package import image_files, package_files


@dataclass(frozen=True)
class Export:
    """What was written, and the result of the design that it holds."""

    directory: Path
    files: list[str]
    notes: list[str]
    result: Result
    remarks: list[str]
    """Those of the notes that are about this writing of it, and not about the design."""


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
    bus: str | None = None,
    prefix: str | None = None,
) -> Export:
    """`source` is a config, or a sweep's folder, of which `point` picks one design.

    With `bus="axi-lite"`, the core also gets a wrapper for that bus and a C driver. That
    driver's names start with `prefix`, or else with `top` unless it is the default.
    """
    directory = Path(out)
    check_top_name(top)
    if bus is not None and bus not in BUSES:
        raise InputError(f"bus: {expected(' or '.join(BUSES), bus)}")
    if prefix is not None and not bus:
        raise InputError("--prefix renames the C driver, which only --bus writes; give both")
    if bus and image_only:
        raise InputError("--bus wraps the Verilog, which --image-only leaves out; give one of them")
    earlier_export(directory)  # A folder that cannot be used is refused before the work.
    if source is None or isinstance(source, Mapping) or not Path(source).is_dir():
        if point is not None:
            raise InputError("--point picks from a sweep: give the folder that `sweep` wrote")
        config = load_config(source, overrides)
        return write_export(
            config, directory, inputs, seed, top, image_only, bus=bus, prefix=prefix
        )
    swept = load_sweep(source)
    point = point or "best-area-time"
    row = swept.choose(point)
    # With another key it is another design, which the sweep knows nothing of.
    config = config_of(swept, row, overrides)
    stored = row if config.design().id == row["id"] else None
    written = write_export(
        config, directory, inputs, seed, top, image_only, stored, bus=bus, prefix=prefix
    )
    return replace(written, notes=written.notes + preference(swept, point, row))


def config_of(swept: Sweep, row: Row, overrides: Mapping[str, Any] | None = None) -> Config:
    """The config of one point of a sweep."""
    settings = swept.settings.model_dump(include={"seed", "limits", "weights", "folder"})
    # A point that was simulated once is so again.
    samples = row.get("samples", 1)
    return load_config({"design": row["design"], "samples": samples, **settings}, overrides)


def write_export(
    config: Config,
    directory: Path,
    inputs: Mapping[str, object] | None = None,
    seed: int | None = None,
    top: str = DEFAULT_TOP,
    image_only: bool = False,
    stored: Row | None = None,
    needs_verilog: bool = False,
    bus: str | None = None,
    prefix: str | None = None,
) -> Export:
    """Compiles and runs the config's design, and writes it if it is what a `stored` row says."""
    design = config.design()
    with config.base.locating(), blaming(design.plugins):
        build, workload = design.build(), design.workload.workload()
        hardware = None if image_only else build.hardware(design.device.technology)
        if hardware is None and needs_verilog:
            raise InputError(f"this {design.common.machine} design has no Verilog to measure")
        if hardware is None and bus:
            raise InputError(f"this {design.common.machine} design has no Verilog to put on a bus")
        if needs_verilog and design.machine.copies > 1:
            raise InputError("cores: the Verilog is of one core, so measure the design with one")
        software = {} if image_only else build.software()
        if hardware is None and software is None:
            raise InputError(
                f"this {design.common.machine} design has no Verilog; "
                "--image-only writes its ROM words and its listing"
            )
        drawn = draw_inputs(workload, inputs, config.settings.seed if seed is None else seed)
        # The test bench gets a digest of the register writes, so they are traced.
        execution = execute(workload, build, drawn, trace=hardware is not None)
        notes = list(build.export_notes())
        if design.machine.copies > 1:
            notes.append(f"This is one of the design's {design.machine.copies} equal cores.")
        result, remarks = summarise(design, build, execution), []
    if stored or config.settings.limits:
        sampled = evaluate_config(config).result  # Both go by the mean of all the samples.
        remarks = _compare(design, sampled, stored) if stored else []
        result = replace(result, broken_limits=sampled.broken_limits)
    if not result.verified:
        raise CheckError("the outputs differ from the plain evaluation, so nothing was exported")
    if hardware is None:
        contents = dict(software or image_files(build.image))
    else:
        contents = package_files(
            hardware,
            build.image,
            execution.host.transactions,
            execution.host.hashings,
            keccak_unit=build.keccak_unit,
            top=top,
            clock_mhz=result.clock_mhz,
            device=design.device,
            notes=notes,
            driver=describe_driver(design, execution, prefix) if bus else None,
        )
    has_modules = any(plugin.source for plugin in design.plugins)
    folder = os.path.relpath(config.settings.folder, directory.resolve()) if has_modules else None
    place = {"folder": folder} if folder else {}
    contents["design.yaml"] = to_yaml({"version": 1, "design": result.design, **place})
    contents["listing.txt"] = build.listing()
    one_core = [area for name, area in result.components.items() if name != FURTHER_CORES]
    area = result.area if len(one_core) == len(result.components) else sum_areas(one_core)
    record = ExportRecord(
        version=1,
        top=top if hardware else None,
        files=sorted(contents),
        design=result.design,
        inputs=result.inputs,
        notes=notes,
        image=build.image,
        digests={name: file_digest(text.encode()) for name, text in contents.items()},
        resources=area.as_dict(),
        clock_mhz=result.clock_mhz,
        energy_uj=result.energy_uj,
        folder=folder,
    )
    remarks += replace_export(directory, record, contents, input_files(config.file, result.design))
    return Export(directory, record.files, notes + remarks, result, remarks)


def _compare(design: Design, result: Result, stored: Row) -> list[str]:
    """Stops if the design is no longer the one that was chosen. Returns a note if only we changed.

    A row holds figures and no image, so the design is compiled again, from plug-ins and files
    that may have been edited since.
    """
    figures = {"cycles": result.cycles, "clock_mhz": result.clock_mhz, **result.area.as_dict()}
    changed = {
        name: f"{name} {'unknown' if now is None else f'{now:,}'} (stored: {stored[name]:,})"
        for name, now in figures.items()
        if stored.get(name) is not None and stored[name] != now
    }
    has_own_parts = bool(design.plugins or design.common.calibration)
    if "cycles" in changed or (changed and has_own_parts):
        raise CheckError(
            f"point {stored['id']} now has {', '.join(changed.values())}, so nothing was exported. "
            "A plug-in, a file that it reads, a calibration or isosim has changed since the "
            "sweep: run the sweep again, and choose anew"
        )
    if changed:
        return [f"isosim's estimates have changed since the sweep: {', '.join(changed.values())}."]
    return []
