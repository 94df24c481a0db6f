"""`isosim explore`: finds the front for a job and a device, and names its best designs."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from isosim.cli import options
from isosim.errors import CheckError

if TYPE_CHECKING:
    from isosim.experiments.exploration.leaders import Leader

_WIDTH = 100


@click.command("explore")
@options.config
@click.option("--out", type=options.PATH, required=True, metavar="DIR", help="The sweep's folder.")
@options.overrides
@click.option(
    "--limit",
    "limits",
    multiple=True,
    metavar="FIGURE=VALUE",
    callback=options.settings,
    help="The most that a design may use, as in dsps=100, or its least clock or throughput.",
)
@click.option(
    "--objective",
    "objectives",
    multiple=True,
    metavar="FIGURE",
    help="A figure of the front. May be repeated. Default: area and time.",
)
@click.option("--confirm", is_flag=True, help="Measure the leaders, refit, and search again.")
@options.seeds
@options.timeout
@options.jobs
@options.cluster
@options.seed
@options.samples
@options.as_json
def command(
    file: Path | None, out: Path, overrides: dict[str, Any], as_json: bool, **choices: Any
) -> None:
    """Find the best designs for a workload on a device. Running it again resumes."""
    from isosim.cli import fronts, measurements, output
    from isosim.experiments.config.loading import load_config
    from isosim.experiments.exploration.exploring import explore
    from isosim.experiments.results.misses import nearest_miss

    config = load_config(file, overrides)
    with output.progress_bar("Exploring", kept="steps") as progress:
        found = explore(config, out=out, progress=progress, **choices)
    swept, counts = found.sweep, found.counts
    if as_json:
        leaders = list(map(asdict, found.leaders))
        whole = {"front": swept.front(), "leaders": leaders, "counts": counts}
        miss = nearest_miss(out, swept.rows, swept.settings)
        output.print_json(whole | {"notes": found.notes + miss, "failures": found.failures})
    else:
        click.echo(
            f"Of {counts['offered']:,} designs on offer, {counts['forecast']:,} were forecast, "
            f"{counts['drafted']:,} drafted, and {counts['verified']:,} optimised and verified.\n"
        )
        also = [row["id"] for row in swept.rows if "measured" in row]
        cores = ["cores"] * any(row["design"].get("cores", 1) > 1 for row in swept.rows)
        figures = *swept.objectives(), "cycles", "clock_mhz", "extrapolated"
        columns = "id", "machine", *cores, *figures
        fronts.print_front(swept, out, swept.objectives(), False, columns=columns, also=also)
        for note in found.notes:
            click.echo(note)
        for leader in found.leaders:
            _print_leader(leader)
    click.echo(f"Wrote results.csv, pareto.png, report.html and manifest.yaml in {out}", err=True)
    if failures := fronts.failures(swept):
        raise CheckError(failures)
    measurements.raise_failures(found.failures, sum("measured" in row for row in swept.rows))
    if not found.leaders:
        raise CheckError("no design was found that fits the device and meets the limits")


def _print_leader(leader: "Leader") -> None:
    click.secho(f"\n{', '.join(leader.titles).capitalize()}: {leader.row['id']}", bold=True)
    keys = " ".join(f"{name}={str(value).lower()}" for name, value in leader.keys.items())
    for line in (*leader.figures, *leader.limits, f"Chosen keys: {keys}"):
        click.echo(click.wrap_text(line, _WIDTH, "  ", "    "))
    click.echo(f"  {leader.command}")
