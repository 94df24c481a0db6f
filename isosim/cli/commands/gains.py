"""The command `isosim gains`."""

from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

import click

from isosim.cli import options
from isosim.errors import InputError

_GAINS = ("Technique", "Cycles", "Gain", "In all", "Block RAMs")
_RIVALS = ("Problem", "Design", "Published", "Optimized", "Ratio", "Published RAMs", "Block RAMs")


@click.command("gains")
@options.config
@options.overrides
@click.option("--published", is_flag=True, help="Compare with each row of Koziel et al.'s Table 8.")
@options.seed
@options.samples
@options.as_json
def command(
    file: Path | None, overrides: dict[str, Any], published: bool, as_json: bool, **draw: Any
) -> None:
    """Show what each technique of the preset `optimized` gains."""
    from isosim.cli.output import print_json, print_table
    from isosim.experiments.config.loading import load_config
    from isosim.experiments.explanation.gains import gains
    from isosim.experiments.reproductions.koziel2018.rivals import rivals

    if published and (file or overrides):
        raise InputError("--published: the paper gives the designs; leave out the file and --set")
    config = load_config(file, overrides)
    rows = rivals(seed=draw["seed"] or 0) if published else gains(config, **draw)
    if as_json:
        print_json([asdict(row) for row in rows])
        return
    print_table(_RIVALS if published else _GAINS, map(astuple, rows))
    click.echo("Our cycles are simulated, and our block RAMs estimated.")
