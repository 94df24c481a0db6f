"""CP-SAT, started from the search's schedule and with the search's forms."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from isosim.compiler.scheduling.schedule import Optimiser, Verdict, lower_bound
from isosim.errors import InputError
from isosim.kernel.schedule import Problem

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar

MAX_OPERATIONS = 200
"""A longer routine keeps the search's schedule: the model grows with the square of its products."""


@dataclass(frozen=True)
class Exact(Optimiser):
    """The search, followed by a constraint solver that may shorten or prove its schedule."""

    def refine(self, problem: Problem, issues: list[int]) -> Verdict:
        """A schedule no longer than `issues`, and the best lower bound that the solver proved."""
        try:
            from ortools.sat.python import cp_model
        except ImportError:
            raise InputError(
                "scheduler: exact needs OR-Tools; run pip install 'isosim[exact]', or use search"
            ) from None
        if len(issues) > MAX_OPERATIONS:
            return Verdict(issues)
        least, most = lower_bound(problem), problem.cycles(issues)
        if least == most:
            return Verdict(issues, least)
        model, solver = cp_model.CpModel(), cp_model.CpSolver()
        starts = _formulate(model, problem, issues, least)
        solver.parameters.num_workers = 1  # With more, the result would depend on their timing.
        solver.parameters.max_deterministic_time = self.solver_budget
        solver.parameters.random_seed = self.seed
        solver.parameters.linearization_level = 0
        if solver.solve(model) == cp_model.UNKNOWN:
            return Verdict(issues, least)
        found = [solver.value(start) for start in starts]
        bound = max(least, math.ceil(solver.best_objective_bound))
        return Verdict(min(issues, found, key=problem.cycles), bound)


def _formulate(model: "CpModel", problem: Problem, hint: list[int], least: int) -> "list[IntVar]":
    horizon, tables = problem.cycles(hint), problem.timings
    timings = [tables[kind] for kind in problem.kinds]
    starts = [_hinted(model, horizon, issue) for issue in hint]
    end = _hinted(model, horizon, horizon)
    model.add(end >= least)
    for first, then, distance in problem.edges:
        model.add(starts[then] >= starts[first] + distance)
    uses = defaultdict(list)
    for start, (holds, write, _) in zip(starts, timings, strict=True):
        model.add(end > start + write)
        for resource, offset in holds:
            uses[resource].append(model.new_fixed_size_interval_var(start + offset, 1, ""))
    for resource, intervals in uses.items():
        model.add_cumulative(intervals, [1] * len(intervals), problem.capacities[resource])
    on_lanes = [operation for operation, (_, _, takes_lane) in enumerate(timings) if takes_lane]
    on_lanes.sort(key=hint.__getitem__)
    _take_turns(model, problem, [(starts[at], hint[at]) for at in on_lanes], horizon)
    model.minimize(end)
    return starts


def _take_turns(
    model: "CpModel", problem: Problem, uses: "list[tuple[IntVar, int]]", horizon: int
) -> None:
    """`uses` are each issue and its hint, in the hints' order."""
    count, interval, phases = problem.lanes
    busy = [model.new_fixed_size_interval_var(start, interval, "") for start, _ in uses]
    model.add_cumulative(busy, [1] * len(busy), count)
    if phases == 1:
        return
    # With several phases, turn n must issue in phase n. So each turn gets a cycle of its own, in
    # rising order, and each use then takes one of the turns.
    turns = [
        phases * _hinted(model, horizon, issue // phases) + turn % phases
        for turn, (_, issue) in enumerate(uses)
    ]
    for turn in range(1, len(turns)):
        model.add(turns[turn] > turns[turn - 1])
        if turn >= count:
            model.add(turns[turn] >= turns[turn - count] + interval)
    ranks = [_hinted(model, len(uses) - 1, turn) for turn in range(len(uses))]
    model.add_all_different(ranks)
    for rank, (start, _) in zip(ranks, uses, strict=True):
        model.add_element(rank, turns, start)


def _hinted(model: "CpModel", most: int, hint: int) -> "IntVar":
    variable = model.new_int_var(0, most, "")
    model.add_hint(variable, hint)
    return variable


schedule = Exact()
