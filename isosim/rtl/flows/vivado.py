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
    r"zu|[aksv]u\d+p|k2[46]|ux?\d": "ultrascale+",
}
"""By how a part's name starts, after its grade. The small Zynqs have the Artix-7's logic, and
UltraScale+ includes the Kria modules, such as `k26`, and the Alveo cards, such as `u250`."""
_GRADE = re.compile("^x[caq]")
"""Commercial, automotive or defence. Some reports leave it out."""
_PULSE_CHECK = re.compile(
    r"^(?:Min Period|Low Pulse Width|High Pulse Width) .*? ([\d.]+) +([\d.]+) +(-?[\d.]+) ",
    re.MULTILINE,
)
"""Its required time, its actual time and its slack."""


class VivadoRun(NamedTuple):
    """What a pair of reports says."""

    part: str
    family: str
    measurement: Measurement


def read_reports(folder: Path, top: str) -> VivadoRun:
    """The clock is the fastest that meets the setup and pulse-width checks of the module `top`."""
    from edalize.vivado_reporting import VivadoReporting  # type: ignore[import-untyped]

    for name in (UTILISATION, TIMING):
        if not (folder / name).is_file():
            raise InputError(f"{folder / name} is missing; synth/vivado.tcl writes both reports")
    texts = [(folder / name).read_text("utf-8", errors="replace") for name in (UTILISATION, TIMING)]
    header, timing_header = (
        dict(re.findall(r"^\| (\w[\w ]*?) +: (.*?)\s*$", text, re.MULTILINE)) for text in texts
    )
    try:
        tables = VivadoReporting.report_resources(str(folder / UTILISATION))
        timing = VivadoReporting.report_timing(str(folder / TIMING))
        summary = VivadoReporting.report_summary(tables, timing)
        # The summary leaves the slices out. They head the table of the logic's distribution.
        (packed,) = (tables[name] for name in tables if name.endswith("Logic Distribution"))
        resources = {
            "luts": int(summary["lut"]),
            "ffs": int(summary["reg"]),
            "slices": int(packed["Used"].iloc[0]),
            "dsps": int(summary["dsp"]),
            "brams": float(summary["blkmem"]),
        }
        slacks = timing["Design Timing Summary"].iloc[0]
        hold_slack, period = float(slacks["WHS(ns)"]), timing["Clock Summary"]["Period(ns)"].max()
        by_pulses = 1000 / _least_period(texts[1], float(period), float(slacks["WPWS(ns)"]))
        clock = round(min(by_pulses, min(filter(None, summary["fmax"].values()))), 2)
        part, version = header["Device"], header["Tool Version"].partition(" (")[0]
        # This report gives the speed grade apart, as in "-2LV  PRODUCTION 1.29".
        timed_part = timing_header["Device"] + timing_header["Speed File"][:2]
        modules = {header["Design"], timing_header["Design"]}
    except Exception as error:  # Edalize's parsers have no exception of their own.
        raise InputError(
            f"{folder}: these are not Vivado's reports of a placed design with a clock "
            f"({type(error).__name__}: {error})"
        ) from None
    if not _bare(part).startswith(_bare(timed_part)):
        fault = f"{UTILISATION} is of the part {part}, and {TIMING} of {timed_part}"
    elif others := ", ".join(modules - {top}):
        fault = f"a report is of the top module {others}, and the export's is {top}"
    elif hold_slack < 0:
        fault = f"the hold slack is {hold_slack} ns, so this layout works at no clock"
    else:
        measurement = Measurement("routed", version, Area.of(resources), clock)
        return VivadoRun(part, _family(part), measurement)
    raise InputError(f"{folder}: {fault}; run synth/vivado.tcl again")


def _least_period(report: str, period: float, worst_slack: float) -> float:
    """The shortest that the cells allow, such as a block RAM, however fast the paths are."""
    checks = [tuple(map(float, check)) for check in _PULSE_CHECK.findall(report)]
    if any(slack == worst_slack for _, _, slack in checks):
        return max(period * required / actual for required, actual, _ in checks)
    # A report without details does not say whether the slack is of a period or of half a one.
    return period - min(worst_slack, 2 * worst_slack)


def _bare(part: str) -> str:
    """The two reports differ in a part's grade and hyphens."""
    return _GRADE.sub("", part).replace("-", "")


def _family(part: str) -> str:
    for pattern, family in _FAMILIES.items():
        if re.match(pattern, _bare(part)):
            return family
    raise InputError(f"the part {part} is of none of the families {', '.join(_FAMILIES.values())}")
