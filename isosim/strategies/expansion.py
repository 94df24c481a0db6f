"""Turns each walk of a program into calls that work on a queue of points."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from isosim.algorithms.program import Call, Program, Walk
from isosim.caches import cached
from isosim.errors import InfeasibleError
from isosim.strategies.overlap import OverlappedStages
from isosim.strategies.stages import RoutineCycles, SerialStages, Slots, Stages, queue_for
from isosim.strategies.traversal import Splits, Strategy, WalkProblem, leaves


class WalkOptions(NamedTuple):
    """How walks become calls. The first four fields come from the workload's design keys."""

    strategy: Strategy
    ratio: float = 2
    queue_depth: int = 12
    parallel_evaluations: int = 6
    cycles: RoutineCycles | None = None
    """From a machine that knows them. `machine-aware` and `overlap` need them."""
    overlap: bool = False
    serial: Callable[[int, int], Stages] = SerialStages
    """Makes the stages without `overlap`, from the queue's depth and `parallel_evaluations`."""
    product_price: float = 0
    """With `overlap`: the least cycles that a fused routine must save for each of its products."""


class WalkTree(NamedTuple):
    """The strategy of one walk of a task, for drawing it."""

    task: str
    degree: int
    length: int
    splits: Splits


def walk_calls(program: Program, options: WalkOptions) -> dict[Walk, tuple[Call, ...]]:
    """The calls that carry out each of the program's walks."""
    plans = _plans(program, options)
    return {walk: stages.calls(walk, splits) for walk, (stages, splits) in plans.items()}


def walk_trees(program: Program, options: WalkOptions) -> list[WalkTree]:
    """The strategy that `walk_calls` follows in each walk."""
    plans = _plans(program, options)
    return [
        WalkTree(task.name, walk.isogeny.degree, walk.length, plans[walk][1])
        for task in program.tasks
        for walk in task.walks
    ]


def _plans(program: Program, options: WalkOptions) -> dict[Walk, tuple[Stages, Splits]]:
    walks = program.walks
    depth = min(options.queue_depth, max((walk.length - 1 for walk in walks), default=0))
    if not options.overlap:
        serial = options.serial(depth, options.parallel_evaluations)
        return {walk: (serial, _splits(walk, serial, options)) for walk in walks}
    assert options.cycles is not None
    plans = dict[Walk, tuple[Stages, Splits]]()
    for isogeny in dict.fromkeys(walk.isogeny for walk in walks):
        own = [walk for walk in walks if walk.isogeny is isogeny]
        slots = _passengers(own) + queue_for(isogeny.point, depth)
        every = OverlappedStages.of(
            isogeny, slots, len(slots) - depth, options.parallel_evaluations, options.cycles
        )
        strategies = tuple((walk, _splits(walk, every, options)) for walk in own)
        lean = every.pruned(strategies, options.product_price)
        plans |= {walk: (lean, _splits(walk, lean, options)) for walk in own}
    return plans


def _passengers(walks: list[Walk]) -> Slots:
    lists = {walk.passengers for walk in walks if walk.passengers}
    if len(lists) > 1:
        raise InfeasibleError("overlap: the walks of one isogeny must all carry the same points")
    return lists.pop() if lists else ()


def _splits(walk: Walk, stages: Stages, options: WalkOptions) -> Splits:
    depth = min(options.queue_depth, walk.length - 1)
    problem = WalkProblem(
        walk.length,
        walk.isogeny.degree,
        options.queue_depth,
        options.ratio,
        options.parallel_evaluations,
        len(walk.passengers),
        options.cycles and partial(stages.costs, walk, depth, options.cycles),
    )
    splits = tuple(options.strategy(problem))
    if (deepest := _deepest(walk.length, splits)) > options.queue_depth:
        raise InfeasibleError(
            f"queue_depth: this strategy queues {deepest} points, not {options.queue_depth}"
        )
    return splits


@cached(256)
def _deepest(length: int, splits: Splits) -> int:
    return max(leaf.queued for leaf in leaves(length, splits))
