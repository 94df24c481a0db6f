"""How `isosim_rom.sv` is cut into banks on a technology, and the block RAMs that those take."""

from collections.abc import Sequence
from functools import reduce
from operator import and_, or_

from isosim.models.technologies.technology import Technology
from isosim.models.words import bits_for, ceil_div


def rom_bank_bits(technology: Technology) -> int | None:
    """The address bits of a ROM's banks, or None if a ROM is one macro."""
    return technology.rom_bank_words and bits_for(technology.rom_bank_words - 1)


def rom_banks(technology: Technology, depth: int) -> int:
    """How many banks a ROM of this many words has."""
    bank_bits = rom_bank_bits(technology)
    return 1 if bank_bits is None else ceil_div(depth, 1 << bank_bits)


def rom_blocks(technology: Technology, words: Sequence[int]) -> float:
    """The block RAMs of a ROM.

    Yosys reads the file up to a bank's end, and stores no bit that is the same in all those words.
    """
    bank_bits = rom_bank_bits(technology)
    if bank_bits is None:
        return 0
    blocks, varying, width = 0.0, 0, max(words, default=0).bit_length()
    for first in range(0, len(words), 1 << bank_bits):
        bank = words[first : first + (1 << bank_bits)]
        if varying.bit_count() < width:  # Mostly they all vary in the first bank.
            varying |= reduce(or_, bank, words[0]) ^ reduce(and_, bank, words[0])
        blocks += technology.block_rams(1 << bits_for(len(bank) - 1), varying.bit_count())
    return blocks
