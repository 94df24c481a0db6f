"""Encodes a scheduled routine as instruction words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from isosim.algorithms.state import Choice
from isosim.caches import cached
from isosim.errors import InfeasibleError
from isosim.machines.systolic.model.encoding import REDUCTIONS, AdderOp, MultiplierOp
from isosim.machines.systolic.model.machine import READ_CYCLES, SystolicMachine
from isosim.models.words import WordFormat
from isosim.strategies.codegen.allocation import allocate_scratch
from isosim.strategies.codegen.code import Cell, Code, Kind, Operand, Operation
from isosim.strategies.codegen.layout import Layout
from isosim.strategies.scheduling.schedule import write_cycles

_ADDER_OPS = {Kind.ADD: AdderOp.ADD, Kind.SUBTRACT: AdderOp.SUBTRACT}
_INDEX_FIELDS = {"a": "indexed", "c": "indexed_c", "sum": "indexed_sum"}
_PORTS = (("c", "d", "product"), ("a", "b", "sum"))
"""Left, right and result: of a product or an inversion, and of a sum."""


class _Template(NamedTuple):
    """An operation's fields, as far as they do not depend on the schedule."""

    is_sum: bool
    read: int
    start: int
    reduce: int
    write: int
    left: int
    right: int
    """The operations whose scratch registers it reads, or −1."""


def assemble(
    code: Code, reads: Sequence[int], layout: Layout, machine: SystolicMachine
) -> tuple[int, ...]:
    """`reads` holds the cycle in which each operation reads its operands."""
    writes = write_cycles(code, reads, machine.datapath)
    scratch = allocate_scratch(code, reads, writes)
    needed = layout.scratch_base + max(scratch.values(), default=-1) + 1
    if needed > machine.registers:
        raise RegistersExceededError(needed)
    # A template holds the first scratch register, so each needs only its distance from there.
    distances = [scratch.get(at, 0) for at in range(len(reads))] + [0]
    offsets = tuple((name, field.offset) for name, field in machine.control_fields.items())
    shift = dict(offsets)
    ports = [[shift[f"address_{port}"] for port in names] for names in _PORTS]
    reduce_delay = READ_CYCLES + machine.adder_stages if machine.adders == 1 else None
    cycles: dict[int, int] = defaultdict(int)
    for template, read, write, result in zip(
        _templates(code, layout, offsets), reads, writes, distances, strict=False
    ):
        is_sum, on_read, on_start, on_reduce, on_write, left, right = template
        to_left, to_right, to_result = ports[is_sum]
        cycles[read] |= on_read + (distances[left] << to_left) + (distances[right] << to_right)
        cycles[read + READ_CYCLES] |= on_start
        if is_sum and reduce_delay:
            cycles[read + reduce_delay] |= on_reduce
        cycles[write] |= on_write + (result << to_result)
    cycles[max(writes, default=0)] |= MultiplierOp.RESET << shift["multiplier"]
    return compress_stalls(cycles, machine.instruction)


@cached(512)
def _templates(code: Code, layout: Layout, offsets: tuple[tuple[str, int], ...]) -> list[_Template]:
    operations, bit = code.operations, {name: 1 << offset for name, offset in offsets}

    def address(operand: Operand, port: str) -> int:
        place = operations[operand].target if isinstance(operand, int) else operand
        register = layout.scratch_base if place is None else layout.register(place)
        if not _is_indexed(place):
            return register * bit[f"address_{port}"]
        if port not in _INDEX_FIELDS:
            raise InfeasibleError("workload: on this machine, only port A reaches a queue slot")
        return register * bit[f"address_{port}"] | bit[_INDEX_FIELDS[port]]

    def template(at: int, operation: Operation) -> _Template:
        op = _ADDER_OPS.get(operation.kind)
        left, right, result = map(address, (*operation.operands, at), _PORTS[op is not None])
        if op is not None:
            fields = bit["read"], op * bit["adder"], REDUCTIONS[op] * bit["adder"], bit["write_a"]
        elif operation.kind is Kind.MULTIPLY:
            fields = bit["read_factors"], MultiplierOp.START * bit["multiplier"], 0, bit["write_b"]
        else:
            fields = bit["read_factors"], bit["invert"], 0, bit["write_b"] | bit["from_inverter"]
        read, start, reduce, write = fields
        sources = (one if isinstance(one, int) else -1 for one in operation.operands)
        return _Template(
            op is not None, read | left | right, start, reduce, write | result, *sources
        )

    return [template(at, operation) for at, operation in enumerate(operations)]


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
