"""What the core's memories hold: the two ROMs, the RAM, and the job of a loadable core."""

from isosim.machines.word_serial.model.encoding import MOST_DIGIT_BITS, encoding
from isosim.machines.word_serial.model.machine import WordSerialMachine
from isosim.models.image import Image
from isosim.models.jobs import LANE_BITS, Job, JobMemory
from isosim.models.strategy_rom import strategy_rom
from isosim.models.technologies.inventory import Memory
from isosim.models.words import bits_for, ceil_div, join, split


def program_bits(machine: WordSerialMachine, image: Image) -> int:
    """Of both ROMs, as a fixed core holds them."""
    word = encoding(machine, image.registers_used).word
    return len(image.program) * word.width + strategy_rom(image).bits


def key_bits(machine: WordSerialMachine, image: Image) -> int:
    """Those that the host gives, even if no task has a key."""
    needed = max(1, *(port.key_bits for port in image.tasks.values()))
    return machine.capacity.key_bits if machine.capacity else needed


def digit_bits(machine: WordSerialMachine, image: Image) -> int:
    """Those of the widest digit of the key that the hardware picks."""
    needed = max(port.digit_bits for port in image.tasks.values())
    register_bits = encoding(machine, image.registers_used).register_bits
    return min(MOST_DIGIT_BITS if machine.capacity else needed, register_bits)


def piece_bits(machine: WordSerialMachine) -> int:
    """The bits of the key in one word of the RAM: a word of the host's, or half of one."""
    return LANE_BITS if machine.word_bits >= LANE_BITS else LANE_BITS // 2


def ram(machine: WordSerialMachine, image: Image) -> Memory:
    """The registers, and then the key. With three ports, each read port has its own copy."""
    pieces = ceil_div(key_bits(machine, image), LANE_BITS) * LANE_BITS // piece_bits(machine)
    depth = encoding(machine, image.registers_used).registers * machine.built_words + pieces
    ports = 1 if machine.has_one_port else 2
    return Memory(depth, machine.word_bits, copies=ports, ports=ports)


def first_ram_words(machine: WordSerialMachine, image: Image) -> list[int]:
    """What the RAM of a fixed core holds at power-up."""
    depth, words = ram(machine, image).depth, machine.built_words
    values = (image.constants.get(register, 0) for register in range(ceil_div(depth, words)))
    return [word for value in values for word in split(value, words, machine.word_bits)][:depth]


def column_bits(machine: WordSerialMachine) -> int:
    """Those of the count of a product's columns."""
    return bits_for(machine.built_words + machine.built_rounds)


def shape(machine: WordSerialMachine) -> int:
    """From the lowest bit up: the words, the rounds, and each modulus's `used_words`."""
    masks = join([modulus.used_words for modulus in machine.moduli], machine.built_words)
    return join([machine.words, machine.rounds, masks], column_bits(machine))


def table_words(machine: WordSerialMachine) -> int:
    """The depth of the moduli's table."""
    return machine.built_moduli * (2 * machine.built_words + 1)


def job(machine: WordSerialMachine, image: Image) -> Job | None:
    """What the host loads into a loadable core."""
    if machine.capacity is None:
        return None
    machine.capacity.check(image, max(machine.primes))
    instruction_bits = encoding(machine, image.registers_used).word.width
    shape_bits = 2 * column_bits(machine) + machine.built_moduli * machine.built_words
    memories = (
        *machine.capacity.sequencer_memories(image, instruction_bits, lengths=False),
        JobMemory("moduli", machine.word_bits, table_words(machine), machine.modulus_table()),
        JobMemory("shape", shape_bits, 1, [shape(machine)]),
    )
    bits, words = machine.word_bits, machine.built_words
    # A store takes the command's cycle, a step for each word, and the cycle of the last write.
    return Job(memories, words * bits, machine.words * bits, store_cycles=words + 2)
