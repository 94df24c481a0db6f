"""One result as text."""

import textwrap
from collections.abc import Mapping, Sequence

import click

from isosim.cli.output import Percent, print_table
from isosim.experiments.config.notices import warn
from isosim.experiments.evaluation.caveats import NO_FAMILY
from isosim.experiments.evaluation.result import Result, Text
from isosim.experiments.results.wording import readable

_WIDTH = 100


def describe(design: Mapping[str, object]) -> str:
    """A design's keys, as `--set` would give them."""
    return ", ".join(f"{name}={value}" for name, value in design.items())


def print_result(result: Result) -> None:
    """The result in one sentence and a table, then its breakdowns, and the design's keys last."""
    click.secho(_headline(result) + "\n", bold=True)
    figures = {
        "cycles": result.cycles,
        "clock_mhz": result.clock_mhz,
        "time_ms": result.time_ms,
        "energy_uj": result.energy_uj,
        "power_mw": result.power_mw,
        **result.system,
        "registers_used": result.registers_used,
        "rom_bits": result.rom_bits,
        "ram_bits": result.ram_bits,
        **result.area.known(),
    }
    rows = (
        (name, value, Percent.of(result.errors.get(name) or None, "±"), _basis(result, name))
        for name, value in figures.items()
        if value is not None
    )
    print_table(("Figure", "Value", "Error", "Basis"), rows)
    if result.notes:
        print_notes([*(textwrap.fill(note, _WIDTH) for note in result.notes), ""])
    print_table(("Phase", "Cycles"), result.phases.items())
    if len(result.components) > 1:
        columns = [*result.area.known(), *["energy_uj"] * bool(result.components_uj)]
        parts = (
            (
                name,
                *map({**area._asdict(), "energy_uj": result.components_uj.get(name)}.get, columns),
            )
            for name, area in result.components.items()
        )
        print_table(("Component (estimated)", *columns), parts)
    if len(result.paths_ns) > 1:
        print_table(("Path (estimated)", "ns"), result.paths_ns.items())
    print_data(result.outputs)
    products, additions = result.operations["mul"], result.operations["add"]
    click.echo(f"\n{products:,} multiplications and {additions:,} additions in GF(p).")
    click.echo(f"Verified against the plain evaluation: {'yes' if result.verified else 'NO'}.")
    click.echo(textwrap.fill(f"Design: {describe(result.design)}", _WIDTH, break_on_hyphens=False))


def _headline(result: Result) -> str:
    line = f"{result.problem} takes {result.cycles:,} cycles on {result.design['machine']}"
    if result.time_ms is not None:
        line += f", or {readable(result.time_ms)} ms at {readable(result.clock_mhz)} MHz"
        line += f" ({_basis(result, 'clock_mhz')})"
    return line + ("." if result.verified else ", but its outputs are WRONG.")


def print_data(data: Mapping[str, Text]) -> None:
    """Inputs or outputs, one a line."""
    for name, value in data.items():
        shown = f"[{', '.join(value)}]" if isinstance(value, list) else str(value).lower()
        click.echo(f"{name} = {shown}")


def print_notes(notes: Sequence[str]) -> None:
    """What the reader must know, one sentence a line."""
    for note in notes:
        click.echo(note)


def warn_of_misfit(result: Result) -> None:
    """Warns on standard error if the device is too small, or if its family had to be guessed."""
    if NO_FAMILY in result.notes:
        warn(NO_FAMILY)
    if result.exceeded:
        warn(f"this design does not fit its device. {'; '.join(result.exceeded)}")
    elif result.fits is None and result.components:
        warn("a part of this design's area is unknown, so it is not known to fit its device")


def _basis(result: Result, name: str) -> str:
    return result.basis[name] + (", extrapolated" if name in result.extrapolated else "")
