"""The words of the FourQ core as text."""

from collections.abc import Iterator, Sequence

from isosim.machines.fourq.model.encoding import (
    INSTRUCTION,
    PARTIAL_PRODUCTS,
    AdderOp,
    MultiplierOp,
)
from isosim.models.image import Image
from isosim.models.listing import register_name


def disassemble(image: Image, words: Sequence[int]) -> Iterator[str]:
    """An address that a digit recodes is named as digit 0 leaves it."""
    for cycle, word in enumerate(words):
        yield f"cycle {cycle:<5} {'; '.join(_actions(image, word)) or 'wait'}"


def _actions(image: Image, word: int) -> Iterator[str]:
    fields = INSTRUCTION.unpack(word)
    a, b = (register_name(image, fields[port]) for port in ("address_a", "address_b"))
    multiplier = MultiplierOp(fields["multiplier"])
    if fields["read"]:
        yield f"read {a}, {b}"
    if fields["write"]:
        yield f"{a} = result"
    if fields["adder"]:
        yield AdderOp(fields["adder"]).name.lower().replace("_", " ")
    if fields["adder_load"]:
        yield "load adder"
    if multiplier in PARTIAL_PRODUCTS:
        yield "multiply " + multiplier.name.lower().replace("_", " by ")
    elif multiplier:
        yield "load multiplier" if multiplier is MultiplierOp.LOAD else "return"
