"""Turns a routine's stores into targets of its values, with as few copies as it can."""

import heapq
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from isosim.compiler.code import ZERO, Cell, Code, Operand, Operation, values_among
from isosim.models.opcodes import ADD


def live(operations: Sequence[Operation], stored: Iterable[Operand]) -> list[Operation]:
    """The operations that the stored values need."""
    needed, kept = set(values_among(stored)), []
    for operation in reversed(operations):
        if not needed.isdisjoint(operation.results):
            needed.update(operation.awaited)
            kept.append(operation)
    return kept[::-1]


def place_stores(operations: Sequence[Operation], stores: Mapping[Cell, Operand]) -> Code:
    """The code that computes `stores` in place."""
    operations, targets = list(operations), dict[int, Cell]()
    new_values = count(1 + max((max(each.results) for each in operations), default=-1))

    def copy(source: Operand, cell: Cell) -> None:
        value = next(new_values)
        operations.append(Operation(ADD, (source, ZERO), (value,)))
        targets[value] = cell

    for cell, source in stores.items():
        if isinstance(source, int) and source not in targets:
            targets[source] = cell
        elif source != cell:
            copy(source, cell)
    while True:
        code = Code(tuple(operations), targets)
        order = _runnable_order(code)
        if len(order) == len(operations):
            return code.at(order)
        # A cell's old content is needed after its new one exists, so the new one waits in scratch.
        value = _blocked_store(code, blocked=set(range(len(operations))).difference(order))
        copy(value, targets.pop(value))


def _blocked_store(code: Code, blocked: set[int]) -> int:
    """The first value that could be computed, if its target did not have readers left."""
    writer, reader = min(
        (writer, reader)
        for reader, writer in code.overwrites
        if reader in blocked and blocked.isdisjoint(code.needs[writer])
        if not _is_copy_of_scratch(code, writer)
    )
    stored = [value for value in code.operations[writer].results if value in code.targets]
    return max(stored, key=lambda value: code.targets[value] in code.operations[reader].operands)


def _is_copy_of_scratch(code: Code, at: int) -> bool:
    """Nothing waits for such a copy, so copying it once more would unblock nothing."""
    operation = code.operations[at]
    source = operation.operands[0]
    is_copy = operation == Operation(ADD, (source, ZERO), operation.results)
    return is_copy and isinstance(source, int) and not any(at in needs for needs in code.needs)


def _runnable_order(code: Code) -> list[int]:
    """The given order, with each writer held back behind its cell's readers. Short on a cycle."""
    if all(reader < writer for reader, writer in code.overwrites):
        return list(range(len(code.operations)))
    waiting = list(map(len, code.predecessors))
    ready, order = [at for at, unmet in enumerate(waiting) if not unmet], []
    while ready:
        order.append(heapq.heappop(ready))
        for follower in code.followers[order[-1]]:
            waiting[follower] -= 1
            if waiting[follower] == 0:
                heapq.heappush(ready, follower)
    return order
