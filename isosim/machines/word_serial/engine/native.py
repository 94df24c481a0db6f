"""The word-serial core, as tables for the kernel."""

from isosim.machines.word_serial.model.encoding import Op, encoding
from isosim.machines.word_serial.model.machine import SEQUENCER, WordSerialMachine
from isosim.models.image import Image
from isosim.simulator.engine import Engine
from isosim.simulator.moduli import EnginePerModulus
from isosim.simulator.native import NativeEngine, to_bytes


def native_engine(machine: WordSerialMachine, image: Image) -> Engine:
    """The kernel's model `word-serial`, once for each modulus."""
    code = encoding(machine, image.registers_used)

    def with_modulus(prime: int, image: Image) -> Engine:
        number = machine.primes.index(prime)
        used = machine.moduli[number].used_words
        shared = "word_bits", "words", "rounds", "has_one_port"
        tables = {
            **{name: getattr(machine, name) for name in shared},
            "modulus": to_bytes(prime),
            "modulus_number": number,
            "used_words": [bool(used >> at & 1) for at in range(machine.words)],
            "guard_bits": machine.arithmetic.guard_bits,
            "sums_products": machine.arithmetic.sums_products,
            "registers": code.registers,
            "scratch_base": image.scratch_base,
            "moves": code.moves,
            "fields": code.word.fields,
            "codes": {op.name.lower(): op.value for op in Op},
        }
        return NativeEngine("word-serial", tables, SEQUENCER, image)

    if len(machine.primes) == 1:
        return with_modulus(machine.primes[0], image)
    return EnginePerModulus(with_modulus, image, machine.primes[0])
