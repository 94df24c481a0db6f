"""The design key `device`: a name, the user's own capacities, or a library of standard cells."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from isosim.design.keys import Keys, expected, key, validating
from isosim.errors import InputError
from isosim.models.technologies.clock_gates import clock_gate_among
from isosim.models.technologies.devices import (
    BUILT_IN_LIBRARIES,
    UNNAMED_FAMILY,
    Device,
    named_devices,
)
from isosim.models.technologies.liberty import read_library
from isosim.models.technologies.memories import Macro, Price, Shape, ihp_macros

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


class GivenMacro(Keys):
    """A memory macro of the user's own. With no `words` and `bits`, its figures are per bit."""

    um2: float = key(..., "Its area", "a number", gt=0)
    words: int = key(1, "Its depth", "an integer", ge=1)
    bits: int = key(1, "Its width", "an integer", ge=1)
    ports: Literal[1, 2] = key(2, "The addresses that it takes in one cycle")
    read_pj: float | None = key(None, "One read", "a number", ge=0)
    write_pj: float | None = key(None, "One write", "a number", ge=0)
    data_toggle_pj: float = key(0.0, "One input bit's change", "a number", ge=0)
    leakage_nw: float | None = key(None, "Its leakage", "a number", ge=0)
    access_ns: float | None = key(None, "From its clock to its output", "a number", gt=0)

    def macro(self) -> Macro:
        """The same figures."""
        price = Price._make(getattr(self, figure) for figure in Price._fields)
        return Macro(Shape(self.words, self.bits, self.ports), price)


def _several(value: object) -> object:
    return (value,) if isinstance(value, str | Mapping) else value


@validating()
def _macros(value: object) -> object:
    """Parses each here, so that an error names the figure."""
    value = _several(value)
    if not isinstance(value, list | tuple):
        return value
    return [GivenMacro.parse(one) if isinstance(one, Mapping) else one for one in value]


_Patterns = Annotated[tuple[str, ...], BeforeValidator(_several), Field(min_length=1)]
_Macros = Annotated[tuple[GivenMacro, ...], BeforeValidator(_macros), Field(min_length=1)]
_MACROS = "a macro such as {words: 256, bits: 32, um2: 96000}, or a list of them"


class CellLibrary(Keys):
    """A library of standard cells of the user's own, or a built-in one with other memories."""

    liberty: str | Annotated[tuple[str, ...], Field(min_length=1)] = key(
        ..., "The Liberty files, which may be gzipped", "a path, a list of paths, osu018 or sg13g2"
    )
    gate_area: float | None = key(
        None, "One gate equivalent. The default is the smallest NAND's area", "a number", gt=0
    )
    leave_out: _Patterns | None = key(
        None, "Cells that synthesis may not use", "a list of names, in which * stands for any text"
    )
    ram: _Macros | None = key(None, "The RAM macros. The default is IHP's, scaled", _MACROS)
    rom: _Macros | None = key(None, "The ROM macros. The default is gates", _MACROS)

    def device(self) -> Device:
        """Reads the files, unless it is a built-in library with all its cells."""
        names = (self.liberty,) if isinstance(self.liberty, str) else self.liberty
        paths = tuple(str(Path(name).absolute()) for name in names)
        unread = Device(Path(names[0]).name, family="", capacity={}, liberty=paths)
        device = BUILT_IN_LIBRARIES.get(str(self.liberty), unread)
        if device is unread or self.leave_out or self.gate_area:
            device = self._as_read(device._replace(leave_out=self.leave_out or ()))
        assert device.memories is not None
        memories = device.memories._replace(rom=tuple(one.macro() for one in self.rom or ()))
        if self.ram:
            ram = tuple(one.macro() for one in self.ram)
            memories = memories._replace(ram=ram, source="the macros that you gave", basis="given")
        return device._replace(memories=memories)

    def _as_read(self, device: Device) -> Device:
        library = read_library(device.files, device.leave_out)
        gate_area = self.gate_area or library.gate_area
        if not gate_area:
            raise InputError(
                f"{device.files[0]} has no two-input NAND with an area; list the library's other "
                "files too, or give gate_area beside it"
            )
        return device._replace(
            family=library.family,
            gate_area=gate_area,
            buffer_name=library.buffer_name,
            clock_gate=clock_gate_among(library.cells.values()),
            memories=ihp_macros(library.gate_area or gate_area, library.voltage),
            is_ready=library.is_ready,
        )


@validating()
def _by_shape(value: object) -> object:
    """Picks the kind of mapping here, so that an error speaks of that kind alone."""
    if not isinstance(value, Mapping) or "liberty" not in value:
        return value
    library = CellLibrary.parse(value)
    library.device()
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


def is_cells(value: str | Capacities | CellLibrary) -> bool:
    """Whether the key's value stands for standard cells. This reads no library."""
    return isinstance(value, CellLibrary) or device_of(value).technology.is_cells
