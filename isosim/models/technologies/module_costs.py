"""What Yosys makes of our own modules. It gives the models their shape, never their scale."""

import csv
from bisect import bisect_left
from importlib.resources import files
from typing import NamedTuple

from isosim.caches import constant


class ModuleCost(NamedTuple):
    """One row of the table: a module at one size. `curve` names the module and its settings."""

    curve: str
    size: int
    luts: float
    ffs: float
    delay_ns: float
    """Cell delays alone, without routing."""
    source: str


class Cost(NamedTuple):
    """A module's cost at any size."""

    luts: float
    ffs: float
    delay_ns: float


def interpolate(package: str, curve: str, size: float) -> Cost:
    """A module's cost at one size, from the file `module-costs.csv` in a machine's `package`.

    It is linear between the measured sizes. Beyond them, the nearest segment goes on.
    """
    points = _curves(package)[curve]
    if len(points) == 1:
        return points[0][1]
    upper = min(max(bisect_left(points, size, key=lambda point: point[0]), 1), len(points) - 1)
    (low_size, low), (high_size, high) = points[upper - 1 : upper + 1]
    share = (size - low_size) / (high_size - low_size)
    return Cost(*(max(0.0, a + share * (b - a)) for a, b in zip(low, high, strict=True)))


@constant
def _curves(package: str) -> dict[str, list[tuple[int, Cost]]]:
    curves: dict[str, list[tuple[int, Cost]]] = {}
    for row in csv.DictReader(
        (files(package) / "module-costs.csv").read_text("utf-8").splitlines()
    ):
        cost = Cost(*(float(row[name]) for name in Cost._fields))
        curves.setdefault(row["curve"], []).append((int(row["size"]), cost))
    return {curve: sorted(points) for curve, points in curves.items()}
