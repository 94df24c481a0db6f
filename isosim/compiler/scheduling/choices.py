"""Code whose operations have two forms, until a search picks one of each."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from isosim.caches import cached
from isosim.compiler.code import Code, Operand, Operation, values_among
from isosim.compiler.selection import certain_values
from isosim.models.opcodes import Opcode

Classes = tuple[tuple[Opcode, ...], ...]
"""A machine's opcodes, with those that share a timing together."""


class Nodes(NamedTuple):
    """What a scheduler places: one node for each operation, or two if its forms' timings differ."""

    positions: list[int]
    """The operation of each node."""
    kinds: list[int]
    """The class of each node."""

    def of(self, position: int) -> range:
        """The nodes of the operation at this position."""
        return range(bisect_left(self.positions, position), bisect_right(self.positions, position))


@cached(512)
def nodes(code: Code, classes: Classes) -> Nodes:
    """In the order of the operations."""
    class_of = {opcode: kind for kind, opcodes in enumerate(classes) for opcode in opcodes}
    positions, kinds = [], []
    for position, (opcode, _, _, _, alternative) in enumerate(code.operations):
        positions.append(position)
        kinds.append(class_of[opcode])
        if alternative and class_of[alternative.opcode] != class_of[opcode]:
            positions.append(position)
            kinds.append(class_of[alternative.opcode])
    return Nodes(positions, kinds)


@cached(512)
def choices(code: Code, classes: Classes) -> list[tuple[list[int], list[int]]]:
    """For each operation with an alternative: the nodes that only each of its forms needs."""
    if not any(operation.alternative for operation in code.operations):
        return []
    certain = certain_values(code.operations, code.targets)
    nodes_of = nodes(code, classes).of

    def optional(values: Iterable[int]) -> set[int]:
        direct = {code.producers[value] for value in values if value not in certain}
        return direct.union(*(optional(code.operations[at].awaited) for at in direct))

    def needed(operands: Sequence[Operand], own_nodes: Sequence[int]) -> list[int]:
        positions = sorted(optional(values_among(operands)))
        return [*(node for at in positions for node in nodes_of(at)), *own_nodes]

    found = []
    for position, operation in enumerate(code.operations):
        if operation.alternative:
            own = nodes_of(position)
            first, second = (own[:1], own[1:]) if len(own) > 1 else ((), ())
            alternative = needed(operation.alternative.operands, second)
            found.append((needed(operation.operands + operation.after, first), alternative))
    return found


@cached(512)
def settled(code: Code, takes_alternative: tuple[bool, ...], kept: tuple[int, ...]) -> Code:
    """The operations at `kept`, each in the form that was picked.

    Similar designs often pick the same forms. They then get the same object, and so share all that
    later steps keep for a code.
    """
    operations = list(code.operations)
    open_choices = [at for at, operation in enumerate(operations) if operation.alternative]
    for at, is_taken in zip(open_choices, takes_alternative, strict=True):
        opcode, operands, results, after, alternative = operations[at]
        form = alternative if is_taken and alternative else (opcode, operands)
        operations[at] = Operation(*form, results, after)
    return Code(tuple(map(operations.__getitem__, kept)), code.targets)
