"""Brings a calibration that an earlier release wrote up to today's form."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from isosim.models.technologies.calibration import CLOCK, TILED, VERSION, Calibration, Fit
from isosim.models.technologies.cells import STANDARD_CELLS
from isosim.models.technologies.devices import OSU018, REFERENCE_FAMILY, technology_of
from isosim.models.technologies.ecp5 import ECP5
from isosim.models.technologies.structure import PRIME_BITS, Terms
from isosim.models.technologies.xilinx import SERIES_7, ULTRASCALE_PLUS


class _Conversion(NamedTuple):
    """How the terms of one figure changed after version 1."""

    terms: Mapping[str, Terms]
    """Each term that changed, as the sum of today's that is nearest to it, by least squares."""
    drift: float
    """The most that this moves an estimate of version 1's own fit, over the measured cores."""


def _shares(term: str, **shares: float) -> dict[str, Terms]:
    """Of several terms of version 1, each of which is a share of one of today's."""
    return {old: {term: share} for old, share in shares.items()}


def _fourq_in_cells(terms: tuple[str, ...], kge: float, ffs: float) -> dict[str, _Conversion]:
    """Version 1 priced whole cores. These terms made up one that has so many kGE and flip-flops."""
    shape = {"gates": 0.00272 / kge, "full_adders": 0.0078 / kge, "registers": 0.0049 / kge}
    return {
        "kge": _Conversion(dict.fromkeys(terms, shape), 0.1),
        "ffs": _Conversion({term: {"registers": 1 / ffs} for term in terms}, 0.1),
        CLOCK: _Conversion({"adder": {"registers": 1}}, 0.1),
    }


_XILINX_CLOCK = _Conversion({"cells": {"cells": 0.96}, "spread": {"across_dsps": 8**0.5}}, 0.21)
_CONVERSIONS = {
    ("systolic", SERIES_7): {
        "luts": _Conversion(_shares("luts", array=0.57, datapath=0.177), 0.47),
        "ffs": _Conversion(_shares("registers", adder=0.11, array=0.83, datapath=0.11), 0.15),
        "slices": _Conversion({}, 0.47),
        CLOCK: _XILINX_CLOCK,
    },
    ("systolic", ULTRASCALE_PLUS): {
        "luts": _Conversion(_shares("luts", array=0.47, datapath=0.31), 0.15),
        "ffs": _Conversion(
            _shares("registers", adder=0.1, array=0.53, blocks=0.17, datapath=0.17), 0.07
        ),
        "slices": _Conversion({}, 0.15),
        CLOCK: _XILINX_CLOCK,
    },
    ("systolic", ECP5): {
        "luts": _Conversion(_shares("selectors", selectors=1.05), 0.09),
        "ffs": _Conversion(_shares("registers", registers=1.02), 0.08),
        CLOCK: _Conversion({}, 0.13),
    },
    ("systolic", STANDARD_CELLS): {
        "kge": _Conversion(
            {
                "adders": {"registers": 0.33},
                "controllers": {},
                "full_adders": {"full_adders": 1.08},
                "selectors": {"gates": 0.96, "full_adders": 0.05, "registers": 0.12},
            },
            0.03,
        ),
        "ffs": _Conversion(_shares("registers", registers=1.01), 0.04),
        CLOCK: _Conversion({"gates": {"gates": 1, "addition_levels": 1}}, 0.01),
    },
    ("carmela", STANDARD_CELLS): {
        "kge": _Conversion(
            {"gates": {"gates": 1.035, "full_adders": 2.07, "registers": 2.07}}, 0.02
        ),
        CLOCK: _Conversion({"period": {"registers": 1}}, 0),
    },
    ("fourq", STANDARD_CELLS): _fourq_in_cells(("core", "scalar_unit"), kge=118.6, ffs=4419),
    ("fourq with a ladder", STANDARD_CELLS): _fourq_in_cells(("core",), kge=64.6, ffs=2846),
}
"""By the model and the technology, and then by the figure."""
_ADDED_PARAMETERS = (
    *("block_address_bits", "lut_address_bits", "flip-flops_address_bits"),
    *("fast_adder_bits", "digit_bits", "keccak"),
)


def migrated(own: Calibration, built_in: Calibration) -> Calibration:
    """A user's calibration as today's isosim would have written it. One of today is unchanged."""
    if own.version == VERSION:
        return own
    models = {
        name: {figure: _migrated(name, figure, fit, built_in) for figure, fit in fits.items()}
        for name, fits in own.models.items()
    }
    return replace(own, version=VERSION, models=models)


def _migrated(name: str, figure: str, fit: Fit, built_in: Calibration) -> Fit:
    if figure in TILED:
        return fit
    model, _, family = name.partition(" on ")
    family = family or REFERENCE_FAMILY
    technology = technology_of(family)
    kind = f"{model} with a ladder" if any(fit.ranges.get("ladder_cores", ())) else model
    if conversion := _CONVERSIONS.get((kind, technology), {}).get(figure):
        fit = _converted(fit, conversion)
    same = built_in.fits(model, family).get(figure)
    # 1714cc1 did not record a fit's families. It had at least the published designs.
    families = fit.families or (same.families if same and same.families else [REFERENCE_FAMILY])
    # What version 1 did not record is taken from our own cores, which a user's fit starts from.
    ours = built_in.fits(model, OSU018.family).get(figure) if technology.is_cells else same
    if ours is None:
        return replace(fit, families=families)
    added = {name: span for name, span in ours.ranges.items() if name in _ADDED_PARAMETERS}
    return replace(fit, ranges=added | fit.ranges, families=families, sizes=_sizes(fit, ours))


def _sizes(fit: Fit, ours: Fit) -> dict[str, tuple[float, float]]:
    """A part that we measured on our shortest or longest prime is taken to reach the user's."""
    ends = dict(zip(ours.ranges.get(PRIME_BITS, ()), fit.ranges.get(PRIME_BITS, ()), strict=False))
    return {
        name: (min(low, ends.get(low, low)), max(high, ends.get(high, high)))
        for name, (low, high) in ours.sizes.items()
    }


def _converted(fit: Fit, conversion: _Conversion) -> Fit:
    """It gives about the same estimates from today's terms. Its error grows by the difference."""
    coefficients: dict[str, float] = defaultdict(float)
    for old, coefficient in fit.coefficients.items():
        for new, share in conversion.terms.get(old, {old: 1}).items():
            coefficients[new] += share * coefficient
    error = None if fit.error is None else round((1 + fit.error) * (1 + conversion.drift) - 1, 4)
    return replace(fit, coefficients=dict(coefficients), error=error)
