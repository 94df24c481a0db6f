"""Cycles that depend on data are a distribution: which inputs to run, and what their spread is."""

import math
import statistics
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from isosim.algorithms.outline import decisions
from isosim.algorithms.plain import PlainResult, evaluate_plainly
from isosim.algorithms.program_check import check_workload
from isosim.algorithms.workload import Data, Datum, Workload
from isosim.caches import cached
from isosim.experiments.config.axes import SYSTEM_FIGURES

DEFAULT_SAMPLES = 16
"""For a workload whose cycles vary, if the user gives no number."""
ONE_SAMPLE = "The cycles depend on the inputs. All the figures here are those of one sample."
IN_SECONDS = ("time_ms", *SYSTEM_FIGURES)
"""The figures that are cycles at the estimated clock, and so share the doubt of both."""
_CONFIDENCE = 0.95
_PROBES = 8
"""A workload that does not say whether they vary is tried on so many inputs."""


class Spread(NamedTuple):
    """Of the cycles of several samples."""

    samples: int
    min: int
    max: int
    deviation: float
    """The standard deviation of one sample."""

    @staticmethod
    def of(cycles: Sequence[int]) -> "Spread":
        """It takes two or more."""
        return Spread(len(cycles), min(cycles), max(cycles), round(statistics.stdev(cycles), 1))

    def error(self, mean: int) -> float:
        """Half of the mean's confidence interval by Student's t, as a share of the mean."""
        from scipy.special import stdtrit  # Slow to import, and most workloads have no spread.

        quantile = float(stdtrit(self.samples - 1, (1 + _CONFIDENCE) / 2))
        return round(quantile * self.deviation / math.sqrt(self.samples) / mean, 4) if mean else 0.0

    def widen(self, errors: Mapping[str, float], mean: int) -> dict[str, float]:
        """The errors of a design's figures, with that of its mean cycles taken into account."""
        if not self.deviation:
            return dict(errors)
        own = {"cycles": self.error(mean)}
        for fitted, names in ("clock_mhz", IN_SECONDS), ("energy_uj", ("energy_uj",)):
            if fitted in errors:
                together = round((1 + errors[fitted]) * (1 + own["cycles"]) - 1, 4)
                own |= {name: together for name in names if name in errors}
        return {**errors, **own}

    def note(self) -> str:
        """What the reader of a mean must know."""
        if self.min == self.max:
            return f"All {self.samples:,} samples take the same cycles."
        return (
            f"The cycles depend on the inputs. They are the mean of {self.samples:,} samples, "
            f"which took from {self.min:,} to {self.max:,}, with a standard deviation of "
            f"{self.deviation:,.0f}. The inputs and outputs are those of the first."
        )


def draw_inputs(
    workload: Workload, given: Mapping[str, object] | None, seed: int, sample: int = 0
) -> Data:
    """The workload's inputs: those that are given, checked, and the rest drawn from the seed."""
    named = {name.lower(): value for name, value in (given or {}).items()}
    # No sample of one seed is a sample of the next.
    return workload.inputs(named, Random(f"{seed}/{sample}" if sample else seed))


def draw_samples(
    workload: Workload, given: Mapping[str, object] | None, seed: int, samples: int | None
) -> list[Data]:
    """The inputs of each sample. They depend on no machine, so all points of a sweep share them."""
    if samples is None:
        samples = DEFAULT_SAMPLES if varies(workload, given, seed) else 1
    return [draw_inputs(workload, given, seed, sample) for sample in range(samples)]


def varies(workload: Workload, given: Mapping[str, object] | None, seed: int) -> bool:
    """Whether the inputs that are not given can change the cycles.

    Every routine takes fixed cycles, so only the host's requests and the outcomes of loops and
    branches can vary, and the plain evaluation shows both.
    """
    check_workload(workload)
    if workload.varies is False:
        return False
    first, *others = (draw_inputs(workload, given, seed, sample) for sample in range(_PROBES))
    others = [inputs for inputs in others if inputs != first]
    if workload.varies:
        return bool(others)

    def course(inputs: Data) -> tuple[object, object]:
        plain = plain_result(workload, inputs)
        return plain.requests, plain.outcomes

    return any(course(inputs) != course(first) for inputs in others)


def host_varies(workload: Workload, seed: int) -> bool:
    """Whether the inputs can change what the host asks for, apart from the core's own decisions."""
    if not varies(workload, None, seed):
        return False
    if not decisions(workload.program):
        return True
    first, *others = (draw_inputs(workload, None, seed, sample) for sample in range(_PROBES))
    asked = plain_result(workload, first).requests
    return any(plain_result(workload, inputs).requests != asked for inputs in others)


def plain_result(workload: Workload, inputs: Data) -> PlainResult:
    """The plain evaluation, which the points of a sweep share."""
    return _plain_result(workload, tuple(inputs.items()))


@cached(4 * DEFAULT_SAMPLES)
def _plain_result(workload: Workload, inputs: tuple[tuple[str, Datum], ...]) -> PlainResult:
    return evaluate_plainly(workload, dict(inputs))
