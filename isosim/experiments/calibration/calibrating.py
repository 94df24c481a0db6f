"""Refits the area and clock models, and remeasures the modules that shape them."""

import csv
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from isosim.design.machine import MACHINES
from isosim.design.point import resolve
from isosim.errors import InputError
from isosim.experiments.evaluation.calibration_files import calibration_text
from isosim.experiments.results.implementations import (
    Implementation,
    published,
    read_implementations,
)
from isosim.models.technologies import fitting
from isosim.models.technologies.area import Area
from isosim.models.technologies.calibration import Calibration, Family
from isosim.models.technologies.module_costs import Measurement
from isosim.registry import package_files

_FITTED = (*Area._fields, "clock_mhz")


def calibrate(
    results: Iterable[str | os.PathLike[str]] = (),
    *,
    machine: str | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Calibration:
    """Fit to the published results and to the CSV files in `results`, for one machine or all."""
    own = [row for path in results for row in read_implementations(Path(path))]
    chosen = MACHINES.canonical(machine) if machine else None
    calibration = fitting.calibrate(samples(chosen, own), families())
    if out is not None:
        Path(out).write_text(calibration_text(calibration), encoding="utf-8")
    return calibration


def samples(machine: str | None, own: Iterable[Implementation] = ()) -> list[fitting.Sample]:
    found = []
    for row in (*(row for row in published() if "machine" in row.keys), *own):
        try:
            design = resolve(row.keys)
            if machine not in (None, design.common.machine):
                continue
            structure = design.build().structure(design.device.technology)
        except InputError as error:
            raise InputError(f"{row.place}: {error}") from None
        measured = {name: row.figures[name] for name in _FITTED if name in row.figures}
        group = row.group or str(design.as_dict().get("prime", row.place))
        found.append(fitting.Sample(structure, design.device.family, measured, group, row.source))
    if not found:
        raise InputError(f"machine {machine} has no place-and-route results to fit")
    return found


def families() -> dict[str, Family]:
    ratios: dict[str, list[float]] = {}
    for table in package_files("experiments/reproductions/*/device-speeds.csv"):
        for row in csv.DictReader(table.read_text("utf-8").splitlines()):
            ratio = float(row["period_ns"]) / float(row["reference_period_ns"])
            ratios.setdefault(row["family"], []).append(ratio)
    return {family: fitting.family_speed(values) for family, values in ratios.items()}


def characterise(out: Path) -> None:
    """Synthesise every probed module with Yosys, and write the table of their costs."""
    from isosim.rtl.flows.characterisation import measure

    probes = [probe for name in MACHINES.names() for probe in MACHINES[name].probes()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = list(pool.map(measure, probes))
    with out.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([Measurement._fields, *rows])
