"""The resources that a design takes, by name."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, Self, TypeAlias

Resources: TypeAlias = Mapping[str, float | None]
"""An amount for each resource's name. None is unknown, never zero."""

UNITS = {
    "luts": "LUTs",
    "ffs": "flip-flops",
    "slices": "slices",
    "dsps": "DSP blocks",
    "brams": "block RAMs",
    "kge": "kGE",
    "um2": "µm²",
    "memory_bits": "memory bits",
}
"""Every resource of any technology, in words."""


class _FpgaResources(NamedTuple):
    luts: int | None
    ffs: int | None
    slices: int | None
    dsps: int | None
    brams: float | None


class Area(_FpgaResources):
    """A design's resources, each an attribute. One that its technology lacks is None.

    It is also the tuple of the five resources of an FPGA, which users' programs unpack.
    """

    _further: Resources = MappingProxyType({})

    @classmethod
    def of(cls, resources: Mapping[str, Any]) -> Self:
        """From the amounts by name."""
        area = cls(*map(resources.get, cls._fields))
        area._further = {name: resources[name] for name in resources if name not in cls._fields}
        return area

    def _asdict(self) -> dict[str, Any]:
        return {**super()._asdict(), **self._further}

    def __getattr__(self, name: str) -> float | None:
        if name not in UNITS:
            raise AttributeError(f"an area has no {name!r}, but {', '.join(UNITS)}")
        return self._further.get(name)

    def __repr__(self) -> str:
        return f"Area({', '.join(f'{name}={used}' for name, used in self._asdict().items())})"

    def known(self) -> dict[str, float]:
        """The amounts that are not None."""
        return {name: amount for name, amount in self._asdict().items() if amount is not None}


UNKNOWN_AREA = Area.of({})


def sum_areas(areas: Iterable[Area]) -> Area:
    """The total of some parts. A resource is unknown if it is unknown for any of them."""
    parts = [area._asdict() for area in areas]
    columns = {name: [part[name] for part in parts] for name in (parts[0] if parts else ())}
    return Area.of(
        {
            name: None if None in column else round(sum(column), 6)
            for name, column in columns.items()
        }
    )
