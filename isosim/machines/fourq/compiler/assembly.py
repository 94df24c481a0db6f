"""Encodes a scheduled routine as instruction words."""

from collections.abc import Sequence

from isosim.compiler.code import Code, Kind, Operand
from isosim.compiler.registers.intervals import allocate_scratch
from isosim.compiler.registers.layout import Layout
from isosim.machines.fourq.compiler.chains import Group
from isosim.machines.fourq.model.encoding import (
    INSTRUCTION,
    PARTIAL_PRODUCTS,
    AdderOp,
    MultiplierOp,
)
from isosim.machines.fourq.model.machine import READ_CYCLES, REGISTERS
from isosim.machines.fourq.model.timing import PARTIAL_PRODUCT_STARTS

_FIRST = {Kind.ADD: AdderOp.ADD, Kind.SUBTRACT: AdderOp.SUBTRACT, Kind.MULTIPLY: AdderOp.FOLD}
_LATER = {Kind.ADD: AdderOp.ADD_TO_RESULT, Kind.SUBTRACT: AdderOp.SUBTRACT_FROM_RESULT}


def assemble(
    code: Code, groups: Sequence[Group], issues: Sequence[int], layout: Layout
) -> tuple[int, ...] | None:
    """None if the values in flight need more registers than the RAM has."""
    operations = code.operations
    reads, writes = [0] * len(operations), [0] * len(operations)
    for (chain, members), issue in zip(groups, issues, strict=True):
        for at, read in zip(members, chain.reads, strict=True):
            reads[at], writes[at] = issue + read, issue + chain.write
    scratch = allocate_scratch(code, reads, writes)
    if layout.scratch_base + max(scratch.values(), default=-1) >= REGISTERS:
        return None

    def register(operand: Operand) -> int:
        if not isinstance(operand, int):
            return layout.register(operand)
        target = operations[operand].target
        return layout.scratch_base + scratch[operand] if target is None else layout.register(target)

    words = [0] * (max(writes, default=0) + 1)

    def put(cycle: int, **fields: int) -> None:
        words[cycle] |= INSTRUCTION.pack(**fields)

    for (chain, members), issue in zip(groups, issues, strict=True):
        for place, (at, offset) in enumerate(zip(members, chain.passes, strict=True)):
            operation = operations[at]
            kind, left, right = operation.kind, operation.left, operation.right
            if place:
                # One operand is the adder's last result, so both ports read the other.
                left = right = left if right == members[place - 1] else right
            put(reads[at], read=1, address_a=register(left), address_b=register(right))
            if kind is Kind.MULTIPLY:
                put(issue + READ_CYCLES, multiplier=MultiplierOp.LOAD)
                for op, start in zip(PARTIAL_PRODUCTS, PARTIAL_PRODUCT_STARTS, strict=True):
                    put(issue + start, multiplier=op)
            else:
                put(reads[at] + READ_CYCLES, adder_load=1)
            put(issue + offset, adder=(_LATER if place else _FIRST)[kind])
            put(issue + offset + 1, adder=AdderOp.REDUCE)
        put(issue + chain.write, write=1, address_a=register(members[-1]))
    put(-1, multiplier=MultiplierOp.RETURN)
    return tuple(words)
