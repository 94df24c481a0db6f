"""`isosim synth`."""

from pathlib import Path

import click

from isosim.cli import options


@click.command("synth")
@options.directory
@options.timeout
@options.as_json
def command(directory: Path, timeout: float | None, as_json: bool) -> None:
    """Synthesise an export with Yosys, beside the estimate."""
    from isosim.cli import measurements
    from isosim.experiments.exports.measuring import synth

    measurements.print_measured(synth(directory, timeout=timeout), as_json)
