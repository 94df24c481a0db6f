"""Runs the kernel's search on routines, each once, and on several threads where there are cores.

A search depends on its `Search` alone, so neither the threads nor earlier searches change it.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from isosim.caches import cached
from isosim.compiler.code import Code
from isosim.compiler.scheduling.choices import choices, nodes, settled
from isosim.compiler.scheduling.schedule import (
    Optimiser,
    Schedule,
    lower_bound,
    opcode_classes,
    scheduling_problem,
)
from isosim.kernel.schedule import Problem
from isosim.models.timing import Datapath

_most_threads: int | None = None


class Search(NamedTuple):
    """All that the outcome of a search depends on."""

    code: Code
    datapath: Datapath
    steps: int
    seed: int


@dataclass(frozen=True, eq=False)
class Found:
    """The outcome of a search. Most only lend their cycles to a plan, so `schedule` is lazy."""

    search: Search
    takes_alternative: tuple[bool, ...]
    """For each operation that has one."""
    kept: tuple[int, ...]
    """The nodes that those forms need."""
    issues: list[int]
    """Of each kept node."""
    cycles: int

    @cached_property
    def schedule(self) -> Schedule:
        """With the operations that only a rejected form needs taken out of the code."""
        code = self.search.code
        if self.takes_alternative:
            positions = nodes(code, opcode_classes(self.search.datapath)).positions
            kept = tuple(map(positions.__getitem__, self.kept))
            code = settled(code, self.takes_alternative, kept)
        return Schedule(code, self.issues, self.search.datapath)

    @cached_property
    def gap(self) -> float:
        """How far the cycles are above the bound of the kept operations, as a fraction of it."""
        bound = lower_bound(_problem(self.search).restricted(self.kept))
        return self.cycles / bound - 1 if bound else 0.0


@cached(2048)
def find(search: Search) -> Found:
    """The shortest schedule that this search comes upon."""
    problem = _problem(search)
    open_choices = choices(search.code, opcode_classes(search.datapath))
    picks, issues = problem.search(search.steps, search.seed, open_choices)
    kept = {node: issue for node, issue in enumerate(issues) if issue is not None}
    return Found(search, tuple(picks), tuple(kept), list(kept.values()), problem.cycles(issues))


def find_all(searches: Sequence[Search]) -> list[Found]:
    """The outcome of each. The kernel lets other threads run while it searches."""
    threads = min(len(searches), _most_threads or _cores())
    if threads <= 1:
        return list(map(find, searches))
    pool = ThreadPoolExecutor(threads)
    try:
        return list(pool.map(find, searches))
    finally:
        pool.shutdown(cancel_futures=True)  # After Ctrl-C, no further search starts.


def limit_threads(most: int | None) -> None:
    """Limits the threads of `find_all` in this process. With `None`, it takes one for each core."""
    global _most_threads
    _most_threads = most


@cached(1024)
def refined(found: Found, optimiser: Optimiser) -> Schedule:
    """The schedule that was found, or a better one if the optimiser has a solver."""
    schedule = found.schedule
    if type(optimiser) is Optimiser:
        return schedule
    problem = scheduling_problem(schedule.code, schedule.datapath)
    verdict = optimiser.refine(problem, list(schedule.reads))
    return Schedule(schedule.code, verdict.issues, schedule.datapath, verdict.bound)


def _problem(search: Search) -> Problem:
    return scheduling_problem(search.code, search.datapath)


def _cores() -> int:
    """Those that this process may use, where the system tells."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
