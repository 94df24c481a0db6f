"""Gives the operations of a scheduled routine their registers, ready for a machine to encode."""

from functools import partial
from itertools import chain, islice, repeat
from typing import NamedTuple

from isosim.caches import cached
from isosim.compiler.code import Cell, Code, Constant, Operand, is_indexed
from isosim.compiler.registers.allocation import Allocation
from isosim.compiler.registers.layout import Layout
from isosim.models.opcodes import Kind, Opcode


class Address(NamedTuple):
    """A register, as an instruction names it."""

    register: int
    indexed: bool = False
    """Whether it is in the queue of points, and moves with the slot that the call gives."""


class PlacedOperation(NamedTuple):
    """One operation, with its cycles and registers. Cycles count from the routine's first."""

    opcode: Opcode
    read: int
    """The cycle in which it reads its first operands."""
    write: int
    """The cycle in which its last result is written."""
    addresses: tuple[Address, ...]
    """Those of its operands, and then those of its results."""

    @property
    def kind(self) -> Kind | None:
        """The basic operation that it is. A machine without further opcodes gets no other."""
        return self.opcode.kind

    @property
    def left(self) -> Address:
        """That of a basic operation's first operand."""
        return self.addresses[0]

    @property
    def right(self) -> Address:
        """That of a basic operation's second operand."""
        return self.addresses[1]

    @property
    def result(self) -> Address:
        """That of a basic operation's result."""
        return self.addresses[-1]


def place(allocation: Allocation, layout: Layout) -> list[PlacedOperation]:
    """The operations in the order of their code."""
    schedule, wiring = allocation.schedule, _wiring(allocation.schedule.code, layout)
    addresses = dict(wiring.fixed)
    for value, register in allocation.scratch.items():
        addresses[value] = _direct(register)
    in_a_row = map(addresses.__getitem__, wiring.numbers)
    picked = map(tuple, map(islice, repeat(in_a_row), wiring.counts))
    rows = zip(wiring.opcodes, schedule.reads, schedule.writes, picked, strict=True)
    # This is `PlacedOperation._make`, without a call into Python for each operation.
    return list(map(partial(tuple.__new__, PlacedOperation), rows))


@cached(None)
def _direct(register: int) -> Address:
    return Address(register)


class _Wiring(NamedTuple):
    """What no schedule changes. A sweep places the same code under many schedules."""

    opcodes: list[Opcode]
    fixed: dict[int, Address]
    """Of each value with a target. Cells and constants get negative numbers, as those are quick."""
    numbers: list[int]
    """Of all the operations' operands and results, in a row."""
    counts: list[int]
    """How many of those each operation has."""


@cached(512)
def _wiring(code: Code, layout: Layout) -> _Wiring:
    def address(content: Cell | Constant) -> Address:
        return Address(layout.register(content), is_indexed(content))

    fixed = {value: address(cell) for value, cell in code.targets.items()}
    numbers: dict[Operand, int] = {value: value for value in code.producers}
    for content in code.inputs:
        numbers[content] = -len(numbers) - 1
        fixed[numbers[content]] = address(content)
    named = [operation.operands + operation.results for operation in code.operations]
    in_a_row = list(map(numbers.__getitem__, chain.from_iterable(named)))
    opcodes = [operation.opcode for operation in code.operations]
    return _Wiring(opcodes, fixed, in_a_row, list(map(len, named)))
