"""What a tool measured of an export, as text or JSON, and the options of the commands that ask."""

from typing import TYPE_CHECKING

import click

from isosim.errors import CheckError

if TYPE_CHECKING:
    from isosim.experiments.exports.measuring import Measured

seeds = click.option(
    "--seeds", type=int, default=1, metavar="N", help="Route N times, and take the median clock."
)
timeout = click.option(
    "--timeout", type=float, metavar="SECONDS", help="Stop the tools after this long on a design."
)


def print_measured(measured: "Measured", as_json: bool) -> None:
    """The measurement beside the estimate. A latch is an error."""
    from isosim.cli import output, reports

    if as_json:
        output.print_json(measured.as_dict())
    else:
        found = measured.area._asdict() | {"clock_mhz": measured.clock_mhz}
        estimated = measured.estimate._asdict() | {"clock_mhz": measured.estimated_clock_mhz}
        rows = [(name, found[name], estimated.get(name)) for name in found]
        known = [row for row in rows if row[1:] != (None, None)]
        output.print_table(("", measured.basis.capitalize(), "Estimated"), known, measured.tool)
        if len(measured.clocks_mhz) > 1:
            click.echo(f"MHz with each seed: {', '.join(map(str, measured.clocks_mhz))}")
        if path := measured.critical_path:
            wires = f", {path['routing_ns']} of them in wires" if path["routing_ns"] else ""
            click.echo(
                f"Critical path ({path['delay_ns']} ns{wires}): {' → '.join(path['modules'])}"
            )
            click.echo(f"  from {path['start']}\n  to   {path['end']}")
        reports.print_notes(measured.notes)
    if measured.latches:
        raise CheckError(f"Yosys inferred {measured.latches} latches")
