"""`isosim plot`: a stored sweep's front as a figure."""

from pathlib import Path
from typing import Any

import click

from isosim.cli import options


@click.command("plot")
@options.front
@click.option("--out", type=options.PATH, required=True, help="A PNG, SVG or PDF file.")
@click.option(
    "--log",
    type=click.Choice(["x", "y", "xy", "none"], case_sensitive=False),
    help="The logarithmic axes, over the config's.",
)
@click.option("--published/--no-published", default=True, help="Overlay the published designs.")
@click.option("--crop/--no-crop", default=True, help="Leave out what lies far from the front.")
@options.tolerance
@click.option(
    "--width",
    default="two-column",
    show_default=True,
    help="one-column, two-column, or a length such as 122mm.",
)
@click.option(
    "--colour", "--color", metavar="KEY", help="What colour stands for. Default: machine."
)
@click.option("--shape", metavar="KEY", help="What shape stands for. Default: machine.")
@click.option("--labels", metavar="KEY,...|none", help="The design keys that the labels give.")
@click.option(
    "--caption",
    type=options.PATH,
    help="A .tex or .txt file that takes the title and the notes out of the figure.",
)
def command(directory: Path, out: Path, log: str | None, **choices: Any) -> None:
    """Draw a sweep's Pareto front."""
    from isosim.experiments.figures.plotting import plot
    from isosim.experiments.results.front import load_sweep

    view = {name: choices.pop(name) for name in ("problem", "shared_front", "weights")}
    swept = load_sweep(directory, **view)
    plot(swept, out, log="" if log == "none" else log, **choices)
    written = f"{out} and {choices['caption']}" if choices["caption"] else out
    click.echo(f"Wrote {written}", err=True)
