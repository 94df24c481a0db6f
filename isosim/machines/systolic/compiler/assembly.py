"""Encodes a routine's placed operations as instruction words, one for each active cycle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from isosim.compiler.code import ON_ADDER, Kind
from isosim.compiler.placement import PlacedOperation
from isosim.errors import InfeasibleError
from isosim.machines.systolic.model.encoding import REDUCTIONS, AdderOp, MultiplierOp, TesterOp
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.model.wiring import INVERSE, PRODUCT
from isosim.models.words import WordFormat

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
    """The systolic core's `Target.encode`.

    It holds only what the words depend on, so that cores which encode alike share cached words.
    """

    signals: tuple[tuple[Kind, tuple[_Signals, ...]], ...]
    adder_stages: int
    lane_cycles: int
    """From a product's read to the earliest last cycle of its routine."""
    on_last: int
    """The bits that end a routine."""
    instruction: WordFormat

    @staticmethod
    def of(machine: SystolicMachine) -> "Assembler":
        """The one for this core."""
        table = _SignalTable(machine)
        return Assembler(
            signals=tuple((kind, tuple(units)) for kind, units in table.by_kind().items()),
            adder_stages=machine.adder_stages,
            lane_cycles=machine.factor_delay + machine.lane_hold,
            on_last=table.bits(multiplier=MultiplierOp.RESET),
            instruction=machine.instruction,
        )

    def __call__(self, operations: Sequence[PlacedOperation]) -> tuple[int, ...]:
        """The words of one routine. Its last write ends it, unless a lane is busy for longer."""
        signals, multiply, lanes_free = dict(self.signals), Kind.MULTIPLY, 0
        cycles: dict[int, int] = {}
        so_far = cycles.get
        additions: dict[int, int] = {}  # By the cycle of their read. The next goes to that unit.
        for kind, read, write, left, right, result in operations:
            unit = 0
            if kind in ON_ADDER:
                unit = additions[read] = additions.get(read, -1) + 1
            elif kind is multiply:
                lanes_free = max(lanes_free, read + self.lane_cycles)
            own = signals[kind][unit]
            first = own.on_read | left.register << own.left_offset
            second = own.on_read | right.register << own.right_offset
            last = own.on_write | result.register << own.result_offset
            if right.indexed or (result.indexed and not own.result_indexed):
                raise InfeasibleError("workload: on this machine, only port A reaches a queue slot")
            if left.indexed:
                first |= own.left_indexed
            if result.indexed:
                last |= own.result_indexed
            if own.span:
                cycles[read + own.span] = so_far(read + own.span, 0) | second
            else:
                first |= second
            start = read + own.start
            cycles[read] = so_far(read, 0) | first
            cycles[start] = so_far(start, 0) | own.on_start
            if own.on_reduce:
                reduction = start + self.adder_stages
                cycles[reduction] = so_far(reduction, 0) | own.on_reduce
            cycles[write] = so_far(write, 0) | last
        end = max((lanes_free, *cycles))
        cycles[end] = so_far(end, 0) | self.on_last
        return compress_stalls(cycles, self.instruction)


@dataclass(frozen=True)
class _SignalTable:
    """Works out the `_Signals` of one core from its wiring."""

    machine: SystolicMachine

    def bits(self, **values: int) -> int:
        """A word with these values in its control fields."""
        fields = self.machine.control_fields
        return sum(value << fields[name].offset for name, value in values.items())

    def by_kind(self) -> dict[Kind, list[_Signals]]:
        """For each kind of operation, those of each unit that can carry it out."""
        wiring, bits = self.machine.wiring, self.bits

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
        wiring, fields, bits = self.machine.wiring, self.machine.control_fields, self.bits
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
