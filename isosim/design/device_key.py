"""The design key `device`: a name, the user's own capacities, or a library of standard cells."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, model_validator

from isosim.design.keys import Keys, expected, key
from isosim.errors import InputError
from isosim.models.technologies.devices import UNNAMED_FAMILY, Device, named_devices
from isosim.models.technologies.liberty import read_library

ACCEPTS = (
    f"{', '.join(named_devices())}, standard cells as {{liberty: FILE}}, or capacities such as "
    "{luts: 63400, ffs: 126800, slices: 15850, dsps: 240, brams: 135, family: artix7}"
)


class Capacities(Keys):
    """An FPGA of the user's own. A resource that is left out has no limit."""

    name: str = "the device"
    family: Literal["virtex7", "artix7", "ultrascale+", "ecp5"] = "virtex7"
    luts: int | None = key(None, "LUTs", ge=0)
    ffs: int | None = key(None, "Flip-flops", ge=0)
    slices: int | None = key(None, "Slices, or CLBs on UltraScale+", ge=0)
    dsps: int | None = key(None, "Hard multipliers", ge=0)
    brams: float | None = key(None, "Block RAMs: of 36 kbit, or of 18 kbit on the ECP5", ge=0)
    family_assumed: bool | None = key(None, "isosim sets it if no family was given")

    @model_validator(mode="before")
    @classmethod
    def _mark_assumed_family(cls, given: object) -> object:
        """A stored design lists every key, so it must say that this one was a default."""
        if isinstance(given, Mapping) and "family" not in map(str.lower, map(str, given)):
            return {**given, "family_assumed": True}
        return given

    def device(self) -> Device:
        """Without a `family`, it is taken for a Virtex-7, and its results say so."""
        capacity = self.model_dump(exclude={"name", "family", "family_assumed"}, exclude_none=True)
        is_assumed = self.family_assumed and self.family == "virtex7"
        return Device(self.name, UNNAMED_FAMILY if is_assumed else self.family, capacity)


class CellLibrary(Keys):
    """A library of standard cells of the user's own."""

    liberty: str = key(..., "The Liberty file", "a file's path")
    gate_area: float | None = key(
        None, "One gate equivalent. The default is the smallest NAND's area", "a number", gt=0
    )

    def device(self) -> Device:
        """Reads the file."""
        path = Path(self.liberty).absolute()
        library = read_library(path)
        gate_area = self.gate_area or library.gate_area
        if not gate_area:
            raise InputError(f"{path} has no two-input NAND with an area; give gate_area beside it")
        return Device(
            path.name,
            library.family,
            capacity={},
            liberty=str(path),
            gate_area=gate_area,
            buffer_name=library.buffer_name,
        )


def _by_shape(value: object) -> object:
    """Picks the kind of mapping here, so that an error speaks of that kind alone."""
    if not isinstance(value, Mapping) or "liberty" not in value:
        return value
    try:
        library = CellLibrary.parse(value)
        library.device()
    except InputError as error:
        raise ValueError(str(error)) from None
    return library


def _canonical(value: str | Capacities | CellLibrary) -> str | Capacities | CellLibrary:
    if not isinstance(value, str):
        return value
    if value.lower() not in named_devices():
        raise ValueError(expected(ACCEPTS, value))
    return value.lower()


DeviceKey = Annotated[
    str | Capacities | CellLibrary, BeforeValidator(_by_shape), AfterValidator(_canonical)
]


def identity_of(dumped: object) -> object:
    """What a design's id covers of the key's value. `family_assumed` is no part of the hardware."""
    if not isinstance(dumped, Mapping):
        return dumped
    return {name: value for name, value in dumped.items() if name != "family_assumed"}


def device_of(value: str | Capacities | CellLibrary) -> Device:
    """The device that the key's value stands for."""
    return named_devices()[value] if isinstance(value, str) else value.device()
