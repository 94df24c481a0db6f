"""Encodes a routine's placed operations as instruction words, one for each active cycle."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from isosim.errors import InfeasibleError
from isosim.machines.systolic.model.encoding import REDUCTIONS, AdderOp, MultiplierOp
from isosim.machines.systolic.model.machine import READ_CYCLES, SystolicMachine
from isosim.models.words import WordFormat
from isosim.strategies.codegen.code import Kind
from isosim.strategies.codegen.placement import PlacedOperation


class _Signals(NamedTuple):
    """The bits that one kind of operation sets in each of its cycles."""

    on_read: int
    on_start: int
    on_reduce: int
    """0 unless the program must order the adder's second pass."""
    on_write: int
    left_offset: int
    """Where the address of the left operand is in the word."""
    right_offset: int
    result_offset: int
    left_indexed: int
    result_indexed: int
    """0 where the port cannot reach a queue slot."""


@dataclass(frozen=True)
class Assembler:
    """The systolic core's `Target.encode`. Those of equal machines are equal, for the cache."""

    machine: SystolicMachine

    def __call__(self, operations: Sequence[PlacedOperation]) -> tuple[int, ...]:
        """The words of one routine. Its last write ends it, unless a lane is busy for longer."""
        signals, reduce_delay = self._signals, READ_CYCLES + self.machine.adder_stages
        cycles: dict[int, int] = defaultdict(int)
        for kind, read, write, left, right, result in operations:
            own = signals[kind]
            cycles[read] |= (
                own.on_read | left.register << own.left_offset | right.register << own.right_offset
            )
            cycles[read + READ_CYCLES] |= own.on_start
            if own.on_reduce:
                cycles[read + reduce_delay] |= own.on_reduce
            cycles[write] |= own.on_write | result.register << own.result_offset
            if right.indexed or (result.indexed and not own.result_indexed):
                raise InfeasibleError("workload: on this machine, only port A reaches a queue slot")
            if left.indexed:
                cycles[read] |= own.left_indexed
            if result.indexed:
                cycles[write] |= own.result_indexed
        lanes_free = (
            operation.read + READ_CYCLES + self.machine.lane_hold
            for operation in operations
            if operation.kind is Kind.MULTIPLY
        )
        cycles[max((0, *cycles, *lanes_free))] |= self._bits(multiplier=MultiplierOp.RESET)
        return compress_stalls(cycles, self.machine.instruction)

    def _bits(self, **values: int) -> int:
        fields = self.machine.control_fields
        return sum(value << fields[name].offset for name, value in values.items())

    @cached_property
    def _signals(self) -> dict[Kind, _Signals]:
        fields, bits = self.machine.control_fields, self._bits

        def on_adder(op: AdderOp) -> _Signals:
            return _Signals(
                on_read=bits(read=1),
                on_start=bits(adder=op),
                on_reduce=bits(adder=REDUCTIONS[op]) if self.machine.adders == 1 else 0,
                on_write=bits(write_a=1),
                left_offset=fields["address_a"].offset,
                right_offset=fields["address_b"].offset,
                result_offset=fields["address_sum"].offset,
                left_indexed=bits(indexed=1),
                result_indexed=bits(indexed_sum=1),
            )

        multiply = _Signals(
            on_read=bits(read_factors=1),
            on_start=bits(multiplier=MultiplierOp.START),
            on_reduce=0,
            on_write=bits(write_b=1),
            left_offset=fields["address_c"].offset,
            right_offset=fields["address_d"].offset,
            result_offset=fields["address_product"].offset,
            left_indexed=bits(indexed_c=1),
            result_indexed=0,
        )
        return {
            Kind.ADD: on_adder(AdderOp.ADD),
            Kind.SUBTRACT: on_adder(AdderOp.SUBTRACT),
            Kind.MULTIPLY: multiply,
            Kind.INVERT: multiply._replace(
                on_start=bits(invert=1), on_write=bits(write_b=1, from_inverter=1)
            ),
        }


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
