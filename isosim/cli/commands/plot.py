from pathlib import Path

import click

from isosim.cli import options


@click.command("plot")
@options.directory
@click.option("--out", type=options.PATH, required=True, help="A PNG, SVG or PDF file.")
@options.x_axis
@options.y_axis
def command(directory: Path, out: Path, x: str | None, y: str | None) -> None:
    """Draw a sweep's Pareto front."""
    from isosim.experiments.plotting import plot

    plot(directory, out, x=x, y=y)
    click.echo(f"Wrote {out}", err=True)
