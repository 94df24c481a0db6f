"""Code that holds two forms of a result, until a scheduler picks one."""

from collections.abc import Iterable

from isosim.caches import cached
from isosim.compiler.code import Code, Kind, Operation
from isosim.compiler.stores import reordered


@cached(512)
def choices(code: Code) -> list[tuple[list[int], list[int]]]:
    """For each operation with an `or_sum`: what only its own form needs, and what only that sum."""
    operations = code.operations
    certain = {at for at, operation in enumerate(operations) if operation.target is not None}
    for at in reversed(range(len(operations))):
        if at in certain:
            certain.update(operations[at].after if operations[at].or_sum else operations[at].needs)

    def optional(positions: Iterable[int]) -> set[int]:
        direct = set(positions) - certain
        return direct.union(*(optional(operations[at].needs) for at in direct))

    return [
        (sorted(optional(operation._replace(or_sum=()).needs)), sorted(optional(operation.or_sum)))
        for operation in operations
        if operation.or_sum
    ]


@cached(512)
def settled(code: Code, summed: tuple[bool, ...], kept: tuple[int, ...]) -> Code:
    """The operations at `kept`, with each choice in the form that `summed` says.

    Similar designs often pick the same forms. They then get the same object, and so share all that
    later steps keep for a code.
    """
    picks = iter(summed)

    def settle(operation: Operation) -> Operation:
        if not next(picks):
            return operation._replace(or_sum=())
        left, right = operation.or_sum
        return Operation(Kind.ADD, left, right, operation.after, operation.target)

    operations = [
        settle(operation) if operation.or_sum else operation for operation in code.operations
    ]
    return Code(tuple(reordered(operations, list(kept))))
