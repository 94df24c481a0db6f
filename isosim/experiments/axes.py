"""The figures that can be objectives, limits and the axes of a plot."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from isosim.errors import InputError
from isosim.experiments.keys import Keys, key


class Weights(Keys):
    """What one block counts for in `slice_equivalents`."""

    dsps: float = key(100.0, "Slices for a DSP block", "a number from 0 up", ge=0)
    brams: float = key(200.0, "Slices for a 36 kbit block RAM", "a number from 0 up", ge=0)


class Axis(NamedTuple):
    label: str
    factors: tuple[str, ...]
    """The figures whose product it is."""
    maximise: bool = False


_AREAS = {
    "luts": "LUTs",
    "ffs": "Flip-flops",
    "slices": "Slices",
    "dsps": "DSP blocks",
    "brams": "Block RAMs",
    "slice_equivalents": "Slice equivalents",
}

AXES = {
    **{name: Axis(label, (name,)) for name, label in _AREAS.items()},
    "cycles": Axis("Cycles", ("cycles",)),
    "clock_mhz": Axis("Clock (MHz)", ("clock_mhz",), maximise=True),
    "time_ms": Axis("Time (ms)", ("time_ms",)),
    **{
        f"{name}_time": Axis(f"{_AREAS[name]} × ms", (name, "time_ms"))
        for name in ("slices", "dsps", "slice_equivalents")
    },
}


def axis_name(name: object) -> str:
    if str(name).lower() not in AXES:
        raise InputError(f"unknown figure {name!r}; choose {', '.join(AXES)}")
    return str(name).lower()


def axis_values(figures: Mapping[str, Any], weights: Weights) -> dict[str, float | None]:
    """Every axis, from the basic figures. It is None where one of its factors is unknown."""
    known = {name: value for name, value in figures.items() if value is not None}
    if {"slices", "dsps", "brams"} <= set(known):
        blocks = weights.dsps * known["dsps"] + weights.brams * known["brams"]
        known["slice_equivalents"] = known["slices"] + blocks
    return {
        name: math.prod(known[one] for one in axis.factors)
        if set(axis.factors) <= set(known)
        else None
        for name, axis in AXES.items()
    }


def axis_error(name: str, row: Mapping[str, Any], weights: Weights) -> float | None:
    """An axis's relative error, from the `errors` of a row that holds every axis."""
    errors = dict(row["errors"])
    if row["slice_equivalents"] and {"slices", "brams"} <= set(errors):
        spread = errors["slices"] * row["slices"] + errors["brams"] * weights.brams * row["brams"]
        errors["slice_equivalents"] = spread / row["slice_equivalents"]
    factors = AXES[name].factors
    return math.hypot(*(errors[one] for one in factors)) if set(factors) <= set(errors) else None
