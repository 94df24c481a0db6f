"""How much of an image's time is the control processor's overheads.

Timing does not depend on data, so the words alone tell.
"""

from collections import Counter
from functools import cache

from isosim.machines.carmela.model.encoding import CONTROL, LANES, Opcode
from isosim.machines.carmela.model.machine import CarmelaMachine, ControlCycles
from isosim.models.image import Image


def executed_opcodes(image: Image, entry: int) -> Counter[Opcode]:
    """The batches and control words of one call of a routine, its subroutines included."""

    @cache
    def executed_from(address: int) -> Counter[Opcode]:
        executed = Counter[Opcode]()
        while True:
            fields = CONTROL.unpack(image.program[address])
            opcode = Opcode(fields["opcode"])
            executed[opcode] += 1
            if opcode is Opcode.RETURN:
                return executed
            if opcode is Opcode.CALL:
                executed.update(executed_from(address + fields["offset"]))
            address += LANES.get(opcode, 1)

    return executed_from(entry)


def overhead_cycles(control: ControlCycles, executed: Counter[Opcode]) -> int:
    """The cycles that the control processor spends on these batches and control words."""
    batches = sum(count for opcode, count in executed.items() if opcode in LANES)
    return (
        control.issue * batches
        + control.call * executed[Opcode.RETURN]
        + control.select * executed[Opcode.SELECT]
    )


def mac_cycles(machine: CarmelaMachine, executed: Counter[Opcode]) -> int:
    """The cycles in which the MAC works on the batches among these."""
    return sum(
        count * machine.cycles(opcode) for opcode, count in executed.items() if opcode in LANES
    )
