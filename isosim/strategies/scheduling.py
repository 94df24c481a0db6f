"""Gives each operation of a routine its cycle. The built-in schedulers are in `schedulers`."""

from collections.abc import Hashable
from itertools import pairwise
from typing import Protocol

from isosim.kernel.schedule import Problem
from isosim.models.timing import Datapath, Timing
from isosim.registry import Registry
from isosim.strategies.code import Code, Kind, Operation


class Scheduler(Hashable, Protocol):
    def __call__(self, problem: Problem, /) -> list[int]:
        """The cycle in which each operation reads its operands."""


SCHEDULERS = Registry[Scheduler]("scheduler", "isosim.strategies.schedulers", "schedule")


_TIMING_INDEX = {Kind.ADD: 0, Kind.SUBTRACT: 0, Kind.MULTIPLY: 1, Kind.INVERT: 2}


def _timings(datapath: Datapath) -> list[Timing]:
    return [one for one in (datapath.add, datapath.multiply, datapath.invert) if one is not None]


def timing_of(operation: Operation, datapath: Datapath) -> Timing:
    return _timings(datapath)[_TIMING_INDEX[operation.kind]]


def scheduling_problem(code: Code, datapath: Datapath) -> Problem:
    timings = _timings(datapath)
    resources = sorted({resource for timing in timings for resource, _ in timing.holds})
    capacities = [dict(datapath.capacities).get(name, 1) for name in resources]
    tables = [
        ([(resources.index(name), offset) for name, offset in holds], write, takes_lane)
        for holds, write, takes_lane in timings
    ]
    kinds = [_TIMING_INDEX[operation.kind] for operation in code.operations]
    inversions = (at for at, one in enumerate(code.operations) if one.kind is Kind.INVERT)
    needs = ((need, at) for at, one in enumerate(code.operations) for need in one.needs)
    edges = [
        (first, then, timings[kinds[first]].write + 1)
        for first, then in (*needs, *pairwise(inversions))
    ]
    edges += [(reader, writer, 1) for reader, writer in code.overwrites()]
    return Problem(tables, capacities, datapath.lanes, kinds, edges)
