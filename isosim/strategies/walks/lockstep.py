"""Hutchinson and Karabina's two models of a walk on several cores (Indocrypt 2018).

Cores work in rounds of one operation each, and a round costs its dearest operation. The models
were inferred from the figures in Jao's slides of 2018.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from isosim.strategies.walks.traversal import Splits, cheapest, leaves

_COUNTED_MULTIPLICATIONS = 12
"""For breaking ties, a stage with more is taken to gain as much as one with this many."""


@dataclass(frozen=True)
class Cores:
    count: int
    multiplication: int
    evaluation: int
    """Both costs are integers, so that ties are exact."""
    passengers: int = 0

    def per_curve_cost(self, length: int, splits: Splits) -> int:
        """Multiplications run alone. A curve's evaluations run side by side."""
        return sum(
            sum(leaf.descents) * self.multiplication + self._evaluations(leaf.queued)
            for leaf in leaves(length, splits)
        )

    def consecutive_curve_cost(self, length: int, splits: Splits) -> int:
        """Once its top point has been evaluated, the next curve's work runs beside this one's."""
        path = list(leaves(length, splits))
        total, early = (length - 1) * self.multiplication, 0
        for leaf, following in pairwise(path):
            cost, early = self._stage(leaf.queued, sum(following.descents), following.queued, early)
            total += cost
        return total + self._evaluations(-early)  # Only passengers are left.

    def strategy(self, length: int, queue_depth: int) -> Splits:
        """Optimal per curve. Ties go to the stages that gain most from consecutive curves."""
        rows, counts = range(min(queue_depth, length - 1) + 1), np.arange(length)
        per_curve = np.add.outer(list(map(self._evaluations, rows)), counts * self.multiplication)
        gains = np.zeros(per_curve.shape)
        for queued in rows[1:]:
            for count in range(min(_COUNTED_MULTIPLICATIONS + 1, length)):
                cost, early = self._stage(queued, count, queued - (count == 0), 0)
                saved = per_curve[queued, count] - cost + early * self.evaluation // self.count
                gains[queued, count:] = saved
        return cheapest(
            length, per_curve - gains / 2 ** int(length * abs(gains).max()).bit_length()
        )

    def _evaluations(self, queued: int) -> int:
        return -(-(queued + self.passengers) // self.count) * self.evaluation

    def _stage(
        self, queued: int, multiplications: int, next_queued: int, early: int
    ) -> tuple[int, int]:
        """One curve's evaluations, of which `early` are done, and the next curve's multiplications.

        Returns their cost, and how many of the next curve's evaluations filled idle cores.
        """
        pending, top_done, cost, ahead = queued + self.passengers - early, early > 0, 0, 0
        while pending:
            multiplies = top_done and multiplications > 0
            evaluated = min(pending, self.count - multiplies)
            if top_done and not multiplies:
                ahead = max(0, min(self.count, next_queued + self.passengers) - evaluated)
            cost += max(multiplies * self.multiplication, (evaluated > 0) * self.evaluation)
            pending -= evaluated
            multiplications -= multiplies
            top_done = True
        return cost + multiplications * self.multiplication, ahead
