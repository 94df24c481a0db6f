"""Isogeny strategies: the order of a walk's point multiplications and evaluations."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from isosim.errors import InfeasibleError
from isosim.kernel.schedule import best_splits
from isosim.registry import Registry

Splits: TypeAlias = tuple[int, ...]
"""For each subtree in pre-order, the multiplications made after its root is queued.

A walk of n isogenies has n − 1 of them. The SIKE specification lists its strategies this way.
"""


TOO_FEW_REGISTERS = (
    "registers: too few to multiply or evaluate even one point; a smaller queue_depth needs fewer"
)

StageCosts: TypeAlias = NDArray[np.float64]
"""At [q, m]: what passes from one kernel point to the next, with q points in the queue and m point
multiplications between them. It is infinite where the machine cannot do it. Row 0 is not used.
"""


class WalkProblem(NamedTuple):
    """What a strategy is chosen for."""

    length: int
    degree: int
    queue_depth: int
    ratio: float
    """The cost of a point multiplication, in evaluations."""
    cores: int = 6
    """The most points that are evaluated side by side."""
    passengers: int = 0
    stage_cycles: Callable[[], StageCosts] | None = None
    """The machine's own costs, if it gives any. They take a while, so they come on request."""


class Strategy(Protocol):
    """A function that decides where a walk multiplies and which points it queues."""

    def __call__(self, problem: WalkProblem, /) -> Splits:
        """The splits of that walk."""


STRATEGIES = Registry[Strategy]("strategy", ["strategies/traversals/*.py"], "choose")


class Leaf(NamedTuple):
    """The work that leads to one isogeny."""

    descents: tuple[int, ...]
    """For each point that is queued on the way, the multiplications that follow."""
    queued: int
    """The points in the queue, all of which go through the isogeny."""


def leaves(length: int, splits: Splits) -> Iterator[Leaf]:
    """The work before each isogeny, in order. Splits that form no tree are refused."""
    if len(splits) != length - 1:
        raise InfeasibleError(
            f"strategy: a walk of {length} isogenies has {length - 1} splits, not {len(splits)}"
        )
    remaining, waiting = iter(splits), [length]
    while waiting:
        size, descents = waiting.pop(), []
        while size > 1:
            split = next(remaining)
            if not 0 < split < size:
                raise InfeasibleError(
                    f"strategy: a subtree of {size} leaves splits at 1 to {size - 1}, not {split}"
                )
            descents.append(split)
            waiting.append(split)
            size -= split
        yield Leaf(tuple(descents), len(waiting))


def unfold(length: int, split: Callable[[int, int], int]) -> Splits:
    """Pre-order splits, from `split(leaves, points already queued)`."""
    splits, waiting = [], [length]
    while waiting:
        size = waiting.pop()
        while size > 1:
            splits.append(split(size, len(waiting)))
            waiting.append(splits[-1])
            size -= splits[-1]
    return tuple(splits)


def stages(length: int, splits: Splits) -> list[tuple[int, int]]:
    """For each isogeny but the last: (points in the queue, multiplications until the next)."""
    path = leaves(length, splits)
    return [(leaf.queued, sum(following.descents)) for leaf, following in pairwise(path)]


def cheapest(length: int, costs: StageCosts) -> Splits:
    """The strategy whose stages cost least. Its queue is no deeper than `costs` has rows."""
    best = best_splits(length, np.asarray(costs[1:, : length - 1], np.float64).tobytes())
    if best is None:
        raise InfeasibleError(TOO_FEW_REGISTERS)
    return unfold(length, lambda size, queued: best[queued][size])


def by_size(table: Sequence[int]) -> Strategy:
    """A strategy from the split of each subtree size from 2 up, which serves every walk."""

    def choose(problem: WalkProblem) -> Splits:
        if len(table) < problem.length - 1:
            raise InfeasibleError(
                f"strategy: the list needs a split for each size from 2 to {problem.length}, "
                f"which is {problem.length - 1} entries, not {len(table)}"
            )
        for size, split in enumerate(table, start=2):
            if not 0 < split < size:
                raise InfeasibleError(
                    f"strategy: entry {size - 1} splits {size} leaves, so it is 1 to {size - 1}, "
                    f"not {split}; give pre-order lists as {{two: [...], three: [...]}}"
                )
        return unfold(problem.length, lambda size, _: table[size - 2])

    return choose


def by_walk(two: Splits, three: Splits) -> Strategy:
    """A strategy from the pre-order splits of the 4-isogeny walk and of the 3-isogeny walk."""
    return lambda problem: three if problem.degree == 3 else two
