"""Gives each operation of a routine its cycle. The built-in schedulers are in `schedulers`."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Protocol

from isosim.caches import cached
from isosim.kernel.schedule import Problem
from isosim.models.timing import Datapath, Timing
from isosim.registry import Registry
from isosim.strategies.codegen.allocation import allocate_scratch
from isosim.strategies.codegen.code import Code, Kind
from isosim.strategies.scheduling.forms import choices, settled


class Scheduler(Hashable, Protocol):
    def __call__(self, problem: Problem, /) -> list[int]:
        """The cycle in which each operation reads its operands."""


SCHEDULERS = Registry[Scheduler]("scheduler", ["strategies/scheduling/schedulers/*.py"], "schedule")


class Verdict(NamedTuple):
    issues: list[int]
    bound: int | None = None
    """A solver's proof that no schedule of these operations takes fewer cycles."""


@dataclass(frozen=True)
class Optimiser:
    """A scheduler that searches, within a budget, and so can pick each product's form too."""

    steps: int = 20_000
    seed: int = 0
    solver_budget: float = 1.0
    """For a subclass with a solver, in CP-SAT's deterministic seconds."""

    def __call__(self, problem: Problem, /) -> list[int]:
        _, issues = problem.search(self.steps, self.seed)
        return self.refine(problem, [issue for issue in issues if issue is not None]).issues

    def refine(self, problem: Problem, issues: list[int]) -> Verdict:
        """Improves on what the search found."""
        return Verdict(issues)


@dataclass(frozen=True, eq=False)
class Schedule:
    """One routine, as it runs."""

    code: Code
    reads: list[int]
    """The cycle in which each operation reads its operands."""
    datapath: Datapath
    solver_bound: int | None = None

    @cached_property
    def cycles(self) -> int:
        return scheduling_problem(self.code, self.datapath).cycles(self.reads)

    @cached_property
    def scratch(self) -> int:
        """The registers that it needs for its own values."""
        writes = write_cycles(self.code, self.reads, self.datapath)
        return len(set(allocate_scratch(self.code, self.reads, writes).values()))

    @cached_property
    def bounds(self) -> dict[str, int]:
        """The cycles that this code needs for each reason alone."""
        problem = scheduling_problem(self.code, self.datapath)
        path, lanes, by_resource = problem.bounds(subsets=False)
        bounds = {"critical path": path, "multiplier": lanes, "adder": 0, "RAM ports": 0}
        for resource, bound in zip(_resources(self.datapath), by_resource, strict=True):
            reason = "adder" if "adder" in resource else "RAM ports"
            bounds[reason] = max(bounds[reason], bound)
        return bounds

    @cached_property
    def bound(self) -> int:
        """At least each of `bounds`: it also sees a unit crowded along the critical path."""
        own = lower_bound(scheduling_problem(self.code, self.datapath))
        return max(own, self.solver_bound or 0)

    @property
    def gap(self) -> float:
        return self.cycles / self.bound - 1 if self.bound else 0.0


def lower_bound(problem: Problem) -> int:
    path, lanes, by_resource = problem.bounds(subsets=True)
    return max(path, lanes, *by_resource)


def schedule_code(code: Code, datapath: Datapath, scheduler: Scheduler) -> Schedule:
    """Only an `Optimiser` takes code with forms to pick."""
    problem = scheduling_problem(code, datapath)
    if not isinstance(scheduler, Optimiser):
        return Schedule(code, scheduler(problem), datapath)
    summed, issues = problem.search(scheduler.steps, scheduler.seed, choices(code))
    if summed:
        code = settled(code, summed, [at for at, issue in enumerate(issues) if issue is not None])
    found = [issue for issue in issues if issue is not None]
    verdict = scheduler.refine(scheduling_problem(code, datapath), found)
    return Schedule(code, verdict.issues, datapath, verdict.bound)


_TIMING_INDEX = {Kind.ADD: 0, Kind.SUBTRACT: 0, Kind.MULTIPLY: 1, Kind.INVERT: 2}


def _timings(datapath: Datapath) -> list[Timing]:
    return [one for one in (datapath.add, datapath.multiply, datapath.invert) if one is not None]


def write_cycles(code: Code, reads: Sequence[int], datapath: Datapath) -> list[int]:
    delays = [timing.write for timing in _timings(datapath)]
    return [read + delays[kind] for read, kind in zip(reads, _dependences(code).kinds, strict=True)]


def _resources(datapath: Datapath) -> list[str]:
    return sorted({resource for timing in _timings(datapath) for resource, _ in timing.holds})


def scheduling_problem(code: Code, datapath: Datapath) -> Problem:
    resources = _resources(datapath)
    capacities = [dict(datapath.capacities).get(name, 1) for name in resources]
    tables = [
        ([(resources.index(name), offset) for name, offset in holds], write, takes_lane)
        for holds, write, takes_lane in _timings(datapath)
    ]
    return _dependences(code).retimed(tables, capacities, datapath.lanes)


@cached(512)
def _dependences(code: Code) -> Problem:
    """On no machine: every result is written one cycle after its issue, and read in the next."""
    kinds = [_TIMING_INDEX[operation.kind] for operation in code.operations]
    inversions = (at for at, one in enumerate(code.operations) if one.kind is Kind.INVERT)
    edges = [(need, at, 2) for at, one in enumerate(code.operations) for need in one.needs]
    edges += [(first, then, 2) for first, then in pairwise(inversions)]
    edges += [(reader, writer, 1) for reader, writer in code.overwrites()]
    return Problem([((), 1, False)] * 3, [], (1, 1, 1), kinds, edges)
