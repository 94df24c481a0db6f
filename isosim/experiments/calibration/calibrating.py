"""Refits the area and clock models: each machine on each family of devices, apart from the rest."""

import csv
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from isosim.design.machine import MACHINES
from isosim.design.point import resolve
from isosim.errors import InputError
from isosim.experiments.calibration.sources import read_source, shipped
from isosim.experiments.config.files import write_whole
from isosim.experiments.evaluation.calibration_files import calibration_text, load_calibration
from isosim.experiments.results.implementations import Implementation, published
from isosim.models.technologies import fitting
from isosim.models.technologies.area import UNITS
from isosim.models.technologies.calibration import CLOCK, Calibration, Family, Fit, model_name
from isosim.models.technologies.cells import STANDARD_CELLS
from isosim.models.technologies.devices import (
    OSU018,
    REFERENCE_FAMILY,
    UNNAMED_FAMILY,
    technology_of,
)
from isosim.models.technologies.fitting import Fitter, Sample
from isosim.models.technologies.xilinx import SERIES_7
from isosim.registry import package_files


def calibrate(
    results: Iterable[str | os.PathLike[str]] = (),
    *,
    machine: str | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Calibration:
    """Fit to the results that come with isosim and to the user's, for one machine or all.

    Each of `results` is a CSV file, an export that was measured, or a sweep that was confirmed.
    """
    chosen = MACHINES.canonical(machine) if machine else None
    own = _samples(chosen, [row for path in results for row in read_source(Path(path))])
    papers, ours = samples(chosen), _samples(chosen, shipped())
    everything = [*papers, *ours, *own]
    if not everything:
        raise InputError(f"machine {machine} has no place-and-route results to fit")
    models: dict[str, dict[str, Fit]] = {}
    for model in sorted({sample.structure.model for sample in everything}):
        mine = _by_family(own, model)
        models |= _fit_series_7(
            model, [one for one in papers if one.structure.model == model], mine
        )
        shipped_samples = _by_family(ours, model)
        for family in sorted(shipped_samples | mine):
            if technology_of(family) is not SERIES_7:
                both = shipped_samples.get(family, []), mine.get(family, [])
                models[model_name(model, family)] = _fit_family(model, family, *both)
    packing = fitting.fit_packing(row.figures for row in published() if "machine" in row.keys)
    sources = sorted({sample.source for sample in everything})
    calibration = Calibration(1, sources, families(), models, packing)
    if out is not None:
        write_whole(Path(out), calibration_text(calibration))
    return calibration


def samples(machine: str | None) -> list[Sample]:
    """The published designs that one machine, or all, can be fitted to."""
    return _samples(machine, [row for row in published() if "machine" in row.keys])


def families() -> dict[str, Family]:
    """The speed of each family of the 7 series, from designs that were built on two of them."""
    ratios: dict[str, list[float]] = {}
    for table in package_files("experiments/reproductions/*/device-speeds.csv"):
        for row in csv.DictReader(table.read_text("utf-8").splitlines()):
            ratio = float(row["period_ns"]) / float(row["reference_period_ns"])
            ratios.setdefault(row["family"], []).append(ratio)
    return {family: fitting.family_speed(values) for family, values in ratios.items()}


def _by_family(found: Iterable[Sample], model: str) -> dict[str, list[Sample]]:
    groups: dict[str, list[Sample]] = {}
    for sample in found:
        if sample.structure.model == model:
            groups.setdefault(sample.family, []).append(sample)
    return groups


def _fit_series_7(
    model: str, papers: Sequence[Sample], own: Mapping[str, list[Sample]]
) -> dict[str, dict[str, Fit]]:
    """The published designs are too few to part by family, so each family starts from them all.

    A user's design joins its own family alone. The families share one fit until that happens.
    """
    fitter = Fitter(families())
    fits = {
        model_name(model, family): fitter.with_errors([*papers, *own.get(family, [])])
        for family in (REFERENCE_FAMILY, *fitter.families)
    }
    return {
        name: fit for name, fit in fits.items() if fit and (name == model or fit != fits[model])
    }


def _fit_family(
    model: str, family: str, ours: Sequence[Sample], own: Sequence[Sample]
) -> dict[str, Fit]:
    """A family that is fitted to our own Verilog."""
    technology = technology_of(family)
    is_vivado = technology.flow == "xilinx" and bool(own)
    if ours and not is_vivado:
        return Fitter(families()).with_errors([*ours, *own])
    # Vivado's figures are not pooled with Yosys's, nor one library's with another's. If they are
    # few, they scale the fit that comes with isosim.
    built_in = load_calibration(None)
    earlier = built_in.fits(model, OSU018.family if technology is STANDARD_CELLS else family)
    if "slices" in technology.resources and built_in.packing:
        earlier["slices"] = built_in.packing
    return built_in.models.get(model_name(model, family), {}) | Fitter(
        families(), earlier
    ).with_errors(own)


def _samples(machine: str | None, rows: Iterable[Implementation]) -> list[Sample]:
    found = []
    for row in rows:
        try:
            design = resolve(row.keys)
            if machine not in (None, design.common.machine):
                continue
            device = design.device
            structure = design.build().structure(device.technology)
        except InputError as error:
            raise InputError(f"{row.place}: {error}") from None
        fitted = {*UNITS, CLOCK} - {"um2"}
        measured = {name: value for name, value in row.figures.items() if name in fitted}
        family = REFERENCE_FAMILY if device.family == UNNAMED_FAMILY else device.family
        group = row.group or str(design.as_dict().get("prime", row.place))
        found.append(Sample(structure, family, measured, group, row.source))
    return found
