"""`isosim init`: writes an example config to start from."""

from pathlib import Path

import click

from isosim.cli import options


@click.command("init")
@click.argument("name", required=False)
@click.option("--out", type=options.PATH, help="The file to write. Default: NAME.yaml.")
@click.option("--list", "list_examples", is_flag=True, help="Name the examples.")
def command(name: str | None, out: Path | None, list_examples: bool) -> None:
    """Write a commented example config.

    NAME is one of the examples, or else a name for the starter config (isosim.yaml).
    """
    from isosim.experiments.config.examples import example_names, init

    click.echo("\n".join(example_names()) if list_examples else init(name, out=out))
