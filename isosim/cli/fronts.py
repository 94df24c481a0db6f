"""A sweep's front as text or JSON."""

from collections import Counter
from collections.abc import Sequence

import click

from isosim.cli.output import print_json, print_table
from isosim.experiments.front import Sweep


def print_front(swept: Sweep, objectives: Sequence[str], as_json: bool) -> None:
    figures = list(dict.fromkeys([*objectives, "cycles", "clock_mhz", "time_ms", "slices", "dsps"]))
    if as_json:
        print_json(swept.front(objectives))
        return
    keys = swept.varied_keys()
    for problem, front in swept.fronts(objectives).items():
        rows = (
            (
                row["id"],
                *map(row["design"].get, keys),
                *map(row.get, figures),
                bool(row["extrapolated"]),
            )
            for row in front
        )
        print_table(("id", *keys, *figures, "extrapolated"), rows, f"{problem}: the Pareto front")
    counts = Counter(row["status"] for row in swept.rows)
    click.echo(
        ", ".join(f"{counts[status]:,} {status}" for status in ("ok", "infeasible", "failed"))
    )
    click.echo("Cycles are simulated; area, clock and time are estimated.")
