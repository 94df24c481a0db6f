"""Refits area, clock and energy: each machine on each family of devices, apart from the rest."""

import csv
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from isosim.design.machine import MACHINES
from isosim.design.point import resolve
from isosim.errors import InputError
from isosim.experiments.calibration.samples import Observation, common_method, observe
from isosim.experiments.calibration.sources import read_source, shipped
from isosim.experiments.config.outputs import check_outputs
from isosim.experiments.evaluation.calibration_files import calibration_text, load_calibration
from isosim.experiments.results.front import grouped
from isosim.experiments.results.implementations import Implementation, published
from isosim.models.technologies import fitting
from isosim.models.technologies.calibration import (
    LENDER,
    VERSION,
    Calibration,
    Family,
    Fit,
    model_name,
)
from isosim.models.technologies.devices import (
    OSU018,
    REFERENCE_FAMILY,
    SG13G2,
    technology_of,
)
from isosim.models.technologies.fitting import Fitter, Sample
from isosim.models.technologies.xilinx import SERIES_7
from isosim.registry import package_files
from isosim.writing import write_whole

_ByFamily: TypeAlias = Mapping[str, Sequence[Observation]]


def calibrate(
    results: Iterable[str | os.PathLike[str]] = (),
    *,
    machine: str | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Calibration:
    """Fit to the results that come with isosim and to the user's, for one machine or all.

    Each of `results` is a CSV file, an export that was measured, or a sweep that was confirmed.
    If there are any, a family outside the 7 series that they lack is left to its built-in fit.
    """
    chosen = MACHINES.canonical(machine) if machine else None
    sources = list(map(Path, results))
    rows = [row for path in sources for row in read_source(path)]
    own = observe(rows, chosen)
    # A fit does not read the calibration that its designs had, so it may take that one's place.
    check_outputs([out], *sources, *({**row.keys, "calibration": None} for row in rows))
    papers, ours = samples(chosen), observe(_shipped_beside(own) if own else shipped(), chosen)
    everything = [*papers, *(found.sample for found in (*ours, *own))]
    if not everything:
        raise InputError(f"machine {machine} has no place-and-route results to fit")
    models: dict[str, dict[str, Fit]] = {}
    for model in sorted({sample.structure.model for sample in everything}):
        of_model = [sample for sample in papers if sample.structure.model == model]
        models |= _fit_series_7(model, of_model, _by_family(own, model))
        models |= _fit_other_families(model, _by_family(ours, model), _by_family(own, model))
    packing = fitting.fit_packing(row.figures for row in published() if "machine" in row.keys)
    cited = sorted({sample.source for sample in everything})
    calibration = Calibration(VERSION, cited, families(), models, packing)
    if out is not None:
        write_whole(Path(out), calibration_text(calibration))
    return calibration


def calibrate_families(rows: Sequence[Implementation]) -> Calibration:
    """The fits of these rows' families alone, none of which may be of the 7 series."""
    own = observe(rows)
    ours = observe(_shipped_beside(own))
    models: dict[str, dict[str, Fit]] = {}
    for model in sorted({found.sample.structure.model for found in own}):
        models |= _fit_other_families(model, _by_family(ours, model), _by_family(own, model))
    return Calibration(
        VERSION, sorted({found.sample.source for found in (*ours, *own)}), {}, models
    )


def samples(machine: str | None) -> list[Sample]:
    """The published designs that one machine, or all, can be fitted to."""
    rows = (row for row in published() if "machine" in row.keys)
    return [found.sample for found in observe(rows, machine)]


def families() -> dict[str, Family]:
    """The speed of each family of the 7 series, from designs that were built on two of them."""
    ratios: dict[str, list[float]] = {}
    for table in package_files("experiments/reproductions/*/device-speeds.csv"):
        for row in csv.DictReader(table.read_text("utf-8").splitlines()):
            ratio = float(row["period_ns"]) / float(row["reference_period_ns"])
            ratios.setdefault(row["family"], []).append(ratio)
    return {family: fitting.family_speed(values) for family, values in ratios.items()}


def _shipped_beside(own: Iterable[Observation]) -> list[Implementation]:
    """Our own measurements on these designs' families. Each costs a compilation to fit."""
    wanted = {found.sample.family for found in own}
    return [
        row for row in shipped() if resolve({"device": row.keys["device"]}).device.family in wanted
    ]


def _by_family(observations: Iterable[Observation], model: str) -> _ByFamily:
    of_model = (found for found in observations if found.sample.structure.model == model)
    return grouped(of_model, lambda found: found.sample.family)


def _fit_series_7(
    model: str, papers: Sequence[Sample], own: _ByFamily
) -> dict[str, dict[str, Fit]]:
    """The published designs are too few to part by family, so each family starts from them all.

    A user's design joins its own family alone. The families share one fit until that happens.
    """
    fitter = Fitter(families())
    fits = {
        model_name(model, family): fitter.with_errors(
            [*papers, *(found.sample for found in own.get(family, []))]
        )
        for family in (REFERENCE_FAMILY, *fitter.families)
    }
    return {
        name: fit for name, fit in fits.items() if fit and (name == model or fit != fits[model])
    }


def _fit_other_families(model: str, ours: _ByFamily, own: _ByFamily) -> dict[str, dict[str, Fit]]:
    return {
        model_name(model, family): _fit_family(
            model, family, ours.get(family, []), own.get(family, [])
        )
        for family in sorted({*ours, *own})
        if technology_of(family) is not SERIES_7
    }


def _fit_family(
    model: str, family: str, ours: Sequence[Observation], own: Sequence[Observation]
) -> dict[str, Fit]:
    """A family that is fitted to our own Verilog."""
    built_in, technology = load_calibration(None), technology_of(family)
    method = common_method(own or ours)
    own_samples = [found.sample for found in own]
    if ours and common_method(ours) == method:
        # A design that the user measured again counts once.
        again = [sample.structure for sample in own_samples]
        kept = [found.sample for found in ours if found.sample.structure not in again]
        # A few cores of another machine only scale the prices that the systolic core's give.
        lent = {} if model == LENDER else built_in.lent_fits(ours[0].sample.structure, family)
        return Fitter(families(), lent).with_errors([*kept, *own_samples])
    # Vivado's figures are not pooled with Yosys's, nor one library's with another's. If they are
    # few, they scale the fit that comes with isosim.
    earlier = built_in.fits(model, family)
    if technology.is_cells:
        earlier = _earlier_in_cells(built_in, own_samples[0])
    if "slices" in technology.resources and built_in.packing:
        earlier["slices"] = built_in.packing
    fits = Fitter(families(), earlier).with_errors(own_samples)
    return built_in.models.get(model_name(model, family), {}) | fits


def _earlier_in_cells(built_in: Calibration, sample: Sample) -> dict[str, Fit]:
    """Each figure's fit on the sample's own library, or else on a built-in one."""
    earlier: dict[str, Fit] = {}
    for family in SG13G2.family, OSU018.family, sample.family:
        earlier |= built_in.lent_fits(sample.structure, family)
        earlier |= built_in.fits(sample.structure.model, family)
    return earlier
