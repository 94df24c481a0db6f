"""What an export of the word-serial core is made from."""

from isosim.machines.word_serial.model import storage
from isosim.machines.word_serial.model.encoding import Op, encoding
from isosim.machines.word_serial.model.machine import WordSerialMachine
from isosim.machines.word_serial.model.timing import PICK_STEPS
from isosim.models.image import Image
from isosim.rtl.package import Hardware

_PARTS = "sequencer", "columns", "buffer", "datapath", "key"
_MEMORIES = "isosim_one_port_memory", "isosim_bank_memory"
_FLUSH_CYCLES = 4
"""One would do, but no reset is shorter."""


def hardware(machine: WordSerialMachine, image: Image) -> Hardware:
    """All that the templates of a loadable core use follows from its keys."""
    code, capacity = encoding(machine, image.registers_used), machine.capacity
    variables = {
        "machine": machine,
        "code": code,
        "Op": Op,
        "ram": storage.ram(machine, image),
        "pick_steps": PICK_STEPS,
        "piece_bits": storage.piece_bits(machine),
        "column_bits": storage.column_bits(machine),
        "table_words": storage.table_words(machine),
        "shape": storage.shape(machine),
        "steps": capacity.steps if capacity else len(image.strategy),
        "instructions": capacity.program_words if capacity else len(image.program),
        "most_digit_bits": storage.digit_bits(machine, image),
    }
    return Hardware(
        package=__package__,
        modules=(*(f"isosim_serial_{part}" for part in _PARTS), *_MEMORIES),
        variables=variables,
        registers=code.registers,
        register_bits=machine.built_words * machine.word_bits,
        instruction_bits=code.word.width,
        key_bits=storage.key_bits(machine, image),
        ram_words=(storage.first_ram_words(machine, image), machine.word_bits),
        job=storage.job(machine, image),
        flush_cycles=_FLUSH_CYCLES,
    )
