"""Where measured designs come from: CSV files, exports, and the tables that come with isosim."""

from pathlib import Path

from isosim.errors import InputError
from isosim.experiments.exports import export_record
from isosim.experiments.exports.measuring import device_in, kept_measurement
from isosim.experiments.results.implementations import Implementation, read_implementations
from isosim.models.technologies.fitting import known_figures
from isosim.registry import package_files
from isosim.rtl.flows import vivado


def shipped() -> list[Implementation]:
    """What we measured of our own Verilog."""
    tables = package_files("machines/*/measured/*.csv")
    return [row for table in tables for row in read_implementations(table)]


def read_source(path: Path) -> list[Implementation]:
    """The measured designs in a CSV file or in an export's folder."""
    if not path.is_dir():
        return read_implementations(path)
    return [_from_export(path)]


def _from_export(directory: Path) -> Implementation:
    record = export_record.read_verilog_record(directory)
    device, keys = device_in(record), dict(record.design)
    if device.technology.flow == "xilinx":
        # Yosys's counts are not Vivado's, which are what the Xilinx models estimate.
        run = vivado.read_reports(directory / "build")
        if run.family != device.family:  # The script takes another part as its argument.
            if run.family == "ultrascale+" or device.family == "ultrascale+":
                raise InputError(
                    f"{directory}: its Verilog is tiled for {device.name}, and the reports are of "
                    f"{run.part}; export it for a device of that family"
                )
            keys["device"] = {"name": run.part, "family": run.family}
        tool = run.measurement.tool
        figures = known_figures(run.measurement.area, run.measurement.clock_mhz)
    elif kept := kept_measurement(directory, record):
        tool, figures = kept.tool, kept.figures
    else:
        command = "synth" if device.liberty else "route"
        raise InputError(
            f"{directory} is not measured as it now stands; run isosim {command} on it"
        )
    return Implementation(
        str(directory), f"{directory.resolve().name}, by {tool}", "", "", "", keys, figures
    )
