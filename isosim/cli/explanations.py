"""An explanation as text."""

import textwrap
from collections.abc import Mapping, Sequence

import click

from isosim.cli.output import Percent, print_table
from isosim.cli.reports import describe, print_notes
from isosim.experiments.config.axes import AXES
from isosim.experiments.config.fabrics import fabric_of
from isosim.experiments.explanation.changes import DRAFT, TIME, Change
from isosim.experiments.explanation.explaining import Explanation, Phase
from isosim.experiments.explanation.key_dependence import KeyDependence
from isosim.experiments.explanation.routines import RoutineReport, UnitUse
from isosim.experiments.results.wording import readable

_SMALLEST_SHARE = 0.005
"""Smaller routines share one row."""
_MISFITS = {False: "does not fit", None: "may not fit"}
_CHANGES_SHOWN = 8
_RULED_OUT_SHOWN = 3
"""Those that do not fit or break a limit follow the others."""
_NAMES_SHOWN = 4
_DRAFTS = (
    "A change with search_steps=0 is a draft. Its gain is against the design's own draft, and may\n"
    "be some percent off. --no-drafts gives each the full search."
)
_NO_PATH = "These bounds count each unit's work alone; a gap includes waiting for other units."


def print_explanation(explanation: Explanation) -> None:
    """The whole design: its phases, routines and units, the key's effects, and the changes."""
    result = explanation.result
    click.echo(f"{result.problem}: {describe(result.design)}\n")
    print_table(
        ("Phase", "Cycles", "Controller", "Hashing", "Largest routines"),
        map(_phase_row, explanation.phases),
        f"{result.cycles:,} cycles ({result.basis['cycles']})",
    )
    _print_routines(explanation.routines)
    _print_units(explanation.units)
    if result.energy_uj:
        title = f"{readable(result.energy_uj)} µJ ({result.basis['energy_uj']})"
        _print_energy("Component", result.components_uj, title)
        _print_energy("Routine", explanation.routines_uj)
    _print_key_dependence(explanation.key_dependence)
    click.secho("Does the time depend on a secret?", bold=True)
    click.echo(textwrap.fill(explanation.timing.verdict, 100) + "\n")
    if explanation.changes:
        _print_changes(explanation)
    print_notes(result.notes)


def print_routine(explanation: Explanation, name: str) -> None:
    """One routine: its bounds, its units, and what each change does to one call."""
    result, report = explanation.result, explanation.routine(name)
    click.echo(f"{result.problem}: {describe(result.design)}\n")
    click.echo(
        f"{report.routine}: {report.calls:,} calls of {report.cycles:,} cycles, {report.share:.1%} "
        "of the total.\n"
        f"{report.products:,} products and {report.additions:,} additions in GF(p).\n"
    )
    if energy := explanation.routines_uj.get(report.routine):
        click.echo(f"All of its calls take {readable(energy)} µJ ({result.basis['energy_uj']}).\n")
    bounds = sorted(report.bounds.items(), key=lambda item: item[1], reverse=True)
    print_table(("Lower bound", "Cycles"), [*bounds, ("all together", report.bound)])
    click.echo(textwrap.fill(_verdict(report), 100) + "\n")
    _print_units(report.units)
    keyed = [found for found in explanation.key_dependence if found.routine == report.routine]
    if keyed:
        _print_key_dependence(keyed)
    _print_routine_changes(report, explanation.changes)


def _print_routine_changes(report: RoutineReport, changes: Sequence[Change]) -> None:
    name, now = report.routine, report.cycles
    rows, idle = [], []
    for cycles, setting in sorted(
        (change.routines[name], _setting(change.key, change.value) + _implied(change))
        for change in changes
        if name in change.routines
    ):
        if cycles == now:
            idle.append(setting)
        else:
            rows.append((setting, cycles, Percent.of(cycles / now - 1, "+")))
    if rows:
        print_table(("Change", "Cycles a call", "Difference"), rows, "With one key changed")
    if idle:
        click.echo(textwrap.fill(f"No difference: {', '.join(idle)}.", 100, break_on_hyphens=False))


def _verdict(report: RoutineReport) -> str:
    if report.bound_by is None:
        return "This machine's engine reports no work in it."
    verdict = f"It takes {report.gap:.1%} more than the bounds together"
    text = f"Bound by: {report.bound_by}. {'It is optimal' if report.proved_optimal else verdict}."
    if report.products_in_series is None:
        text += f" {_NO_PATH}"
    elif report.products:
        text += (
            f" Of its {report.products:,} products, {report.products_in_series:,} are in series: "
            "each needs the one before."
        )
    if report.bound_by == "critical path":
        text += " More units cannot shorten a critical path; units of lower latency can."
    return text


def _phase_row(phase: Phase) -> tuple[object, ...]:
    largest = list(phase.routines.items())[:3]
    shares = ", ".join(f"{name} {cycles / phase.cycles:.0%}" for name, cycles in largest)
    name = phase.phase + ("" if phase.totalled else " (not in the total)")
    return name, phase.cycles, phase.controller, phase.hashing, shares


