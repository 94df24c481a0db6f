"""Fits one machine's model to measured designs, and finds its error on designs left out."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog, nnls

from isosim.models.technologies.area import Area
from isosim.models.technologies.calibration import (
    CLOCK,
    ROM,
    TILED,
    VERSION,
    Calibration,
    Estimate,
    Family,
    Fit,
    energy_terms,
    model_name,
    slice_terms,
)
from isosim.models.technologies.devices import technology_of
from isosim.models.technologies.energy import (
    ENERGY,
    LEAKAGE,
    NANOSECONDS,
    PARTS,
    PJ_A_UJ,
    cost,
    weighted_sum,
)
from isosim.models.technologies.structure import COUNTED, PRIME_BITS, Structure, Terms, rounded

_PATH_ROUNDS = 8
"""Enough for each design's slowest path to settle."""
_DESIGNS_A_COEFFICIENT = 2
"""With fewer, a fit that there is already keeps its shape, and is only scaled."""
_RESTS_ON = {"slices": {"luts", "ffs"}, ENERGY: {"kge"}}
_Array: TypeAlias = NDArray[np.float64]
_Solver: TypeAlias = Callable[[_Array, _Array], _Array]
_Row: TypeAlias = tuple[Terms, float]
"""A design's terms, and the figure that they should add up to."""


class Sample(NamedTuple):
    """One measured design."""

    structure: Structure
    family: str
    measured: Mapping[str, float]
    group: str
    """Samples of one group are left out together."""
    source: str
    events: Mapping[str, float] = {}
    """Those of the run whose energy was measured."""


