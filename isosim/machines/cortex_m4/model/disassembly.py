"""A field-operation program as text."""

from collections.abc import Iterator, Sequence

from isosim.machines.cortex_m4.model.encoding import INSTRUCTION, POINTER, SELECTS, UNARY, FieldOp
from isosim.models.image import Image
from isosim.models.listing import register_name


def disassemble(image: Image, words: Sequence[int]) -> Iterator[str]:
    """One line for each word. `*p0` is the register that pointer 0 was last set to."""

    def name(operand: int) -> str:
        return f"*p{operand - POINTER}" if operand >= POINTER else register_name(image, operand)

    for fields in map(INSTRUCTION.unpack, words):
        op = FieldOp(fields["op"])
        target, left, right = (name(fields[field]) for field in ("target", "left", "right"))
        if op is FieldOp.RETURN:
            operands = []
        elif op is FieldOp.OPTION:
            operands = [left]
        elif op in SELECTS:
            operands = [target.removeprefix("*")]
        elif op in UNARY:
            operands = [target, left]
        else:
            operands = [target, left, right]
        yield f"{op.name.lower():9}{', '.join(operands)}".rstrip()
