"""Gives the operations of a scheduled routine their registers, ready for a machine to encode."""

from collections.abc import Callable, Mapping
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from isosim.caches import cached
from isosim.compiler.code import Code, Operand, is_indexed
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
    picked = [pick(addresses) for pick in wiring.pickers]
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
    """Of each cell and constant, under a negative number, as a number is quickest to look up."""
    pickers: list[Callable[[Mapping[int, Address]], tuple[Address, ...]]]
    """For each operation, what takes its addresses from those and the scratch values'."""


@cached(512)
def _wiring(code: Code, layout: Layout) -> _Wiring:
    fixed: dict[int, Address] = {}

    def number(operand: Operand) -> int:
        home = code.home(operand)
        if isinstance(home, int):
            return home
        register = layout.register(home)
        key = -1 - 2 * register - is_indexed(home)
        fixed[key] = Address(register, is_indexed(home))
        return key

    operations = code.operations
    pickers = [itemgetter(*map(number, each.operands + each.results)) for each in operations]
    return _Wiring([each.opcode for each in operations], fixed, list(pickers))
