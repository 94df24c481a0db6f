"""Cuts an addition chain into short pieces, of which most are the same.

A chain gives each product a position of its own, so no two of its stretches look alike. Here its
values share a few numbered variables, and a square stays in its operand's. Then every run of
squarings is the same piece, and so is every window that has the same digit.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import count, groupby
from typing import NamedTuple

from isosim.algorithms.addition_chains import AdditionChain

BASE = 0
"""The variable in which the first piece finds the power's base."""


class Assignment(NamedTuple):
    """The variable `target` becomes the product of two `factors`, or a copy of one."""

    target: int
    factors: tuple[int, ...]

    @property
    def is_squaring(self) -> bool:
        """Whether it squares its target in place."""
        return self.factors == (self.target, self.target)


class Piece(NamedTuple):
    """What becomes one routine."""

    assignments: tuple[Assignment, ...]
    stored: tuple[int, ...]
    """Those of its targets that are needed after it. The others never leave the routine."""


class CutChain(NamedTuple):
    """A power as pieces."""

    runs: tuple[tuple[Piece, int], ...]
    """Each piece, with how many times in a row it runs."""
    result: int
    """The variable that then holds the power."""


def cut(chain: AdditionChain, squarings: int) -> CutChain:
    """A piece that recurs has at most so many `squarings`."""
    assignments, result = _in_variables(chain)
    stretches = list(_stretches(assignments, squarings))
    uses = Counter(stretches)
    # Neighbours that never recur take the same words as one routine, in which they can overlap.
    joined: list[tuple[Assignment, ...]] = []
    for recurs, neighbours in groupby(stretches, key=lambda stretch: uses[stretch] > 1):
        alike = list(neighbours)
        joined += alike if recurs else [sum(alike, ())]
    pieces, needed = [], {result}
    for stretch in reversed(joined):
        pieces.append(Piece(stretch, tuple(sorted(needed & {each.target for each in stretch}))))
        for target, factors in reversed(stretch):
            needed = needed - {target} | set(factors)
    runs = (_unrolled(piece, len(list(run)), squarings) for piece, run in groupby(reversed(pieces)))
    return CutChain(sum(runs, ()), result)


def _unrolled(piece: Piece, repeat: int, squarings: int) -> tuple[tuple[Piece, int], ...]:
    """The same run in fewer calls, if a few rounds of the piece have no more than `squarings`."""
    rounds = squarings // max(1, sum(each.is_squaring for each in piece.assignments))
    if rounds < 2 or repeat < 2 * rounds:
        return ((piece, repeat),)
    longer = piece._replace(assignments=rounds * piece.assignments)
    runs = zip((longer, piece), divmod(repeat, rounds), strict=True)
    return tuple((each, times) for each, times in runs if times)


def _in_variables(chain: AdditionChain) -> tuple[list[Assignment], int]:
    """The chain's products, and the variable of its result. Each value's is free after its use."""
    products, result = _without_ones(chain)
    last_use = {factor: position for position, factors in products.items() for factor in factors}
    variables, assignments = {1: BASE}, []

    def free_variable() -> int:
        return next(number for number in count() if number not in variables.values())

    for position, (left, right) in products.items():
        factors = variables[left], variables[right]
        if left == right and last_use[left] > position:
            # The operand moves out, so that a run of squarings keeps one variable throughout.
            variables[left] = free_variable()
            assignments.append(Assignment(variables[left], factors[:1]))
        ending = (factor for factor in dict.fromkeys((left, right)) if last_use[factor] == position)
        freed = [variables.pop(factor) for factor in ending]
        variables[position] = factors[0] if left == right else (freed or [free_variable()])[0]
        assignments.append(Assignment(variables[position], factors))
    return assignments, variables[result]


def _without_ones(chain: AdditionChain) -> tuple[dict[int, tuple[int, int]], int]:
    """The factors at each position, and the result's position, without the products with x^0."""
    same_as, products = [0, 1], {}
    for position, factors in enumerate(chain, start=2):
        left, right = (same_as[factor] for factor in factors)
        same_as.append(position if left and right else left or right)
        if left and right:
            products[position] = left, right
    return products, same_as[-1]


def _stretches(assignments: list[Assignment], squarings: int) -> Iterator[tuple[Assignment, ...]]:
    """Each ends before a product or a copy, or after so many squarings."""
    stretch: list[Assignment] = []
    for assignment in assignments:
        is_full = sum(earlier.is_squaring for earlier in stretch) == squarings
        if stretch and (is_full or not assignment.is_squaring):
            yield tuple(stretch)
            stretch = []
        stretch.append(assignment)
    yield tuple(stretch)
