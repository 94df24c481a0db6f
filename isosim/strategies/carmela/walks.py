"""Walks for a machine with a pointer register: one routine evaluates the points of any slots.

The passengers ride in the lowest slots of the queue, so that they fill batches with the others.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from isosim.algorithms.program import Call, Isogeny, Program, Routine, Walk
from isosim.algorithms.state import PointLocation, State, choose_point, point_variable
from isosim.errors import InfeasibleError
from isosim.strategies.traversal import Leaf, Problem, leaves
from isosim.strategies.walks import WalkOptions


def expand_walks(program: Program, options: WalkOptions) -> Program:
    walks = [step for task in program.tasks for step in task.steps if isinstance(step, Walk)]
    paths = {walk: _path(walk, options) for walk in walks}
    depths = (len(walk.passengers) + leaf.queued for walk in paths for leaf in paths[walk])
    slots = max(depths, default=0)

    def expand(step: Call | Walk) -> Iterator[Call]:
        if isinstance(step, Call):
            return iter([step])
        return _calls(step, paths[step], slots, options.parallel_evaluations)

    tasks = (
        replace(task, steps=tuple(call for step in task.steps for call in expand(step)))
        for task in program.tasks
    )
    return Program(program.modulus, tuple(tasks))


def _path(walk: Walk, options: WalkOptions) -> list[Leaf]:
    problem = Problem(walk.length, walk.isogeny.degree, options.queue_depth, options.ratio)
    path = list(leaves(walk.length, options.strategy(problem)))
    deepest = max(leaf.queued for leaf in path)
    if deepest > options.queue_depth:
        raise InfeasibleError(
            f"queue_depth: this strategy queues {deepest} points, not {options.queue_depth}"
        )
    return path


def _calls(walk: Walk, path: list[Leaf], slots: int, parallel: int) -> Iterator[Call]:
    isogeny, riders = walk.isogeny, list(enumerate(walk.passengers))
    yield from (Call(_push(point, slots), index=slot) for slot, point in riders)
    for leaf in path:
        filled = len(riders) + leaf.queued
        for slot, count in enumerate(leaf.descents, start=filled - len(leaf.descents)):
            yield Call(_push(isogeny.point, slots), index=slot)
            yield Call(isogeny.multiply, count)
        yield Call(isogeny.derive)
        for first in range(0, filled, parallel):
            yield Call(_evaluation(isogeny, min(parallel, filled - first), slots), index=first)
        if leaf.queued:
            yield Call(_pop(isogeny.point, slots), index=filled - 1)
    yield from (Call(_pop(point, slots), index=slot) for slot, point in riders)


def _slot(slots: int, offset: int = 0) -> PointLocation:
    """The slot `offset` above the call's index. Padded names keep the slots in order in the RAM."""
    names = (f"slot.{(index + offset) % slots:02}" for index in range(slots))
    return choose_point(tuple(map(point_variable, names)), "index")


@lru_cache(maxsize=256)
def _push(point: PointLocation, slots: int) -> Routine:
    return Routine("push", lambda state: state.store(_slot(slots), state.point(point)))


@lru_cache(maxsize=256)
def _pop(point: PointLocation, slots: int) -> Routine:
    return Routine("pop", lambda state: state.store(point, state.point(_slot(slots))))


@lru_cache(maxsize=256)
def _evaluation(isogeny: Isogeny, points: int, slots: int) -> Routine:
    def evaluate(state: State) -> None:
        for offset in range(points):
            slot = _slot(slots, offset)
            state.store(slot, isogeny.image(state, state.point(slot)))

    return Routine(f"eval_{isogeny.degree}_x{points}", evaluate)
