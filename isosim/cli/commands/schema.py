"""`isosim schema`: the config format, for editors and for the manual."""

import click


@click.command("schema")
@click.option("--markdown", is_flag=True, help="Print the reference of all keys instead.")
def command(markdown: bool) -> None:
    """Print the JSON Schema of a config, for editors."""
    from isosim.cli.output import print_json
    from isosim.experiments.config.schema import json_schema, reference_page

    if markdown:
        click.echo(reference_page(), nl=False)
    else:
        print_json(json_schema())
