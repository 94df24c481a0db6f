from pathlib import Path
from typing import Any

import click

from isosim.cli import options
from isosim.errors import CheckError


@click.command("sweep")
@click.argument("file", type=options.PATH)
@click.option("--out", type=options.PATH, required=True, metavar="DIR", help="The sweep's folder.")
@click.option("--jobs", type=click.IntRange(min=1), help="Worker processes. Default: one a core.")
@options.overrides
@options.seed
@options.as_json
def command(
    file: Path,
    out: Path,
    jobs: int | None,
    overrides: dict[str, Any],
    seed: int | None,
    as_json: bool,
) -> None:
    """Simulate every design of a space, and find its front."""
    from isosim.cli.fronts import print_front
    from isosim.cli.output import progress_bar
    from isosim.experiments.sweeping import sweep

    with progress_bar("Simulating") as progress:
        swept = sweep(file, out, jobs=jobs, overrides=overrides, seed=seed, progress=progress)
    print_front(swept, swept.objectives(), as_json)
    if failed := [row for row in swept.rows if row["status"] == "failed"]:
        raise CheckError(f"{len(failed)} points failed; the first: {failed[0]['reason']}")
