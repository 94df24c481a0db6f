"""`isosim reproduce`: a table for each of a paper's, then a summary of the errors, and notes."""

from dataclasses import asdict
from itertools import groupby

import click

from isosim.cli import options


@click.command("reproduce")
@click.argument("name", required=False)
@options.seed
@options.as_json
def command(name: str | None, seed: int | None, as_json: bool) -> None:
    """Print our figures beside a paper's tables, or every paper's."""
    from isosim.cli.output import Percent, print_json, print_table
    from isosim.cli.reports import print_notes
    from isosim.experiments.reproductions.comparison import REPRODUCTIONS, reproduce

    names = [REPRODUCTIONS.canonical(name)] if name else REPRODUCTIONS.names()
    papers = {paper: reproduce(paper, seed=seed or 0) for paper in names}
    if as_json:
        print_json(
            [{"paper": paper, **asdict(cell)} for paper in names for cell in papers[paper].cells]
        )
        return
    kinds = {False: "predicted", True: "fitted"}
    for paper in papers.values():
        click.secho(f"{paper.citation}\n", bold=True)
        for table, cells in groupby(paper.cells, lambda cell: cell.table):
            rows = (
                (
                    cell.row,
                    cell.column,
                    cell.published,
                    cell.ours,
                    Percent.of(cell.error, "+"),
                    cell.basis,
                    kinds[cell.fitted],
                )
                for cell in cells
            )
            print_table(("Row", "Column", "Published", "Ours", "Error", "Basis", ""), rows, table)
        summaries = (
            (table, kind, kinds[fitted], count, Percent.of(median), Percent.of(largest))
            for table, kind, fitted, count, median, largest in paper.summaries()
        )
        print_table(("Table", "Of", "", "Cells", "Median", "Largest"), summaries, "Errors")
        print_notes([*paper.notes, ""])
