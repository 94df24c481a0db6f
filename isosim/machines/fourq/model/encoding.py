"""The 25-bit instruction word (Järvinen et al. 2016, section 3.2). Each word drives one cycle.

The paper gives the width of each path's bits, and not their codes.
"""

from enum import IntEnum

from isosim.models.words import WordFormat


class MultiplierOp(IntEnum):
    """A partial product takes its accumulator's commands with it through the pipeline."""

    NONE = 0
    LOW_LOW = 1
    LOW_HIGH = 2
    HIGH_LOW = 3
    HIGH_HIGH = 4
    LOAD = 5
    """The RAM's outputs enter the input registers."""
    RETURN = 6
    """The routine's last word."""


PARTIAL_PRODUCTS = (
    MultiplierOp.LOW_LOW,
    MultiplierOp.LOW_HIGH,
    MultiplierOp.HIGH_LOW,
    MultiplierOp.HIGH_HIGH,
)


class AdderOp(IntEnum):
    """What enters the output register. Each operation is followed by `REDUCE`."""

    NONE = 0
    ADD = 1
    SUBTRACT = 2
    ADD_TO_RESULT = 3
    """The output register and input B."""
    SUBTRACT_FROM_RESULT = 4
    FOLD = 5
    """Adds the two halves of the accumulator's product."""
    REDUCE = 6
    """Adds the carry, or subtracts the borrow."""


INSTRUCTION = WordFormat.of(
    address_a=8, address_b=8, read=1, write=1, adder_load=1, adder=3, multiplier=3
)
"""A read uses both addresses. A write stores the output register at `address_a`."""
