"""`isosim calibrate`: refits the models, and prints their coefficients and errors."""

from dataclasses import asdict
from pathlib import Path

import click

from isosim.cli import measurements, options


@click.command("calibrate")
@click.argument("results", type=options.PATH, nargs=-1, metavar="[SOURCE]...")
@click.option("--out", type=options.PATH, help="Write the fit, for the design key `calibration`.")
@click.option("--machine", help="Refit this machine alone.")
@options.as_json
def command(
    results: tuple[Path, ...], out: Path | None, machine: str | None, as_json: bool
) -> None:
    """Refit area, clock and overheads to published results, and area and clock to your own.

    A SOURCE is a CSV file, an export that was measured, or a sweep that was confirmed.
    """
    from isosim.cli.output import print_json, print_table
    from isosim.experiments.calibration.calibrating import calibrate
    from isosim.experiments.reproductions.refitting import design_keys_among, refitted_overheads

    calibration = calibrate(results, machine=machine, out=out)
    overheads = refitted_overheads(machine)
    keys = design_keys_among(overheads)
    if as_json:
        print_json(asdict(calibration) | {"keys": keys, "overheads": overheads})
        return
    measurements.print_fits(calibration.models)
    for name, fitted in overheads.items():
        settable = keys.get(name, {})
        overhead_rows = (
            (overhead, cycles, "design key" if overhead in settable else "constant of the model")
            for overhead, cycles in fitted.items()
        )
        print_table(("Overhead", "Fitted cycles", "Is a"), overhead_rows, name)
    click.echo("Fitted to: " + "; ".join(calibration.sources))
