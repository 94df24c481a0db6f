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
    """Refit area, clock and overheads to published results, and area and clock to your own."""
    from isosim.cli.output import Percent, print_json, print_table, show
    from isosim.experiments.calibration.calibrating import calibrate
    from isosim.experiments.reproductions.refitting import design_keys_among, refitted_overheads

    calibration = calibrate(results, machine=machine, out=out)
    overheads = refitted_overheads(machine)
    keys = design_keys_among(overheads)
    if as_json:
        print_json(asdict(calibration) | {"keys": keys, "overheads": overheads})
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
    for name, fitted in overheads.items():
        settable = keys.get(name, {})
        overhead_rows = (
            (overhead, cycles, "design key" if overhead in settable else "constant of the model")
            for overhead, cycles in fitted.items()
        )
        print_table(("Overhead", "Fitted cycles", "Is a"), overhead_rows, name)
    click.echo("Fitted to: " + "; ".join(calibration.sources))
