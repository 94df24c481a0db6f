"""The design key `device`: a name, or the user's own capacities."""

from typing import Annotated, Literal

from pydantic import AfterValidator

from isosim.design.keys import Keys, expected, key
from isosim.models.technologies.area import Area
from isosim.models.technologies.devices import Device, named_devices

ACCEPTS = (
    f"{', '.join(named_devices())}, or capacities such as "
    "{luts: 63400, ffs: 126800, slices: 15850, dsps: 240, brams: 135, family: artix7}"
)


class Capacities(Keys):
    """A resource that is left out has no limit."""

    name: str = "the device"
    family: Literal["virtex7", "artix7"] = "virtex7"
    luts: int | None = key(None, "LUTs", ge=0)
    ffs: int | None = key(None, "Flip-flops", ge=0)
    slices: int | None = key(None, "Slices", ge=0)
    dsps: int | None = key(None, "DSP48E1 blocks", ge=0)
    brams: float | None = key(None, "36 kbit block RAMs", ge=0)


def _canonical(value: str | Capacities) -> str | Capacities:
    if not isinstance(value, str):
        return value
    if value.lower() not in named_devices():
        raise ValueError(expected(ACCEPTS, value))
    return value.lower()


DeviceKey = Annotated[str | Capacities, AfterValidator(_canonical)]


def device_of(value: str | Capacities) -> Device:
    if isinstance(value, str):
        return named_devices()[value]
    return Device(value.name, value.family, Area(*(getattr(value, one) for one in Area._fields)))
