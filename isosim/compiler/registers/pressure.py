"""Rewrites a routine so that no schedule of it needs more than so many scratch registers.

The operations are put in a row, in which a value holds a register from its own place to that of its
last reader. An operation that takes a register over then has to start after the readers before it.
"""

from bisect import insort
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from random import Random

from isosim.caches import cached
from isosim.compiler.code import Code, Operand, values_among

_CANDIDATES = 6
"""At each place of the row, so many of the most urgent operations are tried."""
_GREEDY_ROWS, _GREEDY_OPERATIONS = 16, 2000
"""The most greedy rows, each with a seed of its own, and about the most operations in them all."""


class _Flow:
    """What the operations of one routine need of each other."""

    def __init__(self, code: Code) -> None:
        def in_scratch(operands: Iterable[Operand]) -> list[int]:
            return [value for value in values_among(operands) if value not in code.targets]

        self.gives = [in_scratch(operation.results) for operation in code.operations]
        self.uses = [set(in_scratch(operation.operands)) for operation in code.operations]
        self.readers = Counter(value for used in self.uses for value in used)
        self.needs = code.predecessors
        self.followers: list[list[int]] = [[] for _ in code.operations]
        for at, needs in enumerate(self.needs):
            for need in needs:
                self.followers[need].append(at)
        self.registers_taken = [sum(map(self.readers.__contains__, own)) for own in self.gives]

    def held_along(self, row: Iterable[int]) -> Iterator[int]:
        """The registers in use before the row, and after each of its operations."""
        unread, held = dict(self.readers), 0
        yield held
        for at in row:
            for value in self.uses[at]:
                unread[value] -= 1
                held -= not unread[value]
            held += self.registers_taken[at]
            yield held

    def peak(self, row: Iterable[int]) -> int:
        """The most registers along the row."""
        return max(self.held_along(row))

    def depth_first(self, roots: Iterable[int]) -> list[int]:
        """A row that finishes each root, with all that it needs, before it starts the next."""
        row: dict[int, None] = {}
        stack = list(roots)[::-1]
        while stack:
            if waiting := [need for need in self.needs[stack[-1]] if need not in row]:
                stack.append(min(waiting))
            else:
                row[stack.pop()] = None
        return list(row)

    def greedy(self, random: Random) -> list[int]:
        """A row that always takes what frees most, and of those what the last step made ready."""
        unmet, row = list(map(len, self.needs)), []
        # For each operation, the registers that it would free now, less those that it takes.
        gains = [-len(own) for own in self.gives]
        unread: dict[int, list[int]] = {value: [] for value in self.readers}
        for at, used in enumerate(self.uses):
            for value in used:
                unread[value].append(at)
                gains[at] += self.readers[value] == 1
        ready = [at for at, count in enumerate(unmet) if not count]
        random.shuffle(ready)
        while ready:
            at = max(reversed(ready), key=gains.__getitem__)
            ready.remove(at)
            row.append(at)
            for value in self.uses[at]:
                unread[value].remove(at)
                if len(unread[value]) == 1:
                    gains[unread[value][0]] += 1
            for follower in random.sample(self.followers[at], len(self.followers[at])):
                unmet[follower] -= 1
                if not unmet[follower]:
                    ready.append(follower)
        return row


class _Rest:
    """The operations that are still to be placed, in a row that fits the registers.

    One may jump the queue. Those that it overtakes then hold its result too, but no longer a value
    whose last reader it was. The later ones find the same registers in use as before.
    """

    def __init__(self, flow: _Flow, row: list[int]) -> None:
        self.row, self._flow = list(row), flow
        self._held = list(flow.held_along(row))
        """The registers in use before each place of `row`, and after the last."""
        self._readers: dict[int, list[int]] = {value: [] for value in flow.readers}
        for at in row:
            for value in flow.uses[at]:
                self._readers[value].append(at)

    def peak_after_jump(self, at: int) -> int:
        """The most registers that it and those it overtakes hold, if it goes first."""
        return max(max(self._held[start:end]) + more for start, end, more in self._changes(at))

    def take(self, at: int) -> None:
        """Takes it out of the row, as if it had gone first."""
        for start, end, more in self._changes(at):
            if more:
                self._held[start:end] = [held + more for held in self._held[start:end]]
        place = self.row.index(at)
        del self.row[place], self._held[place + 1]
        for value in self._flow.uses[at]:
            self._readers[value].remove(at)

    def _changes(self, at: int) -> list[tuple[int, int, int]]:
        """Each (start, end, further registers) of a stretch of `_held` that a jump changes."""
        flow, freed_from = self._flow, []
        for value in flow.uses[at]:
            *others, last = self._readers[value]
            if last == at:
                freed_from.append(self.row.index(others[-1]) + 1 if others else 0)
        stretches = pairwise([0, *sorted(freed_from), self.row.index(at) + 1])
        return [
            (start, end, flow.registers_taken[at] - freed)
            for freed, (start, end) in enumerate(stretches)
            if start < end
        ]


@cached(256)
def _frugal(code: Code) -> tuple[_Flow, list[int]]:
    """The row with the fewest registers, of those that are quick to find."""
    flow, everything = _Flow(code), range(len(code.operations))
    stores = sorted({code.producers[value] for value in code.targets})
    rows = [list(everything), flow.depth_first(stores), flow.depth_first(reversed(stores))]
    tries = min(_GREEDY_ROWS, 1 + _GREEDY_OPERATIONS // (1 + len(everything)))
    rows += (flow.greedy(Random(seed)) for seed in range(tries))
    return flow, min(rows, key=flow.peak)


def frugal(code: Code) -> Code:
    """The same operations, in the row that needs the fewest registers."""
    return code.at(_frugal(code)[1])


def least_scratch(code: Code) -> int:
    """The smallest `limit` that `limited` takes."""
    flow, row = _frugal(code)
    return flow.peak(row)


def limited(code: Code, reads: Sequence[int], limit: int) -> Code:
    """The same operations, in a row as near to the schedule `reads` as `limit` registers allow."""
    flow, frugal = _frugal(code)
    rest = _Rest(flow, frugal)
    row: list[int] = []
    unmet = list(map(len, flow.needs))
    urgency = {at: place for place, at in enumerate(sorted(frugal, key=reads.__getitem__))}
    ready = sorted((at for at in frugal if not unmet[at]), key=urgency.__getitem__)
    while ready:
        jumpers = (at for at in ready[:_CANDIDATES] if rest.peak_after_jump(at) <= limit)
        at = next(jumpers, rest.row[0])
        rest.take(at)
        row.append(at)
        ready.remove(at)
        for follower in flow.followers[at]:
            unmet[follower] -= 1
            if not unmet[follower]:
                insort(ready, follower, key=urgency.__getitem__)
    in_row = code.at(row)
    return Code(in_row.operations, code.targets, _handovers(in_row, limit))


def _handovers(code: Code, limit: int) -> tuple[tuple[int, int], ...]:
    """Each value takes the register that has been free for longest, which constrains it least."""
    free: deque[list[int]] = deque([] for _ in range(limit))  # Each as its last value's readers.
    readers: dict[int, list[int]] = {}
    flow, handovers = _Flow(code), []
    for at, used in enumerate(flow.uses):
        for value in sorted(used, key=code.producers.__getitem__):
            readers[value].append(at)
            if len(readers[value]) == flow.readers[value]:
                free.append(readers[value])
        for value in filter(flow.readers.__contains__, flow.gives[at]):
            handovers += [(reader, at) for reader in free.popleft() if reader != at]
            readers[value] = []
    return tuple(handovers)
