"""The variables that routines read and write."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from isosim.algorithms.element import Element, Point, Scalar
from isosim.errors import InputError


class Variable(NamedTuple):
    """A value that lives from one routine to the next, in GF(p^degree)."""

    name: str
    degree: int = 2

    def __str__(self) -> str:
        return f"the variable {self.name}"


class Choice(NamedTuple):
    """One of several variables, picked by the call's key digit or by its index.

    Within one routine, two different locations must never pick the same variable.
    """

    options: tuple[Variable, ...]
    by: Literal["key", "index"]

    @property
    def degree(self) -> int:
        """The degree that all the options share."""
        return self.options[0].degree

    def __str__(self) -> str:
        names = ", ".join(option.name for option in self.options)
        return f"the choice by {self.by} of ({names})"


Location: TypeAlias = Variable | Choice


def options_of(location: Location) -> tuple[Variable, ...]:
    """The variables that it may stand for."""
    return (location,) if isinstance(location, Variable) else location.options


Coordinates: TypeAlias = tuple[Location, ...]
"""Where a point of any width is kept."""


class PointLocation(NamedTuple):
    """Where the two coordinates of a point (X : Z) are kept."""

    x: Location
    z: Location


def point_variable(name: str, degree: int = 2) -> PointLocation:
    """The two variables `name.x` and `name.z`."""
    return PointLocation(Variable(f"{name}.x", degree), Variable(f"{name}.z", degree))


def choose(options: tuple[Location, ...], by: Literal["key", "index"]) -> Choice:
    """A location that stands for `options[n]`, where n is the call's key digit or its index."""
    if by not in ("key", "index"):
        raise InputError(f'a choice is by "key" or by "index", not by {by!r}')
    options = tuple(options)
    variables = tuple(option for option in options if isinstance(option, Variable))
    if not variables or len(variables) != len(options):
        raise InputError("a choice is between variables: give choose a tuple of them")
    return Choice(variables, by)


def choose_point(options: Sequence[Coordinates], by: Literal["key", "index"]) -> Coordinates:
    """`choose` for each coordinate of a point."""
    return tuple(choose(part, by) for part in zip(*options, strict=True))


def exchanged_by_key(zero: Coordinates, one: Coordinates) -> tuple[Coordinates, Coordinates]:
    """The two points in this order on a key bit of 0, and exchanged on a 1."""
    return choose_point((zero, one), "key"), choose_point((one, zero), "key")


class State(ABC):
    """What a routine's body sees: numbers when it is evaluated, symbols when it is traced."""

    @abstractmethod
    def __getitem__(self, location: Location) -> Element: ...

    @abstractmethod
    def __setitem__(self, location: Location, value: Element) -> None: ...

    @abstractmethod
    def constant(self, real: Scalar, imaginary: Scalar = 0) -> Element:
        """A public constant. It is in GF(p) if its imaginary part is 0."""

    def point(self, location: Coordinates) -> Point:
        """Reads both coordinates of a point."""
        x, z = location
        return Point(self[x], self[z])

    def load(self, locations: tuple[Location, ...]) -> tuple[Element, ...]:
        """Reads several locations, in order."""
        return tuple(self[location] for location in locations)

    def store(self, locations: tuple[Location, ...], values: tuple[Element, ...]) -> None:
        """Writes each value to the location in the same position."""
        for location, value in zip(locations, values, strict=True):
            self[location] = value
