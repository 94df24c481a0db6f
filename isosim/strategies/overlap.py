"""Runs the next curve's point multiplications beside the evaluations that are still pending.

Only the top of the queue must go through an isogeny at once. The points below it, with the
passengers at the bottom, are shared out over the fused routines up to the next isogeny.

A stage is the work from one kernel point to the next: a step (the isogeny, and the image of the top
point), m multiplications, and the evaluations of r pending points. The step and each multiplication
can take some evaluations along, and those that are left run alone. With c(lead, k) for the cycles
of the routine that fuses k evaluations with that lead, and each minimum taken over k:

    rest[0, r]  = min c(nothing, k) + rest[0, r − k]
    rest[m, r]  = min c(multiply, k) + rest[m − 1, r − k] − c(multiply, 0)
    extra[m, r] = min c(step, k) + rest[m, r − k]

The cheapest stage takes extra[m, r] + m·c(multiply, 0) cycles.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from isosim.algorithms.graph import Op
from isosim.algorithms.program import Call, Isogeny, Routine, Walk
from isosim.caches import cached
from isosim.errors import InfeasibleError
from isosim.strategies.fusion import Fused, Lead, fused_routine
from isosim.strategies.stages import (
    RoutineCycles,
    Slots,
    Stages,
    call_of,
    entrance_calls,
    first_kernel_calls,
    push,
)
from isosim.strategies.traversal import TOO_FEW_REGISTERS, Splits, StageCosts, leaves, stages

MAX_FUSED_POINTS = 12

_SHARE_FOR_A_PRODUCT = 2e-5
"""A routine is worth its ROM if it saves this share of its walks for each GF(p²) product."""

_MULTIPLY, _TWICE = Fused(Lead.MULTIPLY), Fused(Lead.MULTIPLY_TWICE)
_ESSENTIAL = (_MULTIPLY, Fused(Lead.NOTHING, 1), Fused(Lead.STEP), Fused(Lead.STEP_AND_CURVE))
"""With these, every stage can be done."""


class _Stage(NamedTuple):
    multiplications: int
    pending: int
    """The points to evaluate, besides the top of the queue."""


@dataclass(frozen=True)
class OverlappedStages(Stages):
    """Carries out each stage with the cheapest mix of the routines on a menu."""

    isogeny: Isogeny
    slots: Slots
    first_queued: int
    """The slots below hold the passengers."""
    offers: tuple[tuple[Fused, float], ...]
    """The routines that may be used, and their cycles."""

    @cached_property
    def menu(self) -> dict[Fused, float]:
        """The cycles of each of the `offers`."""
        return dict(self.offers)

    @staticmethod
    def of(
        isogeny: Isogeny, slots: Slots, first_queued: int, points: int, cycles: RoutineCycles
    ) -> "OverlappedStages":
        """With every routine that works on at most `points` points."""
        most = min(points, len(slots), MAX_FUSED_POINTS)
        leads = Lead.NOTHING, Lead.MULTIPLY, Lead.STEP, Lead.STEP_AND_CURVE
        offered = [Fused(lead, count) for lead in leads for count in range(most + 1)]
        menu = {
            fused: cycles(fused_routine(fused, isogeny, slots))
            for fused in (*offered, _TWICE)
            if fused.slots <= most and fused != Fused(Lead.NOTHING)
        }
        if any(menu.get(fused) == math.inf for fused in _ESSENTIAL):
            raise InfeasibleError(TOO_FEW_REGISTERS)
        return OverlappedStages(isogeny, slots, first_queued, tuple(menu.items()))

    def costs(self, walk: Walk, depth: int, cycles: RoutineCycles) -> StageCosts:
        """The cycles of the cheapest stage, by queued points and multiplications."""
        costs = np.zeros((depth + 1, walk.length))
        if depth:
            queued = np.arange(1, depth + 1)[:, np.newaxis]
            pending = queued - 1 + len(walk.passengers)
            costs[1:] = self._stage_cycles(np.arange(walk.length), pending)
            # A step before multiplications leaves its image in the queue, which saves a push.
            costs[1:, 1:] -= cycles(push(self.isogeny.point, self.slots))
        return costs

    def _stage_cycles(
        self, multiplications: NDArray[np.int_], pending: NDArray[np.int_]
    ) -> NDArray[np.float64]:
        # Once every evaluation has a multiplication to itself, further ones change nothing.
        fusable = np.minimum(multiplications, len(self._extra) - 1)
        return self._extra[fusable, pending] + multiplications * self.menu[_MULTIPLY]

    @cached(64)
    def pruned(self, walks: tuple[tuple[Walk, Splits], ...], price: float) -> "OverlappedStages":
        """Without the routines that save these walks too little for their ROM.

        Where ROM is short, a `price` asks for more cycles for each of a routine's products.
        """
        uses = Counter(
            _Stage(multiplications, queued - 1 + len(walk.passengers))
            for walk, splits in walks
            for queued, multiplications in stages(walk.length, splits)
        )
        if not uses:
            return self
        times, (multiplications, pending) = np.array(list(uses.values())), np.array(list(uses)).T

        def total_cycles(menu: OverlappedStages) -> float:
            return float(times @ menu._stage_cycles(multiplications, pending))

        whole = lean_cycles = total_cycles(self)

        def required_saving(fused: Fused) -> float:
            products = self._routine(fused).graph.count(Op.MULTIPLY, Op.SQUARE)
            return max(products * _SHARE_FOR_A_PRODUCT * whole, products * price)

        stages_using = Counter[Fused]()
        for stage, count in uses.items():
            stages_using.update(dict.fromkeys(self._share_out(stage), count))
        lean = self
        for fused in sorted(self.menu, key=stages_using.__getitem__):  # The least used goes first.
            if fused not in (*_ESSENTIAL, _TWICE):
                leaner = lean._without(fused)
                cycles = total_cycles(leaner) if stages_using[fused] else lean_cycles
                if cycles - lean_cycles < required_saving(fused):
                    lean, lean_cycles = leaner, cycles
        # The recurrence does not pair multiplications, so that routine is judged apart.
        pairs = sum(
            count * (lean._share_out(stage).count(_MULTIPLY) // 2) for stage, count in uses.items()
        )
        saving = pairs * (2 * self.menu[_MULTIPLY] - self.menu[_TWICE])
        return lean if saving > required_saving(_TWICE) else lean._without(_TWICE)

    @cached(256)
    def calls(self, walk: Walk, splits: Splits) -> tuple[Call, ...]:
        """The way down to the first kernel point, each stage, and then the last isogeny."""
        path = list(leaves(walk.length, splits))
        bottom = self.first_queued - len(walk.passengers)
        start, descents = self.isogeny.run.start, path[0].descents
        if walk.entrance:
            calls = list(entrance_calls(walk, descents, self.slots, self.first_queued))
        else:
            calls = [call_of(start)] if start and descents else []
            calls += self._descend(descents, self.first_queued, iter(()), pushed=False)
        filled = range(bottom, self.first_queued + path[0].queued)
        calls += first_kernel_calls(walk, self.slots, filled)

        @cache
        def stage_calls(top: int, descents: tuple[int, ...]) -> list[Call]:
            """The step, the way down, and then the evaluations that run alone."""
            work = self._placed(self._share_out(_Stage(sum(descents), pending=top - bottom)), top)
            return [next(work), *self._descend(descents, top, work, pushed=True), *work]

        for leaf, following in pairwise(path):
            calls += stage_calls(self.first_queued + leaf.queued - 1, following.descents)
        calls.append(call_of(self.isogeny.derive))
        calls += self._placed(self._alone(len(walk.passengers)), self.first_queued)
        return tuple(calls)

    def _descend(
        self, descents: tuple[int, ...], first_slot: int, work: Iterator[Call], pushed: bool
    ) -> list[Call]:
        """Queues points and multiplies, taking each multiplication from `work` while that lasts.

        `pushed` says that the first point is in its slot already.
        """
        calls, plain = [], call_of(self.isogeny.run.multiply)
        for slot, count in enumerate(descents, start=first_slot):
            if slot > first_slot or not pushed:
                calls.append(call_of(push(self.isogeny.point, self.slots), index=slot))
            for call, run in groupby(next(work, plain) for _ in range(count)):
                calls += self._multiplications(len(list(run))) if call == plain else [call]
        return calls

    def _multiplications(self, count: int) -> list[Call]:
        pairs, single = divmod(count, 2) if _TWICE in self.menu else (0, count)
        runs = (_TWICE, pairs), (_MULTIPLY, single)
        return [call_of(self._routine(fused), repeat) for fused, repeat in runs if repeat]

    def _placed(self, work: list[Fused], top: int) -> Iterator[Call]:
        """Hands out the slots below `top`, from there down."""
        for fused in work:
            top -= fused.evaluations
            yield call_of(self._routine(fused), index=top if fused.slots else 0)

    @cached_property
    def _share_out(self) -> Callable[[_Stage], list[Fused]]:
        """As `_cheapest_stage`, once for each stage: a walk has hundreds, and few that differ."""
        return cache(self._cheapest_stage)

    def _cheapest_stage(self, stage: _Stage) -> list[Fused]:
        """Its step, each multiplication, then the evaluations that are left."""
        fusable = min(stage.multiplications, len(self._rest) - 1)
        lead = Lead.STEP_AND_CURVE if stage.multiplications else Lead.STEP
        step = self._cheapest(lead, self._rest[fusable], stage.pending)
        pending = stage.pending - step.evaluations
        multiplications = []
        for still_to_come in reversed(range(fusable)):
            fused = self._cheapest(Lead.MULTIPLY, self._rest[still_to_come], pending)
            multiplications.append(fused)
            pending -= fused.evaluations
        # Those with evaluations go first, so that the others can run in pairs.
        multiplications.sort(key=lambda fused: fused.evaluations, reverse=True)
        multiplications += [_MULTIPLY] * (stage.multiplications - fusable)
        return [step, *multiplications, *self._alone(pending)]

    def _alone(self, pending: int) -> list[Fused]:
        work = []
        while pending:
            work.append(self._cheapest(Lead.NOTHING, self._rest[0], pending))
            pending -= work[-1].evaluations
        return work

    def _cheapest(self, lead: Lead, rest: NDArray[np.float64], pending: int) -> Fused:
        """The routine that reaches the recurrence's minimum, given the row that follows it."""
        options = [fused for fused in self._by_lead[lead] if fused.evaluations <= pending]
        return min(options, key=lambda fused: self.menu[fused] + rest[pending - fused.evaluations])

    @cached_property
    def _by_lead(self) -> dict[Lead, list[Fused]]:
        return {lead: [fused for fused in self.menu if fused.lead is lead] for lead in Lead}

    @cached_property
    def _rest(self) -> NDArray[np.float64]:
        """At [m, r]: what r pending evaluations add to m multiplications."""
        alone = np.zeros(len(self.slots) + 1)
        for pending in range(1, len(alone)):
            fused = self._cheapest(Lead.NOTHING, alone, pending)
            alone[pending] = self.menu[fused] + alone[pending - fused.evaluations]
        rows = [alone]
        for _ in range(len(alone)):
            rows.append(self._before(Lead.MULTIPLY, rows[-1]) - self.menu[_MULTIPLY])
        return np.array(rows)

    @cached_property
    def _extra(self) -> NDArray[np.float64]:
        """At [m, r]: the cycles of a whole stage, less those of m plain multiplications."""
        without_multiplications = self._before(Lead.STEP, self._rest[:1])
        with_multiplications = self._before(Lead.STEP_AND_CURVE, self._rest[1:])
        return np.vstack([without_multiplications, with_multiplications])

    def _before(self, lead: Lead, rest: NDArray[np.float64]) -> NDArray[np.float64]:
        """The cost of `rest`, by pending evaluations, with the best such routine before it."""
        costs, left = self._choices[lead]
        best: NDArray[np.float64] = (costs + rest[..., left]).min(axis=-2)
        return best

    @cached_property
    def _choices(self) -> dict[Lead, tuple[NDArray[np.float64], NDArray[np.int_]]]:
        """At [routine, r]: its cycles with r evaluations pending, and how many it leaves.

        The cycles are infinite if it takes more than are pending.
        """
        pending, choices = np.arange(len(self.slots) + 1), {}
        for lead in (Lead.MULTIPLY, Lead.STEP, Lead.STEP_AND_CURVE):
            taken = np.array([[fused.evaluations] for fused in self._by_lead[lead]])
            cycles = np.array([[self.menu[fused]] for fused in self._by_lead[lead]])
            choices[lead] = np.where(taken <= pending, cycles, np.inf), (pending - taken).clip(0)
        return choices

    def _without(self, fused: Fused) -> "OverlappedStages":
        return replace(self, offers=tuple(offer for offer in self.offers if offer[0] != fused))

    @cached_property
    def _routine(self) -> Callable[[Fused], Routine]:
        return cache(lambda fused: fused_routine(fused, self.isogeny, self.slots))
