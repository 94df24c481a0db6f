from pathlib import Path

import click

from isosim.cli import options
from isosim.errors import CheckError


@click.command("synth")
@options.directory
@options.as_json
def command(directory: Path, as_json: bool) -> None:
    """Synthesise an export with Yosys, beside the estimate."""
    from isosim.cli import output, reports
    from isosim.experiments.exports.verilog_checks import synth

    done = synth(directory)
    if as_json:
        areas = {"area": done.area._asdict(), "estimate": done.estimate._asdict()}
        basis = {"area": "synthesised", "estimate": "estimated"}
        output.print_json(vars(done) | areas | {"basis": basis})
    else:
        header = ("", "Synthesised (Yosys)", "Estimated (for Vivado)")
        rows = zip(done.area._fields, done.area, done.estimate, strict=True)
        output.print_table(header, rows, done.tool)
        reports.print_notes(done.notes)
    if done.latches:
        raise CheckError(f"Yosys inferred {done.latches} latches")
