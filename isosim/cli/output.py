"""Tables and JSON on standard output, and progress on standard error."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click
from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from isosim.cli.options import JSON_STREAM
from isosim.experiments.results.wording import readable

# Wider than any table, so that no figure is ever cut short.
_UNBOUNDED = 10_000


def print_json(value: object) -> None:
    """Indented and in ASCII, so that it survives any terminal's encoding."""
    click.echo(json.dumps(value, indent=2), click.get_current_context().meta.get(JSON_STREAM))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """A column that holds a number is set to the right."""
    cells = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for at, name in enumerate(header):
        numeric = any(type(row[at]) in (int, float, Percent) for row in cells)
        table.add_column(Text(name), justify="right" if numeric else "left")
    for row in cells:
        table.add_row(*(Text(readable(cell)) for cell in row))
    if title:
        click.secho(title, bold=True)
    Console(width=_UNBOUNDED).print(table)
    click.echo()


class Percent(str):
    """A percentage as text, which a table still aligns as a number."""

    @staticmethod
    def of(ratio: float | None, sign: str = "") -> "Percent | None":
        """`sign` is +, for the ratio's own, or ±."""
        if ratio is None:
            return None
        return Percent(f"{ratio:+.1%}" if sign == "+" else f"{sign}{ratio:.1%}")


@contextmanager
def progress_bar(description: str, kept: str = "") -> Iterator[Callable[[int, int], None]]:
    """Yields the function that takes (done, total), and shows them as a bar on standard error.

    The bar starts with the first call, so that bad input gets its message alone. `kept` names
    what a second run need not repeat after Ctrl-C, such as "points".
    """
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    # Without a refresh thread, worker processes can be forked safely.
    bar = Progress(*columns, console=Console(stderr=True), auto_refresh=False)
    task = bar.add_task(description, total=None)

    def show_progress(done: int, total: int) -> None:
        bar.start()
        bar.update(task, completed=done, total=total, refresh=True)

    try:
        yield show_progress
    except KeyboardInterrupt as interrupt:
        if kept:
            interrupt.add_note(f"The finished {kept} are kept: run the same command again.")
        raise
    finally:
        if bar.live.is_started:
            bar.stop()
