from pathlib import Path

import click

from isosim.cli import options


@click.command("pareto")
@options.directory
@options.x_axis
@options.y_axis
@options.as_json
def command(directory: Path, x: str | None, y: str | None, as_json: bool) -> None:
    """Print a sweep's Pareto front."""
    from isosim.cli.fronts import print_front
    from isosim.experiments.front import load_sweep

    swept = load_sweep(directory)
    print_front(swept, swept.objectives(x, y), as_json)
