"""Which ports of the register file serve which unit.

The instruction word, the schedulers' tables, the engines and the Verilog all follow from this.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from isosim.models.words import ceil_div

READ_PORTS = "abcdef"
"""Their names. Each pair is one bus, and serves the left and the right operand of its units."""
ADDER_NAMES = ("adder", "second adder", "third adder", "fourth adder")
MAX_ADDERS = len(ADDER_NAMES)
PRODUCT, INVERSE = "product", "inverse"


class AdderUnit(NamedTuple):
    """What carries out one modular addition: one adder used twice, or two in a row."""

    bus: int
    is_pair: bool
    """Whether a second adder makes the reduction, so that a sum can start in every cycle."""


@dataclass(frozen=True)
class Wiring:
    """The ports and adders that are built.

    Adder unit n reads on bus n and writes on port n. The multiplier takes the last bus and the last
    write port, which it shares with an adder unless there are enough. So there is no crossbar.
    """

    adders: int
    read_ports: int
    write_ports: int
    is_shared: bool = False
    """Whether reads and writes take turns on the same two ports, as in the paper."""
    inverts: bool = False
    tests: bool = False
    """Whether each adder unit has a tester around it."""

    @staticmethod
    def of(adders: int, read_ports: int | None, write_ports: int | None, banks: int) -> "Wiring":
        """From the design's keys. A port or an adder that nothing could use is not built."""
        if (adders, read_ports, write_ports, banks) == (1, None, None, 1):
            return Wiring(1, 2, 2, is_shared=True)
        units = ceil_div(adders, 2)
        reads = read_ports or (2 if adders == 1 else 2 * (units + 1))
        writes = write_ports or units + 1
        units = min(units, max(1, reads // 2), writes)
        return Wiring(
            adders=min(adders, 2 * units),
            read_ports=min(reads, 2 * (units + 1)),
            write_ports=min(writes, units + 1),
        )

    @cached_property
    def buses(self) -> tuple[str, ...]:
        """The ports of each. A bus with one port reads its two operands one after the other."""
        ports = READ_PORTS[: self.read_ports]
        return tuple(ports[first : first + 2] for first in range(0, len(ports), 2))

    @cached_property
    def adder_units(self) -> tuple[AdderUnit, ...]:
        """A cycle's first addition goes to the first unit, so only the last may be no pair."""
        units = range(ceil_div(self.adders, 2))
        return tuple(AdderUnit(unit, is_pair=2 * unit + 1 < self.adders) for unit in units)

    @property
    def multiplier_bus(self) -> int:
        """The inverter takes its operand there too."""
        return len(self.buses) - 1

    @property
    def product_port(self) -> int:
        """The write port of the multiplier and of the inverter."""
        return self.write_ports - 1

    @cached_property
    def sources(self) -> tuple[tuple[int | str, ...], ...]:
        """What each write port can write: the sum of an adder unit by its number, or a product."""
        sums = [(port,) if port < len(self.adder_units) else () for port in range(self.write_ports)]
        products = (PRODUCT, INVERSE) if self.inverts else (PRODUCT,)
        return (*sums[:-1], (*sums[-1], *products))

    def read_span(self, bus: int) -> int:
        """The cycles from the read of a left operand to that of the right one."""
        return 2 - len(self.buses[bus])
