"""Which names a user may give to a Verilog module."""

import re
from importlib.resources import files

from isosim.errors import InputError
from isosim.models.technologies.devices import Device

DEFAULT_TOP = "isogeny_core"


def check_top_name(top: str, device: Device | None = None, role: str = "top-level name") -> None:
    """Refuses a name that a tool could not tell from one of its own, or from a library's cell."""
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,99}", top):
        raise InputError(
            f"{role} {top!r}: use up to 100 letters, digits and underscores, and no digit first"
        )
    if top in _names("keywords.txt"):
        raise InputError(f"{role} {top!r} is a SystemVerilog keyword")
    has_library = device and device.liberty and all(file.is_file() for file in device.files)
    cells = device.library().cells if device and has_library else ()
    if top in _names("primitives.txt") or top in cells:
        raise InputError(f"{role} {top!r} is that of an FPGA's primitive or a library's cell")
    if top.lower().startswith("isosim_"):
        raise InputError(f"{role} {top!r}: isosim_ is the prefix of the core's own modules")


def _names(file_name: str) -> list[str]:
    return (files(__package__) / file_name).read_text(encoding="ascii").split()
