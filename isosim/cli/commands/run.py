"""The command `isosim run`."""

from pathlib import Path
from typing import Any

import click

from isosim.cli import options
from isosim.errors import CheckError


@click.command("run")
@options.config
@options.overrides
@options.inputs
@options.seed
@options.samples
@options.engine
@click.option(
    "--trace", type=options.PATH, metavar="FILE", help="Write a trace: .json for Perfetto, or .vcd."
)
@click.option(
    "--window",
    metavar="START:END|ROUTINE",
    help="The cycles to trace, or a routine's first call. Default: 0:20000.",
)
@options.as_json
def command(file: Path | None, overrides: dict[str, Any], as_json: bool, **choices: Any) -> None:
    """Simulate one design: the file's `design`, or the default one."""
    from isosim.cli import output, reports
    from isosim.experiments.config.loading import load_config
    from isosim.experiments.evaluation.running import run

    result = run(load_config(file, overrides), **choices)
    if as_json:
        output.print_json(result.as_dict())
    else:
        reports.print_result(result)
    reports.warn_of_misfit(result)
    if not result.verified:
        raise CheckError("the outputs differ from the plain evaluation")
