"""A sweep's front as text or JSON."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from isosim.cli.output import print_json, print_table
from isosim.experiments.results.front import Sweep, candidates
from isosim.experiments.results.front_tables import front_table, select
from isosim.experiments.results.misses import nearest_miss
from isosim.experiments.results.published_designs import published_beside
from isosim.experiments.results.wording import readable

_MOST_REASONS = 5


def print_front(
    swept: Sweep, directory: Path, objectives: Sequence[str], as_json: bool, **choices: Any
) -> None:
    """Prints each problem's front and what became of the other points, or the front as JSON.

    `choices` are those of `select`.
    """
    selection = select(swept, objectives, **choices)
    whole = front_table(swept, selection)
    if as_json:
        records = [dict(zip(whole.header, row, strict=True)) for row in whole.rows]
        print_json(records if selection.columns else selection.rows)
        return
    for problem, rows in swept.groups().items():
        ids = {row["id"] for row in (*rows, *published_beside(rows, swept.settings.weights))}
        shown = [row for row in selection.rows if row["id"] in ids]
        table = front_table(swept, selection._replace(rows=shown))
        if len(shown) == table.published:
            click.echo(f"{problem}: no feasible point has {' and '.join(objectives)}")
            click.echo("\n".join([*nearest_miss(directory, rows, swept.settings), ""]))
        if shown:
            print_table(table.header, table.rows, f"{problem}: the Pareto front")
    counts = Counter(row["status"] for row in swept.rows)
    statuses = "ok", "infeasible", "failed"
    click.echo(", ".join(f"{counts[status]:,} {status}" for status in statuses))
    if unknown := counts["ok"] - len(candidates(swept.rows, objectives)):
        needed = dict.fromkeys([*objectives, *swept.settings.limits])
        click.echo(f"Off the front, as {' or '.join(needed)} is unknown: {unknown:,}")
    unfit = [row for row in swept.rows if row["status"] == "infeasible"]
    if not counts["ok"]:  # Those with figures are summed up by their nearest miss.
        unfit = [row for row in unfit if not row["verified"]]
    for row in unfit[: 1 if counts["ok"] else _MOST_REASONS]:
        click.echo(f"For example, {row['id']} is infeasible: {readable(row['reason'])}")
    is_measured = any("measured" in row for row in swept.rows)
    click.echo(whole.caption("\n" if is_measured else " "))


def failures(swept: Sweep) -> str | None:
    """A message with the first few failed points and their reasons. None if none failed."""
    failed = [row for row in swept.rows if row["status"] == "failed"]
    lines = [f"  {row['id']}: {readable(row['reason'])}" for row in failed[:_MOST_REASONS]]
    summary = f"{len(failed):,} of {len(swept.rows):,} points failed; results.csv has each reason"
    return "\n".join((summary, *lines)) if failed else None
