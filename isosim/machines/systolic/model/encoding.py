"""The instruction word (Koziel et al. 2018, section 4.1). Each word drives one cycle."""

from collections.abc import Mapping
from enum import IntEnum

from isosim.models.words import Field, WordFormat, bits_for

MIN_ADDRESS_BITS = 8
MAX_WORD_BITS = 64

SLOT_REGISTERS = 4
"""A queued point: two coordinates of two parts. An indexed address moves by this for each slot."""


class AdderOp(IntEnum):
    """The values of the field `adder`."""

    NONE = 0
    ADD = 1
    SUBTRACT = 2
    REDUCE_SUM = 3
    """Only on one adder. A second one reduces each result unasked."""
    REDUCE_DIFFERENCE = 4


REDUCTIONS: dict[int, AdderOp] = {
    AdderOp.ADD: AdderOp.REDUCE_SUM,
    AdderOp.SUBTRACT: AdderOp.REDUCE_DIFFERENCE,
}
"""The second pass of each operation."""


class MultiplierOp(IntEnum):
    """The values of the field `multiplier`."""

    NONE = 0
    START = 1
    RESET = 2
    """Empties the FIFO, restarts the even/odd phase, and ends the routine."""


# With one adder, the register file has two ports. Its one read serves every unit, and each write
# borrows the address of a read port.
_ON_TWO_PORTS = {
    "read_factors": "read",
    "address_c": "address_a",
    "address_d": "address_b",
    "indexed_c": "indexed",
    "address_sum": "address_a",
    "indexed_sum": "indexed",
    "address_product": "address_b",
}

_INVERTER = {"invert": 1, "from_inverter": 1}


def instruction_format(registers: int, adders: int = 1, inverts: bool = False) -> WordFormat:
    """With `stall` set, all the other bits together count idle cycles.

    `write_a` writes the adder's result. `write_b` writes the multiplier's, or with `from_inverter`
    the inverter's. The inverter takes its operand where the multiplier takes its left one.
    """
    address_bits = max(MIN_ADDRESS_BITS, bits_for(registers - 1))
    own_ports = {name: address_bits if name.startswith("address") else 1 for name in _ON_TWO_PORTS}
    return WordFormat.of(
        address_a=address_bits,
        address_b=address_bits,
        write_a=1,
        write_b=1,
        read=1,
        adder=3 if adders == 1 else 2,
        multiplier=2,
        indexed=1,
        **(own_ports if adders == 2 else {}),
        **(_INVERTER if inverts else {}),
        stall=1,
    )


def control_fields(instruction: WordFormat) -> dict[str, Field]:
    """Where each signal of the fullest core is in this word. One that it lacks has no bits."""
    fields = instruction.fields
    shared = {name: fields[other] for name, other in _ON_TWO_PORTS.items()}
    return {**shared, **dict.fromkeys(_INVERTER, Field(0, 0)), **fields}


def controls(fields: Mapping[str, Field], word: int) -> dict[str, int]:
    """Each signal's value in one instruction word."""
    return {name: (word >> at) % (1 << width) for name, (at, width) in fields.items()}
