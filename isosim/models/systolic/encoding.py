"""The instruction word (Koziel et al. 2018, section 4.1). Each word drives one cycle."""

from enum import IntEnum

from isosim.models.words import WordFormat, bits_for

MIN_ADDRESS_BITS = 8

SLOT_REGISTERS = 4
"""A queued point: two coordinates of two parts. An indexed address moves by this for each slot."""


class AdderOp(IntEnum):
    NONE = 0
    ADD = 1
    SUBTRACT = 2
    REDUCE_SUM = 3
    REDUCE_DIFFERENCE = 4


class MultiplierOp(IntEnum):
    NONE = 0
    START = 1
    RESET = 2
    """Empties the FIFO, restarts the even/odd phase, and ends the routine."""


def instruction_format(registers: int) -> WordFormat:
    """With `stall` set, all the other bits together count idle cycles."""
    address_bits = max(MIN_ADDRESS_BITS, bits_for(registers - 1))
    return WordFormat.of(
        address_a=address_bits,
        address_b=address_bits,
        write_a=1,
        write_b=1,
        read=1,
        adder=3,
        multiplier=2,
        indexed=1,
        stall=1,
    )
