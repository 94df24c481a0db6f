"""Rewrites a routine so that no schedule of it needs more than so many scratch registers.

The operations are put in a row, in which a value holds a register from its own place to that of its
last reader. An operation that takes a register over then has to start after the readers before it.
"""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from itertools import islice
from random import Random

from isosim.caches import cached
from isosim.strategies.codegen.code import Code
from isosim.strategies.codegen.stores import reordered

_CANDIDATES = 6
"""At each place of the row, so many of the most urgent operations are tried."""
_GREEDY_ROWS, _GREEDY_OPERATIONS = 16, 2000
"""The most greedy rows, each with a seed of its own, and about the most operations in them all."""


class _Flow:
    """What the operations of one routine need of each other."""

    def __init__(self, code: Code) -> None:
        operations = code.operations
        self.is_scratch = [operation.target is None for operation in operations]
        self.uses = [
            {at for at in operation.operands if isinstance(at, int) and self.is_scratch[at]}
            for operation in operations
        ]
        self.readers = Counter(value for used in self.uses for value in used)
        self.needs = [set(operation.needs) for operation in operations]
        for reader, writer in code.overwrites():
            self.needs[writer].add(reader)

    def peak(self, row: Iterable[int], unread: Counter[int], held: int = 0) -> int:
        """The most registers along `row`, after a start that left so many `held` and `unread`."""
        left, most = dict(unread), held
        for at in row:
            for value in self.uses[at]:
                left[value] -= 1
                held -= not left[value]
            held += self.is_scratch[at] and self.readers[at] > 0
            most = max(most, held)
        return most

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
        followers: list[list[int]] = [[] for _ in self.needs]
        for at, needs in enumerate(self.needs):
            for need in needs:
                followers[need].append(at)
        unmet, unread, row = list(map(len, self.needs)), Counter(self.readers), []
        ready = [at for at, count in enumerate(unmet) if not count]
        random.shuffle(ready)
        while ready:
            at = max(
                reversed(ready),
                key=lambda at: (
                    sum(unread[value] == 1 for value in self.uses[at]) - self.is_scratch[at]
                ),
            )
            ready.remove(at)
            row.append(at)
            unread.subtract(self.uses[at])
            for follower in random.sample(followers[at], len(followers[at])):
                unmet[follower] -= 1
                if not unmet[follower]:
                    ready.append(follower)
        return row


@cached(256)
def _frugal(code: Code) -> tuple[_Flow, list[int]]:
    """The row with the fewest registers, of those that are quick to find."""
    flow, everything = _Flow(code), range(len(code.operations))
    stores = [at for at in everything if not flow.is_scratch[at]]
    rows = [list(everything), flow.depth_first(stores), flow.depth_first(reversed(stores))]
    tries = min(_GREEDY_ROWS, 1 + _GREEDY_OPERATIONS // (1 + len(everything)))
    rows += (flow.greedy(Random(seed)) for seed in range(tries))
    return flow, min(rows, key=lambda row: flow.peak(row, flow.readers))


def least_scratch(code: Code) -> int:
    """The smallest `limit` that `limited` takes."""
    flow, row = _frugal(code)
    return flow.peak(row, flow.readers)


def limited(code: Code, reads: Sequence[int], limit: int) -> Code:
    """The same operations, in a row as near to the schedule `reads` as `limit` registers allow."""
    flow, frugal = _frugal(code)
    rest = list(frugal)
    row: list[int] = []
    placed: set[int] = set()
    unread, held = Counter(flow.readers), 0
    urgent = sorted(rest, key=reads.__getitem__)
    while rest:
        # An operation may jump the queue if those that it overtakes still fit. The later ones
        # find the same registers in use as before.
        for at in islice((at for at in urgent if flow.needs[at] <= placed), _CANDIDATES):
            if flow.peak((at, *rest[: rest.index(at)]), unread, held) <= limit:
                break
        else:
            at = rest[0]
        row.append(at)
        placed.add(at)
        rest.remove(at)
        urgent.remove(at)
        unread.subtract(flow.uses[at])
        held -= sum(not unread[value] for value in flow.uses[at])
        held += flow.is_scratch[at] and flow.readers[at] > 0
    in_row = Code(tuple(reordered(list(code.operations), row)))
    return Code(in_row.operations, _handovers(_Flow(in_row), limit))


def _handovers(flow: _Flow, limit: int) -> tuple[tuple[int, int], ...]:
    """Each value takes the register that has been free for longest, which constrains it least."""
    free: deque[list[int]] = deque([] for _ in range(limit))  # Each as its last value's readers.
    readers: dict[int, list[int]] = {}
    handovers = []
    for at, used in enumerate(flow.uses):
        for value in sorted(used):
            readers[value].append(at)
            if len(readers[value]) == flow.readers[value]:
                free.append(readers[value])
        if flow.is_scratch[at] and flow.readers[at]:
            handovers += [(reader, at) for reader in free.popleft() if reader != at]
            readers[at] = []
    return tuple(handovers)
