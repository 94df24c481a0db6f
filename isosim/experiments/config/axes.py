"""The figures that can be objectives, limits and the axes of a plot."""

import difflib
import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from isosim.design.keys import Keys, key
from isosim.errors import InputError
from isosim.experiments.config.fabrics import technology_shown
from isosim.models.technologies.area import FPGA_RESOURCES, UNITS
from isosim.models.technologies.structure import rounded
from isosim.models.technologies.technology import Technology

FIGURES = ("cycles", "clock_mhz", "time_ms", *FPGA_RESOURCES)
CELL_FIGURES = tuple(name for name in UNITS if name not in FPGA_RESOURCES)
"""The resources that only standard cells have."""
SYSTEM_FIGURES = ("operations_per_second", "latency_ms")
"""Those of `Build.system_figures` that are axes: simulated cycles, at the estimated clock."""
MEMORY_FIGURES = ("rom_bits", "ram_bits")
"""The sizes of the program's and the data's memory, which a processor has too."""
ENERGY_FIGURES = ("energy_uj", "power_mw")
"""Those of one run. Only standard cells have them."""


class Weights(Keys):
    """What one block counts for in `slice_equivalents`."""

    dsps: float = key(100.0, "Slices for a DSP block", "a number from 0 up", ge=0, le=1e9)
    brams: float = key(200.0, "Slices for a 36 kbit block RAM", "a number from 0 up", ge=0, le=1e9)

    def formula(self) -> str:
        """The weighted sum in words, for the notes under a table or a figure."""
        return f"slices + {self.dsps:g} × DSP blocks + {self.brams:g} × block RAMs"


class Axis(NamedTuple):
    """A figure that designs can be compared by, and whether more of it is better."""

    label: str
    factors: tuple[str, ...]
    """The figures whose product it is."""
    maximise: bool = False

    @property
    def unit(self) -> str:
        """What the label has in brackets, such as "ms"."""
        return self.label.partition("(")[2].removesuffix(")")

    @property
    def needs_area(self) -> bool:
        """Whether a design without area, such as a processor, lacks this figure."""
        return self.factors[0] in _AREAS


_AREAS = {
    **{name: UNITS[name] for name in FPGA_RESOURCES},
    "slice_equivalents": "slice equivalents",
    **{name: UNITS[name] for name in CELL_FIGURES},
    "area": "the technology's usual unit",
}
_USUAL = {"area": "{}", "area_time": "{}_time"}
"""The axes that stand for another, by the design's technology."""

AXES = {
    **{name: Axis(f"Area ({unit})", (name,)) for name, unit in _AREAS.items()},
    "cycles": Axis("Time (cycles)", ("cycles",)),
    "clock_mhz": Axis("Clock (MHz)", ("clock_mhz",), maximise=True),
    "time_ms": Axis("Time (ms)", ("time_ms",)),
    **{
        f"{name}_time": Axis(f"Area × time ({_AREAS[name]} × ms)", (name, "time_ms"))
        for name in ("slices", "dsps", "slice_equivalents", "luts", "kge", "total_kge", "area")
    },
    "operations_per_second": Axis(
        "Throughput (operations/s)", ("operations_per_second",), maximise=True
    ),
    "latency_ms": Axis("Latency (ms)", ("latency_ms",)),
    "rom_bits": Axis("ROM (bits)", ("rom_bits",)),
    "ram_bits": Axis("RAM (bits)", ("ram_bits",)),
    "energy_uj": Axis("Energy (µJ)", ("energy_uj",)),
    "power_mw": Axis("Power (mW)", ("power_mw",)),
    "energy_time": Axis("Energy × time (µJ × ms)", ("energy_uj", "time_ms")),
}


