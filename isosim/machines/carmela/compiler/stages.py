"""A walk as Carmela's software does it: one routine evaluates the points of any slots.

The passengers ride in the lowest slots of the queue, so that they fill batches with the others.
"""

from collections.abc import Iterator

import numpy as np

from isosim.algorithms.program import Call, Isogeny, Routine, Walk
from isosim.algorithms.state import State
from isosim.caches import cached
from isosim.strategies.stages import (
    RoutineCycles,
    Slots,
    Stages,
    first_kernel_calls,
    indexed_slot,
    pop,
    push,
    queue_for,
)
from isosim.strategies.traversal import Splits, StageCosts, leaves


class PointerStages(Stages):
    """Turns a walk into calls whose evaluations reach their queue slots by the pointer."""

    def __init__(self, most_passengers: int, depth: int, parallel: int) -> None:
        self._depth = most_passengers + depth
        self._parallel = parallel

    def costs(self, walk: Walk, depth: int, cycles: RoutineCycles) -> StageCosts:
        """A stage's cycles, by the points in the queue and by its multiplications."""
        evaluations = [
            sum(cycles(call.routine) for call in self._evaluations(walk, queued))
            for queued in range(depth + 1)
        ]
        multiplications = np.arange(walk.length) * cycles(walk.isogeny.run.multiply)
        costs: StageCosts = np.add.outer(np.array(evaluations, float), multiplications)
        return costs

    def calls(self, walk: Walk, splits: Splits) -> tuple[Call, ...]:
        """Queues the passengers, takes each isogeny of the strategy, and fetches them back."""
        isogeny, slots, riders = walk.isogeny, self._slots(walk), list(enumerate(walk.passengers))
        calls = [Call(push(point, slots), index=slot) for slot, point in riders]
        to_queue, from_queue = push(isogeny.point, slots), pop(isogeny.point, slots)
        for number, leaf in enumerate(leaves(walk.length, splits)):
            filled = len(riders) + leaf.queued
            if isogeny.run.start and leaf.descents:
                calls.append(Call(isogeny.run.start))
            for slot, count in enumerate(leaf.descents, start=filled - len(leaf.descents)):
                calls += Call(to_queue, index=slot), Call(isogeny.run.multiply, count)
            if number == 0:
                calls += first_kernel_calls(walk, slots, range(filled))
            calls += Call(isogeny.derive), *self._evaluations(walk, leaf.queued)
            if leaf.queued:
                calls.append(Call(from_queue, index=filled - 1))
        return (*calls, *(Call(pop(point, slots), index=slot) for slot, point in riders))

    def _slots(self, walk: Walk) -> Slots:
        return queue_for(walk.isogeny.point, self._depth)

    def _evaluations(self, walk: Walk, queued: int) -> Iterator[Call]:
        filled = len(walk.passengers) + queued
        for first in range(0, filled, self._parallel):
            points = min(self._parallel, filled - first)
            yield Call(_evaluation(walk.isogeny, points, self._slots(walk)), index=first)


@cached(256)
def _evaluation(isogeny: Isogeny, points: int, slots: Slots) -> Routine:
    def evaluate(state: State) -> None:
        for offset in range(points):
            slot = indexed_slot(slots, offset)
            state.store(slot, isogeny.image(state, isogeny.load(state, slot)))

    return Routine(f"eval_{isogeny.degree}_x{points}", evaluate)
