"""`isosim calibrate`: refits the models, and prints their coefficients and errors."""

from dataclasses import asdict
from pathlib import Path

import click

from isosim.cli import options


@click.command("calibrate")
@click.argument("results", type=options.PATH, nargs=-1, metavar="[SOURCE]...")
@click.option("--out", type=options.PATH, help="Write the fit, for the design key `calibration`.")
@click.option("--machine", help="Refit this machine alone.")
@options.as_json
def command(
    results: tuple[Path, ...], out: Path | None, machine: str | None, as_json: bool
) -> None:
    """Refit area, clock and overheads to published results, and with energy to your own.

    A SOURCE is a CSV file, an export that was measured, or a sweep that was confirmed.
    """
    from isosim.cli import measurements, output
    from isosim.experiments.calibration.calibrating import calibrate
    from isosim.experiments.reproductions.refitting import refitted_overheads

    calibration = calibrate(results, machine=machine, out=out)
    overheads = refitted_overheads(machine)
    if as_json:
        output.print_json(asdict(calibration) | {"keys": overheads, "overheads": overheads})
        return
    measurements.print_fits(calibration.models)
    for name, fitted in overheads.items():
        output.print_table(("Design key", "Fitted cycles"), fitted.items(), name)
    click.echo("Fitted to: " + "; ".join(calibration.sources))
