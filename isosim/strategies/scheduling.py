"""Gives each operation of a routine its cycle. The built-in schedulers are in `schedulers`."""

from typing import Protocol

from isosim.kernel.schedule import Problem
from isosim.models.timing import Datapath, Timing
from isosim.registry import Registry
from isosim.strategies.code import Code, Kind, Operation


class Scheduler(Protocol):
    def __call__(self, problem: Problem, /) -> list[int]:
        """The cycle in which each operation reads its operands."""


SCHEDULERS = Registry[Scheduler]("scheduler", "isosim.strategies.schedulers", "schedule")


def timing_of(operation: Operation, datapath: Datapath) -> Timing:
    return datapath.multiply if operation.kind is Kind.MULTIPLY else datapath.add


def scheduling_problem(code: Code, datapath: Datapath) -> Problem:
    timings = [datapath.add, datapath.multiply]
    resources = sorted({resource for timing in timings for resource, _ in timing.holds})
    tables = [
        ([(resources.index(name), offset) for name, offset in holds], write, takes_lane)
        for holds, write, takes_lane in timings
    ]
    kinds = [int(operation.kind is Kind.MULTIPLY) for operation in code.operations]
    edges = [
        (need, at, timings[kinds[need]].write + 1)
        for at, operation in enumerate(code.operations)
        for need in operation.needs
    ]
    edges += [(reader, writer, 1) for reader, writer in code.overwrites()]
    return Problem(tables, datapath.lanes, kinds, edges)
