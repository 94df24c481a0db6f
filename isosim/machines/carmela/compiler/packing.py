"""Packs a routine's operations into batches: first the products, then the sums between them."""

from bisect import insort
from collections.abc import Sequence
from itertools import chain, islice
from typing import TypeAlias

from isosim.compiler.code import Code
from isosim.machines.carmela.model.encoding import LANES, Opcode
from isosim.models.opcodes import INVERT, MULTIPLY, ON_ADDER, TESTS

Batch: TypeAlias = tuple[int, ...]
"""The positions of operations that run together: products, sums, tests, or one inversion."""


def opcode_of(code: Code, batch: Batch) -> Opcode | None:
    """None for an inversion, which is a loop of batches."""
    operations = [code.operations[at] for at in batch]
    if operations[0].opcode is INVERT:
        return None
    if operations[0].opcode is not MULTIPLY:
        return Opcode.TEST if operations[0].opcode in TESTS else Opcode.ADD
    only_squares = all(product.operands[0] == product.operands[1] for product in operations)
    return Opcode.SQUARE if only_squares else Opcode.MULTIPLY


class Packer:
    """Sets of operations are bit masks. Inversions count as products that share no batch.

    Tests count as sums, which share a batch only with each other.
    """

    def __init__(self, code: Code) -> None:
        self._kinds = [operation.opcode for operation in code.operations]
        self._before, self._after = code.predecessors, code.followers
        self._is_sum = [kind in ON_ADDER for kind in self._kinds]
        self._is_test = [kind in TESTS for kind in self._kinds]
        self._earlier_products: list[int] = []
        for before in self._before:
            mask = 0
            for at in before:
                mask |= self._earlier_products[at]
                if not self._is_sum[at]:
                    mask |= 1 << at
            self._earlier_products.append(mask)

    def heights(self) -> list[int]:
        """For each operation, the most products that follow it one after the other."""
        heights = [0] * len(self._kinds)
        for at in reversed(range(len(heights))):
            height = heights[at] if self._is_sum[at] else heights[at] + 1
            for first in self._before[at]:
                heights[first] = max(heights[first], height)
        return heights

    def pack(self, urgency: Sequence[float], is_frugal: bool = False) -> list[Batch]:
        """Of the products that are ready, the most urgent go first, and then the earliest.

        A frugal packing adds up products as soon as they are there, which frees their registers.
        """
        products = self._product_batches(urgency)
        due, unmet = self._deadlines(products), list(map(len, self._before))
        ready = sorted(
            due[at] for at, is_sum in enumerate(self._is_sum) if is_sum and not unmet[at]
        )
        batches: list[Batch] = []

        def run(batch: Batch) -> None:
            batches.append(batch)
            for at in batch:
                for follower in self._after[at]:
                    unmet[follower] -= 1
                    if not unmet[follower] and self._is_sum[follower]:
                        insort(ready, due[follower])

        # An empty batch after the last product is the deadline of the sums that no product needs.
        for turn, batch in enumerate([*products, ()]):
            # A sum waits until a product needs it, unless it can fill an idle lane before that.
            while ready and (is_frugal or ready[0][0] <= turn):
                tests = self._is_test[ready[0][2]]
                alike = (each for each in ready if self._is_test[each[2]] == tests)
                taken = list(islice(alike, LANES[Opcode.ADD]))
                for each in taken:
                    ready.remove(each)
                run(tuple([at for _, _, at in taken]))
            run(batch)
        return batches[:-1]

    def _product_batches(self, urgency: Sequence[float]) -> list[Batch]:
        waiting = [at for at, is_sum in enumerate(self._is_sum) if not is_sum]
        waiting.sort(key=lambda at: -urgency[at])
        batches, unfinished = [], sum(1 << at for at in waiting)
        while waiting:
            ready = (at for at in waiting if not self._earlier_products[at] & unfinished)
            first = next(ready)
            products = (at for at in chain([first], ready) if self._kinds[at] is MULTIPLY)
            batches.append(tuple(islice(products, LANES[Opcode.MULTIPLY])) or (first,))
            for at in batches[-1]:
                unfinished -= 1 << at
                waiting.remove(at)
        return batches

    def _deadlines(self, products: list[Batch]) -> list[tuple[int, int, int]]:
        """(the first batch of products that waits for it, minus the sums on the way, itself)"""
        turns = {at: turn for turn, batch in enumerate(products) for at in batch}
        due = [(turns.get(at, len(products)), 0, at) for at in range(len(self._kinds))]
        for at in reversed(range(len(due))):
            if self._is_sum[at] and self._after[at]:
                turn, lead, _ = min(map(due.__getitem__, self._after[at]))
                due[at] = turn, lead - 1, at
        return due
