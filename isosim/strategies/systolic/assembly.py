"""Encodes a scheduled routine as instruction words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from isosim.algorithms.state import Choice
from isosim.errors import InfeasibleError
from isosim.models.systolic.encoding import REDUCTIONS, AdderOp, MultiplierOp
from isosim.models.systolic.machine import READ_CYCLES, SystolicMachine
from isosim.models.words import WordFormat
from isosim.strategies.allocation import allocate_scratch
from isosim.strategies.code import Cell, Code, Kind, Operand
from isosim.strategies.layout import Layout
from isosim.strategies.scheduling import timing_of

_ADDER_OPS = {Kind.ADD: AdderOp.ADD, Kind.SUBTRACT: AdderOp.SUBTRACT}
_INDEX_FIELDS = {"a": "indexed", "c": "indexed_c", "sum": "indexed_sum"}


def assemble(
    code: Code, reads: Sequence[int], layout: Layout, machine: SystolicMachine
) -> tuple[int, ...]:
    """`reads` holds the cycle in which each operation reads its operands."""
    operations = code.operations
    writes = [
        read + timing_of(operation, machine.datapath).write
        for read, operation in zip(reads, operations, strict=True)
    ]
    scratch = allocate_scratch(code, reads, writes)
    needed = layout.scratch_base + max(scratch.values(), default=-1) + 1
    if needed > machine.registers:
        raise RegistersExceededError(needed)
    results = [
        layout.scratch_base + scratch[at] if op.target is None else layout.register(op.target)
        for at, op in enumerate(operations)
    ]
    bit = {name: 1 << field.offset for name, field in machine.control_fields.items()}

    def address(operand: Operand, port: str) -> int:
        if isinstance(operand, int):
            register, indexed = results[operand], _is_indexed(operations[operand].target)
        else:
            register, indexed = layout.register(operand), _is_indexed(operand)
        if not indexed:
            return register * bit[f"address_{port}"]
        if port not in _INDEX_FIELDS:
            raise InfeasibleError("workload: on this machine, only port A reaches a queue slot")
        return register * bit[f"address_{port}"] | bit[_INDEX_FIELDS[port]]

    cycles: dict[int, int] = defaultdict(int)
    for at, (operation, read, write) in enumerate(zip(operations, reads, writes, strict=True)):
        start, (left, right) = read + READ_CYCLES, operation.operands
        if operation.kind in _ADDER_OPS:
            op = _ADDER_OPS[operation.kind]
            cycles[read] |= bit["read"] | address(left, "a") | address(right, "b")
            cycles[start] |= op * bit["adder"]
            if machine.adders == 1:
                cycles[start + machine.adder_stages] |= REDUCTIONS[op] * bit["adder"]
            cycles[write] |= bit["write_a"] | address(at, "sum")
            continue
        cycles[read] |= bit["read_factors"] | address(left, "c") | address(right, "d")
        cycles[write] |= bit["write_b"] | address(at, "product")
        if operation.kind is Kind.MULTIPLY:
            cycles[start] |= MultiplierOp.START * bit["multiplier"]
        else:
            cycles[start] |= bit["invert"]
            cycles[write] |= bit["from_inverter"]
    cycles[max(writes, default=0)] |= MultiplierOp.RESET * bit["multiplier"]
    return compress_stalls(cycles, machine.instruction)


class RegistersExceededError(Exception):
    def __init__(self, needed: int) -> None:
        super().__init__(needed)
        self.needed = needed


def _is_indexed(operand: Operand | None) -> bool:
    if not isinstance(operand, Cell) or not isinstance(operand.location, Choice):
        return False
    return operand.location.by == "index"


def compress_stalls(cycles: Mapping[int, int], instruction: WordFormat) -> tuple[int, ...]:
    """The words of the active cycles, with one word for each run of idle cycles between them."""
    stall, words, previous = instruction.pack(stall=1), [], -1
    for cycle in sorted(cycles):
        idle = cycle - previous - 1
        if idle:
            words.append(stall | idle if idle > 1 else 0)
        words.append(cycles[cycle])
        previous = cycle
    return tuple(words)
