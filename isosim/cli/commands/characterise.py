from pathlib import Path

import click

from isosim.cli import options


@click.command("characterise", hidden=True)
@click.option("--out", type=options.PATH, required=True, help="The CSV file to write.")
def command(out: Path) -> None:
    """Measure our Verilog modules with Yosys, for the package's own table. Takes minutes."""
    from isosim.experiments.calibration.modules import measure_modules

    measure_modules(out)
