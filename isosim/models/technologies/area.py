"""The resources that a design takes."""

from collections.abc import Iterable
from typing import Any, NamedTuple


class Area(NamedTuple):
    """None is unknown, never zero. Block RAMs count 36 kbit; one of 18 kbit is a half."""

    luts: int | None
    ffs: int | None
    slices: int | None
    dsps: int | None
    brams: float | None


UNKNOWN_AREA = Area(None, None, None, None, None)


def sum_areas(areas: Iterable[Area]) -> Area:
    columns: Iterable[Any] = zip(*areas, strict=True)
    return Area(*(None if None in column else sum(column) for column in columns))
