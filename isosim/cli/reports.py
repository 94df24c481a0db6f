"""Results and fronts as text."""

from collections.abc import Mapping, Sequence

import click

from isosim.cli.output import Percent, print_table, warn
from isosim.experiments.evaluation.result import Result, Text


def describe(design: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in design.items())


def print_result(result: Result) -> None:
    click.echo(f"{result.problem}: {describe(result.design)}\n")
    figures = {
        "cycles": result.cycles,
        "clock_mhz": result.clock_mhz,
        "time_ms": result.time_ms,
        **result.system,
        **result.area._asdict(),
    }
    rows = (
        (name, value, Percent.of(result.errors.get(name) or None, "±"), _basis(result, name))
        for name, value in figures.items()
        if value is not None
    )
    print_table(("Figure", "Value", "Error", "Basis"), rows)
    print_table(("Phase", "Cycles"), result.phases.items())
    if result.components:
        parts = ((name, *area) for name, area in result.components.items())
        print_table(("Component (estimated)", *result.area._fields), parts)
    if result.paths_ns:
        print_table(("Path (estimated)", "ns"), result.paths_ns.items())
    print_data(result.outputs)
    products, additions = result.operations["mul"], result.operations["add"]
    click.echo(f"\n{products:,} products and {additions:,} additions in GF(p).")
    click.echo(f"Verified against the plain evaluation: {'yes' if result.verified else 'NO'}.")
    print_notes(result.notes)


def print_data(data: Mapping[str, Text]) -> None:
    for name, value in data.items():
        click.echo(f"{name} = {value if isinstance(value, str) else '[' + ', '.join(value) + ']'}")


def print_notes(notes: Sequence[str]) -> None:
    for note in notes:
        click.echo(note)


def warn_of_misfit(result: Result) -> None:
    if not result.fits:
        warn(f"this design does not fit its device. {'; '.join(result.exceeded)}")


def _basis(result: Result, name: str) -> str:
    return result.basis[name] + (", extrapolated" if name in result.extrapolated else "")
