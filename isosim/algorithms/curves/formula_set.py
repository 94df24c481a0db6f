"""What a set of isogeny formulas provides. The built-in sets are in `formulas`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from isosim.algorithms.element import Element, Point
from isosim.algorithms.program import Call
from isosim.errors import InputError
from isosim.registry import Interface, Registry

Curve: TypeAlias = tuple[Element, Element]
"""A projective curve, in the form that its formulas prefer."""

Kept: TypeAlias = tuple[Element, ...]
"""What an isogeny's evaluations need to know of its kernel."""


@dataclass(frozen=True)
class RunFormulas:
    """Multiplications in a row on one curve, which carry values of their own in its place."""

    carried: int
    """How many, at most two."""
    start: Callable[[Point, Curve], tuple[Point, Kept]]
    """The same point, perhaps scaled."""
    multiply: Callable[[Point, Kept], tuple[Point, Kept]]

    def __post_init__(self) -> None:
        if not 0 <= self.carried <= 2:
            raise InputError("formulas: a run carries at most two values, in place of the curve")


@dataclass(frozen=True)
class IsogenyFormulas:
    """The formulas for one degree."""

    degree: int
    kept: int
    """The length of the `Kept` that `derive` returns."""
    from_coefficients: Callable[[Element, Element], Curve]
    to_coefficients: Callable[[Curve], tuple[Element, Element]]
    """Back to (A : C)."""
    multiply: Callable[[Point, Curve], Point]
    """[degree]P."""
    derive: Callable[[Point], tuple[Curve, Kept]]
    """The curve that the isogeny with this kernel point leads to."""
    image: Callable[[Point, Kept], Point]
    run: RunFormulas | None = None
    """What a compiled walk uses instead of `multiply`. The plain evaluation keeps `multiply`."""


@dataclass(frozen=True)
class FormulaSet:
    """What the design key `formulas` names: 4-isogenies, 3-isogenies and a ladder."""

    four: IsogenyFormulas
    three: IsogenyFormulas
    three_point_ladder: Callable[[int, bool], tuple[Call, ...]]
    """The calls that compute P + [key]Q, given the key's bits and whether to randomise."""


FORMULAS = Registry[FormulaSet](
    "formulas",
    ["algorithms/curves/formulas/*.py"],
    "FORMULAS",
    Interface("an instance of FormulaSet", lambda given: isinstance(given, FormulaSet)),
)
