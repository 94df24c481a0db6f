"""The kernel's schedulers."""

from array import array
from collections.abc import Sequence
from functools import cached_property
from typing import Self, TypeAlias

from isosim.kernel import _native

TimingTable: TypeAlias = tuple[Sequence[tuple[int, int]], int, bool]
"""Of one kind of operation: each (resource, offset) that it holds, the offset of its write, and
whether it takes a turn on the lanes. Offsets count from its issue."""
LaneTable: TypeAlias = tuple[int, int, int]
"""The number of lanes, the cycles between two turns of one, and the phases of their turns."""
Edge: TypeAlias = tuple[int, int, int]
"""An operation, a later one, and the least distance between their issues."""


def allocate(
    writes: Sequence[int], reads: Sequence[int], values: Sequence[int], readers: Sequence[int]
) -> list[int]:
    """A register for each written value. Each use has a value, and a reader's place in `reads`."""
    lists = writes, reads, values, readers
    return _native.allocate([array("Q", numbers).tobytes() for numbers in lists])


best_splits = _native.best_splits
"""The search behind `strategies.traversal.cheapest`, which `splits.rs` describes."""


class Problem:
    """One routine to schedule. Operations are numbered so that each follows all that it needs."""

    def __init__(
        self,
        timings: Sequence[TimingTable],
        capacities: Sequence[int],
        lanes: LaneTable,
        kinds: Sequence[int],
        edges: Sequence[Edge],
    ) -> None:
        self._handle = _native.problem(timings, capacities, lanes, kinds, edges)

    @classmethod
    def _of(cls, handle: "_native.ProblemHandle") -> Self:
        problem = cls.__new__(cls)
        problem._handle = handle
        return problem

    def greedy(self) -> list[int]:
        """The issue of each operation, as the compiler of Koziel et al. 2018 chooses it."""
        return _native.greedy(self._handle)

    def critical_path(self) -> list[int]:
        """The issues of a list schedule that prefers the operations with the longest paths."""
        return _native.critical_path(self._handle)

    def search(
        self, steps: int, seed: int, choices: Sequence[tuple[Sequence[int], Sequence[int]]] = ()
    ) -> tuple[list[bool], list[int | None]]:
        """The form of each choice, and the issue of each operation that those forms use."""
        return _native.search(self._handle, steps, seed, choices)

    def bounds(self, subsets: bool) -> tuple[int, int, list[int]]:
        """Lower bounds: from the longest path, from the lanes, and from each resource."""
        return _native.bounds(self._handle, subsets)

    def cycles(self, issues: Sequence[int | None]) -> int:
        """The cycles of a schedule. An operation that does not run has no issue."""
        return _native.cycles(self._handle, issues)

    def restricted(self, kept: Sequence[int]) -> Self:
        """The problem of these operations alone, given in rising order."""
        return self._of(_native.restricted(self._handle, kept))

    def retimed(
        self,
        timings: Sequence[TimingTable],
        capacities: Sequence[int],
        lanes: LaneTable,
        forwarding: int = 0,
    ) -> Self:
        """The same operations on other units.

        An edge that waited for a write still does, less the cycles that `forwarding` saves.
        """
        return self._of(_native.retimed(self._handle, timings, capacities, lanes, forwarding))

    @cached_property
    def _tables(self) -> "_native.Tables":
        return _native.tables(self._handle)

    @property
    def timings(self) -> list[TimingTable]:
        """That of each kind of operation."""
        return [(list(holds), write, takes_lane) for holds, write, takes_lane in self._tables[0]]

    @property
    def capacities(self) -> list[int]:
        """How many there are of each resource."""
        return list(self._tables[1])

    @property
    def lanes(self) -> LaneTable:
        """The units that products use in turn."""
        return self._tables[2]

    @property
    def kinds(self) -> list[int]:
        """For each operation, its place in `timings`."""
        return list(self._tables[3])

    @property
    def edges(self) -> list[Edge]:
        """All that keeps the operations in order."""
        return list(self._tables[4])
