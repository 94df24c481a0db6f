"""Thins a front of the designs that differ from a neighbour by less than the estimates can tell."""

import math
from collections.abc import Sequence

from isosim.design.keys import expected
from isosim.errors import InputError
from isosim.experiments.config.axes import AXES, on_technology
from isosim.experiments.config.fabrics import technology_shown
from isosim.experiments.results.front import Row, effective_id

_NEARLY_ZERO = 1e-9
"""Stands for a figure of 0 in a product, where 0 would hide the other figures."""


def checked_tolerance(percent: object) -> float:
    """A user's tolerance. A bad one is an `InputError`."""
    if isinstance(percent, bool) or not isinstance(percent, int | float) or not 0 <= percent <= 100:
        raise InputError(f"tolerance: {expected('a percentage from 0 to 100', percent)}")
    return float(percent)


def thinned(
    front: Sequence[Row], objectives: Sequence[str], percent: float, others: Sequence[Row] = ()
) -> list[Row]:
    """The front without each design for which a kept one is at most `percent` worse in everything.

    Designs are taken from the least product of the objectives on, so a group of close designs is
    left with its best area × time. One that was measured is always kept, as it is no estimate.
    Its measurement may be in one of `others`, which differs from it only in keys without effect.
    """
    if not percent or not front:
        return list(front)
    names = on_technology(objectives, technology_shown(front))
    measured = {effective_id(row) for row in (*front, *others) if "measured" in row}

    def burdens(row: Row) -> list[float]:
        values = (row[name] or _NEARLY_ZERO for name in names)
        pairs = zip(names, values, strict=True)
        return [1 / value if AXES[name].maximise else value for name, value in pairs]

    kept: dict[str, list[float]] = {}
    for row in sorted(front, key=lambda row: math.prod(burdens(row))):
        allowed = [burden * (1 + percent / 100) for burden in burdens(row)]
        is_covered = any(
            all(theirs <= most for theirs, most in zip(other, allowed, strict=True))
            for other in kept.values()
        )
        if effective_id(row) in measured or not is_covered:
            kept[row["id"]] = burdens(row)
    return [row for row in front if row["id"] in kept]


def tolerance_notes(left_out: int, percent: float) -> list[str]:
    """The sentence that says how many designs the tolerance took off the front."""
    note = (
        f"Taken off the front, as a design on it is at most {percent:g}% worse "
        f"in each objective: {left_out:,}."
    )
    return [note] if left_out else []
