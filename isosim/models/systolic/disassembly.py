"""The words of the systolic core as text."""

from collections.abc import Iterator, Sequence

from isosim.models.image import Image
from isosim.models.listing import register_name
from isosim.models.systolic.encoding import AdderOp, MultiplierOp
from isosim.models.systolic.machine import SystolicMachine


def disassemble(machine: SystolicMachine, image: Image, words: Sequence[int]) -> Iterator[str]:
    stall, cycle = machine.instruction.pack(stall=1), 0
    for word in words:
        idle = word - stall if word & stall else int(word == 0)
        text = f"wait {idle}" if idle else "; ".join(_actions(machine, image, word))
        yield f"cycle {cycle:<7} {text}"
        cycle += idle or 1


def _actions(machine: SystolicMachine, image: Image, word: int) -> Iterator[str]:
    fields = machine.instruction.unpack(word)
    a = register_name(image, fields["address_a"]) + ("[slot]" if fields["indexed"] else "")
    b = register_name(image, fields["address_b"])
    if fields["read"]:
        yield f"read {a}, {b}"
    if fields["adder"]:
        yield AdderOp(fields["adder"]).name.lower().replace("_", " ")
    if fields["multiplier"] == MultiplierOp.START:
        yield "multiply"
    if fields["write_a"]:
        yield f"{a} = sum"
    if fields["write_b"]:
        yield f"{b} = product"
    if fields["multiplier"] == MultiplierOp.RESET:
        yield "return"
