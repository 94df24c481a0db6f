"""The work between one kernel point and the next, one routine after the other as in the paper."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from isosim.algorithms.element import Element
from isosim.algorithms.outline import mapping
from isosim.algorithms.program import Call, Isogeny, Routine, Walk, twice
from isosim.algorithms.state import Coordinates, State, Variable, choose
from isosim.caches import cached
from isosim.strategies.traversal import Splits, StageCosts, leaves

UNROLLED_EVALUATIONS = 12
"""The most points in one routine. A longer queue is evaluated in blocks, which bounds the ROM."""

QUEUE_PREFIX = "queue."
"""Starts the names of the queue's variables."""

Slots: TypeAlias = tuple[Coordinates, ...]

RoutineCycles: TypeAlias = Callable[[Routine], float]
"""The cycles of one call on a machine, or infinity if the routine does not fit."""

call_of = cached(4096)(Call)
"""A walk has thousands of calls but few distinct ones. The linker encodes each object once."""


class Stages(ABC):
    """One way to carry out a strategy."""

    @abstractmethod
    def costs(self, walk: Walk, depth: int, cycles: RoutineCycles) -> StageCosts:
        """For queues of up to `depth` points, less what every strategy pays alike."""

    @abstractmethod
    def calls(self, walk: Walk, splits: Splits) -> tuple[Call, ...]:
        """The calls that do the whole walk, in the order that `splits` gives."""


@dataclass(frozen=True)
class SerialStages(Stages):
    """Multiplies, derives the isogeny, then evaluates the queue `parallel` points at a time."""

    depth: int
    parallel: int
    block: int | None = None
    """The most points in a routine that serves any slots. None is the paper's: each has its own."""

    def costs(self, walk: Walk, depth: int, cycles: RoutineCycles) -> StageCosts:
        """The cycles of the queue's evaluations plus those of the multiplications."""
        blocks = (self.queue_evaluations(walk.isogeny, queued) for queued in range(depth + 1))
        evaluations = [sum(cycles(call.routine) for call in calls) for calls in blocks]
        start, multiply = walk.isogeny.run
        multiplications = np.zeros(walk.length)
        multiplications[1:] = np.arange(1, walk.length) * cycles(multiply)
        multiplications[1:] += cycles(start) if start else 0
        return np.array(evaluations, np.float64)[:, np.newaxis] + multiplications

    def calls(self, walk: Walk, splits: Splits) -> tuple[Call, ...]:
        """For each isogeny: push and multiply, derive, evaluate, and pop the next point."""
        return _serial_calls(self, walk, splits)

    def queue_evaluations(self, isogeny: Isogeny, queued: int) -> Iterator[Call]:
        """The calls that evaluate so many points of the queue, block by block."""
        most = self.block or UNROLLED_EVALUATIONS
        for first in range(0, queued, most):
            slots = range(first, min(first + most, queued))
            if self.block:
                routine = _evaluate_any_slots(isogeny, len(slots), self.depth, self.parallel)
                yield call_of(routine, index=first)
            else:
                yield call_of(_evaluate_queue(isogeny, slots, self.parallel))


@cached(256)
def _serial_calls(stages: SerialStages, walk: Walk, splits: Splits) -> tuple[Call, ...]:
    isogeny, parallel = walk.isogeny, stages.parallel
    basis = evaluation(f"eval_{isogeny.degree}_basis", isogeny, walk.passengers, parallel)

    def evaluations(queued: int) -> Iterator[Call]:
        yield from stages.queue_evaluations(isogeny, queued)
        if walk.passengers:
            yield call_of(basis)

    return tuple(in_series(walk, splits, queue_for(isogeny.point, stages.depth), evaluations))


def in_series(
    walk: Walk,
    splits: Splits,
    slots: Slots,
    evaluations: Callable[[int], Iterator[Call]],
    riders: int = 0,
) -> Iterator[Call]:
    """The calls of a walk in which nothing overlaps. `evaluations` are by the queued points.

    The first `riders` of the passengers wait in the lowest slots, below the queue.
    """
    isogeny, (start, multiply) = walk.isogeny, walk.isogeny.run
    to_queue, from_queue = push(isogeny.point, slots), pop(isogeny.point, slots)
    for number, leaf in enumerate(leaves(walk.length, splits)):
        filled = riders + leaf.queued
        if number == 0 and walk.entrance:
            yield from entrance_calls(walk, leaf.descents, slots, riders)
        elif leaf.descents:
            if start:
                yield call_of(start)
            for slot, count in enumerate(leaf.descents, start=filled - len(leaf.descents)):
                yield from (call_of(to_queue, index=slot), call_of(multiply, count))
        if number == 0:
            yield from first_kernel_calls(walk, slots, range(filled), walk.passengers[riders:])
        yield call_of(isogeny.derive)
        yield from evaluations(leaf.queued)
        if leaf.queued:
            yield call_of(from_queue, index=filled - 1)


