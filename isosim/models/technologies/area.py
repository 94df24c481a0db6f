"""The resources that a design takes, by name."""

from collections.abc import Iterable, Mapping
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
    "rom_kge": "kGE of ROM",
    "ram_kge": "kGE of RAM",
    "total_kge": "kGE with memories",
}
"""Every resource of any technology, in words."""
FPGA_RESOURCES = ("luts", "ffs", "slices", "dsps", "brams")


class Area(NamedTuple):
    """A design's resources. One that is unknown, or that its technology lacks, is None."""

    luts: int | None = None
    ffs: int | None = None
    slices: int | None = None
    dsps: int | None = None
    brams: float | None = None
    kge: float | None = None
    um2: int | None = None
    memory_bits: int | None = None
    rom_kge: float | None = None
    ram_kge: float | None = None
    total_kge: float | None = None

    @classmethod
    def of(cls, resources: Mapping[str, Any]) -> Self:
        """From the amounts by name."""
        return cls._make(map(resources.get, cls._fields))

    def as_dict(self) -> dict[str, Any]:
        """As JSON holds it. An area in LUTs leaves out what only standard cells have."""
        names = self._fields if self.luts is None else FPGA_RESOURCES
        return {name: getattr(self, name) for name in names}

    def known(self) -> dict[str, float]:
        """The amounts that are not None."""
        return {name: amount for name, amount in self._asdict().items() if amount is not None}


UNKNOWN_AREA = Area()


def sum_areas(areas: Iterable[Area]) -> Area:
    """The total of some parts. A resource is unknown if it is unknown for any of them."""
    columns: Iterable[tuple[Any, ...]] = zip(*areas, strict=True)
    totals: list[Any] = [None if None in column else round(sum(column), 6) for column in columns]
    return Area(*totals)