class Fitter(NamedTuple):
    """Fits samples of one model and one technology."""

    families: Mapping[str, Family]
    """The speeds that bring the clocks of the 7 series to one scale."""
    earlier: Mapping[str, Fit] = {}
    """By figure, a fit to other designs, whose shape a few samples can borrow."""

    def with_errors(self, samples: Sequence[Sample]) -> dict[str, Fit]:
        """Each figure's fit, with its largest error on a group that is left out."""
        worst: dict[str, float] = {}
        for sample, estimate in self.held_out(samples):
            for figure, error in relative_errors(sample, estimate).items():
                worst[figure] = max(worst.get(figure, 0.0), math.ceil(abs(error) * 1e4) / 1e4)
        fits = self.fit(samples)
        return {figure: replace(fit, error=worst.get(figure)) for figure, fit in fits.items()}

    def held_out(self, samples: Sequence[Sample]) -> Iterator[tuple[Sample, Estimate]]:
        """Each sample, and its estimate from the samples of the other groups."""
        for group in dict.fromkeys(sample.group for sample in samples):
            fits = self.fit([sample for sample in samples if sample.group != group])
            for sample in (sample for sample in samples if sample.group == group):
                name = model_name(sample.structure.model, sample.family)
                calibration = Calibration(VERSION, [], dict(self.families), {name: fits})
                yield sample, calibration.estimate(sample.structure, sample.family)

    def fit(self, samples: Sequence[Sample]) -> dict[str, Fit]:
        """The fit of each figure that a sample has, without its error."""
        fits: dict[str, Fit] = {}
        for figure in (*TILED, "luts", "kge", ROM, "ffs", "slices", CLOCK, ENERGY):
            having = [sample for sample in samples if sample.measured.get(figure)]
            if figure == ROM:  # A macro says nothing of gates.
                having = [sample for sample in having if "selectors" in _terms(sample, ROM, fits)]
            logic = {**self.earlier, **fits}
            if not having or not _RESTS_ON.get(figure, set()) <= logic.keys():
                continue
            if figure in TILED:
                fits[figure] = Fit({}, None, {})
                continue
            if figure == CLOCK:
                coefficients = self._fit_clock(having)
            elif figure == ENERGY:
                coefficients = self._fit_energy(having, logic)
            else:
                rows = [
                    (_terms(sample, figure, logic), sample.measured[figure]) for sample in having
                ]
                coefficients = self._solve(figure, rows)
            fits[figure] = _within(coefficients, having, is_clock=figure == CLOCK)
        return fits

    def _fit_clock(self, samples: Sequence[Sample]) -> dict[str, float]:
        """Each design's period is charged to its slowest path, which the fit itself decides.

        A path that starts without a price for its own terms may never become the slowest. So the
        fit starts from each path in turn, and keeps the result that is nearest the periods.
        """
        speeds = Calibration(VERSION, [], dict(self.families), {})
        periods = [
            1000 / sample.measured[CLOCK] / speeds.slowdown(sample.family) for sample in samples
        ]
        cores = [sample.structure.paths for sample in samples]

        def rows(slowest: tuple[str, ...]) -> list[_Row]:
            charged = zip(cores, slowest, periods, strict=True)
            return [(paths[name], period) for paths, name, period in charged]

        @cache  # Most starts soon reach the same paths, and then stay with them.
        def refined(slowest: tuple[str, ...]) -> tuple[Fit, tuple[str, ...]]:
            """The fit to one path of each core, and the paths that are the slowest by that fit."""
            clock = Fit(self._solve(CLOCK, rows(slowest)), None, {})
            delays = ({name: clock.total(paths[name]) for name in paths} for paths in cores)
            return clock, tuple(max(own, key=own.__getitem__) for own in delays)

        def settled(start: str) -> tuple[float, dict[str, float]]:
            slowest = tuple(start if start in paths else next(iter(paths)) for paths in cores)
            for _ in range(_PATH_ROUNDS):
                clock, slowest = refined(slowest)
            squares = sum((clock.total(terms) / period - 1) ** 2 for terms, period in rows(slowest))
            return squares, clock.coefficients

        starts = dict.fromkeys(name for paths in cores for name in paths)
        _, coefficients = min(map(settled, starts), key=lambda result: result[0])
        if norm := technology_of(samples[0].family).path_norm:
            for _ in range(_PATH_ROUNDS):
                clock = Fit(coefficients, None, {}, path_norm=norm)
                linear = [_as_one_path(paths, clock, norm) for paths in cores]
                coefficients = self._solve(CLOCK, list(zip(linear, periods, strict=True)))
        return coefficients

    def _fit_energy(self, samples: Sequence[Sample], fits: Mapping[str, Fit]) -> dict[str, float]:
        """Each term is fitted to the part of the measurements that it stands for.

        So no price makes up for another's error, and a small one such as leakage is found too.
        Totals without parts only scale the prices, unless there are none to scale.
        """
        prices = dict(self.earlier[ENERGY].coefficients) if ENERGY in self.earlier else {}
        whole = [sample for sample in samples if sample.measured.keys() >= set(chain(*PARTS))]
        for parts, names in PARTS.items():
            rows = (_part_of_energy(sample, parts, fits) for sample in whole)
            if own := [(terms, pj) for terms, pj in rows if terms.keys() & names]:
                shape = {name: prices[name] for name in names if name in prices}
                prices |= self._solve(ENERGY, own, Fit(shape, None, {}))
        if len(whole) == len(samples):
            return prices
        totals = [(_terms(one, ENERGY, fits), PJ_A_UJ * one.measured[ENERGY]) for one in samples]
        return _scaled(Fit(prices, None, {}), totals) if prices else self._solve(ENERGY, totals)

    def _solve(
        self, figure: str, rows: Sequence[_Row], shape: Fit | None = None
    ) -> dict[str, float]:
        # A placer packs the same logic either tightly or loosely, so slices fall in a band with
        # two edges. Its middle serves better than the more common edge.
        solver = _least_largest if figure == "slices" else _least_squares
        shape = shape or self.earlier.get(figure)
        if shape is None or len(rows) >= _DESIGNS_A_COEFFICIENT * len(shape.coefficients):
            return _coefficients(rows, solver)
        return _scaled(shape, rows, solver)


def fit_packing(results: Iterable[Mapping[str, float]]) -> Fit:
    """How LUTs and flip-flops fill slices, over the results that give all three."""
    whole = (figures for figures in results if {"luts", "ffs", "slices"} <= figures.keys())
    rows = [(slice_terms(figures["luts"], figures["ffs"]), figures["slices"]) for figures in whole]
    return Fit(_coefficients(rows, _least_largest), None, {})


def relative_errors(sample: Sample, estimate: Estimate) -> dict[str, float]:
    """Estimate / measurement − 1, for each figure that both have."""
    ours = known_figures(estimate.area, estimate.clock_mhz)
    if estimate.prices_pj:
        prices = estimate.prices_pj.values()
        ours[ENERGY] = sum(cost(own, sample.events) for own in prices) / PJ_A_UJ
    return {
        # If none was measured, the whole of an estimate is error.
        figure: ours[figure] / value - 1 if value else float(ours[figure] > 0)
        for figure, value in sample.measured.items()
        if figure in ours
    }


def known_figures(area: Area, clock_mhz: float | None) -> dict[str, float]:
    """The resources and the clock that are not unknown, by name."""
    return area.known() | ({} if clock_mhz is None else {CLOCK: clock_mhz})


def family_speed(period_ratios: Sequence[float]) -> Family:
    """From designs that were implemented both on the family and on the reference family."""
    slowdown = math.prod(period_ratios) ** (1 / len(period_ratios))
    error = max(abs(ratio / slowdown - 1) for ratio in period_ratios)
    return Family(round(slowdown, 4), round(error, 4))


