"""Encodes a routine's placed operations as instruction words, one for each active cycle."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from isosim.errors import InfeasibleError
from isosim.machines.systolic.model.encoding import REDUCTIONS, AdderOp, MultiplierOp, TesterOp
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.model.wiring import INVERSE, PRODUCT
from isosim.models.words import WordFormat
from isosim.strategies.codegen.code import ON_ADDER, Kind
from isosim.strategies.codegen.placement import PlacedOperation

_ADDER_OPS = {Kind.ADD: AdderOp.ADD, Kind.SUBTRACT: AdderOp.SUBTRACT}
_TESTER_OPS = {Kind.IF_ZERO: TesterOp.IF_ZERO, Kind.IF_ODD: TesterOp.IF_ODD}


class _Signals(NamedTuple):
    """The bits that one kind of operation sets on one unit, in each of its cycles."""

    on_read: int
    on_start: int
    on_reduce: int
    """0 unless the program must order the adder's second pass."""
    on_write: int
    span: int
    """The cycles from the read of the left operand to that of the right one."""
    start: int
    """Those to the start."""
    left_offset: int
    """Where the address of the left operand is in the word."""
    right_offset: int
    result_offset: int
    left_indexed: int
    result_indexed: int
    """0 where the result cannot go to a queue slot."""


@dataclass(frozen=True)
class Assembler:
    """The systolic core's `Target.encode`. Those of equal machines are equal, for the cache."""

    machine: SystolicMachine

    def __call__(self, operations: Sequence[PlacedOperation]) -> tuple[int, ...]:
        """The words of one routine. Its last write ends it, unless a lane is busy for longer."""
        machine, signals = self.machine, self._signals
        stages, products = machine.adder_stages, []
        cycles: dict[int, int] = defaultdict(int)
        # By the cycle of their read. The next goes to that unit.
        additions: dict[int, int] = defaultdict(int)
        for kind, read, write, left, right, result in operations:
            if kind in ON_ADDER:
                own = signals[kind][additions[read]]
                additions[read] += 1
            else:
                (own,) = signals[kind]
                if kind is Kind.MULTIPLY:
                    products.append(read)
            if right.indexed or (result.indexed and not own.result_indexed):
                raise InfeasibleError("workload: on this machine, only port A reaches a queue slot")
            cycles[read] |= own.on_read | left.register << own.left_offset
            cycles[read + own.span] |= own.on_read | right.register << own.right_offset
            cycles[read + own.start] |= own.on_start
            if own.on_reduce:
                cycles[read + own.start + stages] |= own.on_reduce
            cycles[write] |= own.on_write | result.register << own.result_offset
            if left.indexed:
                cycles[read] |= own.left_indexed
            if result.indexed:
                cycles[write] |= own.result_indexed
        lanes_free = max(products) + machine.factor_delay + machine.lane_hold if products else 0
        cycles[max((lanes_free, *cycles))] |= self._bits(multiplier=MultiplierOp.RESET)
        return compress_stalls(cycles, machine.instruction)

    def _bits(self, **values: int) -> int:
        fields = self.machine.control_fields
        return sum(value << fields[name].offset for name, value in values.items())

    @cached_property
    def _signals(self) -> dict[Kind, list[_Signals]]:
        """For each kind of operation, those of each unit that can carry it out."""
        wiring, bits = self.machine.wiring, self._bits

        def on_adders(op: AdderOp, test: TesterOp = TesterOp.NONE) -> list[_Signals]:
            return [
                self._on_ports(unit.bus, number, source=number)._replace(
                    on_start=bits(**{f"adder_{number}": op, f"test_{number}": test}),
                    on_reduce=0 if unit.is_pair else bits(**{f"adder_{number}": REDUCTIONS[op]}),
                    result_indexed=bits(**{f"indexed_target_{number}": 1}),
                )
                for number, unit in enumerate(wiring.adder_units)
            ]

        def on_factors(source: str, on_start: int) -> list[_Signals]:
            ports = self._on_ports(wiring.multiplier_bus, wiring.product_port, source)
            return [ports._replace(on_start=on_start)]

        signals = {kind: on_adders(op) for kind, op in _ADDER_OPS.items()}
        signals[Kind.MULTIPLY] = on_factors(PRODUCT, bits(multiplier=MultiplierOp.START))
        if wiring.tests:
            signals |= {kind: on_adders(AdderOp.ADD, test) for kind, test in _TESTER_OPS.items()}
        if wiring.inverts:
            signals[Kind.INVERT] = on_factors(INVERSE, bits(invert=1))
        return signals

    def _on_ports(self, bus: int, write_port: int, source: int | str) -> _Signals:
        """The signals of the register file alone."""
        wiring, fields, bits = self.machine.wiring, self.machine.control_fields, self._bits
        left_port, right_port = wiring.buses[bus][0], wiring.buses[bus][-1]
        choice = wiring.sources[write_port].index(source)
        return _Signals(
            on_read=bits(**{f"read_{bus}": 1}),
            on_start=0,
            on_reduce=0,
            on_write=bits(**{f"write_{write_port}": 1, f"source_{write_port}": choice}),
            span=wiring.read_span(bus),
            start=self.machine.operand_delay(bus),
            left_offset=fields[f"address_{left_port}"].offset,
            right_offset=fields[f"address_{right_port}"].offset,
            result_offset=fields[f"target_{write_port}"].offset,
            left_indexed=bits(**{f"indexed_{left_port}": 1}),
            result_indexed=0,
        )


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
