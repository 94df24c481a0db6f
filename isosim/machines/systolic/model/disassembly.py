"""The words of the systolic core as text."""

from collections.abc import Iterator, Sequence

from isosim.machines.systolic.model.encoding import AdderOp, MultiplierOp, controls
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.models.image import Image
from isosim.models.listing import register_name


def disassemble(machine: SystolicMachine, image: Image, words: Sequence[int]) -> Iterator[str]:
    """A line for each word of one routine, with the cycle in which it acts."""
    stall, cycle = machine.instruction.pack(stall=1), 0
    for word in words:
        idle = word - stall if word & stall else int(word == 0)
        text = f"wait {idle}" if idle else "; ".join(_actions(machine, image, word))
        yield f"cycle {cycle:<7} {text}"
        cycle += idle or 1


def _actions(machine: SystolicMachine, image: Image, word: int) -> Iterator[str]:
    fields = controls(machine.control_fields, word)

    def register(port: str, indexed: int = 0) -> str:
        return register_name(image, fields[f"address_{port}"]) + "[slot]" * indexed

    if fields["read"]:
        yield f"read {register('a', fields['indexed'])}, {register('b')}"
    if fields["read_factors"] and not machine.shares_ports:
        yield f"read factors {register('c', fields['indexed_c'])}, {register('d')}"
    if fields["adder"]:
        yield AdderOp(fields["adder"]).name.lower().replace("_", " ")
    if fields["multiplier"] == MultiplierOp.START:
        yield "multiply"
    if fields["invert"]:
        yield "invert"
    if fields["write_a"]:
        yield f"{register('sum', fields['indexed_sum'])} = sum"
    if fields["write_b"]:
        yield f"{register('product')} = {'inverse' if fields['from_inverter'] else 'product'}"
    if fields["multiplier"] == MultiplierOp.RESET:
        yield "return"
