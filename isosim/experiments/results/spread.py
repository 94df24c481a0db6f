"""How far the samples of a row lie from its mean, where the cycles depend on the inputs."""

import math
from collections.abc import Iterable

from isosim.experiments.config.axes import AXES
from isosim.experiments.results.front import Row

SAMPLE_RANGE = "fastest to slowest sample"
"""What a legend calls the whiskers."""


def follows_cycles(name: str) -> bool:
    """Whether a figure is proportional to the cycles, and so differs from sample to sample."""
    return not {"cycles", "time_ms"}.isdisjoint(AXES[name].factors)


def sample_range(row: Row, name: str) -> tuple[float, float] | None:
    """A figure of the fastest sample and of the slowest. None if they are the same."""
    if not row.get("cycles_deviation") or not follows_cycles(name) or row[name] is None:
        return None
    for_a_cycle = row[name] / row["cycles"]
    return for_a_cycle * row["cycles_min"], for_a_cycle * row["cycles_max"]


def spread_notes(rows: Iterable[Row]) -> list[str]:
    """The sentence on the widest spread among the rows, rounded outward, if any has one."""
    sampled = [row for row in rows if row.get("cycles_deviation")]
    if not sampled:
        return []
    samples = max(row["samples"] for row in sampled)
    below = max(100 * (row["cycles"] - row["cycles_min"]) / row["cycles"] for row in sampled)
    above = max(100 * (row["cycles_max"] - row["cycles"]) / row["cycles"] for row in sampled)
    note = (
        f"Cycles that depend on the inputs are the mean of {samples:,} samples, which lie at most "
        f"{math.ceil(below)}% below it and {math.ceil(above):,}% above."
    )
    return [note]


def bars_note(rows: Iterable[Row]) -> str:
    """What the error bars of these rows stand for."""
    is_sampled = any(row.get("cycles_deviation") for row in rows)
    sampling = ", with two standard errors of the mean cycles" if is_sampled else ""
    return f"Bars: the largest error on designs left out of the fit{sampling}."
