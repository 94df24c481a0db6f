"""Covers a routine's basic operations with the further opcodes that a machine has.

An opcode's results are patterns. Where they match, one operation can take the place of all that
they cover. The operations are visited from the last to the first, so that a pattern covers as much
as it can.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from isosim.compiler.code import Cell, Form, Operand, Operation, is_indexed, values_among
from isosim.compiler.control import FLAG
from isosim.models.opcodes import COMMUTING, Expression, Opcode, Term

_Bindings = dict[Expression, Operand]
"""What each operand and each term of an opcode stands for."""


def select(
    operations: Sequence[Operation],
    stores: Mapping[Cell, Operand],
    opcodes: Sequence[Opcode],
    bound: Callable[[Operand], int],
    leaves_choices: bool,
) -> Sequence[Operation]:
    """The same values, from the machine's opcodes, and each within the `bound` that it had.

    With `leaves_choices`, an operation keeps its basic form, and gets a match of one result as an
    alternative.
    """
    further = [opcode for opcode in opcodes if opcode.kind is None and opcode.parts == 1]
    if not further:
        return operations
    further.sort(key=lambda each: (-len(each.pattern.steps), each.operands))
    return _Selector(operations, stores, bound).run(further, leaves_choices)


def certain_values(operations: Sequence[Operation], stored: Iterable[int]) -> set[int]:
    """The values that are computed whichever forms are picked."""
    always: dict[int, int] = {}  # For each value, a mask of those that it needs in any case.

    def needed_by(operands: Iterable[Operand]) -> int:
        mask = 0
        for operand in operands:
            if isinstance(operand, int):
                mask |= always[operand]
        return mask

    for _, operands, results, after, alternative in operations:
        mask = needed_by(operands + after)
        if alternative:
            mask &= needed_by(alternative.operands + after)
        for value in results:
            mask |= 1 << value
        for value in results:
            always[value] = mask
    mask = needed_by(stored)
    return {value for value in always if mask >> value & 1}


class _Match(NamedTuple):
    form: Form
    results: tuple[int, ...]
    inner: set[int]
    """The values that only these results need, and that the opcode keeps to itself."""


class _Selector:
    """A basic operation has one result, and is known by that value. Those rise along the code."""

    def __init__(
        self,
        operations: Sequence[Operation],
        stores: Mapping[Cell, Operand],
        bound: Callable[[Operand], int],
    ) -> None:
        stored = values_among(stores.values())
        self._operations = {operation.results[0]: operation for operation in operations}
        self._certain = certain_values(operations, stored)
        self._uses = Counter([*stored, *(value for each in operations for value in each.awaited)])
        self._readers: dict[Operand, list[int]] = defaultdict(list)
        for value, operation in self._operations.items():
            for operand in operation.operands:
                self._readers[operand].append(value)
        self._in_slots = {source for cell, source in stores.items() if is_indexed(cell)}
        # Only a basic addition is sure to reach a slot of the queue, or the controller's flag.
        self._settled = self._in_slots | {stores.get(Cell(FLAG, 0))}
        self._settled |= {each.results[0] for each in operations if each.alternative}
        self._bound = bound

    def run(self, opcodes: Sequence[Opcode], leaves_choices: bool) -> list[Operation]:
        for value in reversed(list(self._operations)):
            matches = (match for opcode in opcodes for match in self._matches(opcode, value))
            if value not in self._settled and (match := next(matches, None)):
                self._take(match, leaves_choices)
        return list(self._operations.values())

    def _take(self, match: _Match, leaves_choices: bool) -> None:
        """A match takes the place of its earliest result, which all users of its results follow."""
        first, opcode = min(match.results), match.form.opcode
        basic = self._operations[first]
        self._settled |= {*match.results, *match.inner}
        # An opcode that leaves reductions out does the same products, so it is never the slower.
        is_choice = len(match.results) == 1 and opcode.pattern is opcode
        if leaves_choices and is_choice and first in self._certain:
            self._operations[first] = basic._replace(alternative=match.form)
            return
        for value in {*match.results, *match.inner} - {first}:
            del self._operations[value]
        self._operations[first] = Operation(*match.form, match.results, basic.after)

    def _matches(self, opcode: Opcode, value: int) -> Iterator[_Match]:
        """Those that have `value` as their last result in the code."""
        for own in opcode.pattern.results:
            others = [result for result in opcode.pattern.results if result != own]
            for start in self._bind(own, value, {}):
                for bindings in self._bind_others(others, start):
                    match = self._match(opcode, bindings)
                    if max(match.results) == value and self._is_legal(match):
                        yield match

    def _bind(self, pattern: Expression, operand: Operand, known: _Bindings) -> Iterator[_Bindings]:
        """Each way in which the pattern can stand for the operand, given what is `known`."""
        if pattern in known:
            yield from [known] if known[pattern] == operand else []
        elif not isinstance(pattern, Term):
            yield known | {pattern: operand}
        elif isinstance(operand, int) and operand not in self._settled:
            operation = self._operations[operand]
            if operation.opcode.kind is pattern.kind:
                orders = [operation.operands, operation.operands[::-1]]
                for left, right in orders if pattern.kind in COMMUTING else orders[:1]:
                    for half in self._bind(pattern.left, left, known | {pattern: operand}):
                        yield from self._bind(pattern.right, right, half)

    def _bind_others(self, patterns: Sequence[Term], known: _Bindings) -> Iterator[_Bindings]:
        if not patterns:
            yield known
            return
        for value in self._candidates(patterns[0], known):
            for more in self._bind(patterns[0], value, known):
                yield from self._bind_others(patterns[1:], more)

    def _candidates(self, pattern: Expression, known: _Bindings) -> list[Operand]:
        """What the pattern may stand for. One result has bound all operands, which lead to it."""
        if pattern in known or not isinstance(pattern, Term):
            return [known[pattern]]
        lefts = self._candidates(pattern.left, known)
        return [reader for left in lefts for reader in self._readers[left]]

    @staticmethod
    def _match(opcode: Opcode, bindings: _Bindings) -> _Match:
        bound = [bindings[expression] for expression in opcode.pattern.places]
        results = tuple(values_among(bindings[result] for result in opcode.pattern.results))
        inner = set(values_among(bound[opcode.operands :])).difference(results)
        return _Match(Form(opcode, tuple(bound[: opcode.operands])), results, inner)

    def _is_legal(self, match: _Match) -> bool:
        opcode, operands = match.form
        first, covered = min(match.results), {*match.results, *match.inner}
        operations = [self._operations[value] for value in covered]
        inner_uses = Counter(operand for each in operations for operand in each.operands)
        if len(match.results) > 1 and not self._certain.issuperset(match.results):
            return False
        bound = opcode.bound(list(map(self._bound, operands)))
        if bound is None or bound > min(map(self._bound, match.results)):
            return False
        return (
            len(covered) == len(opcode.pattern.steps)
            and covered.isdisjoint(operands)
            and all(self._uses[value] == inner_uses[value] for value in match.inner)
            and not any(self._operations[value].after for value in covered - {first})
            # Only the first operand is sure to reach a slot.
            and not any(is_indexed(other) or other in self._in_slots for other in operands[1:])
        )
