"""What a tool measured of an export, as text or JSON."""

from collections.abc import Mapping
from typing import Any

import click

from isosim.cli.output import Percent, print_json, print_table
from isosim.cli.reports import print_notes
from isosim.errors import CheckError
from isosim.experiments.exports.measuring import Measured
from isosim.experiments.exports.metering import Power
from isosim.experiments.results.wording import readable

_POWER_FIGURES = ("energy_uj", "power_mw", "logic_pj_per_cycle", "leakage_mw", "clock_mhz")
_DEAREST = 12


def raise_failures(failures: Mapping[str, str], measured: int) -> None:
    """Ends a command that could not measure every design. `failures` has each one's reason."""
    if failures:
        summary = (
            f"{len(failures):,} of {len(failures) + measured:,} designs were not measured. "
            "The same command tries them again, and keeps the others."
        )
        reasons = (f"  {name}: {reason.splitlines()[0]}" for name, reason in failures.items())
        raise CheckError("\n".join((summary, *reasons)))


def print_fits(models: Mapping[str, Mapping[str, Any]]) -> None:
    """A calibration's fits, by model and then by figure."""
    rows = (
        (
            model,
            figure,
            Percent.of(fit.error),
            ", ".join(f"{name} {readable(value)}" for name, value in fit.coefficients.items()),
        )
        for model, fits in models.items()
        for figure, fit in fits.items()
    )
    print_table(("Model", "Figure", "Largest error when left out", "Coefficients"), rows)


def print_measured(measured: Measured, as_json: bool) -> None:
    """The measurement beside the estimate. A latch is an error."""
    if as_json:
        print_json(measured.as_dict())
    else:
        found = measured.area._asdict() | {"clock_mhz": measured.clock_mhz}
        estimated = measured.estimate._asdict() | {"clock_mhz": measured.estimated_clock_mhz}
        rows = [(name, found[name], estimated.get(name)) for name in found]
        known = [row for row in rows if row[1:] != (None, None)]
        print_table(("", measured.basis.capitalize(), "Estimated"), known, measured.tool)
        if len(measured.clocks_mhz) > 1:
            click.echo(f"MHz with each seed: {', '.join(map(str, measured.clocks_mhz))}")
        if path := measured.critical_path:
            wires = f", {path['routing_ns']} of them in wires" if path["routing_ns"] else ""
            click.echo(
                f"Critical path ({path['delay_ns']} ns{wires}): {' → '.join(path['modules'])}"
            )
            click.echo(f"  from {path['start']}\n  to   {path['end']}")
        print_notes(measured.notes)
    if measured.latches:
        raise CheckError(f"Yosys inferred {measured.latches} latches")


def print_power(found: Power, as_json: bool) -> None:
    """The measured energy beside the estimate, and where it goes."""
    if as_json:
        print_json(found.as_dict())
        return
    rows = [(name, getattr(found, name), found.estimate.get(name)) for name in _POWER_FIGURES]
    print_table(("", "On the gates", "Estimated"), rows)

    def with_share(name: str, uj: float) -> tuple[str, float, Percent | None]:
        return name, uj, Percent.of(uj / found.energy_uj)

    parts = [with_share(part, uj) for part, uj in found.parts.items() if uj]
    print_table(("Part", "µJ", "Share"), parts)
    units = [with_share(unit, sum(own.values())) for unit, own in found.units.items()]
    print_table(("Unit", "µJ", "Share"), units[:_DEAREST])
    routines = [
        (*with_share(name, share.energy_uj), share.cycles, share.windows)
        for name, share in found.routines.items()
    ]
    print_table(("Routine", "µJ", "Share", "Cycles", "Simulated"), routines[:_DEAREST])
    if max(len(units), len(routines)) > _DEAREST:
        click.echo(f"A table shows its {_DEAREST} dearest rows. --json has them all.")
    error = Percent.of(found.sampling_error_uj / found.energy_uj, "±")
    simulated = f"{found.windows:,} of the run's {found.cycles:,} cycles were simulated"
    click.echo(f"{simulated}, and in those the gates matched the Verilog.")
    if found.sampling_error_uj:
        click.echo(f"The sampling error is {error}, at 95% confidence.")
    print_notes(found.notes)
