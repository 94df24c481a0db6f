"""The design key `units`: no plug-in, one, or a list of them."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import PlainSerializer, PlainValidator

from isosim.design.keys import ADDED, expected, validating
from isosim.machines.systolic.units.own.unit import UNITS

MAX_UNITS = 4
ACCEPTED_UNITS = f"a plug-in such as mine:butterfly, a list of up to {MAX_UNITS} of them, or none"


@validating()
def _parse(value: object) -> tuple[str, ...] | str:
    given = list(value) if isinstance(value, list | tuple) else [value]
    if given in ([], [None], ["none"]):
        return "none"
    is_data = any(isinstance(one, int | float | list | Mapping | None) for one in given)
    if is_data or len(given) > MAX_UNITS:
        raise ValueError(expected(ACCEPTED_UNITS, value))
    if "none" in given:
        raise ValueError("a list is the units of one core; to compare cores, put it under sweep")
    return tuple(map(UNITS.canonical, given))


def _dump(value: tuple[str, ...] | str) -> list[str] | str:
    """A list of one is the same design as its plug-in alone."""
    names = [value] if isinstance(value, str) else list(map(str, value))
    return names if names[1:] else names[0]


UnitsKey = Annotated[
    tuple[str, ...] | Literal["none"], PlainValidator(_parse), PlainSerializer(_dump), ADDED
]
