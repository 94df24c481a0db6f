"""`isosim kat`: checks a machine against published answers."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from isosim.cli import options
from isosim.errors import CheckError


@click.command("kat")
@click.argument("rsp", type=options.PATH)
@options.config
@options.overrides
@options.engine
@options.as_json
def command(rsp: Path, file: Path | None, as_json: bool, **choices: Any) -> None:
    """Check a machine against a NIST known-answer file of SQIsign or of uncompressed SIKE."""
    from isosim.cli import output
    from isosim.experiments.evaluation.known_answers import kat

    with output.progress_bar("Checking") as progress:
        done = kat(rsp, file, progress=progress, **choices)
    if as_json:
        output.print_json(asdict(done))
    else:
        where = f"{done.problem} on {done.design['machine']}"
        click.echo("\n".join([*done.failures, f"{where}: {done.passed} of {done.vectors} pass."]))
    if done.failures:
        raise CheckError(f"{len(done.failures)} of {done.vectors} vectors fail")
