"""The `isosim` command. Each module of `commands` is one subcommand."""

import gc
import io
import sys
import warnings
from functools import cache

import click

from isosim.errors import InputError, IsosimError
from isosim.registry import Registry

COMMANDS = Registry[click.Command]("command", ["cli/commands/*.py"], "command")

_INTERRUPTED = 130
"""The status that shells report for a command that Ctrl-C ended."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS.names()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return COMMANDS[cmd_name] if cmd_name.lower() in COMMANDS.names() else None

    def invoke(self, ctx: click.Context) -> object:
        # Each different warning is shown once, without the file and line that it came from.
        show = cache(lambda text: click.echo(f"Warning: {text}", err=True))
        try:
            # Ours are part of the output, which PYTHONWARNINGS must not silence or make fatal.
            with warnings.catch_warnings(action="always", category=UserWarning):
                warnings.showwarning = lambda message, *_, **__: show(str(message))
                return super().invoke(ctx)
        except KeyboardInterrupt as interrupt:
            advice = getattr(interrupt, "__notes__", [])
            click.echo(" ".join(["Stopped.", *advice]), err=True)
            raise click.exceptions.Exit(_INTERRUPTED) from None
        except IsosimError as error:
            message, status = str(error), error.exit_status
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise
            # With a file's name, the user gave a path that cannot be used.
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            status = (InputError if error.filename else IsosimError).exit_status
        click.echo(f"Error: {message}", err=True)
        raise click.exceptions.Exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="isosim")
def main() -> None:
    """Simulate and explore isogeny and elliptic-curve hardware, cycle by cycle."""
    gc.set_threshold(100_000)  # A compiler makes many small objects, and few cycles among them.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Results hold ·, − and ±.
