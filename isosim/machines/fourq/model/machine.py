"""The parameters of the FourQ processor (Järvinen et al. 2016, section 3 and Figure 3)."""

from dataclasses import dataclass
from typing import NamedTuple

from isosim.machines.fourq.model.scalar_unit import SCALAR_BITS, ScalarUnit
from isosim.models.image import Image
from isosim.models.sequencer import SequencerTiming

FIELD_BITS = 127
MODULUS = (1 << FIELD_BITS) - 1
"""A register holds 0 to p: both ends stand for zero."""

REGISTERS = 256
READ_CYCLES = 2
LIMB_BITS = 64
MULTIPLIER_STAGES = 7
HOST_BITS = 64
"""What the host writes or reads in one cycle."""

# The controller's pointers are wired in, so it jumps from routine to routine without a pause.
SEQUENCER = SequencerTiming(task=0, step=0, call=0)


class Accumulation(NamedTuple):
    """The accumulator's work on one partial product, a cycle for each step.

    It adds in the cycle after the partial product leaves the last stage.
    """

    clears_first: bool
    shifts_after: bool

    @property
    def cycles(self) -> range:
        """Counted from the partial product's start."""
        adds = MULTIPLIER_STAGES + 1
        first = adds - 1 if self.clears_first else adds
        last = adds + 1 if self.shifts_after else adds
        return range(first, last + 1)


ACCUMULATIONS = (
    Accumulation(clears_first=True, shifts_after=True),
    Accumulation(clears_first=False, shifts_after=False),
    Accumulation(clears_first=False, shifts_after=True),
    Accumulation(clears_first=False, shifts_after=False),
)
"""In the order of the partial products."""

PRODUCT_INTERVAL = sum(len(steps.cycles) for steps in ACCUMULATIONS)

TABLE_POINTS = 8
_POINT_REGISTERS = 10
# A table point is (Y − X, Y + X, 2Z, −2dT, 2dT). Each sign reads four of these.
_COORDINATES_BY_SIGN = ((0, 1, 2, 3), (1, 0, 2, 4))


@dataclass(frozen=True)
class FourQMachine:
    """Cores of a RAM, a pipelined 64 × 64 multiplier, and an adder that also reduces products."""

    scalar_unit: ScalarUnit | None = None
    """With None, there is no scalar unit, and the key's bits steer a ladder."""
    cores: int = 1

    def key_bits(self, image: Image) -> int:
        """The width of the host's key. A scalar unit makes the tasks' longer digits from it."""
        if self.scalar_unit is not None:
            return SCALAR_BITS
        return max(1, *(port.key_bits for port in image.tasks.values()))

    def recoding(self, image: Image) -> list[list[int]]:
        """For each key digit, the registers that the lowest addresses stand for.

        Digit 0 leaves them as they are, and also applies where a routine sees no digit.
        """
        if self.scalar_unit is None:
            return [[at ^ bit for at in range(image.swapped_registers)] for bit in (0, 1)]
        return [
            [point * _POINT_REGISTERS + 2 * at + part for at in coordinates for part in (0, 1)]
            for coordinates in _COORDINATES_BY_SIGN
            for point in range(TABLE_POINTS)
        ]