def axis_name(name: object) -> str:
    """A user's name for a figure as `AXES` spells it. An unknown one is an `InputError`."""
    if str(name).lower() not in AXES:
        close = difflib.get_close_matches(str(name).lower(), AXES, n=1)
        hint = f"did you mean {close[0]}? " if close else ""
        raise InputError(f"unknown figure {name!r}; {hint}The figures are {', '.join(AXES)}")
    return str(name).lower()


def on_technology(names: Iterable[str], technology: Technology) -> tuple[str, ...]:
    """The same axes, with `area` and `area_time` as the figures that they stand for there."""
    concrete = (_USUAL.get(name, name).format(technology.usual_area) for name in names)
    return tuple(dict.fromkeys(concrete))


def axis_label(name: str, technology: Technology) -> str:
    """With the size of a block RAM, which differs between technologies."""
    if name != "brams" or not technology.ram_shapes:
        return AXES[name].label
    block_bits = max(shape.depth * shape.width for shape in technology.ram_shapes)
    return f"Area ({block_bits / 1024 / technology.brams_a_block:g} kbit block RAMs)"


def _usual_area(figures: Mapping[str, Any]) -> str:
    return technology_shown([figures]).usual_area


def axis_values(figures: Mapping[str, Any], weights: Weights) -> dict[str, float | None]:
    """Every axis, from the basic figures and the `design`. It is None if a factor is unknown."""
    basic = *FIGURES, *CELL_FIGURES, *SYSTEM_FIGURES, *MEMORY_FIGURES, *ENERGY_FIGURES
    known = {name: figures.get(name) for name in basic}
    known["area"] = known[_usual_area(figures)]
    slices, dsps, brams = known["slices"], known["dsps"], known["brams"]
    if slices is not None and dsps is not None and brams is not None:
        known["slice_equivalents"] = round(slices + weights.dsps * dsps + weights.brams * brams, 6)

    def product(axis: Axis) -> float | None:
        factors: list[Any] = [known.get(name) for name in axis.factors]
        if None in factors:
            return None
        value: float = math.prod(factors)
        # Rounded, so that equal products tie. A small one keeps its digits.
        return value if len(factors) == 1 else round(value, 6) if value >= 1 else rounded(value)

    return {name: product(axis) for name, axis in AXES.items()}


def axis_errors(row: Mapping[str, Any], weights: Weights) -> dict[str, float]:
    """The largest relative error of each axis, from those of the figures that it is made of.

    An axis has none if one of those figures is extrapolated, or has no measured error.
    """
    errors = {**dict.fromkeys(("cycles", *MEMORY_FIGURES), 0.0), **row["errors"]}
    if "clock_mhz" in errors:
        errors = dict.fromkeys(SYSTEM_FIGURES, errors["clock_mhz"]) | errors
    if (usual := _usual_area(row)) in errors:
        errors["area"] = errors[usual]
    if row["slice_equivalents"]:
        shares = {"slices": 1.0, "dsps": weights.dsps, "brams": weights.brams}
        parts = {name: share * row[name] for name, share in shares.items() if share * row[name]}
        if parts.keys() <= errors.keys():
            spread = sum(errors[name] * slices for name, slices in parts.items())
            errors["slice_equivalents"] = spread / row["slice_equivalents"]
    extrapolated = extrapolated_axes(row)
    return {
        name: round(math.prod([1 + errors[factor] for factor in axis.factors]) - 1, 4)
        for name, axis in AXES.items()
        if name not in extrapolated and all(factor in errors for factor in axis.factors)
    }


def extrapolated_axes(row: Mapping[str, Any]) -> list[str]:
    """Those that rest on a figure outside its calibrated range."""
    figures = set(row["extrapolated"])
    if _usual_area(row) in figures:
        figures.add("area")
    if figures & {"slices", "dsps", "brams"}:
        figures.add("slice_equivalents")
    if "clock_mhz" in figures:
        figures.update(("time_ms", "power_mw", *SYSTEM_FIGURES))
    return [name for name, axis in AXES.items() if not figures.isdisjoint(axis.factors)]
