"""A field-operation program. Its registers are the field elements in the processor's memory."""

from enum import IntEnum

from isosim.models.image import Image
from isosim.models.words import WordFormat

POINTER = 1 << 15
"""The operand POINTER + n is the register that pointer n was last set to. Others are registers."""

INSTRUCTION = WordFormat.of(right=16, left=16, target=16, op=4)


class FieldOp(IntEnum):
    """The `op` of a word. An arithmetic one computes `target` from `left` and `right`."""

    RETURN = 0
    ADD = 1
    SUBTRACT = 2
    MULTIPLY = 3
    SQUARE = 4
    COPY = 5
    BY_KEY = 6
    """Sets the pointer `target` to one of the options that follow, by the call's key digit."""
    BY_INDEX = 7
    """The same, by the call's index."""
    OPTION = 8
    """A table entry, with a register in `left`. It is data, and takes no cycle."""
    IF_ZERO = 9
    """Gives `right` if `left` stands for zero, and otherwise 0."""
    IF_ODD = 10
    """The same, if `left` is odd and not p."""


UNARY = (FieldOp.SQUARE, FieldOp.COPY)
SELECTS = (FieldOp.BY_KEY, FieldOp.BY_INDEX)


def registers_used(image: Image) -> int:
    """The processor's memory is as large as its program needs."""
    fields = map(INSTRUCTION.unpack, set(image.program))
    operands = (word[name] for word in fields for name in ("target", "left", "right"))
    return max([image.scratch_base, *(operand + 1 for operand in operands if operand < POINTER)])
