"""Runs the next curve's point multiplications beside the evaluations that are still pending.

Only the top of the queue must go through an isogeny at once. The points below it, with the
passengers at the bottom, are shared out over the fused routines up to the next isogeny.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from isosim.algorithms.graph import Op
from isosim.algorithms.program import Call, Isogeny, Routine, Walk
from isosim.errors import InfeasibleError
from isosim.strategies.walks.fusion import Fused, Lead, fused_routine
from isosim.strategies.walks.stages import RoutineCycles, Slots, Stages, push
from isosim.strategies.walks.traversal import TOO_FEW_REGISTERS, Splits, StageCosts, leaves, stages

MAX_FUSED_POINTS = 12

_SHARE_FOR_A_PRODUCT = 2e-5
"""A routine is worth its ROM if it saves this share of its walks for each GF(p²) product."""

_MULTIPLY, _TWICE = Fused(Lead.MULTIPLY), Fused(Lead.MULTIPLY_TWICE)
_ESSENTIAL = (_MULTIPLY, Fused(Lead.NOTHING, 1), Fused(Lead.STEP), Fused(Lead.STEP_AND_CURVE))
"""With these, every stage can be done."""


@dataclass(frozen=True, eq=False)
class OverlappedStages(Stages):
    isogeny: Isogeny
    slots: Slots
    first_queued: int
    """The slots below hold the passengers."""
    menu: Mapping[Fused, float]
    """The routines that may be used, and their cycles."""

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
        return OverlappedStages(isogeny, slots, first_queued, menu)

    def costs(self, walk: Walk, depth: int, cycles: RoutineCycles) -> StageCosts:
        counts = np.arange(walk.length)
        rows = np.arange(depth) + len(walk.passengers)
        costs = np.zeros((depth + 1, walk.length))
        if depth:
            costs[1:] = self._extra[np.minimum(counts, len(self._extra) - 1)][:, rows].T
            costs[1:] += counts * self.menu[_MULTIPLY]
            costs[1:, 1:] -= cycles(push(self.isogeny.point, self.slots))  # The step does it.
        return costs

    def pruned(self, strategies: Mapping[Walk, Splits]) -> "OverlappedStages":
        """Without the routines that save these walks too little for their ROM."""
        uses = Counter(
            (count, queued - 1 + len(walk.passengers))
            for walk, splits in strategies.items()
            for queued, count in stages(walk.length, splits)
        )
        if not uses:
            return self
        counts, pending = np.array(list(uses)).T
        weights = np.array(list(uses.values()))

        def total(option: OverlappedStages) -> float:
            extra = option._extra[np.minimum(counts, len(option._extra) - 1), pending]
            return float(weights @ (extra + counts * self.menu[_MULTIPLY]))

        def worth(fused: Fused) -> float:
            products = self._routine(fused).graph.count(Op.MULTIPLY, Op.SQUARE)
            return products * _SHARE_FOR_A_PRODUCT * whole

        called = Counter[Fused]()
        for stage, times in uses.items():
            called.update(dict.fromkeys(self._share_out(*stage), times))
        lean, whole = self, total(self)
        for fused in sorted(self.menu, key=called.__getitem__):
            if fused not in (*_ESSENTIAL, _TWICE):
                leaner = lean._without(fused)
                lean = leaner if total(leaner) - total(lean) < worth(fused) else lean
        pairs = sum(n * (lean._share_out(*one).count(_MULTIPLY) // 2) for one, n in uses.items())
        saved = pairs * (2 * self.menu[_MULTIPLY] - self.menu[_TWICE])
        return lean if saved > worth(_TWICE) else lean._without(_TWICE)

    def calls(self, walk: Walk, splits: Splits) -> tuple[Call, ...]:
        path, bottom = list(leaves(walk.length, splits)), self.first_queued - len(walk.passengers)
        start = self.isogeny.run.start
        calls = [Call(start)] if start and path[0].descents else []
        calls += self._descend(path[0].descents, self.first_queued, iter(()), pushed=False)
        for leaf, following in pairwise(path):
            top = self.first_queued + leaf.queued - 1
            work = self._placed(self._share_out(sum(following.descents), top - bottom), top)
            calls.append(next(work))
            calls += self._descend(following.descents, top, work, pushed=True)
            calls += work
        calls.append(Call(self.isogeny.derive))
        calls += self._placed(self._alone(len(walk.passengers)), self.first_queued)
        return tuple(calls)

    def _descend(
        self, descents: tuple[int, ...], first_slot: int, work: Iterator[Call], pushed: bool
    ) -> list[Call]:
        """Takes each multiplication from `work`, while that lasts."""
        calls, plain = [], Call(self.isogeny.run.multiply)
        for slot, count in enumerate(descents, start=first_slot):
            if slot > first_slot or not pushed:
                calls.append(Call(push(self.isogeny.point, self.slots), index=slot))
            for call, run in groupby(next(work, plain) for _ in range(count)):
                calls += self._multiplications(len(list(run))) if call == plain else [call]
        return calls

    def _multiplications(self, count: int) -> list[Call]:
        pairs, single = divmod(count, 2) if _TWICE in self.menu else (0, count)
        runs = (_TWICE, pairs), (_MULTIPLY, single)
        return [Call(self._routine(fused), repeat) for fused, repeat in runs if repeat]

    def _placed(self, work: list[Fused], top: int) -> Iterator[Call]:
        """Hands out the slots below `top`, from there down."""
        for fused in work:
            top -= fused.evaluations
            yield Call(self._routine(fused), index=top if fused.slots else 0)

    def _share_out(self, multiplications: int, pending: int) -> list[Fused]:
        """The cheapest stage: its step, each multiplication, then the evaluations that are left."""
        fusable = min(multiplications, len(self._rest) - 1)
        lead = Lead.STEP_AND_CURVE if multiplications else Lead.STEP
        work = [self._cheapest(lead, self._rest[fusable], pending)]
        for left in reversed(range(fusable)):
            pending -= work[-1].evaluations
            work.append(self._cheapest(Lead.MULTIPLY, self._rest[left], pending))
        alone = self._alone(pending - work[-1].evaluations)
        # Those with evaluations go first, so that the others can run in pairs.
        work[1:] = sorted(work[1:], key=lambda fused: -fused.evaluations)
        return work + [_MULTIPLY] * (multiplications - fusable) + alone

    def _alone(self, pending: int) -> list[Fused]:
        work = []
        while pending:
            work.append(self._cheapest(Lead.NOTHING, self._rest[0], pending))
            pending -= work[-1].evaluations
        return work

    def _cheapest(self, lead: Lead, rest: NDArray[np.float64], pending: int) -> Fused:
        options = [one for one in self._by_lead[lead] if one.evaluations <= pending]
        return min(options, key=lambda one: self.menu[one] + rest[pending - one.evaluations])

    @cached_property
    def _by_lead(self) -> dict[Lead, list[Fused]]:
        return {lead: [fused for fused in self.menu if fused.lead is lead] for lead in Lead}

    @cached_property
    def _rest(self) -> NDArray[np.float64]:
        """At [m, r]: what r pending evaluations add to m multiplications."""
        alone = [0.0]
        for pending in range(1, len(self.slots) + 1):
            options = (one for one in self._by_lead[Lead.NOTHING] if one.evaluations <= pending)
            alone.append(min(self.menu[one] + alone[-one.evaluations] for one in options))
        rows = [np.array(alone)]
        for _ in range(len(alone)):
            rows.append(self._before(Lead.MULTIPLY, rows[-1]) - self.menu[_MULTIPLY])
        return np.array(rows)

    @cached_property
    def _extra(self) -> NDArray[np.float64]:
        """At [m, r]: the cycles of a whole stage, less those of m plain multiplications."""
        first, rest = self._rest[:1], self._rest[1:]
        return np.vstack([self._before(Lead.STEP, first), self._before(Lead.STEP_AND_CURVE, rest)])

    def _before(self, lead: Lead, rest: NDArray[np.float64]) -> NDArray[np.float64]:
        """The cost of `rest`, by pending evaluations, with the best such routine before it."""
        best, size = np.full_like(rest, np.inf), rest.shape[-1]
        for fused in self._by_lead[lead]:
            after = best[..., fused.evaluations :]
            np.minimum(after, rest[..., : size - fused.evaluations] + self.menu[fused], out=after)
        return best

    def _without(self, fused: Fused) -> "OverlappedStages":
        return replace(self, menu={one: cost for one, cost in self.menu.items() if one != fused})

    def _routine(self, fused: Fused) -> Routine:
        return fused_routine(fused, self.isogeny, self.slots)
