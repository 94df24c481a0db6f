"""The words of Carmela as text."""

from collections.abc import Iterator, Sequence

from isosim.machines.carmela.model.encoding import CONTROL, LANE, LANES, OPERANDS, Opcode
from isosim.machines.carmela.model.machine import MAC_RAM_OPERANDS
from isosim.models.image import Image
from isosim.models.listing import register_name

_FORMS = {
    Opcode.MULTIPLY: "{result} = {left} * {right}",
    Opcode.SQUARE: "{result} = {left}^2",
    Opcode.ADD: "{result} = {left} {sign} {right}",
    Opcode.REDUCE: "{result} = {left} mod p",
    Opcode.TEST: "{result} = {right} if {left} is {quality} else 0",
}


def disassemble(image: Image, words: Sequence[int]) -> Iterator[str]:
    """One line for each word. A batch's opcode stands at its first lane only."""
    lane = 0
    for word in words:
        fields = CONTROL.unpack(word)
        opcode = Opcode(fields["opcode"])
        name = opcode.name.lower()
        if opcode in LANES:
            yield f"{'' if lane else name:<9}{lane}: {_lane(image, opcode, LANE.unpack(word))}"
            lane = (lane + 1) % LANES[opcode]
        elif opcode is Opcode.CALL:
            yield f"{name:<9}+{fields['offset']}"
        else:
            yield name


def _lane(image: Image, opcode: Opcode, fields: dict[str, int]) -> str:
    if not fields["enabled"]:
        return "idle"
    names = {name: _operand(image, fields[name], fields[f"{name}_stride"]) for name in OPERANDS}
    sign, quality = ("-", "odd") if fields["subtract"] else ("+", "zero")
    return _FORMS[opcode].format(**names, sign=sign, quality=quality)


def _operand(image: Image, address: int, stride: int) -> str:
    signed = stride - MAC_RAM_OPERANDS if 2 * stride >= MAC_RAM_OPERANDS else stride
    return register_name(image, address) + (f"[{signed:+}*pointer]" if stride else "")
