"""Which ports of the register file serve which unit.

The instruction word, the schedulers' tables, the engines and the Verilog all follow from this.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from isosim.machines.systolic.units.unit import Unit
from isosim.models.opcodes import Opcode
from isosim.models.words import ceil_div

READ_PORTS = "abcdef"
"""Their names. Each pair is one bus, which brings its units two operands in a cycle."""


class Ports(NamedTuple):
    """The numbers of ports that are built, and of the adders that they can serve."""

    adders: int
    reads: int
    writes: int
    is_shared: bool = False
    """Whether reads and writes take turns on the same two ports, as in the paper."""

    @staticmethod
    def of(adders: int, read_ports: int | None, write_ports: int | None, banks: int) -> "Ports":
        """From the design's keys. A port or an adder that nothing could use is not built."""
        if (adders, read_ports, write_ports, banks) == (1, None, None, 1):
            return Ports(1, 2, 2, is_shared=True)
        units = ceil_div(adders, 2)
        reads = read_ports or (2 if adders == 1 else 2 * (units + 1))
        writes = write_ports or units + 1
        units = min(units, max(1, reads // 2), writes)
        return Ports(min(adders, 2 * units), min(reads, 2 * (units + 1)), min(writes, units + 1))


class PortRead(NamedTuple):
    """One read for an operation, so many cycles after its first."""

    operand: int
    port: int
    offset: int


class Connection(NamedTuple):
    """A unit, and its ways from and to the register file."""

    unit: Unit
    bus: int
    ports: int
    """Those of that bus."""
    write_port: int
    """It writes its results there, one in each cycle."""

    @property
    def widest(self) -> Opcode:
        """The opcode with the most operands. Any other takes the last of the unit's inputs."""
        return max(self.unit.opcodes, key=lambda opcode: opcode.operands)

    def reads(self, opcode: Opcode) -> tuple[PortRead, ...]:
        """Operands come in pairs, so an odd one is read twice."""
        count, ports = opcode.operands, self.ports
        return tuple(
            PortRead(min(turn, count - 1), 2 * self.bus + turn % ports, turn // ports)
            for turn in range(count + count % 2)
        )

    def read_span(self, opcode: Opcode) -> int:
        """The cycles from an operation's first read to its last."""
        return self.reads(opcode)[-1].offset

    def ways(self, opcode: Opcode) -> list[tuple[int, int]]:
        """For each operand: its port, and the cycles for which it waits for the last operand."""
        span, own_reads = self.read_span(opcode), self.reads(opcode)[: opcode.operands]
        return [(port, span - offset) for _, port, offset in own_reads]


class Source(NamedTuple):
    """What a write port can write: one result of the unit at this place in `Wiring.units`."""

    unit: int
    result: int


@dataclass(frozen=True)
class Wiring:
    """The units, with the ports that are built.

    Adder unit n reads on bus n and writes on port n. All other units take the last bus and the last
    write port, which they share with an adder unless there are enough. So there is no crossbar.
    """

    units: tuple[Unit, ...]
    """The adder units, the multiplier, and then any others."""
    adders: int
    read_ports: int
    write_ports: int
    is_shared: bool

    @cached_property
    def buses(self) -> tuple[str, ...]:
        """The ports of each. A bus with one port reads its operands one after the other."""
        ports = READ_PORTS[: self.read_ports]
        return tuple(ports[first : first + 2] for first in range(0, len(ports), 2))

    @cached_property
    def adder_units(self) -> tuple[Unit, ...]:
        """A cycle's first addition goes to the first of them."""
        return tuple(unit for unit in self.units if unit.is_adder)

    @cached_property
    def connections(self) -> tuple[Connection, ...]:
        """That of each unit."""
        return tuple(map(self._connect, self.units))

    @cached_property
    def sources(self) -> tuple[tuple[Source, ...], ...]:
        """Those of each write port, in the order of their codes."""
        return tuple(
            tuple(
                Source(place, result)
                for place, connection in enumerate(self.connections)
                if connection.write_port == port
                for result in range(len(connection.unit.results))
            )
            for port in range(self.write_ports)
        )

    @cached_property
    def waits(self) -> list[int]:
        """For each read port, the most cycles for which an operand waits for a later one."""
        operands = [way for each in self.connections for way in each.ways(each.widest)]
        return [
            max((wait for port, wait in operands if port == own), default=0)
            for own in range(self.read_ports)
        ]

    def _connect(self, unit: Unit) -> Connection:
        unit.check()
        bus = unit.number if unit.is_adder else len(self.buses) - 1
        write_port = unit.number if unit.is_adder else self.write_ports - 1
        return Connection(unit, bus, len(self.buses[bus]), write_port)
