"""What one image needs of the hardware. The Verilog leaves out the rest."""

from isosim.machines.carmela.model.encoding import ADDRESS_BITS, CONTROL, LANES, Opcode
from isosim.machines.carmela.model.machine import CarmelaMachine
from isosim.models.image import Image
from isosim.models.sequencer import Step
from isosim.models.words import bits_for


def batch_opcodes(machine: CarmelaMachine, image: Image) -> set[Opcode]:
    """The kinds of batch in the program ROM, or for a loadable core all."""
    if machine.capacity:
        return set(map(Opcode, LANES))
    lowest_bit = CONTROL.fields["opcode"].offset
    return {Opcode(code) for code in {word >> lowest_bit for word in image.program} & set(LANES)}


def pointer_bits(machine: CarmelaMachine, image: Image) -> int:
    """Enough for a digit of the key, and for each queue slot that a step names."""
    if machine.capacity:
        return ADDRESS_BITS
    steps = (Step(**image.step_format.unpack(word)) for word in set(image.strategy))
    highest = max((step.index for step in steps if not step.key_step), default=0)
    return min(max(bits_for(highest), image.digit_bits or 1), ADDRESS_BITS)
