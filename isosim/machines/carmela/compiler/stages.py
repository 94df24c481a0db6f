"""A walk as Carmela's software does it: one routine evaluates the points of any slots.

The passengers ride in the lowest slots of the queue, so that they fill batches with the others.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from isosim.algorithms.program import Call, Walk
from isosim.strategies.fusion import Fused, Lead, fused_routine
from isosim.strategies.stages import RoutineCycles, Slots, Stages, in_series, pop, push, queue_for
from isosim.strategies.traversal import Splits, StageCosts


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
        slots, riders = self._slots(walk), list(enumerate(walk.passengers))
        return (
            *(Call(push(point, slots), index=slot) for slot, point in riders),
            *in_series(walk, splits, slots, partial(self._evaluations, walk), len(riders)),
            *(Call(pop(point, slots), index=slot) for slot, point in riders),
        )

    def _slots(self, walk: Walk) -> Slots:
        return queue_for(walk.isogeny.point, self._depth)

    def _evaluations(self, walk: Walk, queued: int) -> Iterator[Call]:
        filled = len(walk.passengers) + queued
        for first in range(0, filled, self._parallel):
            alone = Fused(Lead.NOTHING, evaluations=min(self._parallel, filled - first))
            yield Call(fused_routine(alone, walk.isogeny, self._slots(walk)), index=first)
