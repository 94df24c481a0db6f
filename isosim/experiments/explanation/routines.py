"""Each routine's share of the cycles, its use of the units, and what bounds it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from isosim.compiler.code import Code
from isosim.compiler.scheduling.analysis import Bounded
from isosim.experiments.evaluation.result import RoutineProfile
from isosim.models.opcodes import PRODUCTS
from isosim.models.words import ceil_div
from isosim.simulator.activity import Activity, Busy


@dataclass(frozen=True)
class UnitUse:
    """How busy one kind of unit is, in one call or in the whole run."""

    unit: str
    lanes: int
    busy_cycles: int
    """Summed over its lanes."""
    utilisation: float
    most_at_once: int


@dataclass(frozen=True)
class RoutineReport:
    """Cycles and operations are those of one call."""

    routine: str
    calls: int
    """In the phases that are totalled. Of several samples, it is the rounded mean."""
    cycles: int
    share: float
    products: int
    additions: int
    products_in_series: int | None
    """The longest chain of products, each of which needs the last, if the compiler tells."""
    units: list[UnitUse]
    bounds: dict[str, int]
    """No order of its operations takes fewer cycles than any of these."""
    bound: int | None
    """The best that is known, which may combine several of them."""
    bound_by: str | None
    gap: float | None
    """cycles / bound − 1"""
    proved_optimal: bool
    """It meets its bound, so no order of these operations is shorter."""


def report_routines(
    profiles: Iterable[RoutineProfile],
    samples: int,
    total: int,
    activities: Mapping[str, Activity],
    schedules: Mapping[str, Bounded],
) -> list[RoutineReport]:
    """From the largest share down. `profiles` are of all the samples, and `total` is the mean."""
    calls, first = Counter[str](), dict[str, RoutineProfile]()
    for profile in profiles:
        calls[profile.routine] += profile.calls
        first.setdefault(profile.routine, profile)
    reports = []
    for name, profile in first.items():
        units, schedule = _unit_uses(activities[name]), schedules.get(name)
        bounds = _bounds(units, schedule)
        bound = schedule.bound if schedule else max(bounds.values(), default=None)
        reports.append(
            RoutineReport(
                routine=name,
                calls=round(calls[name] / samples),
                cycles=profile.cycles,
                share=calls[name] * profile.cycles / samples / total,
                products=profile.products,
                additions=profile.additions,
                products_in_series=_products_in_series(schedule.code) if schedule else None,
                units=units,
                bounds=bounds,
                bound=bound,
                bound_by=max(bounds, key=bounds.__getitem__, default=None),
                gap=profile.cycles / bound - 1 if bound else None,
                proved_optimal=profile.cycles == bound,
            )
        )
    return sorted(reports, key=lambda report: -report.share)


def total_uses(routines: Sequence[RoutineReport], total: int) -> list[UnitUse]:
    """Each unit's use over all calls, in a run of `total` cycles."""
    by_unit: dict[str, list[tuple[float, UnitUse]]] = {}
    for routine in routines:
        calls = routine.share * total / routine.cycles  # Their mean, before it was rounded.
        for use in routine.units:
            by_unit.setdefault(use.unit, []).append((calls, use))
    totals = []
    for unit, uses in sorted(by_unit.items()):
        lanes = max(use.lanes for _, use in uses)
        busy = round(sum(calls * use.busy_cycles for calls, use in uses))
        most = max(use.most_at_once for _, use in uses)
        totals.append(UnitUse(unit, lanes, busy, busy / (lanes * total), most))
    return totals


def _unit_uses(activity: Activity) -> list[UnitUse]:
    by_unit: dict[str, list[Busy]] = {}
    for busy in activity.busy:
        by_unit.setdefault(busy.unit, []).append(busy)
    uses = []
    for unit, work in sorted(by_unit.items()):
        spans = [(busy.start, min(busy.start + busy.cycles, activity.cycles)) for busy in work]
        # The count of busy lanes rises by 1 at each start, and falls by 1 at each end.
        edges = sorted(edge for start, end in spans for edge in ((start, 1), (end, -1)))
        lanes, cycles = work[0].lanes, sum(end - start for start, end in spans)
        most = max(accumulate(change for _, change in edges))
        uses.append(UnitUse(unit, lanes, cycles, cycles / (lanes * activity.cycles), most))
    return uses


def _bounds(units: Sequence[UnitUse], schedule: Bounded | None) -> dict[str, int]:
    """The compiler's if it has any, as they know the dependencies. Else each unit's own work."""
    if schedule is None:
        return {use.unit: ceil_div(use.busy_cycles, use.lanes) for use in units}
    return {name: cycles for name, cycles in schedule.bounds.items() if cycles}


def _products_in_series(code: Code) -> int:
    depths: list[int] = []
    for operation, needs in zip(code.operations, code.needs, strict=True):
        before = max((depths[at] for at in needs), default=0)
        depths.append(before + 1 if operation.opcode.count(*PRODUCTS) else before)
    return max(depths, default=0)
