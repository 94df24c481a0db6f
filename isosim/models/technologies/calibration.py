"""Fitted coefficients, and the estimates that they give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Final, Literal, NamedTuple

from isosim.models.technologies.area import Area, sum_areas
from isosim.models.technologies.devices import REFERENCE_FAMILY, technology_of
from isosim.models.technologies.energy import ENERGY, LEAKAGE, NANOSECONDS, Events
from isosim.models.technologies.structure import (
    COUNTED,
    GIVEN,
    PRIME_BITS,
    Component,
    Structure,
    Terms,
)
from isosim.models.technologies.xilinx import SERIES_7

VERSION: Final = 2
"""Of a calibration's file. It rises when a term changes its meaning."""
CLOCK = "clock_mhz"
ROM = "rom_kge"
FURTHER_CORES = "further cores"
"""The component that stands for all cores but the first."""
TILED = ("dsps", "brams", "memory_bits", "ram_kge", "total_kge")
"""Figures that follow from rules. Their fits have an error, and no coefficients."""
LENDER = "systolic"
"""In cells, a machine that has no fit of its own takes this one's prices of the primitives."""
_PARTS_OF_TOTAL = ("kge", ROM, "ram_kge")
NEAR = 1.25
"""A fit covers a part on primes up to so many times longer or shorter than it was measured on."""


@dataclass(frozen=True)
class Fit:
    """One figure of one model. The clock's fit gives a period in nanoseconds."""

    coefficients: dict[str, float]
    error: float | None
    """The largest relative error on designs that were left out of the fit. None if unmeasured."""
    ranges: dict[str, tuple[float, float]]
    """Each parameter's least and greatest value among the fitted designs."""
    families: list[str] = field(default_factory=list)
    """Those of this machine's fitted designs."""
    sizes: dict[str, tuple[float, float]] = field(default_factory=dict)
    """For each parameter that only some of them have, the range of those designs' `PRIME_BITS`."""
    shortest_ns: float = 0
    """The shortest period that a clock's fit gives for any of them."""
    path_norm: float | None = None
    """As `Technology.path_norm`, for a clock's fit."""

    def period(self, paths: Mapping[str, Terms]) -> float:
        """The longest of these paths, or their norm if the fit has one."""
        delays = list(map(self.total, paths.values()))
        if self.path_norm is None:
            return max(delays, default=0)
        return float(sum(delay**self.path_norm for delay in delays) ** (1 / self.path_norm))

    def total(self, terms: Terms) -> float:
        """The sum of the terms, each times its coefficient."""
        fitted = (self.coefficients.get(name, 0.0) * amount for name, amount in terms.items())
        return terms.get(COUNTED, 0.0) + sum(fitted)

    def outside(self, structure: Structure, family: str) -> list[str]:
        """The design keys whose values no fitted design comes up to."""
        if not self.families:
            return ["machine"]  # The fit is one of other machines.
        bits = structure.parameters.get(PRIME_BITS, 0)
        keys = [
            structure.keys.get(name, name)
            for name, value in structure.parameters.items()
            if not self._covers(name, value, bits)
        ]
        return keys if family in self.families else [*keys, "device"]

    def _covers(self, name: str, value: float, prime_bits: float) -> bool:
        if name not in self.ranges or not self.ranges[name][0] <= value <= self.ranges[name][1]:
            return False
        least, greatest = self.sizes.get(name, (prime_bits, prime_bits))
        return least / NEAR <= prime_bits <= greatest * NEAR


@dataclass(frozen=True)
class Family:
    """The clock period of one family of the 7 series, as a multiple of the Virtex-7's."""

    slowdown: float
    error: float


class Estimate(NamedTuple):
    """A design's area and clock, before any tool has seen it."""

    area: Area
    clock_mhz: float | None
    components: Mapping[str, Area]
    paths_ns: Mapping[str, float]
    errors: Mapping[str, float]
    """Relative, and only where the error was measured on designs like this one."""
    extrapolated: tuple[str, ...]
    """The figures whose fits saw no design like this one."""
    outside: tuple[str, ...] = ()
    """The design keys that make them so."""
    basis: Mapping[str, str] = {}
    """The label of each figure that is not simply estimated."""
    prices_pj: Mapping[str, Events] = {}
    """For each component, the energy of one of each event. It is empty if that is unknown."""
    runs: int = 1
    """How many runs it does at once. Those prices are one run's share."""

    def times(self, cores: int) -> "Estimate":
        """Of so many copies. No fit has seen what a fuller chip does to the clock."""
        if cores == 1 or not self.components:
            return self
        further = sum_areas([self.area] * (cores - 1))
        return self._replace(
            area=sum_areas([self.area, further]),
            components={**self.components, FURTHER_CORES: further},
            errors={figure: error for figure, error in self.errors.items() if figure != CLOCK},
            extrapolated=tuple(dict.fromkeys((*self.extrapolated, CLOCK))),
            outside=(*self.outside, "cores"),
            runs=cores * self.runs,
        )