def _print_routines(routines: Sequence[RoutineReport]) -> None:
    rows: list[tuple[object, ...]] = [
        (
            report.routine,
            Percent.of(report.share),
            report.calls,
            report.cycles,
            report.products,
            report.additions,
            report.bound_by,
            report.bound,
            Percent.of(report.gap),
        )
        for report in routines
        if report.share >= _SMALLEST_SHARE
    ]
    header = "Routine", "Share", "Calls", "Cycles", "Mul", "Add", "Bound by", "Bound", "Gap"
    if rest := routines[len(rows) :]:
        share, calls = sum(report.share for report in rest), sum(report.calls for report in rest)
        rows.append((f"{len(rest)} more", Percent.of(share), calls, *[""] * (len(header) - 3)))
    print_table(header, rows)
    if routines[0].products_in_series is None:
        click.echo(f"{_NO_PATH}\n")


def _print_units(units: Sequence[UnitUse]) -> None:
    rows = ((use.unit, use.lanes, Percent.of(use.utilisation), use.most_at_once) for use in units)
    print_table(("Unit", "Count", "Busy", "Most at once"), rows)


def _print_energy(kind: str, parts: Mapping[str, float], title: str = "") -> None:
    total, ordered = sum(parts.values()), sorted(parts.items(), key=lambda part: -part[1])
    shown = [(name, energy) for name, energy in ordered if energy >= _SMALLEST_SHARE * total]
    if rest := ordered[len(shown) :]:
        shown.append((f"{len(rest)} more", sum(energy for _, energy in rest)))
    rows = ((name, energy, Percent.of(energy / total)) for name, energy in shown)
    print_table((kind, "µJ", "Share"), rows, title)


def _print_key_dependence(found: Sequence[KeyDependence]) -> None:
    def listed(names: Sequence[str]) -> str:
        more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
        return ", ".join(names[:_NAMES_SHOWN]) + more or "none"

    click.secho("What depends on the key, beside values", bold=True)
    for dependence in found:
        bits = "1 bit" if dependence.digit_bits == 1 else f"{dependence.digit_bits} bits"
        click.echo(f"{dependence.routine}, by a digit of {bits}:")
        click.echo(f"  cycles:           {'YES' if dependence.cycles else 'no'}")
        click.echo(f"  control signals:  {listed(dependence.control)}")
        click.echo(f"  read addresses:   {listed(dependence.reads)}")
        click.echo(f"  write addresses:  {listed(dependence.writes)}")
    click.echo("" if found else "Nothing: no routine is given a digit of the key.\n")


def _print_changes(explanation: Explanation) -> None:
    result, objective = explanation.result, explanation.objective
    by_time, area = objective == TIME, fabric_of(result.design).technology.usual_area
    label = AXES[area].unit
    header = ["Change", "Cycles", "ms", "Speed-up", label[0].upper() + label[1:], "DSPs"]

    def row(change: Change) -> tuple[object, ...]:
        remarks = [] if change.fits or not result.components else [_MISFITS[change.fits]]
        if change.broken_limits:
            remarks.append("breaks a limit")
        if {"time_ms", *AXES[objective].factors} & set(change.extrapolated):
            remarks.append("extrapolated")
        figures = change.cycles, change.time_ms, change.speedup, getattr(change.area, area)
        ranking = () if by_time else (change.objective, change.gain)
        remark = (", ".join(remarks) + _implied(change)).strip()
        return _setting(change.key, change.value), *figures, change.area.dsps, *ranking, remark

    now = ["none", result.cycles, result.time_ms, 1.0, getattr(result.area, area), result.area.dsps]
    if not by_time:
        header += objective, "Gain"
        now += explanation.objective_value, 1.0
    basis = "rest on given figures" if result.basis["clock_mhz"] == "given" else "are estimated"
    allowed = [change for change in explanation.changes if change.is_allowed]
    ruled_out = [change for change in explanation.changes if not change.is_allowed]
    shown = allowed[:_CHANGES_SHOWN] + ruled_out[:_RULED_OUT_SHOWN]
    if has_drafts := any(change.is_draft for change in shown):
        shown = [*(each for each in explanation.changes if each.key in DRAFT), *shown]
    print_table(
        [*header, ""],
        [[*now, ""], *map(row, shown)],
        f"The {'fastest' if by_time else 'best'} of {explanation.changes_tried} changes of one key "
        f"(time and area {basis})",
    )
    if has_drafts:
        click.echo(_DRAFTS)
    best, quality = explanation.best_change, "as fast" if by_time else f"as good in {objective}"
    within = "the limits" if result.fits is None else "the device and the limits"
    scope = f" within {within}" if ruled_out else ""
    if best:
        verdict = f"gains most{scope}: it is {best.gain:.2f} times {quality}{_implied(best)}."
        click.echo(f"{_setting(best.key, best.value)} {verdict}")
    else:
        click.echo(f"No change that was tried gains in {objective}{scope}.")


def _setting(key: str, value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else value
    return f"{key} unused" if value is None else f"{key}={text}"


def _implied(change: Change) -> str:
    """Such as " (with ports=separate)", so that a key gets no credit for what comes with it."""
    implied = ", ".join(_setting(*choice) for choice in change.implied.items())
    return f" (with {implied})" if implied else ""
