"""The command `isosim compare`."""

from typing import TYPE_CHECKING

import click

from isosim.cli import options

if TYPE_CHECKING:
    from isosim.experiments.explanation.comparing import FigureDifference


@click.command("compare")
@click.argument("a")
@click.argument("b")
@options.seed
@options.samples
@options.as_json
def command(a: str, b: str, seed: int | None, samples: int | None, as_json: bool) -> None:
    """Show two designs side by side. Each is a config, an export, or a sweep's point as DIR:ID."""
    from isosim.cli.output import Percent, print_json, print_table
    from isosim.cli.reports import print_notes
    from isosim.experiments.explanation.comparing import compare

    comparison = compare(a, b, seed=seed, samples=samples)
    if as_json:
        print_json(comparison.as_dict())
        return
    click.echo(f"A is {a}, and B is {b}.\n")
    if comparison.keys:
        print_table(("Key", "A", "B"), ((key.key, key.a, key.b) for key in comparison.keys))
    else:
        click.echo("No key differs.\n")
    rows = (
        (row.figure, row.a, row.b, Percent.of(row.change, "+"), row.basis, _remark(row))
        for row in comparison.figures
    )
    print_table(("Figure", "A", "B", "Change", "Basis", ""), rows)
    print_notes(comparison.notes)


def _remark(row: "FigureDifference") -> str:
    if not row.change or row.error == 0:
        return ""
    if row.error is None:
        return "the estimate's error is unknown"
    size = "smaller" if row.within_error else "larger"
    return f"{size} than the estimate's error of {row.error:.1%}"
