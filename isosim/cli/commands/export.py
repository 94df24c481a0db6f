"""The command `isosim export`."""

from pathlib import Path
from typing import Any

import click

from isosim.cli import options


@click.command("export")
@click.argument("source", type=options.PATH, required=False, metavar="[FILE|DIR]")
@click.option("--out", type=options.PATH, required=True, metavar="DIR", help="The export's folder.")
@click.option(
    "--point",
    help="From a sweep: an id, fastest, smallest, least-energy or best-area-time (default).",
)
@click.option("--top", default="isogeny_core", show_default=True, help="The top module's name.")
@click.option("--bus", metavar="axi-lite", help="Add an AXI4-Lite wrapper and a C driver.")
@click.option(
    "--prefix", metavar="NAME", help="Start the driver's names with this, to link several."
)
@click.option("--image-only", is_flag=True, help="Write the ROM words and the listing alone.")
@options.overrides
@options.inputs
@options.seed
@options.as_json
def command(source: Path | None, as_json: bool, **choices: Any) -> None:
    """Write one design as Verilog, with its test bench and scripts."""
    from isosim.cli import output, reports
    from isosim.experiments.exports.exporting import export

    written = export(source, **choices)
    result = written.result
    if as_json:
        output.print_json(result.as_dict() | {"files": written.files, "notes": written.notes})
    else:
        click.echo(
            f"Wrote {written.directory}, whose design.yaml has the design. "
            f"{result.problem} takes {result.cycles:,} cycles (simulated)."
        )
        reports.print_notes(written.notes)
    reports.warn_of_misfit(result)
