"""The command `isosim cosim`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from isosim.cli import options
from isosim.errors import CheckError


@click.command("cosim")
@options.directory
@options.inputs
@options.seed
@options.as_json
def command(directory: Path, inputs: dict[str, Any], seed: int | None, as_json: bool) -> None:
    """Run an export in Verilator, against the simulator."""
    from isosim.cli import output, reports
    from isosim.experiments.exports.cosimulating import cosim

    done = cosim(directory, inputs=inputs, seed=seed)
    if as_json:
        output.print_json(asdict(done))
    elif done.outputs is not None:
        reports.print_data(done.outputs)
        hashing = f", {done.hash_cycles:,} of them for hashing" if done.hash_cycles else ""
        click.echo(f"Match: {done.writes:,} register writes, and {done.cycles:,} cycles{hashing}.")
    if done.difference:
        raise CheckError(done.difference)
