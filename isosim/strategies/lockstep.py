"""Hutchinson and Karabina's two models of a walk on several cores (Indocrypt 2018).

Cores work in rounds of one operation each, and a round costs its dearest operation. The models
were inferred from the figures in Jao's slides of 2018.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from isosim.strategies.traversal import Splits, cheapest, leaves

_COUNTED_MULTIPLICATIONS = 12
"""For breaking ties, a stage with more is taken to gain as much as one with this many."""


@dataclass(frozen=True)
class Cores:
    """`count` cores, with the costs of a point multiplication and of an evaluation."""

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
        total = (length - 1) * self.multiplication  # The way down to the first kernel point.
        early = 0
        for leaf, following in pairwise(path):
            cost, early = self._stage(leaf.queued, sum(following.descents), following.queued, early)
            total += cost
        return total + self._evaluations(queued=0, early=early)  # Only passengers are left.

    def strategy(self, length: int, queue_depth: int) -> Splits:
        """Optimal per curve. Ties go to the stages that gain most from consecutive curves."""
        depth = min(queue_depth, length - 1)
        evaluations = [self._evaluations(queued) for queued in range(depth + 1)]
        per_curve = np.add.outer(evaluations, np.arange(length) * self.multiplication)
        gains = np.zeros(per_curve.shape)
        for queued in range(1, depth + 1):
            for multiplications in range(min(_COUNTED_MULTIPLICATIONS + 1, length)):
                # Without multiplications, the top point leaves the queue as the next kernel.
                next_queued = queued if multiplications else queued - 1
                cost, early = self._stage(queued, multiplications, next_queued, 0)
                head_start = early * self.evaluation // self.count
                saved = per_curve[queued, multiplications] - cost + head_start
                gains[queued, multiplications:] = saved
        # Scaled so that a whole walk's gains stay below 1, they can only break ties. A power of
        # two keeps the floating-point sums exact.
        scale = 2 ** int(length * abs(gains).max()).bit_length()
        return cheapest(length, per_curve - gains / scale)

    def _evaluations(self, queued: int, early: int = 0) -> int:
        """The cost of evaluating the queue and the passengers, of which `early` are done."""
        rounds = math.ceil((queued + self.passengers - early) / self.count)
        return rounds * self.evaluation

    def _stage(
        self, queued: int, multiplications: int, next_queued: int, early: int
    ) -> tuple[int, int]:
        """One curve's evaluations, of which `early` are done, and the next curve's multiplications.

        Returns their cost, and how many of the next curve's evaluations filled idle cores.
        """
        pending = queued + self.passengers - early
        top_done = early > 0  # The next curve's work starts from the top point's image.
        cost = ahead = 0
        while pending:
            if top_done and multiplications:  # One core multiplies, and the others evaluate.
                evaluated = min(pending, self.count - 1)
                cost += max(self.multiplication, self.evaluation if evaluated else 0)
                multiplications -= 1
            else:
                evaluated = min(pending, self.count)
                cost += self.evaluation
                if top_done:
                    ahead = max(0, min(self.count, next_queued + self.passengers) - evaluated)
            pending -= evaluated
            top_done = True
        return cost + multiplications * self.multiplication, ahead
