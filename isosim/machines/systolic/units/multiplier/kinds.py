"""The kinds of multiplier, built in or the user's, and how the key `multiplier` picks one."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeAlias

from isosim.caches import cached
from isosim.errors import InputError
from isosim.machines.systolic.units.multiplier.copies.copies import Copies
from isosim.machines.systolic.units.multiplier.copies.figures import MultiplierFigures
from isosim.machines.systolic.units.multiplier.unit import Multiplier
from isosim.registry import FUNCTION, Interface, Registry
from isosim.registry.plugins import LOADER

KEYS = (
    *("multipliers", "radix_bits", "zero_words"),
    *("multiplier_interval", "multiplier_depth", "karatsuba_levels"),
)
"""The design keys that some multipliers have, and others do not."""

CONTEXT = ("arithmetic", "pipelines", "adder_bits", "adder_style", "tests_parity")
"""What a built-in multiplier may also ask to be told of its core."""

ARITHMETIC_KEYS = ("word", "guard_bits", "sums_of_products", "pipelines")
"""The design keys of a multiplier that asks for the core's `arithmetic`."""

MIN_RADIX_BITS = 4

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
    """Those of `KEYS` and `ARITHMETIC_KEYS` that apply to it."""
    source = _source(multiplier)
    asked = _parameters(source)
    own = [name for name in asked if name in KEYS]
    own += ARITHMETIC_KEYS if "arithmetic" in asked else ()
    return own if isinstance(source, type) else [*own, "multipliers"]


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
    if isinstance(source, type):
        return [name for name in _class_parameters(source)[1:] if name in KEYS + CONTEXT]
    return [name for name in _signature(source)[1:] if name in KEYS]


def _signature(source: Callable[..., object]) -> list[str]:
    return list(inspect.signature(source).parameters)


_class_parameters = cached(16)(_signature)
"""Every point of a sweep asks. A plug-in that is an object need not be hashable."""
