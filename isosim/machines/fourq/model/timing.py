"""When an operation of the FourQ core uses what, as data for the compiler."""

from itertools import accumulate
from typing import NamedTuple

from isosim.machines.fourq.model.machine import ACCUMULATIONS, PRODUCT_INTERVAL, READ_CYCLES
from isosim.models.timing import Lanes, Timing

ADDER_CYCLES = 2
"""A sum or a fold, then its reduction."""

LANES = Lanes(units=1, interval=PRODUCT_INTERVAL)

_FIRST_START = READ_CYCLES + 1
_FIRST_CLEAR = _FIRST_START + ACCUMULATIONS[0].cycles.start

PARTIAL_PRODUCT_STARTS = tuple(
    _FIRST_CLEAR + busy - steps.cycles.start
    for steps, busy in zip(
        ACCUMULATIONS,
        accumulate((len(steps.cycles) for steps in ACCUMULATIONS), initial=0),
        strict=False,
    )
)
"""From the product's read. They keep the accumulator at work in every cycle."""


class SumChain(NamedTuple):
    """A product or a sum, and the sums that go on from it in the adder's output register.

    Only the last result is written. Offsets count from the first read.
    """

    from_product: bool
    length: int
    wait: int
    """The cycles that each sum's operands spend in the input registers before it starts."""

    @property
    def passes(self) -> range:
        """When each operation enters the output register."""
        first = _FIRST_CLEAR + PRODUCT_INTERVAL if self.from_product else _FIRST_START + self.wait
        return range(first, first + ADDER_CYCLES * self.length, ADDER_CYCLES)

    @property
    def reads(self) -> list[int]:
        """When each operation reads its operands from the RAM."""
        return [0, *(cycle - _FIRST_START - self.wait for cycle in self.passes[1:])]

    @property
    def write(self) -> int:
        """When the last result goes to the RAM, just after its reduction."""
        return self.passes.stop

    @property
    def timing(self) -> Timing:
        """The cycles in which the chain holds the RAM and the adder, for the schedulers."""
        ram = [("ram", cycle) for cycle in (*self.reads, self.write)]
        adder = [("adder", cycle) for cycle in range(self.passes.start, self.passes.stop)]
        return Timing((*ram, *adder), self.write, takes_lane=self.from_product)