def _terms(sample: Sample, figure: str, fits: Mapping[str, Fit]) -> Terms:
    """Of the whole design. Slices hold the LUTs and flip-flops that `fits` estimates."""
    if figure == "slices":
        luts, ffs = (fits[part].total(_terms(sample, part, fits)) for part in ("luts", "ffs"))
        return slice_terms(luts, ffs)
    if figure == ENERGY:
        by_event = (energy_terms(part, fits).items() for part in sample.structure.components)
        return weighted_sum(*((sample.events.get(name, 0), own) for name, own in chain(*by_event)))
    total: Counter[str] = Counter()
    for component in sample.structure.components:
        total.update({"ffs": component.ffs, ROM: component.rom}.get(figure, component.logic))
    return total


def _as_one_path(paths: Mapping[str, Terms], clock: Fit, norm: float) -> Terms:
    """The terms of the paths' norm, which is linear near this fit, as Gauss and Newton take it."""
    period = clock.period(paths)
    return weighted_sum(
        *(((clock.total(own) / period) ** (norm - 1), own) for own in paths.values())
    )


def _part_of_energy(sample: Sample, parts: tuple[str, ...], fits: Mapping[str, Fit]) -> _Row:
    """The whole energy, of which one of the `PARTS` is in terms and the rest is as measured."""
    every, whole = _terms(sample, ENERGY, fits), PJ_A_UJ * sample.measured[ENERGY]
    rest = whole - PJ_A_UJ * sum(sample.measured[part] for part in parts)
    if LEAKAGE in PARTS[parts]:  # That of the macros is known.
        idle = sample._replace(events={NANOSECONDS: sample.events[NANOSECONDS]})
        rest += _terms(idle, ENERGY, fits).get(COUNTED, 0)
    return {COUNTED: rest, **{name: every[name] for name in PARTS[parts] if every.get(name)}}, whole


def _scaled(shape: Fit, rows: Sequence[_Row], solver: _Solver | None = None) -> dict[str, float]:
    """The shape's coefficients, all times the one factor that suits the rows best."""

    def as_one_term(terms: Terms) -> Terms:
        counted = terms.get(COUNTED, 0)
        return {"scale": shape.total(terms) - counted, COUNTED: counted}

    whole = [(as_one_term(terms), value) for terms, value in rows]
    scale = _coefficients(whole, solver or _least_squares).get("scale", 1.0)
    return {name: rounded(scale * value) for name, value in shape.coefficients.items()}


def _coefficients(rows: Sequence[_Row], solver: _Solver) -> dict[str, float]:
    """The non-negative coefficients that `solver` finds for the relative errors."""
    names = sorted({name for terms, _ in rows for name in terms} - {COUNTED})
    if not names:
        return {}
    matrix = np.array([[terms.get(name, 0) / value for name in names] for terms, value in rows])
    target = np.array([1 - terms.get(COUNTED, 0) / value for terms, value in rows])
    return dict(zip(names, map(rounded, solver(matrix, target)), strict=True))


def _least_squares(matrix: _Array, target: _Array) -> _Array:
    return nnls(matrix, target)[0]


def _least_largest(matrix: _Array, target: _Array) -> _Array:
    """A linear programme, whose last variable bounds every error on both sides."""
    bound = -np.ones((len(target), 1))
    cost = [0.0] * matrix.shape[1] + [1.0]
    limits = np.block([[matrix, bound], [-matrix, bound]])
    return np.asarray(linprog(cost, limits, np.concatenate([target, -target])).x)[:-1]


def _within(coefficients: dict[str, float], samples: Sequence[Sample], *, is_clock: bool) -> Fit:
    """The fit with these coefficients, and what its samples cover."""
    cores = [sample.structure for sample in samples]
    ranges, sizes = {}, {}
    for name in dict.fromkeys(name for core in cores for name in core.parameters):
        having = [core.parameters for core in cores if name in core.parameters]
        ranges[name] = _span(parameters[name] for parameters in having)
        if len(having) < len(cores):
            sizes[name] = _span(parameters.get(PRIME_BITS, 0) for parameters in having)
    fit = Fit(coefficients, None, ranges, sorted({sample.family for sample in samples}), sizes)
    if not is_clock:
        return fit
    fit = replace(fit, path_norm=technology_of(samples[0].family).path_norm)
    shortest_ns = min(fit.period(core.paths) for core in cores)
    return replace(fit, shortest_ns=math.floor(100 * shortest_ns) / 100)


def _span(values: Iterable[float]) -> tuple[float, float]:
    ordered = sorted(values)
    return ordered[0], ordered[-1]
