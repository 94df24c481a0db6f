"""How far the samples of a row lie from its mean, where the cycles depend on the inputs."""

import math
from collections.abc import Iterable

from isosim.experiments.config.axes import AXES
from isosim.experiments.evaluation.sampling import ONE_SAMPLE
from isosim.experiments.results.front import Row

SAMPLE_RANGE = "fastest to slowest sample"
"""What a legend calls the whiskers."""


def power_of_cycles(name: str) -> int:
    """1 for a figure that is proportional to the cycles, −1 for a rate, 2 for energy × time."""
    if name == "operations_per_second":
        return -1
    return len({"cycles", "time_ms", "latency_ms", "energy_uj"}.intersection(AXES[name].factors))


def sample_range(row: Row, name: str) -> tuple[float, float] | None:
    """A figure of the fastest sample and of the slowest. None if they are the same."""
    power = power_of_cycles(name)
    if not row.get("cycles_deviation") or not power or row[name] is None:
        return None
    for_a_cycle = row[name] / row["cycles"] ** power
    return for_a_cycle * row["cycles_min"] ** power, for_a_cycle * row["cycles_max"] ** power


def spread_notes(rows: Iterable[Row]) -> list[str]:
    """The sentence on the widest spread among the rows, rounded outward, or on a lone sample."""
    rows = list(rows)
    sampled = [row for row in rows if row.get("cycles_deviation")]
    if not sampled:
        return [ONE_SAMPLE] if any(row.get("samples") == 1 for row in rows) else []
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
    sampling = ", with the mean cycles' 95% confidence interval" if is_sampled else ""
    return f"Bars: the largest error on designs left out of the fit{sampling}."
