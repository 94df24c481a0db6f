"""The command `isosim explain`."""

from pathlib import Path
from typing import Any

import click

from isosim.cli import options


@click.command("explain")
@options.config
@options.overrides
@click.option("--routine", metavar="NAME", help="Explain this routine alone, in detail.")
@click.option(
    "--gantt",
    type=options.PATH,
    metavar="FILE",
    help="Draw the schedule of that routine, or of the one with the largest share.",
)
@click.option("--triangle", type=options.PATH, metavar="FILE", help="Draw the strategies.")
@click.option(
    "--changes/--no-changes",
    default=True,
    help="Simulate the design again for each change of one key. Default: on.",
)
@click.option(
    "--drafts/--no-drafts",
    default=True,
    help="Search for schedules only in the changes that may be the best. Default: on.",
)
@click.option(
    "--objective",
    default="time_ms",
    metavar="FIGURE",
    help="Rank the changes by this, such as area_time. Default: time_ms.",
)
@options.jobs
@options.seed
@options.samples
@options.as_json
def command(
    file: Path | None,
    overrides: dict[str, Any],
    routine: str | None,
    gantt: Path | None,
    triangle: Path | None,
    as_json: bool,
    **choices: Any,
) -> None:
    """Say where one design's cycles go, why, and which change would gain most."""
    from isosim.cli import explanations, output, reports
    from isosim.experiments.config.loading import load_config
    from isosim.experiments.config.outputs import check_outputs
    from isosim.experiments.explanation.explaining import check_figure_name, explain

    check_figure_name(gantt)
    check_figure_name(triangle)
    check_outputs([gantt, triangle], file, overrides)
    config = load_config(file, overrides)
    with output.progress_bar("Trying changes") as progress:
        explanation = explain(config, routine=routine, progress=progress, **choices)
    if as_json:
        output.print_json(explanation.as_dict())
    elif routine:
        explanations.print_routine(explanation, routine)
    else:
        explanations.print_explanation(explanation)
    if gantt:
        explanation.gantt(routine, gantt)
    if triangle:
        explanation.triangle(triangle)
    reports.warn_of_misfit(explanation.result)
