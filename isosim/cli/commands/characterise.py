"""`isosim characterise`: measures cores on one device, and fits its family to them."""

from pathlib import Path
from typing import Any

import click

from isosim.cli import options


@click.command("characterise")
@click.option(
    "--device",
    "devices",
    required=True,
    multiple=True,
    help="A name such as sg13g2, a Liberty file (repeat it for several), or {liberty: ...}.",
)
@click.option(
    "--out", type=options.PATH, required=True, help="The fit, for the design key `calibration`."
)
@click.option("--table", type=options.PATH, help="Also write each core's figures, as CSV.")
@click.option("--designs", type=options.PATH, help="A CSV file of design keys, in place of ours.")
@click.option("--machine", default="systolic", help="Whose list of ours. Default: systolic.")
@click.option(
    "--work",
    type=options.PATH,
    metavar="DIR",
    help="Holds the exports. Default: NAME-cores, for --out NAME.json.",
)
@options.seeds
@options.timeout
@options.jobs
@click.option("--cosim/--no-cosim", default=True, help="Check each core in Verilator first.")
@options.energy
@options.as_json
def command(devices: tuple[str, ...], out: Path, as_json: bool, **choices: Any) -> None:
    """Measure cores on a device or a cell library, and fit its model. Running it again resumes."""
    from dataclasses import asdict

    from isosim.cli import measurements, output
    from isosim.experiments.calibration.characterising import characterise
    from isosim.experiments.config.documents import parse_setting

    device: Any = devices if devices[1:] else devices[0]
    if devices[0].startswith("{") and not devices[1:]:
        _, device = parse_setting(f"device={device}", "--device")
    with output.progress_bar("Measuring", kept="designs") as progress:
        done = characterise(device, out=out, progress=progress, **choices)
    if as_json:
        output.print_json(asdict(done) | {"work": str(done.work)})
    elif done.calibration:
        measurements.print_fits(done.calibration.models)
    if done.calibration:
        click.echo(f"Wrote {out}. The cores are in {done.work}", err=True)
    measurements.raise_failures(done.failures, len(done.measured))
