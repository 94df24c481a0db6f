"""Arguments and options that several commands share."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from isosim.errors import InputError

PATH = click.Path(path_type=Path)
JSON_STREAM = "isosim.json_stream"
"""Where Click's context keeps the standard output of a command with `--json`."""


def settings(_: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, Any]:
    """The callback of an option that takes NAME=VALUE, any number of times."""
    from isosim.experiments.config.documents import parse_setting

    flag, values = option.opts[0], {}
    for text in texts:
        name, value = parse_setting(text, flag, as_text=flag == "--input")
        if name in values:
            raise InputError(f"{flag} {name}: given twice")
        values[name] = value
    return values


def _keep_stdout(context: click.Context, _: click.Parameter, is_json: bool) -> bool:
    """Whatever else is printed, as by a plug-in, goes to standard error and spoils no JSON."""
    if is_json:
        context.meta[JSON_STREAM] = sys.stdout
        context.with_resource(redirect_stdout(sys.stderr))
    return is_json


def _percentage(_context: click.Context, _option: click.Parameter, text: str) -> float:
    try:
        return float(text.removesuffix("%"))
    except ValueError:
        raise click.BadParameter(f"expected a percentage, such as 2, not {text!r}") from None


config = click.argument("file", type=PATH, required=False)
directory = click.argument("directory", type=PATH, metavar="DIR")
overrides = click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="KEY=VALUE",
    callback=settings,
    help="A design key, over the file's. The value is YAML.",
)
inputs = click.option(
    "--input",
    "inputs",
    multiple=True,
    metavar="NAME=VALUE",
    callback=settings,
    help="An input of the workload, such as alice_key=0x2a. Others come from the seed.",
)
jobs = click.option(
    "--jobs", type=click.IntRange(min=1), help="Worker processes. Default: one a core."
)
cluster = click.option(
    "--cluster", metavar="ADDRESS", help="Run on the workers of this Dask scheduler."
)
seed = click.option("--seed", type=click.IntRange(min=0), help="Draws the inputs. Default: 0.")
samples = click.option(
    "--samples", type=int, help="Take the mean over so many inputs. Default: 16 if the cycles vary."
)
engine = click.option(
    "--engine",
    type=click.Choice(["native", "simpy"], case_sensitive=False),
    default="native",
    help="simpy is the readable reference, and far slower.",
)
as_json = click.option("--json", "as_json", is_flag=True, callback=_keep_stdout, help="Print JSON.")
seeds = click.option(
    "--seeds", type=int, default=1, metavar="N", help="Route N times, and take the median clock."
)
timeout = click.option(
    "--timeout", type=float, metavar="SECONDS", help="Stop the tools after this long on a design."
)
energy = click.option(
    "--energy/--no-energy", default=True, help="In standard cells, also measure the energy."
)
tolerance = click.option(
    "--tolerance",
    default="0",
    metavar="PERCENT",
    callback=_percentage,
    help="Keep one of each group of front designs that are this close.",
)


def front(command: Callable[..., None]) -> Callable[..., None]:
    """`x` and `y`, and the arguments of `load_sweep`."""
    for option in (
        click.option(
            "--weight",
            "weights",
            multiple=True,
            metavar="dsps|brams=SLICES",
            callback=settings,
            help="What a block counts for in slice_equivalents, over the config's.",
        ),
        click.option(
            "--shared-front", is_flag=True, default=None, help="Let workloads and primes compete."
        ),
        click.option("--problem", help="One problem alone, such as 'SIKE p751'."),
        click.option("--y", help="The second objective, such as time_ms, cycles or luts_time."),
        click.option("--x", help="The first objective, such as slices, luts, total_kge or dsps."),
        directory,
    ):
        command = option(command)
    return command
