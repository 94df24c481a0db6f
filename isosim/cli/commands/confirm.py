"""`isosim confirm`: measures a sweep's front, and prints it beside the estimates."""

from pathlib import Path
from typing import Any

import click

from isosim.cli import options


@click.command("confirm")
@options.front
@click.option(
    "--point",
    "points",
    multiple=True,
    metavar="ID",
    help="In place of the front: an id, fastest, smallest, least-energy or best-area-time. "
    "May be repeated.",
)
@click.option("--all", "all_points", is_flag=True, help="Every feasible point, not just the front.")
@options.seeds
@options.timeout
@options.jobs
@options.energy
@options.as_json
def command(directory: Path, as_json: bool, **choices: Any) -> None:
    """Export, co-simulate and measure a sweep's front. Running it again resumes."""
    from isosim.cli import fronts, measurements, output
    from isosim.experiments.exports.confirming import confirm
    from isosim.experiments.results.measured_front import compared_front

    with output.progress_bar("Confirming", kept="designs") as progress:
        done = confirm(directory, progress=progress, **choices)
    objectives = done.sweep.objectives(choices["x"], choices["y"])
    if as_json:
        shown = compared_front(done.sweep, objectives, done.confirmed)
        output.print_json({"confirmed": done.confirmed, "failures": done.failures, "points": shown})
    else:
        fronts.print_front(done.sweep, directory, objectives, as_json=False, also=done.confirmed)
    measurements.raise_failures(done.failures, len(done.confirmed))
