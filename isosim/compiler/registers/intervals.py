"""Gives scratch registers to the values of one routine, by the intervals in which they live."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from isosim.caches import cached
from isosim.compiler.code import Code
from isosim.kernel.schedule import allocate


def allocate_scratch(
    code: Code,
    reads: Sequence[int],
    writes: Sequence[int],
    among: Collection[int] | None = None,
    last_writes: Sequence[int] = (),
) -> dict[int, int]:
    """A scratch register, counted from 0, for each value that has no target.

    `reads` and `writes` are each operation's last read and first write. A register is held from its
    write to its last read, and as few are used as that allows. With `among`, only those get one.
    Code whose operations have several results also needs each one's last write.
    """
    lives = _scratch_values(code) if among is None else _lives(code, among)
    ends = [*reads, *last_writes]
    registers = allocate([writes[at] for at in lives.producers], ends, lives.used, lives.readers)
    return dict(zip(lives.values, registers, strict=True))


class _Lives(NamedTuple):
    values: list[int]
    producers: list[int]
    """The operation that gives each."""
    used: list[int]
    """For each use of a value, its place among them."""
    readers: list[int]
    """For each use, its operation. The last write of an operation comes after all the reads."""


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
        if len(operation.results) > 1:  # One that nothing reads is still written in its turn.
            written = [places[value] for value in operation.results if value in places]
            used += written
            readers += [len(code.operations) + reader] * len(written)
    return _Lives(values, [code.producers[value] for value in values], used, readers)
