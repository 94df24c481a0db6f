"""The kernels that test a value. Each gives its second operand or zero, by a mask."""

from isosim.machines.cortex_m4.compiler.sums import BLOCK_WORDS
from isosim.machines.cortex_m4.compiler.writer import LEFT, RESULT, RIGHT, Writer, blocks
from isosim.machines.cortex_m4.model.thumb import Mnemonic, Register


def keep_if(writer: Writer, modulus: list[int], is_odd: bool) -> None:
    """Keeps B if A is odd, or else if it is zero. A register holds zero as 0 or as p."""
    writer.section("test")
    # Each is 0 exactly if its condition holds: that A is p, and that it is 0 or that it is even.
    unlike_p, bits = writer.constant(0), writer.constant(0)
    for block in blocks(len(modulus), BLOCK_WORDS):
        for at, word in zip(block, writer.load_next(LEFT, len(block)), strict=True):
            if not is_odd:
                writer.emit(Mnemonic.ORR, bits, bits, word)
            elif at == 0:
                writer.emit(Mnemonic.AND, bits, word, 1)
            constant = writer.constant(modulus[at])
            writer.emit(Mnemonic.EOR, word, word, constant)
            writer.emit(Mnemonic.ORR, unlike_p, unlike_p, word)
            writer.release([word, constant])
    for register in (unlike_p, bits):
        _ones_if_zero(writer, register)
    writer.emit(Mnemonic.ORR, mask := bits, bits, unlike_p)
    writer.section("selection")
    for block in blocks(len(modulus), BLOCK_WORDS):
        words = writer.load_next(RIGHT, len(block))
        for word in words:
            writer.emit(Mnemonic.BIC if is_odd else Mnemonic.AND, word, word, mask)
        writer.store_next(RESULT, words)


def _ones_if_zero(writer: Writer, register: Register) -> None:
    """Only 0 − 1 borrows."""
    writer.emit(Mnemonic.SUBS, register, register, 1)
    writer.emit(Mnemonic.SBC, register, register, register)
