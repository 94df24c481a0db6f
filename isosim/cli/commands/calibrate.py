from dataclasses import asdict
from pathlib import Path

import click

from isosim.cli import options


@click.command("calibrate")
@click.argument("results", type=options.PATH, nargs=-1, metavar="[CSV]...")
@click.option("--out", type=options.PATH, help="Write the fit, for the design key `calibration`.")
@click.option("--machine", help="Refit this machine alone.")
@options.as_json
def command(
    results: tuple[Path, ...], out: Path | None, machine: str | None, as_json: bool
) -> None:
    """Refit area and clock to the published results, and to your own."""
    from isosim.cli.output import Percent, print_json, print_table, show
    from isosim.experiments.calibration.calibrating import calibrate
    from isosim.experiments.reproductions.refitting import refitted_keys

    calibration = calibrate(results, machine=machine, out=out)
    keys = refitted_keys(machine)
    if as_json:
        print_json(asdict(calibration) | {"keys": keys})
        return
    rows = (
        (
            model,
            figure,
            Percent.of(fit.error),
            ", ".join(f"{name} {show(value)}" for name, value in fit.coefficients.items()),
        )
        for model, fits in calibration.models.items()
        for figure, fit in fits.items()
    )
    print_table(("Model", "Figure", "Largest error when left out", "Coefficients"), rows)
    for name, values in keys.items():
        print_table(("Design key", "Fitted default"), values.items(), name)
    click.echo("Fitted to: " + "; ".join(calibration.sources))
