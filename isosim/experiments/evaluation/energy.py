"""A run's energy: how often each event happened, times what the estimate says that it costs."""

from collections.abc import Iterable, Sequence

from isosim.design.machine import Build
from isosim.experiments.evaluation.host import Host
from isosim.models.technologies.calibration import Estimate
from isosim.models.technologies.energy import (
    CALLS,
    CYCLES,
    HASHING,
    NANOSECONDS,
    PJ_A_UJ,
    Events,
    cost,
)
from isosim.simulator.engine import RoutineUse


def routine_uses(hosts: Iterable[Host], phases: Iterable[str]) -> list[RoutineUse]:
    """Each routine that these phases of these runs called, with all of its calls."""
    uses: dict[int, RoutineUse] = {}
    calls: dict[int, int] = {}
    for host in hosts:
        for phase in phases:
            for transaction in host.by_phase.get(phase, ()):
                for use in transaction.run.routines:
                    uses[use.entry] = use
                    calls[use.entry] = calls.get(use.entry, 0) + use.calls
    return [use._replace(calls=calls[entry]) for entry, use in uses.items()]


def call_events(build: Build, uses: Sequence[RoutineUse]) -> Events:
    """Those of some calls, without the controller's cycles between them."""
    cycles, calls = sum(use.calls * use.cycles for use in uses), sum(use.calls for use in uses)
    return {**build.events(uses), CYCLES: cycles, CALLS: calls}


def run_events(build: Build, hosts: Sequence[Host], phases: Sequence[str]) -> Events:
    """Those of these phases, as the mean over the runs."""
    hashings = (each for host in hosts for each in host.hashings if each.phase in phases)
    total = {
        **call_events(build, routine_uses(hosts, phases)),
        CYCLES: sum(host.cycles[phase] for host in hosts for phase in phases),
        HASHING: sum(hashing.busy_cycles for hashing in hashings),
    }
    return {event: count / len(hosts) for event, count in total.items()}


def at_clock(events: Events, clock_mhz: float) -> Events:
    """The same events, with the time for which everything leaks."""
    return {**events, NANOSECONDS: 1000 * events[CYCLES] / clock_mhz}


def components_uj(estimate: Estimate, events: Events) -> dict[str, float]:
    """The energy of these events in each component, at the estimated clock."""
    assert estimate.clock_mhz, "an estimate with prices has a clock"
    timed = at_clock(events, estimate.clock_mhz)
    return {name: cost(prices, timed) / PJ_A_UJ for name, prices in estimate.prices_pj.items()}
