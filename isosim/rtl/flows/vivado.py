"""Reads the reports of a place and route that the user ran with Vivado."""

import re
from pathlib import Path
from typing import NamedTuple

from isosim.errors import InputError
from isosim.models.technologies.area import Area
from isosim.rtl.flows.flow import Measurement

UTILISATION, TIMING = "utilization.txt", "timing.txt"
"""As the export's script names them."""
_FAMILIES = {
    r"7v": "virtex7",
    r"7a|7s|7z0(07|1\d|20)": "artix7",
    r"zu|[akv]u\d+p": "ultrascale+",
}
"""By how a part's name starts, after its `xc`. The small Zynqs have the Artix-7's logic."""


class VivadoRun(NamedTuple):
    """What a pair of reports says."""

    part: str
    family: str
    measurement: Measurement


def read_reports(folder: Path) -> VivadoRun:
    """The clock is the one at which the worst slack would be zero."""
    from edalize.vivado_reporting import VivadoReporting  # type: ignore[import-untyped]

    for name in (UTILISATION, TIMING):
        if not (folder / name).is_file():
            raise InputError(f"{folder / name} is missing; synth/vivado.tcl writes both reports")
    text = (folder / UTILISATION).read_text("utf-8", errors="replace")
    header = dict(re.findall(r"^\| (\w[\w ]*?) +: (.*?)\s*$", text, re.MULTILINE))
    try:
        tables = VivadoReporting.report_resources(str(folder / UTILISATION))
        summary = VivadoReporting.report_summary(
            tables, VivadoReporting.report_timing(str(folder / TIMING))
        )
        # The summary leaves the slices out. They head the table of the logic's distribution.
        (packed,) = (tables[name] for name in tables if name.endswith("Logic Distribution"))
        resources = {
            "luts": int(summary["lut"]),
            "ffs": int(summary["reg"]),
            "slices": int(packed["Used"].iloc[0]),
            "dsps": int(summary["dsp"]),
            "brams": float(summary["blkmem"]),
        }
        clock = round(min(mhz for mhz in summary["fmax"].values() if mhz), 2)
        part, version = header["Device"], header["Tool Version"].partition(" (")[0]
    except Exception as error:  # Edalize's parsers have no exception of their own.
        raise InputError(
            f"{folder}: these are not Vivado's reports of a placed design with a clock "
            f"({type(error).__name__}: {error})"
        ) from None
    return VivadoRun(part, _family(part), Measurement("routed", version, Area.of(resources), clock))


def _family(part: str) -> str:
    for pattern, family in _FAMILIES.items():
        if re.match(pattern, part.removeprefix("xc")):
            return family
    raise InputError(f"the part {part} is of none of the families {', '.join(_FAMILIES.values())}")
