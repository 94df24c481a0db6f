"""`isosim power`."""

from pathlib import Path
from typing import Any

import click

from isosim.cli import options


@click.command("power")
@options.directory
@click.option(
    "--windows", type=int, metavar="N", help="Simulate about N of the run's cycles. Default: 8192."
)
@click.option("--seed", type=int, help="Draws those cycles. Default: 0.")
@options.timeout
@options.as_json
def command(directory: Path, as_json: bool, **choices: Any) -> None:
    """Measure an export's energy on its gates, beside the estimate."""
    from isosim.cli import measurements
    from isosim.experiments.exports.metering import power

    given = {name: value for name, value in choices.items() if value is not None}
    measurements.print_power(power(directory, **given), as_json)
