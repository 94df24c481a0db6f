"""What the systolic core asks of its multipliers, and those that are known by their figures."""

import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from isosim.caches import cached
from isosim.errors import InputError
from isosim.models.technologies.logic import Path
from isosim.models.technologies.structure import COUNTED, Component, Terms
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div
from isosim.registry import FUNCTION, Interface, Registry
from isosim.registry.plugins import LOADER

KEYS = (
    *("multipliers", "radix_bits", "zero_words"),
    *("multiplier_interval", "multiplier_depth", "karatsuba_levels"),
)
"""The design keys that some multipliers have, and others do not."""

MAX_CYCLES = 10_000
MIN_RADIX_BITS = 4

# The paper's arrays have two DSP blocks to 16 bits. Other multipliers are taken to be as dense.
ARRAY_BITS_A_DSP = 8


class MultiplierTiming(NamedTuple):
    """Products start on the lanes in turn, and are collected in the same order."""

    lanes: int
    phases: int
    """Lane n starts only in a routine's cycles that equal n modulo this."""
    interleave: int
    """The least distance between starts on one lane."""
    latency: int
    """From a product's start to the first cycle in which it can be written."""
    overwrite_delay: int
    """From a start to the first cycle in which the lane's earlier product is overwritten."""


class Parts(NamedTuple):
    """What a cost model gives of the core's `Structure`."""

    components: tuple[Component, ...]
    paths: Mapping[str, Terms]
    parameters: Mapping[str, float]


class ProbedMultipliers(NamedTuple):
    """The multipliers' share of the model in `probed.py`."""

    components: tuple[Component, ...]
    path: Terms
    array_bits: int
    """The bits of systolic array that would take as much room. Wires grow with it."""
    parameters: Mapping[str, float]


class CountedMultipliers(NamedTuple):
    """Their share of the model in `counted.py`."""

    components: tuple[Component, ...]
    paths: Mapping[str, Path]
    parameters: Mapping[str, float]


class Multiplier(ABC):
    """All the multipliers of one core. They give Montgomery products below 2p."""

    @property
    @abstractmethod
    def montgomery_bits(self) -> int:
        """R = 2^montgomery_bits exceeds 4p."""

    @property
    @abstractmethod
    def timing(self) -> MultiplierTiming:
        """When products may start, and when they are ready."""

    @abstractmethod
    def probed(self, technology: Technology) -> ProbedMultipliers:
        """Their components and their path on a Xilinx device."""

    def counted(self, technology: Technology) -> CountedMultipliers | None:
        """The same on an ECP5 or in standard cells, or None if that is not known."""
        return None


def trailing_ones(modulus: int) -> int:
    """The largest e with p ≡ −1 mod 2^e."""
    return ((modulus + 1) & ~modulus).bit_length() - 1


def unpacked(technology: Technology, bits: float) -> Terms:
    """The flip-flops of so many bits of multiplier blocks' registers, if they lie outside those."""
    return {} if technology.packs_blocks else {"blocks": bits}


def spread(*array_bits: int) -> Terms:
    """The wires across regions of these sizes, which grow with each region's side."""
    return {"spread": sum(bits**0.5 for bits in array_bits)}


@dataclass(frozen=True, kw_only=True)
class MultiplierFigures:
    """One Montgomery multiplier, known by its figures alone. `multipliers` counts its copies."""

    latency: int
    """The cycles from its operands to the first in which its product can be written."""
    interval: int
    """The least cycles between two starts."""
    luts: int
    ffs: int
    dsps: int
    clock_mhz: float
    """On a Virtex-7. It is scaled for other families, as the rest of the core is."""
    brams: float = 0
    word_bits: int = 1
    """R is 2 to the least multiple of this that makes it exceed 4p."""
    verilog: str | None = None
    module: str | None = None
    """A file, and the module in it that is this multiplier. Without them there is no export."""

    def __post_init__(self) -> None:
        for name, other in ("verilog", "module"), ("module", "verilog"):
            value = getattr(self, name)
            if not isinstance(value, str | None):
                raise InputError(f"{name}: expected text, not {value!r}")
            if value and not getattr(self, other):
                raise InputError(f"{name}: give `{other}` beside it")
        for name, (kind, low, high) in _BOUNDS.items():
            value = getattr(self, name)
            is_number = isinstance(value, int | kind) and not isinstance(value, bool)
            if not (is_number and low <= value <= high):
                what = "an integer" if kind is int else "a number"
                raise InputError(f"{name}: expected {what} from {low:,} to {high:,}, not {value!r}")


