"""Which names a user may give to a Verilog module."""

import re
from importlib.resources import files
from pathlib import Path

from isosim.errors import InputError
from isosim.models.technologies.devices import Device
from isosim.models.technologies.liberty import read_library


def check_top_name(top: str, device: Device | None = None, role: str = "top-level name") -> None:
    """Refuses a name that a tool could not tell from one of its own, or from a library's cell."""
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,99}", top):
        raise InputError(
            f"{role} {top!r}: use up to 100 letters, digits and underscores, and no digit first"
        )
    if top in _names("keywords.txt"):
        raise InputError(f"{role} {top!r} is a SystemVerilog keyword")
    library = Path(device.liberty) if device and device.liberty else None
    cells = read_library(library).cell_names if library and library.is_file() else ()
    if top in _names("primitives.txt") or top in cells:
        raise InputError(f"{role} {top!r} is that of an FPGA's primitive or a library's cell")
    if top.lower().startswith("isosim_"):
        raise InputError(f"{role} {top!r}: isosim_ is the prefix of the core's own modules")


def _names(file_name: str) -> list[str]:
    return (files(__package__) / file_name).read_text(encoding="ascii").split()
