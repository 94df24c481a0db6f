"""Gives each operation of a routine its cycle. The built-in schedulers are in `schedulers`.

A scheduler sees a `Problem`: operations, the least distances between them, and the resources that
each holds. It answers with each operation's issue, which is the cycle that reads its operands.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from typing import NamedTuple, Protocol

from isosim.caches import cached
from isosim.compiler.code import Code
from isosim.compiler.registers.intervals import allocate_scratch
from isosim.compiler.scheduling.choices import Classes, nodes
from isosim.kernel.schedule import Problem, TimingTable
from isosim.models.timing import Datapath, Lanes, Timing
from isosim.registry import Registry


class Scheduler(Hashable, Protocol):
    """What the key `scheduler` chooses. It is hashable because schedules are cached."""

    def __call__(self, problem: Problem, /) -> list[int]:
        """The cycle in which each operation reads its operands."""


SCHEDULERS = Registry[Scheduler]("scheduler", ["compiler/scheduling/schedulers/*.py"], "schedule")


class Verdict(NamedTuple):
    """The best schedule that an `Optimiser` found, and what it proved."""

    issues: list[int]
    bound: int | None = None
    """A solver's proof that no schedule of these operations takes fewer cycles."""


@dataclass(frozen=True)
class Optimiser:
    """A scheduler that searches, within a budget, and so can pick each operation's form too."""

    steps: int = 20_000
    seed: int = 0
    solver_budget: float = 1.0
    """For a subclass with a solver, in CP-SAT's deterministic seconds."""

    def __call__(self, problem: Problem, /) -> list[int]:
        """Schedules a problem that has no forms to pick."""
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
    def writes(self) -> list[int]:
        """The cycle in which each operation writes its last result."""
        return [read + timing.write for read, timing in zip(self.reads, self.timings, strict=True)]

    @cached_property
    def first_writes(self) -> list[int]:
        """The cycle in which each operation writes its first result."""
        if not any(timing.write_span for _, timing in self.datapath.classes):
            return self.writes
        pairs = zip(self.writes, self.timings, strict=True)
        return [write - timing.write_span for write, timing in pairs]

    @cached_property
    def timings(self) -> list[Timing]:
        """That of each operation."""
        timings = self.datapath.timings
        return [timings[operation.opcode] for operation in self.code.operations]

    @cached_property
    def last_reads(self) -> list[int]:
        """The last cycle in which each operation needs its operands' registers."""
        pairs = zip(self.reads, self.timings, strict=True)
        return [read + timing.last_read for read, timing in pairs]

    @cached_property
    def cycles(self) -> int:
        """From the routine's first cycle to its last write, both included."""
        return max(self.writes, default=-1) + 1

    @cached_property
    def scratch(self) -> int:
        """The registers that it needs for its own values."""
        cycles = self.last_reads, self.first_writes
        return len(set(allocate_scratch(self.code, *cycles, last_writes=self.writes).values()))

    @cached_property
    def bounds(self) -> dict[str, int]:
        """The cycles that this code needs for each reason alone."""
        problem = scheduling_problem(self.code, self.datapath)
        path, lanes, by_resource = problem.bounds(subsets=False)
        bounds, labels = {"critical path": path, "multiplier": lanes}, dict(self.datapath.labels)
        for resource, bound in zip(_machine(self.datapath).resources, by_resource, strict=True):
            reason = labels.get(resource, resource)
            bounds[reason] = max(bounds.get(reason, 0), bound)
        return bounds

    @cached_property
    def bound(self) -> int:
        """At least each of `bounds`: it also sees a unit crowded along the critical path."""
        own = lower_bound(scheduling_problem(self.code, self.datapath))
        return max(own, self.solver_bound or 0)

    @property
    def gap(self) -> float:
        """How far the cycles are above the bound, as a fraction of it."""
        return self.cycles / self.bound - 1 if self.bound else 0.0


def lower_bound(problem: Problem) -> int:
    """Cycles that no schedule can go below, as far as that is seen without a solver."""
    path, lanes, by_resource = problem.bounds(subsets=True)
    return max(path, lanes, *by_resource)


def timing_table(timing: Timing, resources: Sequence[str]) -> TimingTable:
    """The timing as the kernel takes it, which knows a resource by its position."""
    holds = [(resources.index(name), offset) for name, offset in timing.holds]
    return holds, timing.write, timing.takes_lane


class _Machine(NamedTuple):
    """A datapath, as the kernel takes it."""

    classes: Classes
    serial: tuple[int, ...]
    """The classes whose operations wait for each other."""
    slow_readers: tuple[int, ...]
    """Those that may still be reading when an operation that starts after them writes."""
    resources: list[str]
    capacities: list[int]
    tables: list[TimingTable]


@cached(64)
def _machine(datapath: Datapath) -> _Machine:
    timings = [timing for _, timing in datapath.classes]
    resources = sorted({resource for timing in timings for resource, _ in timing.holds})
    first_write = min(timing.write - timing.write_span for timing in timings)
    return _Machine(
        classes=tuple(opcodes for opcodes, _ in datapath.classes),
        serial=tuple(kind for kind, timing in enumerate(timings) if timing.is_serial),
        slow_readers=tuple(at for at, each in enumerate(timings) if each.last_read > first_write),
        resources=resources,
        capacities=[dict(datapath.capacities).get(name, 1) for name in resources],
        tables=[timing_table(timing, resources) for timing in timings],
    )


def opcode_classes(datapath: Datapath) -> Classes:
    """What the nodes of a problem on this datapath depend on."""
    return _machine(datapath).classes


@cached(256)
def scheduling_problem(code: Code, datapath: Datapath) -> Problem:
    """The dependences of the code's `nodes`, with the latencies and resources of this datapath."""
    machine = _machine(datapath)
    ideal = _dependences(code, machine.classes, machine.serial, machine.slow_readers)
    return ideal.retimed(machine.tables, machine.capacities, datapath.lanes, datapath.forwarding)


# Dependences are worked out once for each code, on an ideal machine that writes every result one
# cycle after its issue. `Problem.retimed` then stretches each wait for a result to the real one.
_IDEAL_WRITE = 1
_AFTER_RESULT = _IDEAL_WRITE + 1
_AFTER_ISSUE = 1


@cached(512)
def _dependences(
    code: Code, classes: Classes, serial: tuple[int, ...], slow_readers: tuple[int, ...]
) -> Problem:
    """An edge (first, then, distance) keeps two issues at least that many cycles apart."""
    positions, kinds = placed = nodes(code, classes)
    edges = [(need, at, _AFTER_RESULT) for at, needs in enumerate(code.needs) for need in needs]
    for serial_kind in serial:
        in_turn = [at for at, kind in zip(positions, kinds, strict=True) if kind == serial_kind]
        edges += [(first, then, _AFTER_RESULT) for first, then in pairwise(in_turn)]
    # A variable's old value must be read before its new one is started. A slow reader has surely
    # read it once its own result is there.
    slow = {at for at, kind in zip(positions, kinds, strict=True) if kind in slow_readers}
    for reader, writer in (*code.overwrites, *code.ordering):
        edges.append((reader, writer, _AFTER_RESULT if reader in slow else _AFTER_ISSUE))
    if len(kinds) > len(code.operations):  # An edge holds for whichever of two nodes runs.
        edges = [
            (earlier, later, distance)
            for first, then, distance in edges
            for earlier, later in product(placed.of(first), placed.of(then))
        ]
    ideal: TimingTable = ((), _IDEAL_WRITE, False)
    return Problem([ideal] * len(classes), [], Lanes(units=1, interval=1), kinds, edges)
