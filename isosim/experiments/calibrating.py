"""Refits the area and clock models, and remeasures the modules that shape them."""

import csv
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

from isosim.errors import InputError
from isosim.experiments.backend import MACHINES
from isosim.experiments.calibration_files import calibration_text
from isosim.experiments.design import resolve
from isosim.experiments.implementations import Implementation, published, read_implementations
from isosim.models import fitting
from isosim.models.area import Area
from isosim.models.calibration import Calibration, Family
from isosim.models.module_costs import Measurement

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


def refitted_keys(machine: str | None = None) -> dict[str, dict[str, float]]:
    """By machine, the design keys whose defaults are fitted to published cycles."""
    names = [MACHINES.canonical(machine)] if machine else MACHINES.names()
    return {name: dict(keys) for name in names if (keys := MACHINES[name].refit())}


def samples(machine: str | None, own: Iterable[Implementation] = ()) -> list[fitting.Sample]:
    found = []
    for row in (*(row for row in published() if "machine" in row.keys), *own):
        try:
            design = resolve(row.keys)
            if machine not in (None, design.common.machine):
                continue
            structure = design.build().structure()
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
    text = (files(__package__) / "data/device-speeds.csv").read_text("utf-8")
    for row in csv.DictReader(text.splitlines()):
        ratio = float(row["period_ns"]) / float(row["reference_period_ns"])
        ratios.setdefault(row["family"], []).append(ratio)
    return {family: fitting.family_speed(values) for family, values in ratios.items()}


def characterise(out: Path) -> None:
    """Synthesise every probed module with Yosys, and write the table of their costs."""
    from isosim.rtl.characterisation import measure
    from isosim.rtl.systolic.probes import probes

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = list(pool.map(measure, probes()))
    with out.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([Measurement._fields, *rows])
