"""Replaces each walk of a program by calls that work on a queue of points."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from isosim.algorithms.element import Point
from isosim.algorithms.program import Call, Isogeny, Program, Routine, Walk
from isosim.algorithms.state import PointLocation, State, choose_point, point_variable
from isosim.errors import InfeasibleError
from isosim.strategies.traversal import Problem, Strategy, leaves

UNROLLED_EVALUATIONS = 12
"""The most points in one routine. A longer queue is evaluated in blocks, which bounds the ROM."""


class WalkOptions(NamedTuple):
    strategy: Strategy
    ratio: float = 2
    queue_depth: int = 12
    parallel_evaluations: int = 6


def expand_walks(program: Program, options: WalkOptions) -> Program:
    walks = [step for task in program.tasks for step in task.steps if isinstance(step, Walk)]
    slots = min(options.queue_depth, max((walk.length - 1 for walk in walks), default=0))

    def expand(step: Call | Walk) -> Iterator[Call]:
        return _walk_calls(step, slots, options) if isinstance(step, Walk) else iter([step])

    tasks = (
        replace(task, steps=tuple(call for step in task.steps for call in expand(step)))
        for task in program.tasks
    )
    return Program(program.modulus, tuple(tasks))


def _walk_calls(walk: Walk, slots: int, options: WalkOptions) -> Iterator[Call]:
    isogeny, parallel = walk.isogeny, options.parallel_evaluations
    splits = options.strategy(
        Problem(walk.length, isogeny.degree, options.queue_depth, options.ratio)
    )
    path = list(leaves(walk.length, splits))
    deepest = max(leaf.queued for leaf in path)
    if deepest > options.queue_depth:
        raise InfeasibleError(
            f"queue_depth: this strategy queues {deepest} points, not {options.queue_depth}"
        )
    for leaf in path:
        for slot, count in enumerate(leaf.descents, start=leaf.queued - len(leaf.descents)):
            yield Call(_push(isogeny.point, slots), index=slot)
            yield Call(isogeny.multiply, count)
        yield Call(isogeny.derive)
        for first in range(0, leaf.queued, UNROLLED_EVALUATIONS):
            end = min(first + UNROLLED_EVALUATIONS, leaf.queued)
            yield Call(_evaluate_queue(isogeny, range(first, end), parallel))
        if walk.passengers:
            yield Call(
                _evaluation(f"eval_{isogeny.degree}_basis", isogeny, walk.passengers, parallel)
            )
        if leaf.queued:
            yield Call(_pop(isogeny.point, slots), index=leaf.queued - 1)


def queue_slot(index: int) -> PointLocation:
    return point_variable(f"queue.{index}")


def _indexed_slot(slots: int) -> PointLocation:
    return choose_point(tuple(map(queue_slot, range(slots))), "index")


@lru_cache(maxsize=64)
def _push(point: PointLocation, slots: int) -> Routine:
    return Routine("push", lambda state: state.store(_indexed_slot(slots), state.point(point)))


@lru_cache(maxsize=64)
def _pop(point: PointLocation, slots: int) -> Routine:
    return Routine("pop", lambda state: state.store(point, state.point(_indexed_slot(slots))))


@lru_cache(maxsize=1024)
def _evaluate_queue(isogeny: Isogeny, slots: range, parallel: int) -> Routine:
    name = f"eval_{isogeny.degree}_x{len(slots)}" + (f"_from{slots.start}" if slots.start else "")
    return _evaluation(name, isogeny, tuple(map(queue_slot, slots)), parallel)


@lru_cache(maxsize=1024)
def _evaluation(
    name: str, isogeny: Isogeny, points: tuple[PointLocation, ...], parallel: int
) -> Routine:
    def evaluate(state: State) -> None:
        images: list[Point] = []
        for location in points:
            point = state.point(location)
            if len(images) >= parallel:  # It takes over the scratch registers of an earlier point.
                point = Point(*(coordinate.after(*images[-parallel]) for coordinate in point))
            images.append(isogeny.image(state, point))
            state.store(location, images[-1])

    return Routine(name, evaluate)
