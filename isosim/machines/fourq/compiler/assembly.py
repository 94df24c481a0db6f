"""Encodes a scheduled routine as instruction words."""

from collections.abc import Sequence

from isosim.compiler.code import Code, Operand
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
from isosim.models.opcodes import ADD, MULTIPLY, SUBTRACT

_FIRST = {ADD: AdderOp.ADD, SUBTRACT: AdderOp.SUBTRACT, MULTIPLY: AdderOp.FOLD}
_LATER = {ADD: AdderOp.ADD_TO_RESULT, SUBTRACT: AdderOp.SUBTRACT_FROM_RESULT}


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
        if isinstance(home := code.home(operand), int):
            return layout.scratch_base + scratch[home]
        return layout.register(home)

    words = [0] * (max(writes, default=0) + 1)

    def put(cycle: int, **fields: int) -> None:
        words[cycle] |= INSTRUCTION.pack(**fields)

    for (chain, members), issue in zip(groups, issues, strict=True):
        for place, (at, offset) in enumerate(zip(members, chain.passes, strict=True)):
            opcode, (left, right), (result,), *_ = operations[at]
            if place:
                # One operand is the adder's last result, so both ports read the other.
                left = right = left if right in operations[members[place - 1]].results else right
            put(reads[at], read=1, address_a=register(left), address_b=register(right))
            if opcode is MULTIPLY:
                put(issue + READ_CYCLES, multiplier=MultiplierOp.LOAD)
                for op, start in zip(PARTIAL_PRODUCTS, PARTIAL_PRODUCT_STARTS, strict=True):
                    put(issue + start, multiplier=op)
            else:
                put(reads[at] + READ_CYCLES, adder_load=1)
            put(issue + offset, adder=(_LATER if place else _FIRST)[opcode])
            put(issue + offset + 1, adder=AdderOp.REDUCE)
        put(issue + chain.write, write=1, address_a=register(result))
    put(-1, multiplier=MultiplierOp.RETURN)
    return tuple(words)
