"""Fitted coefficients, and the estimates that they give."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from isosim.models.technologies.area import Area, sum_areas
from isosim.models.technologies.devices import REFERENCE_FAMILY
from isosim.models.technologies.structure import COUNTED, GIVEN, Structure, Terms


@dataclass(frozen=True)
class Fit:
    """One figure of one model."""

    coefficients: dict[str, float]
    error: float | None
    """The largest relative error on designs that were left out of the fit. None if unmeasured."""
    ranges: dict[str, tuple[float, float]]
    """Each parameter's least and greatest value among the fitted designs."""

    def total(self, terms: Terms) -> float:
        scales = {**self.coefficients, COUNTED: 1.0}
        return sum(scales.get(name, 0.0) * quantity for name, quantity in terms.items())

    def covers(self, parameters: Mapping[str, float]) -> bool:
        return all(
            name in self.ranges and self.ranges[name][0] <= value <= self.ranges[name][1]
            for name, value in parameters.items()
        )


@dataclass(frozen=True)
class Family:
    """The clock period of one family of devices, as a multiple of the reference family's."""

    slowdown: float
    error: float


class Estimate(NamedTuple):
    area: Area
    clock_mhz: float | None
    components: Mapping[str, Area]
    paths_ns: Mapping[str, float]
    errors: Mapping[str, float]
    """Relative, for each figure whose error is measured."""
    extrapolated: tuple[str, ...]


@dataclass(frozen=True)
class Calibration:
    version: Literal[1]
    sources: list[str]
    families: dict[str, Family]
    models: dict[str, dict[str, Fit]]
    """By model, then by figure. A figure without a fit is unknown."""

    def estimate(self, structure: Structure, family: str) -> Estimate:
        fits = self.models.get(structure.model, {})

        if structure.model == GIVEN:
            fits = dict.fromkeys(("luts", "ffs", "clock_mhz"), Fit({}, None, {}))
            fits["slices"], family = self.models["systolic"]["slices"], REFERENCE_FAMILY

        def count(figure: str, terms: Terms | None) -> int | None:
            return round(fits[figure].total(terms)) if figure in fits and terms else None

        components = {}
        for part in structure.components:
            luts, ffs = count("luts", part.logic or _NONE), count("ffs", part.ffs or _NONE)
            slices = count("slices", slice_terms(luts, ffs))
            components[part.name] = Area(luts, ffs, slices, part.dsps, part.brams)
        speed = Family(1.0, 0.0) if family == REFERENCE_FAMILY else self.families[family]
        paths = {
            name: fits["clock_mhz"].total(terms) * speed.slowdown
            for name, terms in structure.paths.items()
            if "clock_mhz" in fits
        }
        errors = {figure: fit.error for figure, fit in fits.items() if fit.error is not None}
        if "clock_mhz" in errors:
            errors["clock_mhz"] = math.hypot(errors["clock_mhz"], speed.error)
        outside = (
            figure
            for figure, fit in fits.items()
            if figure not in TILED and not fit.covers(structure.parameters)
        )
        clock = round(1000 / max(paths.values()), 1) if paths else None
        return Estimate(
            sum_areas(components.values()), clock, components, paths, errors, tuple(outside)
        )


TILED = ("dsps", "brams")
"""Figures that follow from rules. Their fits have an error, and no coefficients."""

_NONE: Terms = {COUNTED: 0}


def slice_terms(luts: float | None, ffs: float | None) -> Terms | None:
    return None if luts is None or ffs is None else {"luts": luts, "ffs": ffs}
