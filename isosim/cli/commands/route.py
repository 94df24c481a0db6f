"""`isosim route`."""

from pathlib import Path

import click

from isosim.cli import options


@click.command("route")
@options.directory
@options.seeds
@options.timeout
@options.as_json
def command(directory: Path, seeds: int, timeout: float | None, as_json: bool) -> None:
    """Place and route an export, and name its critical path."""
    from isosim.cli import measurements
    from isosim.experiments.exports.measuring import route

    measurements.print_measured(route(directory, seeds=seeds, timeout=timeout), as_json)
