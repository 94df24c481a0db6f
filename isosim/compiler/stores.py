"""Turns a routine's stores into targets of its operations, with as few copies as it can."""

import heapq
from collections.abc import Mapping

from isosim.compiler.code import ZERO, Cell, Code, Kind, Operand, Operation, overwrites


def place_stores(operations: list[Operation], stores: Mapping[Cell, Operand]) -> Code:
    """The code that computes `stores` in place. Operations that they do not need are dropped."""
    operations = list(operations)
    for cell, value in stores.items():
        if isinstance(value, int) and operations[value].target is None:
            operations[value] = operations[value]._replace(target=cell)
        elif value != cell:
            operations.append(_copy(value, cell))
    operations = reordered(operations, _needed(operations))
    while len(order := _runnable_order(operations)) < len(operations):
        # A cell's old value is needed after its new one exists, so the new one waits in scratch.
        blocked = set(range(len(operations))).difference(order)
        writer = min(
            writer
            for reader, writer in overwrites(operations)
            if reader in blocked and blocked.isdisjoint(operations[writer].needs)
            if not _is_copy_of_scratch(operations, writer)
        )
        operations.append(_copy(writer, operations[writer].target))
        operations[writer] = operations[writer]._replace(target=None)
    return Code(tuple(reordered(operations, order)))


def _copy(value: Operand, target: Cell | None) -> Operation:
    return Operation(Kind.ADD, value, ZERO, target=target)


def _is_copy_of_scratch(operations: list[Operation], at: int) -> bool:
    """Nothing waits for such a copy, so copying it once more would unblock nothing."""
    operation = operations[at]
    is_copy = isinstance(operation.left, int) and operation == _copy(
        operation.left, operation.target
    )
    return is_copy and not any(at in other.needs for other in operations)


def _needed(operations: list[Operation]) -> list[int]:
    needed = {at for at, operation in enumerate(operations) if operation.target is not None}
    for at in reversed(range(len(operations))):
        if at in needed:
            needed.update(operations[at].needs)
    return sorted(needed)


def _runnable_order(operations: list[Operation]) -> list[int]:
    """The given order, with each writer held back behind its cell's readers. Short on a cycle."""
    followers: list[list[int]] = [[] for _ in operations]
    waiting = [0] * len(operations)
    uses = ((need, at) for at, operation in enumerate(operations) for need in operation.needs)
    for first, then in (*uses, *overwrites(operations)):
        followers[first].append(then)
        waiting[then] += 1
    ready, order = [at for at, count in enumerate(waiting) if count == 0], []
    while ready:
        order.append(heapq.heappop(ready))
        for follower in followers[order[-1]]:
            waiting[follower] -= 1
            if waiting[follower] == 0:
                heapq.heappush(ready, follower)
    return order


def reordered(operations: list[Operation], order: list[int]) -> list[Operation]:
    """The operations at these positions, which must hold all that they need."""
    if order == list(range(len(operations))):
        return operations
    moved = {old: new for new, old in enumerate(order)}.__getitem__
    return [
        Operation(
            kind,
            moved(left) if isinstance(left, int) else left,
            moved(right) if isinstance(right, int) else right,
            after and tuple(map(moved, after)),
            target,
            or_sum and tuple(map(moved, or_sum)),
        )
        for kind, left, right, after, target, or_sum in (operations[old] for old in order)
    ]
