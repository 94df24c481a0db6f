"""Gives the operations of a scheduled routine their registers, ready for a machine to encode."""

from collections.abc import Sequence
from typing import NamedTuple

from isosim.caches import cached
from isosim.strategies.codegen.allocation import allocate_scratch
from isosim.strategies.codegen.code import Cell, Code, Constant, Kind, is_indexed
from isosim.strategies.codegen.layout import Layout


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


class RegistersExceededError(Exception):
    """A routine needs a deeper register file, at least with this schedule."""

    def __init__(self, needed: int) -> None:
        super().__init__(needed)
        self.needed = needed


def place(
    code: Code, reads: Sequence[int], writes: Sequence[int], layout: Layout, registers: int
) -> list[PlacedOperation]:
    """The operations in the order of `code`, on a register file of this many `registers`."""
    scratch = allocate_scratch(code, reads, writes)
    needed = layout.scratch_base + max(scratch.values(), default=-1) + 1
    if needed > registers:
        raise RegistersExceededError(needed)
    wiring = _wiring(code, layout)
    scratch_addresses = [Address(register) for register in range(layout.scratch_base, needed)]
    addresses = list(wiring.addresses)
    for position, number in scratch.items():
        addresses[position] = scratch_addresses[number]
    lefts = map(addresses.__getitem__, wiring.lefts)
    rights = map(addresses.__getitem__, wiring.rights)
    rows = zip(wiring.kinds, reads, writes, lefts, rights, addresses, strict=False)
    return list(map(PlacedOperation._make, rows))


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
