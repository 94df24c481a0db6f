"""The 64-bit instruction words, after Massolino et al. 2020, section 3.2.

A word is for the control processor, or it is one lane of a batch for the MAC. A batch is as many
words as it has lanes, all with one opcode, and the lanes that it does not need are disabled.
"""

from enum import IntEnum

from isosim.models.words import WordFormat

ADDRESS_BITS = 8
OPERANDS = ("left", "right", "result")


class Opcode(IntEnum):
    """The top four bits of a word. From 8 up, they name a batch for the MAC."""

    RETURN = 1
    CALL = 2
    """Runs the words `offset` further on, up to their return. Calls do not nest."""
    SELECT = 3
    """Loads the pointer register with the step's queue slot or key digit."""
    MULTIPLY = 8
    SQUARE = 9
    ADD = 10
    REDUCE = 11
    """From [−2p, 2p) into [0, p)."""
    TEST = 12
    """Gives `right` if `left`, which lies in [0, p], is zero modulo p, and otherwise 0. With the
    lane's `subtract` bit, it asks whether `left` is odd modulo p. The paper has no such batch."""


LANES: dict[int, int] = {
    Opcode.MULTIPLY: 8,
    Opcode.SQUARE: 8,
    Opcode.ADD: 4,
    Opcode.REDUCE: 4,
    Opcode.TEST: 4,
}
"""One lane for each stage of the pipeline. Without the multiplier, it has four."""

PRODUCTS = (Opcode.MULTIPLY, Opcode.SQUARE)
UNARY = (Opcode.SQUARE, Opcode.REDUCE)

CONTROL = WordFormat.of(offset=32, reserved=28, opcode=4)

LANE = WordFormat.of(
    left=ADDRESS_BITS,
    left_stride=ADDRESS_BITS,
    right=ADDRESS_BITS,
    right_stride=ADDRESS_BITS,
    result=ADDRESS_BITS,
    result_stride=ADDRESS_BITS,
    enabled=1,
    subtract=1,
    reserved=10,
    opcode=4,
)
"""An operand is at its address plus its stride times the pointer register, modulo 256."""
