"""`isosim pareto`: a stored sweep's front, as text, JSON or a table for a paper."""

from pathlib import Path
from typing import Any

import click

from isosim.cli import options
from isosim.errors import InputError


@click.command("pareto")
@options.front
@click.option(
    "--format",
    "form",
    type=click.Choice(["csv", "markdown", "latex"], case_sensitive=False),
    help="Default: that of --out's suffix, or else plain text.",
)
@click.option("--out", type=options.PATH, help="Write a .csv, .md or .tex file.")
@click.option(
    "--columns",
    metavar="NAME,...",
    help="Figures, design keys, and id, design, source, problem or extrapolated.",
)
@click.option("--published", is_flag=True, help="Add the published designs of the same problem.")
@options.tolerance
@options.as_json
def command(
    x: str | None, y: str | None, form: str | None, out: Path | None, as_json: bool, **view: Any
) -> None:
    """Print a sweep's Pareto front, or write it as CSV, Markdown or LaTeX."""
    from isosim.cli import fronts
    from isosim.experiments.config.outputs import check_outputs
    from isosim.experiments.results.front import load_sweep
    from isosim.experiments.results.front_tables import pareto_table
    from isosim.experiments.results.table_formats import SUFFIXES
    from isosim.writing import write_whole

    if as_json and (form or out):
        raise InputError("--json goes with neither --format nor --out")
    if out and not (form := form or SUFFIXES.get(out.suffix.lower())):
        raise InputError(f"{out}: end the name in {', '.join(SUFFIXES)}, or give --format")
    choices = {name: view.pop(name) for name in ("columns", "published", "tolerance")}
    swept = load_sweep(**view)
    check_outputs([out], *(row["design"] for row in swept.rows))
    if form is None:
        fronts.print_front(swept, view["directory"], swept.objectives(x, y), as_json, **choices)
    elif out is None:
        click.echo(pareto_table(swept, form, x=x, y=y, **choices), nl=False)
    else:
        write_whole(out, pareto_table(swept, form, x=x, y=y, **choices))
        click.echo(f"Wrote {out}", err=True)