def entrance_calls(
    walk: Walk, descents: tuple[int, ...], slots: Slots, first_slot: int
) -> Iterator[Call]:
    """The way down to the first kernel point in the walk's entrance, and then out of that."""
    assert walk.entrance
    (multiply, gather, prepare, convert), point = walk.entrance, walk.isogeny.point
    yield call_of(gather)
    for slot, count in enumerate(descents, start=first_slot):
        yield call_of(push(point, slots), index=slot)
        runs = zip((twice(multiply), multiply), divmod(count, 2), strict=True)
        yield from (call_of(routine, repeat) for routine, repeat in runs if repeat)
        yield call_of(gather)
    yield from prepare + convert
    for slot in range(first_slot, first_slot + len(descents)):
        exchange = call_of(_exchange(point, slots), index=slot)
        yield from (exchange, *convert, exchange)


def first_kernel_calls(
    walk: Walk, slots: Slots, filled: range, others: Slots = ()
) -> Iterator[Call]:
    """What comes before the first isogeny. Points wait in the `filled` slots, and in `others`."""
    if walk.at_first_kernel:
        yield call_of(walk.at_first_kernel)
    if walk.change_model:
        change = partial(mapping, "change_model", walk.isogeny, walk.change_model)
        yield from (call_of(change(location)) for location in (walk.isogeny.point, *others))
        yield from (call_of(change(indexed_slot(slots)), index=slot) for slot in filled)


@cached(256)
def queue_for(point: Coordinates, depth: int) -> Slots:
    """The variables of each place in the queue, from its bottom up.

    Their names do not depend on the walk, so one with narrow points uses a part of the same queue.
    """
    names = ["x", "z", *map(str, range(2, len(point)))]
    degrees = [(name, part.degree) for name, part in zip(names, point, strict=False)]
    return tuple(
        tuple(Variable(f"{QUEUE_PREFIX}{slot}.{name}", degree) for name, degree in degrees)
        for slot in range(depth)
    )


def indexed_slot(slots: Slots, offset: int = 0) -> Coordinates:
    """The slot `offset` above the one that the call's index names."""
    return tuple(choose(column, "index") for column in zip(*slots[offset:], strict=True))


@cached(64)
def push(point: Coordinates, slots: Slots) -> Routine:
    """The routine that copies `point` into the slot that the call's index names."""
    return Routine("push", lambda state: state.store(indexed_slot(slots), state.load(point)))


@cached(64)
def pop(point: Coordinates, slots: Slots) -> Routine:
    """The routine that copies the slot that the call's index names into `point`."""
    return Routine("pop", lambda state: state.store(point, state.load(indexed_slot(slots))))


@cached(64)
def _exchange(point: Coordinates, slots: Slots) -> Routine:
    slot = indexed_slot(slots)
    return Routine("exchange", lambda state: state.store(point + slot, state.load(slot + point)))


@cached(1024)
def _evaluate_queue(isogeny: Isogeny, slots: range, parallel: int) -> Routine:
    name = f"eval_{isogeny.degree}_x{len(slots)}" + (f"_from{slots.start}" if slots.start else "")
    return evaluation(name, isogeny, queue_for(isogeny.point, slots.stop)[slots.start :], parallel)


@cached(1024)
def _evaluate_any_slots(isogeny: Isogeny, points: int, depth: int, parallel: int) -> Routine:
    queue = queue_for(isogeny.point, depth)
    slots = tuple(indexed_slot(queue, offset) for offset in range(points))
    return evaluation(f"eval_{isogeny.degree}_x{points}", isogeny, slots, parallel)


@cached(1024)
def evaluation(name: str, isogeny: Isogeny, points: Slots, parallel: int) -> Routine:
    """A routine that replaces each point by its image, at most `parallel` at a time."""

    def evaluate(state: State) -> None:
        images: list[tuple[Element, ...]] = []
        for location in points:
            point = isogeny.load(state, location)
            if len(images) >= parallel:  # It takes over the scratch registers of an earlier point.
                point = isogeny.as_point(part.after(*images[-parallel]) for part in point)
            images.append(isogeny.image(state, point))
            state.store(location, images[-1])

    return Routine(name, evaluate)
