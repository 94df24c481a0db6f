"""What the host loads into a loadable Carmela."""

from isosim.errors import InfeasibleError
from isosim.machines.carmela.model.encoding import ADDRESS_BITS, LANE, LANES
from isosim.machines.carmela.model.machine import REGISTERS, CarmelaMachine
from isosim.machines.carmela.model.needs import batch_opcodes
from isosim.machines.carmela.model.passes import PassTable
from isosim.models.image import Image
from isosim.models.jobs import Job, JobMemory
from isosim.models.words import WordFormat, bits_for

FLUSH_CYCLES = 48
"""In a reset, each of the 8 lanes is cleared in turn. Then its zeros pass the MAC's 11 stages, and
reach its accumulator and its condition. That takes less than this."""


def job(machine: CarmelaMachine, image: Image) -> Job | None:
    """None for a fixed core. A job that is too large for this one is refused."""
    if (capacity := machine.capacity) is None:
        return None
    capacity.check(image, machine.modulus)
    if image.digit_bits != 1:
        raise InfeasibleError("loadable: this Carmela takes its key one bit at a time")
    passes = PassTable(machine, batch_opcodes(machine, image))
    first_passes = {f"first_pass_{code}": at for code, at in passes.entries.items()}
    settings = WordFormat.of(
        **{f"first_pass_{code}": bits_for(passes.depth - 1) for code in LANES},
        flag_register=ADDRESS_BITS,
        has_top_word=1,
    )
    # A job that never jumps names a register that the MAC never writes.
    flag = REGISTERS if image.flag_register is None else image.flag_register
    setting = settings.pack(**first_passes, flag_register=flag, has_top_word=machine.words > 1)
    memories = (
        *capacity.sequencer_memories(image, LANE.width, lengths=False),
        JobMemory("passes", passes.format.width, passes.depth, passes.words),
        JobMemory("settings", settings.width, 1, [setting], settings),
        JobMemory("modulus", machine.core_bits, 1, [machine.modulus]),
    )
    constants = dict(enumerate(passes.constant_rows, REGISTERS))
    return Job(memories, machine.core_bits, machine.montgomery_bits, constants)