_BOUNDS: dict[str, tuple[type[float], int, int]] = {
    **dict.fromkeys(("latency", "interval"), (int, 1, MAX_CYCLES)),
    **dict.fromkeys(("luts", "ffs", "dsps"), (int, 0, 10**8)),
    "word_bits": (int, 1, 4096),
    "clock_mhz": (float, 1, 10_000),
    "brams": (float, 0, 10**8),
}


@dataclass(frozen=True)
class Copies(Multiplier):
    """Each copy holds a product until its next one is ready."""

    modulus: int
    figures: MultiplierFigures
    count: int

    @property
    def montgomery_bits(self) -> int:
        """The fewest whole words that make R exceed 4p."""
        word_bits = self.figures.word_bits
        return word_bits * ceil_div(self.modulus.bit_length() + 2, word_bits)

    @property
    def timing(self) -> MultiplierTiming:
        """Each copy is a lane."""
        latency = self.figures.latency
        return MultiplierTiming(self.count, 1, self.figures.interval, latency, latency)

    def probed(self, technology: Technology) -> ProbedMultipliers:
        """The user's figures, as they were given."""
        one = self.figures
        area = {COUNTED: one.luts}, {COUNTED: one.ffs}, one.dsps, one.brams
        components = [Component(f"multiplier {index}", *area) for index in range(self.count)]
        if self.count > 1:
            # One LUT selects between four products.
            luts = (self.modulus.bit_length() + 1) * math.ceil((self.count - 1) / 3)
            components.append(Component("product selector", {"datapath": luts}, {}))
        return ProbedMultipliers(
            tuple(components),
            {COUNTED: 1000 / one.clock_mhz},
            ARRAY_BITS_A_DSP * self.count * one.dsps,
            {"multipliers_by_figures": self.count},
        )


MultiplierSource: TypeAlias = MultiplierFigures | Callable[..., MultiplierFigures | Multiplier]
"""Figures, or what makes a multiplier from the modulus and those `KEYS` that it names."""

MULTIPLIERS = Registry[MultiplierSource](
    "multiplier",
    ["machines/systolic/units/multiplier/*/kind.py"],
    "MULTIPLIER",
    Interface(
        "a MultiplierFigures, or a function that returns one",
        lambda one: isinstance(one, MultiplierFigures) or FUNCTION.admits(one),
    ),
)


def keys_of(multiplier: str | MultiplierFigures) -> list[str]:
    """Those of `KEYS` that apply to it."""
    source = _source(multiplier)
    return [*_parameters(source), *(() if isinstance(source, type) else ("multipliers",))]


def build_multiplier(
    multiplier: str | MultiplierFigures, modulus: int, keys: Mapping[str, object], copies: int
) -> Multiplier:
    """The unit that the key `multiplier` stands for, with the values of its own keys."""
    source = _source(multiplier)
    if isinstance(source, MultiplierFigures):
        return Copies(modulus, _located(multiplier, source), copies)
    made = source(modulus, **{name: keys[name] for name in _parameters(source)})
    if isinstance(made, MultiplierFigures):
        return Copies(modulus, _located(multiplier, made), copies)
    if not isinstance(made, Multiplier):
        found = type(made).__name__
        raise InputError(f"multiplier: {multiplier} returned a {found}, not a MultiplierFigures")
    return made


def fixed_figures(multiplier: str | MultiplierFigures) -> MultiplierFigures | None:
    """Its figures, unless they depend on the prime or on other keys."""
    source = _source(multiplier)
    return _located(multiplier, source) if isinstance(source, MultiplierFigures) else None


def _located(multiplier: str | MultiplierFigures, figures: MultiplierFigures) -> MultiplierFigures:
    """A path that a plug-in gives starts from the folder that plug-ins are looked for in."""
    if not (isinstance(multiplier, str) and figures.verilog):
        return figures
    return replace(figures, verilog=str(LOADER.folder / figures.verilog))


def _source(multiplier: str | MultiplierFigures) -> MultiplierSource:
    return MULTIPLIERS[multiplier] if isinstance(multiplier, str) else multiplier


def _parameters(source: MultiplierSource) -> list[str]:
    if isinstance(source, MultiplierFigures):
        return []
    names = _class_parameters(source) if isinstance(source, type) else _signature(source)
    return [name for name in names[1:] if name in KEYS]


def _signature(source: Callable[..., object]) -> list[str]:
    return list(inspect.signature(source).parameters)


_class_parameters = cached(16)(_signature)
"""Every point of a sweep asks. A plug-in that is an object need not be hashable."""
