"""Fits a calibration to place-and-route results, and measures its error on results left out."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog, nnls

from isosim.models.technologies.area import Area
from isosim.models.technologies.calibration import (
    TILED,
    Calibration,
    Estimate,
    Family,
    Fit,
    slice_terms,
)
from isosim.models.technologies.devices import REFERENCE_FAMILY
from isosim.models.technologies.structure import COUNTED, Structure, Terms

_PATH_ROUNDS = 8

_Array: TypeAlias = NDArray[np.float64]


class Sample(NamedTuple):
    """One implemented design."""

    structure: Structure
    family: str
    measured: Mapping[str, float]
    group: str
    """Samples of one group are left out together."""
    source: str


def calibrate(samples: Sequence[Sample], families: Mapping[str, Family]) -> Calibration:
    calibration = fit(samples, families)
    worst: dict[tuple[str, str], float] = {}
    for sample, estimate in held_out(samples, families):
        for figure, error in relative_errors(sample, estimate).items():
            key = sample.structure.model, figure
            worst[key] = max(worst.get(key, 0.0), round(abs(error), 4))
    models = {
        model: {
            figure: replace(one, error=worst.get((model, figure))) for figure, one in fits.items()
        }
        for model, fits in calibration.models.items()
    }
    return replace(calibration, models=models)


def held_out(
    samples: Sequence[Sample], families: Mapping[str, Family]
) -> Iterator[tuple[Sample, Estimate]]:
    """Each sample, and its estimate from the samples of the other groups."""
    for group in dict.fromkeys(sample.group for sample in samples):
        calibration = fit([sample for sample in samples if sample.group != group], families)
        for sample in samples:
            if sample.group == group:
                yield sample, calibration.estimate(sample.structure, sample.family)


def relative_errors(sample: Sample, estimate: Estimate) -> dict[str, float]:
    ours = known_figures(estimate.area, estimate.clock_mhz)
    return {
        figure: ours[figure] / value - 1
        for figure, value in sample.measured.items()
        if value and figure in ours
    }


def known_figures(area: Area, clock_mhz: float | None) -> dict[str, float]:
    figures = {**area._asdict(), "clock_mhz": clock_mhz}
    return {name: value for name, value in figures.items() if value is not None}


def family_speed(period_ratios: Sequence[float]) -> Family:
    """From designs that were implemented both on the family and on the reference family."""
    slowdown = math.prod(period_ratios) ** (1 / len(period_ratios))
    error = max(abs(ratio / slowdown - 1) for ratio in period_ratios)
    return Family(round(slowdown, 4), round(error, 4))


def fit(samples: Sequence[Sample], families: Mapping[str, Family]) -> Calibration:
    """A calibration whose errors are not measured."""
    models = {
        model: _fit_model([one for one in samples if one.structure.model == model], families)
        for model in sorted({sample.structure.model for sample in samples})
    }
    return Calibration(1, sorted({sample.source for sample in samples}), dict(families), models)


def _fit_model(samples: Sequence[Sample], families: Mapping[str, Family]) -> dict[str, Fit]:
    def having(figure: str) -> list[Sample]:
        return [sample for sample in samples if sample.measured.get(figure)]

    def terms(sample: Sample, figure: str) -> Terms:
        if figure == "slices":
            luts, ffs = (fits[part].total(terms(sample, part)) for part in ("luts", "ffs"))
            return slice_terms(luts, ffs) or {}
        total: Counter[str] = Counter()
        for component in sample.structure.components:
            total.update(component.ffs if figure == "ffs" else component.logic)
        return total

    fits = {figure: Fit({}, None, {}) for figure in TILED if having(figure)}
    for figure in ("luts", "ffs", "slices"):
        if having(figure) and (figure != "slices" or {"luts", "ffs"} <= set(fits)):
            rows = [(terms(sample, figure), sample.measured[figure]) for sample in having(figure)]
            # A placer packs the same logic either tightly or loosely, so slices fall in a band
            # with two edges. Its middle serves better than the more common edge.
            solver = _least_largest if figure == "slices" else _least_squares
            fits[figure] = Fit(_solve(rows, solver), None, _ranges(having(figure)))
    if having("clock_mhz"):
        fits["clock_mhz"] = _fit_clock(having("clock_mhz"), families)
    return fits


def _fit_clock(samples: Sequence[Sample], families: Mapping[str, Family]) -> Fit:
    """Each design's period is charged to its slowest path, which the fit itself decides."""
    slowdowns = {REFERENCE_FAMILY: 1.0} | {name: one.slowdown for name, one in families.items()}
    periods = [1000 / one.measured["clock_mhz"] / slowdowns[one.family] for one in samples]
    slowest = [next(iter(sample.structure.paths.values())) for sample in samples]
    for _ in range(_PATH_ROUNDS):
        rows = list(zip(slowest, periods, strict=True))
        clock = Fit(_solve(rows, _least_squares), None, _ranges(samples))
        slowest = [max(sample.structure.paths.values(), key=clock.total) for sample in samples]
    return clock


def _solve(
    rows: Sequence[tuple[Terms, float]], solver: Callable[[_Array, _Array], _Array]
) -> dict[str, float]:
    """The non-negative coefficients that `solver` finds for the relative errors."""
    names = sorted({name for terms, _ in rows for name in terms} - {COUNTED})
    if not names:
        return {}
    matrix = np.array([[terms.get(name, 0) / value for name in names] for terms, value in rows])
    target = np.array([1 - terms.get(COUNTED, 0) / value for terms, value in rows])
    solution = solver(matrix, target)
    return {name: float(f"{value:.6g}") for name, value in zip(names, solution, strict=True)}


def _least_squares(matrix: _Array, target: _Array) -> _Array:
    return nnls(matrix, target)[0]


def _least_largest(matrix: _Array, target: _Array) -> _Array:
    """A linear programme, whose last variable bounds every error on both sides."""
    bound = -np.ones((len(target), 1))
    cost = [0.0] * matrix.shape[1] + [1.0]
    limits = np.block([[matrix, bound], [-matrix, bound]])
    return np.asarray(linprog(cost, limits, np.concatenate([target, -target])).x)[:-1]


def _ranges(samples: Iterable[Sample]) -> dict[str, tuple[float, float]]:
    ranges: dict[str, tuple[float, float]] = {}
    for sample in samples:
        for name, value in sample.structure.parameters.items():
            low, high = ranges.get(name, (value, value))
            ranges[name] = min(low, value), max(high, value)
    return ranges
