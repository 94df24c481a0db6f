"""What a unit declares. All else that the core has for it follows from that.

That is its field of the instruction word, its lines in a listing, its ports, the schedulers'
tables, its behaviour in both engines, and its place in the top-level Verilog.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from isosim.machines.systolic.units.own_verilog import OwnModule
from isosim.models.opcodes import Opcode
from isosim.models.technologies.inventory import Inventory
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div

# The events that a unit's duties are given in.
STARTS = "starts"
BUSY = "busy"
"""The cycles of the intervals of those starts."""
STIRRED = "stirred"
"""The same with the unit's `settling_cycles` after each."""
OPERANDS = "operands"
"""The cycles in which its operands change, as they do with each read of its bus."""


class UnitTiming(NamedTuple):
    """Operations start on a unit's lanes in turn, and their results are written in that order."""

    latency: int
    """From a start to the first cycle in which a result can be written."""
    interval: int
    """The least distance between two starts on one lane."""
    overwrite_delay: int
    """From a start to the first cycle in which the lane's earlier results are lost."""
    lanes: int = 1
    phases: int = 1
    """Lane n starts only in a routine's cycles that equal n modulo this."""
    is_held: bool = True
    """If not, a result can be written in the first of those cycles only."""
    lead: int = 0
    """From a start to the first cycle of its interval, where that differs between opcodes."""

    @property
    def restart(self) -> int:
        """The interval as it works out, since a lane keeps its phase."""
        return ceil_div(self.interval, self.phases) * self.phases

    @staticmethod
    def pipelined(latency: int, interval: int, lanes: int = 1) -> "UnitTiming":
        """That of lanes which show their results until the next ones replace them."""
        return UnitTiming(latency, interval, overwrite_delay=latency, lanes=lanes)


class Command(NamedTuple):
    """A code in a field of the instruction word, so many cycles after an operation's start."""

    field: str
    code: str
    offset: int = 0


class Verilog(NamedTuple):
    """What an export needs for one unit."""

    package: str
    """Holds its template `instance.sv.j2`, which docs/extending/built-in-unit.md describes."""
    modules: tuple[str, ...]
    """All that the instance needs. Each is in a file of its name, anywhere below `units/`."""
    variables: Mapping[str, object] = {}
    """What the template needs beside the unit itself. It finds them in `own`."""
    own_module: OwnModule | None = None
    """The user's own Verilog, which the test bench first tries alone."""


class Unit(ABC):
    """One unit of a core. The defaults suit one that the program starts and later collects."""

    name: str
    """What listings, traces and `explain` call it."""
    opcodes: tuple[Opcode, ...]
    """What it can compute. They all have the same number of results."""
    results: tuple[str, ...]
    """What a listing calls each result."""
    number: int = 0
    """Among the units of its name."""
    is_adder: bool = False
    """Whether it has an adder's ports, which alone can write to a slot of the queue."""
    takes_lanes: bool = False
    """Whether the schedulers follow its lanes' turns, which they do for the multiplier alone."""
    is_serial: bool = False
    """Whether the compiler lets each of its operations wait for the result of the one before."""

    @property
    @abstractmethod
    def timing(self) -> UnitTiming:
        """When operations may start, and when their results are there."""

    def timing_of(self, opcode: Opcode) -> UnitTiming:
        """That of one opcode. Results must still come in the order of their starts."""
        return self.timing

    @abstractmethod
    def verilog(self, technology: Technology) -> Verilog | None:
        """None if it has none, and then the core cannot be exported."""

    def inventory(self, technology: Technology) -> Inventory | None:
        """What it consists of. With None, the core's area and clock are unknown."""
        return None

    @property
    def settling_cycles(self) -> int:
        """For how long after an operation's interval its registers go on taking energy."""
        return 0

    def check(self) -> None:
        """Refuses a declaration that the core could not keep to."""
        timing = self.timing
        if any(len(one.results) != one.parts * len(self.results) for one in self.opcodes):
            raise ValueError(f"{self.name}: its opcodes must all have its results")
        longest = math.inf if self.takes_lanes else timing.latency + 1
        if timing.latency < 1 or not 1 <= timing.interval <= longest:
            raise ValueError(f"{self.name}: give a latency from 1, and an interval up to one more")

    @property
    def field(self) -> str:
        """The field of the instruction word that starts its operations."""
        return self.name

    @property
    def fields(self) -> dict[str, tuple[str, ...]]:
        """Its fields of the instruction word, with their codes from 1 up. In each, 0 is idle."""
        return {self.field: tuple(opcode.name for opcode in self.opcodes)}

    def commands(self, opcode: Opcode) -> tuple[Command, ...]:
        """What the program must say to carry out one operation."""
        return (Command(self.field, opcode.name),)

    def holds(self, opcode: Opcode) -> tuple[tuple[str, int], ...]:
        """Its reservation table: each resource that an operation holds, and when after its start.

        The core adds the ports of the register file.
        """
        if self.takes_lanes or self.is_serial:
            return ()
        # Its results leave one after the other, and must stay until then.
        timing = self.timing_of(opcode)
        cycles = max(timing.interval, len(self.results))
        return tuple((self.name, timing.lead + cycle) for cycle in range(cycles))

    @property
    def capacities(self) -> dict[str, int]:
        """How many there are of each resource in `holds`, unless there is one."""
        return {}