def model_name(model: str, family: str) -> str:
    """Under which a calibration holds one machine's fits for one family."""
    return model if family == REFERENCE_FAMILY else f"{model} on {family}"


@dataclass(frozen=True)
class Calibration:
    """Every fit, as `isosim calibrate` writes them."""

    version: Literal[1, 2]
    sources: list[str]
    families: dict[str, Family]
    models: dict[str, dict[str, Fit]]
    """By `model_name`, then by figure. A figure without a fit is unknown."""
    packing: Fit | None = None
    """How LUTs and flip-flops fill the 7 series' slices, for a machine that has no such fit."""

    def fits(self, model: str, family: str) -> dict[str, Fit]:
        """The family's own fits, over those that its technology borrows from the 7 series."""
        technology = technology_of(family)
        if model == GIVEN:
            as_given = Fit({}, None, {}, [family])
            on_fpga = "luts" in technology.resources
            fits = dict.fromkeys(("luts", "ffs", CLOCK), as_given) if on_fpga else {}
        else:
            reference = self.models.get(model, {})
            fits = {name: reference[name] for name in technology.borrowed_fits if name in reference}
            fits |= self.models.get(model_name(model, family), {})
        if technology is SERIES_7 and self.packing and "luts" in fits and "slices" not in fits:
            fits["slices"] = replace(self.packing, error=None, families=[])
        if "kge" in fits and ROM not in fits:
            # A ROM takes about the same gate equivalents in any machine and in any library.
            others = [other[ROM] for other in self.models.values() if ROM in other]
            if others:
                fits[ROM] = replace(max(others, key=lambda fit: family in fit.families), error=None)
        return fits

    def lent_fits(self, structure: Structure, family: str) -> dict[str, Fit]:
        """The `LENDER`'s, if they can price this structure. They saw no design like it."""
        if not (structure.in_primitives and technology_of(family).is_cells):
            return {}
        fits = self.fits(LENDER, family).items()
        return {figure: Fit(fit.coefficients, None, {}) for figure, fit in fits}

    def slowdown(self, family: str) -> float:
        """What the periods of a fit are multiplied by on this family."""
        return self.families[family].slowdown if family in self.families else 1.0

    def estimate(self, structure: Structure, family: str) -> Estimate:
        """The area and the clock of a structure that was made for the family's technology."""
        fits = self.lent_fits(structure, family) | self.fits(structure.model, family)
        resources = technology_of(family).resources
        if not {"kge", CLOCK} <= fits.keys() or not structure.has_energy:
            fits.pop(ENERGY, None)
        fits = {figure: fit for figure, fit in fits.items() if figure not in structure.unknown}
        unknown = dict.fromkeys(name for name in structure.unknown if name in resources)
        components = {
            part.name: Area.of(_amounts(part, fits, resources) | unknown)
            for part in structure.components
        }
        is_given = structure.model == GIVEN
        slowdown = 1.0 if is_given else self.slowdown(family)
        paths = {
            name: fits[CLOCK].total(terms) * slowdown
            for name, terms in structure.paths.items()
            if CLOCK in fits
        }
        outside = _outside(fits, structure, family)
        # A rule's error, too, was measured on the fitted designs alone.
        unmeasured = (*outside, *TILED, ROM) if outside else ()
        errors = {
            figure: fit.error
            for figure, fit in fits.items()
            if fit.error is not None and figure not in unmeasured
        }
        extrapolated = list(outside)
        if "kge" in errors:
            errors["um2"] = errors["kge"]
        if "kge" in outside:
            extrapolated += "um2", "total_kge"
        area = sum_areas(components.values())
        errors.pop("total_kge", None)
        if area.total_kge and {"kge", ROM} <= errors.keys():
            # The parts' shares differ from core to core, so the error is made of theirs.
            spread = sum(errors.get(part, 0) * getattr(area, part) for part in _PARTS_OF_TOTAL)
            errors["total_kge"] = round(spread / area.total_kge, 4)
        basis = dict.fromkeys(("luts", "ffs", "dsps", "brams", CLOCK), GIVEN) if is_given else {}
        is_fpga = not technology_of(family).is_cells
        if is_fpga and CLOCK in fits and family not in (*fits[CLOCK].families, *self._series_7()):
            basis[CLOCK] = "assumed"
        return Estimate(
            area=area,
            clock_mhz=round(1000 / (fits[CLOCK].period(structure.paths) * slowdown), 1)
            if paths
            else None,
            components=components,
            paths_ns=paths,
            errors=errors,
            extrapolated=tuple(extrapolated),
            outside=tuple(dict.fromkeys(key for keys in outside.values() for key in keys)),
            basis=basis,
            prices_pj=_prices(structure, fits),
            runs=structure.runs,
        )

    def _series_7(self) -> tuple[str, ...]:
        """The families whose speeds, one against the other, were measured."""
        return REFERENCE_FAMILY, *self.families


