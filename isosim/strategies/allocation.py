"""Register allocation for the values that live inside one routine."""

import heapq
from collections.abc import Sequence

from isosim.strategies.code import Code


def allocate_scratch(code: Code, reads: Sequence[int], writes: Sequence[int]) -> dict[int, int]:
    """A scratch register, counted from 0, for each operation that has no target.

    `reads` and `writes` are each operation's cycles. A register is held from its write to its last
    read. Lifetimes are intervals, so taking them in order uses the fewest registers possible.
    """
    last_use = {at: writes[at] for at, op in enumerate(code.operations) if op.target is None}
    for cycle, operation in zip(reads, code.operations, strict=True):
        for operand in operation.operands:
            if isinstance(operand, int) and operand in last_use:
                last_use[operand] = max(last_use[operand], cycle)
    registers: dict[int, int] = {}
    held: list[tuple[int, int]] = []
    free: list[int] = []
    for at in sorted(last_use, key=writes.__getitem__):
        while held and held[0][0] < writes[at]:
            heapq.heappush(free, heapq.heappop(held)[1])
        registers[at] = heapq.heappop(free) if free else len(held)
        heapq.heappush(held, (last_use[at], registers[at]))
    return registers
