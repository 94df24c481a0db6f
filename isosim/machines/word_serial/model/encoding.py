"""The instructions. Each is one field operation, whose loops over the words are the hardware's."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from isosim.caches import constant
from isosim.machines.word_serial.model.machine import WordSerialMachine
from isosim.models.image import Image
from isosim.models.listing import address_name
from isosim.models.words import WordFormat, bits_for, operand_words, zero_words

MOST_DIGIT_BITS = 8
"""Those of any task. An address has room for that width, less one."""


class Op(IntEnum):
    """What an instruction does. Its result goes to `target`, and also stays in the buffer."""

    RETURN = 0
    PICK = 1
    """Fetches the call's digit of the key, which has `left` + 1 bits."""
    COPY = 2
    """Of `left`."""
    ADD = 3
    MULTIPLY = 4
    """Its `right` must be in the RAM. After a `HOLD`, it adds that product before it reduces."""
    SQUARE = 5
    """The same for equal factors, with about half the products of words."""
    IF_ZERO = 6
    IF_ODD = 7
    HOLD = 8
    """Keeps the factors of a product for the next instruction. Its `left` must be in the RAM."""
    HOLD_NEGATED = 9
    """The same, with `right` subtracted from the multiple of p that bounds a register."""
    SUBTRACT = 10
    """The code `SUBTRACT` + n also adds 2^(n + 1)·p. Without guard bits, it corrects instead."""


PRODUCTS = (Op.MULTIPLY, Op.SQUARE)
TESTS = (Op.IF_ZERO, Op.IF_ODD)
HOLDS = (Op.HOLD, Op.HOLD_NEGATED)


@constant
def op_of(code: int) -> Op:
    """All the differences are one."""
    return Op(min(code, Op.SUBTRACT))


def offset_of(code: int) -> int:
    """The multiple of p that a difference with this code adds."""
    return 2 << code - Op.SUBTRACT


def published_cycles(machine: WordSerialMachine, op: Op, prime: int, prime_bits: int) -> int:
    """What the published coprocessor's loops take, as we understand them.

    A product has a row for each word of one factor. A row is n products and their carry, a word of
    the quotient, and n products and a carry that reduce. A sum is a pass, and one that corrects it.
    """
    words = operand_words(1 << prime_bits - 1, machine.word_bits)
    if op not in (*PRODUCTS, *HOLDS):
        return words if op is Op.COPY else 2 * words
    zeros = zero_words(prime, machine.word_bits) if machine.drops_zero_words else 0
    return words * (2 * words + 3 - (zeros and zeros + 1))


class Encoding(NamedTuple):
    """An address is a register's number, with a bit above it that makes it move.

    One that moves has the key's digit XORed into it, or the call's slot added. Register 0 never
    moves, so that address names the buffer. As a target, it says that the RAM is not written.
    """

    word: WordFormat
    """Its field `wait` gives the idle cycles after the instruction."""
    registers: int
    register_bits: int

    @property
    def moves(self) -> int:
        """The bit of an address that makes it move."""
        return 1 << self.register_bits

    @property
    def buffer(self) -> int:
        """The address of the last result."""
        return self.moves


def encoding(machine: WordSerialMachine, registers_used: int | None) -> Encoding:
    """That of a loadable core depends on its keys alone."""
    registers = machine.max_registers or registers_used or 1
    register_bits = max(bits_for(MOST_DIGIT_BITS - 1), bits_for(registers - 1))
    word = WordFormat.of(
        op=bits_for(Op.SUBTRACT + machine.arithmetic.guard_bits),
        **dict.fromkeys(("left", "right", "target"), register_bits + 1),
        modulus=(machine.built_moduli - 1).bit_length(),
        wait=longest_wait(machine).bit_length(),
    )
    return Encoding(word, registers, register_bits)


def longest_wait(machine: WordSerialMachine) -> int:
    """The host's cycles, and at the published pace those of a product that skips no word."""
    product = published_cycles(machine, Op.MULTIPLY, 1, machine.built_prime_bits)
    return machine.host_cycles + machine.is_paced * product


def disassemble(code: Encoding, image: Image, words: Sequence[int]) -> Iterator[str]:
    """A line for each word. A star marks an address that moves, and `_` is the buffer."""

    def name(address: int) -> str:
        moves, register = divmod(address, code.moves)
        text = address_name(image, register)
        return (
            "_"
            if address == code.buffer
            else "*" * moves + (f"r{register}" if " " in text else text)
        )

    for fields in map(code.word.unpack, words):
        op = op_of(fields["op"])
        operands = [name(fields[field]) for field in ("target", "left", "right")]
        shown = {Op.RETURN: [], Op.PICK: [f"{fields['left'] + 1} bits"], Op.COPY: operands[:2]}
        text = f"{op.name.lower():9} {', '.join(shown.get(op, operands[op in HOLDS :]))}"
        offset = f" + {offset_of(fields['op'])}p" if fields["op"] > Op.SUBTRACT else ""
        yield text.rstrip() + offset + (f"; wait {fields['wait']}" if fields["wait"] else "")
