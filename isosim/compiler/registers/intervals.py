"""Gives scratch registers to the values of one routine, by the intervals in which they live."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from isosim.caches import cached
from isosim.compiler.code import Code
from isosim.kernel.schedule import allocate


def allocate_scratch(
    code: Code, reads: Sequence[int], writes: Sequence[int], among: Collection[int] | None = None
) -> dict[int, int]:
    """A scratch register, counted from 0, for each value that has no target.

    `reads` and `writes` are each operation's last read and first write. A register is held from its
    write to its last read, and as few are used as that allows. With `among`, only those get one.
    """
    lives = _scratch_values(code) if among is None else _lives(code, among)
    registers = allocate([writes[at] for at in lives.producers], reads, lives.used, lives.readers)
    return dict(zip(lives.values, registers, strict=True))


class _Lives(NamedTuple):
    values: list[int]
    producers: list[int]
    """The operation that gives each."""
    used: list[int]
    """For each use of a value, its place among them."""
    readers: list[int]
    """For each use, its operation."""


@cached(512)
def _scratch_values(code: Code) -> _Lives:
    return _lives(code, code.producers.keys() - code.targets.keys())


def _lives(code: Code, among: Collection[int]) -> _Lives:
    values = [value for value in code.producers if value in among]
    places = {value: place for place, value in enumerate(values)}
    used, readers = [], []
    for reader, operation in enumerate(code.operations):
        for operand in operation.operands:
            if isinstance(operand, int) and operand in places:
                used.append(places[operand])
                readers.append(reader)
    return _Lives(values, [code.producers[value] for value in values], used, readers)
