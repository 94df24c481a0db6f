"""Encodes a routine's placed operations as instruction words, one for each active cycle."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from isosim.compiler.placement import PlacedOperation
from isosim.errors import InfeasibleError
from isosim.machines.systolic.model.encoding import RETURN
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.model.wiring import READ_PORTS, Source
from isosim.models.opcodes import Opcode
from isosim.models.words import WordFormat


class _Access(NamedTuple):
    """What one read or write of an operation puts into a word."""

    offset: int
    """The cycles from the operation's first read."""
    address: int
    """Its place in `PlacedOperation.addresses`."""
    shift: int
    """Where that register's number is in the word."""
    bits: int
    """Those that enable the port."""
    indexed: int
    """The bit that moves the address with the slot, or 0 if the port has none."""


class _Signals(NamedTuple):
    """All that one opcode sets on one unit."""

    accesses: tuple[_Access, ...]
    commands: tuple[tuple[int, int], ...]
    """The offset and the bits of each."""
    holds_until: int
    """The offset of the earliest last cycle of its routine, or 0 if that is its last write."""


@dataclass(frozen=True)
class Assembler:
    """The systolic core's `Target.encode`.

    It holds only what the words depend on, so that cores which encode alike share cached words.
    """

    signals: tuple[tuple[Opcode, tuple[_Signals, ...]], ...]
    """For each opcode, those of each unit that has it."""
    on_last: int
    """The bits that end a routine."""
    instruction: WordFormat

    @staticmethod
    def of(machine: SystolicMachine) -> "Assembler":
        """The one for this core."""
        signals: dict[Opcode, tuple[_Signals, ...]] = defaultdict(tuple)
        for place, unit in enumerate(machine.wiring.units):
            for opcode in unit.opcodes:
                accesses = _accesses(machine, place, opcode)
                start = machine.start_delay(place, opcode)
                lane_free = start + machine.lane_hold(place)
                holds_until = lane_free if lane_free > accesses[-1].offset else 0
                commands = unit.commands(opcode)
                timed = tuple((start + each.offset, machine.bits_of(each)) for each in commands)
                signals[opcode] += (_Signals(accesses, timed, holds_until),)
        return Assembler(tuple(signals.items()), machine.bits_of(RETURN), machine.instruction)

    @cached_property
    def _plain_signals(self) -> dict[Opcode, list[Any]]:
        """Python unpacks a plain tuple several times as quickly as a named one."""
        return {
            opcode: [(list(map(tuple, accesses)), *rest) for accesses, *rest in units]
            for opcode, units in self.signals
        }

    def __call__(self, operations: Sequence[PlacedOperation]) -> tuple[int, ...]:
        """The words of one routine. Its last write ends it, unless a lane is busy for longer."""
        signals, end = self._plain_signals, 0
        cycles: dict[int, int] = {}
        so_far = cycles.get  # This is twice as quick as a `defaultdict`.
        turns: dict[int, int] = {}  # Of the operations read in one cycle, each takes the next unit.
        for operation in operations:
            units, turn = signals[operation.opcode], 0
            read, addresses = operation.read, operation.addresses
            if len(units) > 1:
                turn = turns[read] = turns.get(read, -1) + 1
            accesses, commands, holds_until = units[turn]
            for offset, place, shift, bits, indexed in accesses:
                address = addresses[place]
                if address.indexed:
                    bits |= indexed or _refuse_slot()
                cycle = read + offset
                cycles[cycle] = so_far(cycle, 0) | bits | address.register << shift
            for offset, bits in commands:
                cycle = read + offset
                cycles[cycle] = so_far(cycle, 0) | bits
            if holds_until:
                end = max(end, read + holds_until)
        end = max(end, max(cycles, default=0))
        cycles[end] = so_far(end, 0) | self.on_last
        return compress_stalls(cycles, self.instruction)


def _refuse_slot() -> int:
    raise InfeasibleError("workload: on this machine, only port A reaches a queue slot")


def _accesses(machine: SystolicMachine, place: int, opcode: Opcode) -> tuple[_Access, ...]:
    """Those of an operation of the unit at this place in the wiring, its last write last."""
    fields, wiring = machine.control_fields, machine.wiring
    unit, bus, _, write_port = connection = wiring.connections[place]

    def bits(name: str, value: int = 1) -> int:
        return value << fields[name].offset if name in fields and fields[name].width else 0

    accesses = []
    for operand, port, offset in connection.reads(opcode):
        name = READ_PORTS[port]
        shift, indexed = fields[f"address_{name}"].offset, bits(f"indexed_{name}")
        accesses.append(_Access(offset, operand, shift, bits(f"read_{bus}"), indexed))
    first_write = machine.start_delay(place, opcode) + unit.timing_of(opcode).latency
    shift, indexed = fields[f"target_{write_port}"].offset, bits(f"indexed_target_{write_port}")
    for result in range(len(unit.results)):
        source = wiring.sources[write_port].index(Source(place, result))
        enables = bits(f"write_{write_port}") | bits(f"source_{write_port}", source)
        address = opcode.operands + result
        accesses.append(_Access(first_write + result, address, shift, enables, indexed))
    return tuple(accesses)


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
