"""How much of an image's time is the control processor's fitted overheads.

Timing does not depend on data, so the words alone tell.
"""

from collections import Counter
from functools import cache

from isosim.machines.carmela.model.encoding import CONTROL, LANES, Opcode
from isosim.machines.carmela.model.machine import CONTROL_CYCLES, SEQUENCER, CarmelaMachine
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


def fitted_cycles(executed: Counter[Opcode]) -> int:
    """The cycles that the control processor is charged for these batches and control words."""
    batches = sum(count for opcode, count in executed.items() if opcode in LANES)
    return (
        CONTROL_CYCLES.issue * batches
        + CONTROL_CYCLES.call * executed[Opcode.RETURN]
        + CONTROL_CYCLES.select * executed[Opcode.SELECT]
    )


def mac_cycles(machine: CarmelaMachine, executed: Counter[Opcode]) -> int:
    """The cycles in which the MAC works on the batches among these."""
    return sum(
        count * machine.cycles(opcode) for opcode, count in executed.items() if opcode in LANES
    )


def fitted_shares(machine: CarmelaMachine, image: Image) -> dict[str, float]:
    """For each task, the share of its cycles that are fitted overheads."""
    routines = {entry: executed_opcodes(image, entry) for entry in image.routines.values()}
    shares = {}
    for task, port in image.tasks.items():
        calls, total = Counter[int](), SEQUENCER.task
        for step in map(image.step, range(port.first_step, len(image.strategy))):
            calls[step.entry] += step.repeat
            total += SEQUENCER.step + step.repeat * SEQUENCER.call
            if step.last:
                break
        fitted = sum(count * fitted_cycles(routines[entry]) for entry, count in calls.items())
        total += sum(count * mac_cycles(machine, routines[entry]) for entry, count in calls.items())
        shares[task] = fitted / (total + fitted)
    return shares