def _outside(fits: Mapping[str, Fit], structure: Structure, family: str) -> dict[str, list[str]]:
    """For each figure that is extrapolated, the reasons."""
    of_logic = {name: fit for name, fit in fits.items() if name not in (*TILED, ROM)}
    keys = {name: fit.outside(structure, family) for name, fit in of_logic.items()}
    if "slices" in keys:  # They are computed from these two.
        keys["slices"] += keys.get("luts", []) + keys.get("ffs", [])
    if CLOCK in keys and not keys[CLOCK]:
        # A search goes where the model is too hopeful, and a path that limited no measured core
        # may limit a faster one.
        period = fits[CLOCK].period(structure.paths)
        keys[CLOCK] = [CLOCK] if period < fits[CLOCK].shortest_ns else []
    return {figure: reasons for figure, reasons in keys.items() if reasons}


def _amounts(
    part: Component, fits: Mapping[str, Fit], resources: Sequence[str]
) -> dict[str, float | None]:
    def fitted(figure: str, terms: Terms, digits: int | None = None) -> float | None:
        return round(fits[figure].total(terms), digits) if figure in fits else None

    luts, ffs, kge = (
        fitted("luts", part.logic),
        fitted("ffs", part.ffs),
        fitted("kge", part.logic, 3),
    )
    amounts = {
        "luts": luts,
        "ffs": ffs,
        "slices": None if luts is None or ffs is None else fitted("slices", slice_terms(luts, ffs)),
        "dsps": part.dsps,
        "brams": part.brams,
        "kge": kge,
        "um2": None,  # It depends on the library: see `Device.with_um2`.
        # Only a model that was fitted in cells is known to count its memories.
        "memory_bits": None if kge is None else part.memory_bits,
        ROM: None if kge is None or part.rom is None else fitted(ROM, part.rom, 3),
        "ram_kge": None if kge is None else part.ram_kge,
    }
    parts: list[Any] = [amounts[name] for name in _PARTS_OF_TOTAL]
    amounts["total_kge"] = None if None in parts else round(sum(parts), 3)
    return {name: amounts[name] for name in resources}


def _prices(structure: Structure, fits: Mapping[str, Fit]) -> dict[str, Events]:
    if ENERGY not in fits:
        return {}
    return {
        part.name: {
            event: fits[ENERGY].total(terms) / structure.runs
            for event, terms in energy_terms(part, fits).items()
        }
        for part in structure.components
    }


def energy_terms(part: Component, fits: Mapping[str, Fit]) -> Mapping[str, Terms]:
    """For each event, what the fit of energy is a sum of. Gates leak by their estimated area."""
    assert part.energy is not None
    kge = fits["kge"].total(part.logic)
    if part.rom and COUNTED not in part.rom and ROM in fits:
        kge += fits[ROM].total(part.rom)
    return {**part.energy, NANOSECONDS: {LEAKAGE: kge, **part.energy.get(NANOSECONDS, {})}}


def slice_terms(luts: float, ffs: float) -> Terms:
    """What the fit of `slices` is a sum of."""
    return {"luts": luts, "ffs": ffs}
