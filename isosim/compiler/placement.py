"""Gives the operations of a scheduled routine their registers, ready for a machine to encode."""

from functools import partial
from typing import NamedTuple

from isosim.caches import cached
from isosim.compiler.code import Cell, Code, Constant, Kind, is_indexed
from isosim.compiler.registers.allocation import Housed
from isosim.compiler.registers.layout import Layout


class Address(NamedTuple):
    """A register, as an instruction names it."""

    register: int
    indexed: bool = False
    """Whether it is in the queue of points, and moves with the slot that the call gives."""


class PlacedOperation(NamedTuple):
    """One operation in GF(p), with its cycles and registers. Cycles count from the routine's."""

    kind: Kind
    read: int
    """The cycle in which it reads its operands."""
    write: int
    """The cycle in which its result is written."""
    left: Address
    right: Address
    result: Address


def place(housed: Housed, layout: Layout) -> list[PlacedOperation]:
    """The operations in the order of their code."""
    schedule, wiring = housed.schedule, _wiring(housed.schedule.code, layout)
    addresses = list(wiring.addresses)
    for position, register in housed.scratch.items():
        addresses[position] = _direct(register)
    lefts = map(addresses.__getitem__, wiring.lefts)
    rights = map(addresses.__getitem__, wiring.rights)
    rows = zip(
        wiring.kinds, schedule.reads, schedule.writes, lefts, rights, addresses, strict=False
    )
    # This is `PlacedOperation._make`, without a call into Python for each operation.
    return list(map(partial(tuple.__new__, PlacedOperation), rows))


@cached(None)
def _direct(register: int) -> Address:
    return Address(register)


class _Wiring(NamedTuple):
    """What no schedule changes. A sweep places the same code under many schedules."""

    kinds: list[Kind]
    addresses: list[Address]
    """Of each operation's result, and after those of each cell and constant that is read."""
    lefts: list[int]
    """For each operation, the position of its left operand in `addresses`."""
    rights: list[int]


@cached(512)
def _wiring(code: Code, layout: Layout) -> _Wiring:
    def address(content: Cell | Constant) -> Address:
        return Address(layout.register(content), is_indexed(content))

    operations, unallocated = code.operations, Address(layout.scratch_base)
    addresses = [address(op.target) if op.target else unallocated for op in operations]

    def position(operand: int | Cell | Constant) -> int:
        if isinstance(operand, int):
            return operand
        addresses.append(address(operand))
        return len(addresses) - 1

    return _Wiring(
        kinds=[operation.kind for operation in operations],
        addresses=addresses,
        lefts=[position(operation.left) for operation in operations],
        rights=[position(operation.right) for operation in operations],
    )
