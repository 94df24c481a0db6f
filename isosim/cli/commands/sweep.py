"""`isosim sweep`: simulates a space with a progress bar, or forecasts how long that takes."""

from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from isosim.cli import options
from isosim.errors import CheckError

if TYPE_CHECKING:
    from isosim.experiments.sweeps.forecasting import Forecast


@click.command("sweep")
@click.argument("file", type=options.PATH)
@click.option("--out", type=options.PATH, metavar="DIR", help="The sweep's folder.  [required]")
@options.jobs
@options.cluster
@click.option("--dry-run", is_flag=True, help="Count the points and estimate the time.")
@options.overrides
@options.seed
@options.samples
@options.as_json
def command(
    file: Path, out: Path | None, cluster: str | None, dry_run: bool, as_json: bool, **choices: Any
) -> None:
    """Simulate every design of a space, and find its front. Running it again resumes."""
    from isosim.cli import fronts, output
    from isosim.experiments.sweeps import forecasting, sweeping

    if dry_run and as_json:
        output.print_json(asdict(forecasting.dry_run(file, out, **choices)))
        return
    if dry_run:
        _print_duration(forecasting.dry_run(file, out, counted=_print_count, **choices))
        return
    if out is None:
        raise click.UsageError("Missing option '--out'.")
    with output.progress_bar("Simulating", kept="points") as progress:
        swept = sweeping.sweep(file, out, cluster=cluster, progress=progress, **choices)
    fronts.print_front(swept, out, swept.objectives(), as_json)
    click.echo(f"Wrote results.csv, pareto.png, report.html and manifest.yaml in {out}", err=True)
    if failures := fronts.failures(swept):
        raise CheckError(failures)


def _print_count(count: "Forecast") -> None:
    if count.stored is None:
        click.echo(f"The search simulates at most {count.points:,} points.")
        return
    shares = f"{count.stored:,} in the store, {count.waiting:,} to simulate"
    click.echo(f"{count.points:,} points: {shares}.")
    if not count.exact:
        click.echo(
            "In a space this large, a repeated design is counted each time, and the number in the "
            "store is estimated from a sample."
        )


def _print_duration(forecast: "Forecast") -> None:
    if forecast.sampled:
        duration = timedelta(seconds=max(round(forecast.seconds), 1))
        click.echo(
            f"About {duration} (h:mm:ss) with --jobs {forecast.workers}, "
            f"from timing {forecast.sampled} points here."
        )
