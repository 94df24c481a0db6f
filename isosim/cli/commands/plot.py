"""`isosim plot`: a stored sweep's front as a figure."""

from pathlib import Path
from typing import Any

import click

from isosim.cli import fronts, options


@click.command("plot")
@fronts.front_options
@click.option("--out", type=options.PATH, required=True, help="A PNG, SVG or PDF file.")
@click.option(
    "--log",
    type=click.Choice(["x", "y", "xy", "none"], case_sensitive=False),
    help="The logarithmic axes, over the config's.",
)
@click.option("--published/--no-published", default=True, help="Overlay the published designs.")
@click.option("--crop/--no-crop", default=True, help="Leave out what lies far from the front.")
def command(
    out: Path,
    x: str | None,
    y: str | None,
    log: str | None,
    published: bool,
    crop: bool,
    **view: Any,
) -> None:
    """Draw a sweep's Pareto front."""
    from isosim.experiments.figures.plotting import plot

    sides = "" if log == "none" else log
    plot(fronts.open_sweep(**view), out, x=x, y=y, log=sides, published=published, crop=crop)
    click.echo(f"Wrote {out}", err=True)
