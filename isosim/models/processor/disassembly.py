"""A field-operation program as text."""

from collections.abc import Iterator, Sequence

from isosim.models.image import Image
from isosim.models.listing import register_name
from isosim.models.processor.encoding import INSTRUCTION, POINTER, SELECTS, UNARY, FieldOp


def disassemble(image: Image, words: Sequence[int]) -> Iterator[str]:
    def name(operand: int) -> str:
        return f"*p{operand - POINTER}" if operand >= POINTER else register_name(image, operand)

    for fields in map(INSTRUCTION.unpack, words):
        op = FieldOp(fields["op"])
        operands = [name(fields[field]) for field in ("target", "left", "right")]
        if op in SELECTS:
            operands = [operands[0].removeprefix("*")]
        elif op in UNARY:
            operands = operands[:2]
        elif op in (FieldOp.OPTION, FieldOp.RETURN):
            operands = operands[1:2] if op is FieldOp.OPTION else []
        yield f"{op.name.lower():9}{', '.join(operands)}".rstrip()
