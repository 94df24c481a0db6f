"""Addition and subtraction modulo 2p (Seo et al. 2021, section 4.4), and copying."""

from typing import NamedTuple

from isosim.machines.cortex_m4.compiler.writer import (
    BYTE_LIMIT,
    LEFT,
    RESULT,
    RIGHT,
    Writer,
    blocks,
)
from isosim.machines.cortex_m4.model.thumb import ONES, WORD_BYTES, Mnemonic, Register

BLOCK_WORDS = 4
COPY_WORDS = 8


class _CarryChain(NamedTuple):
    """The instruction for an operand's lowest word, and the one that takes in the carry."""

    first: Mnemonic
    later: Mnemonic

    def for_word(self, word: int) -> Mnemonic:
        return self.later if word else self.first


_ADD = _CarryChain(Mnemonic.ADDS, Mnemonic.ADCS)
_SUBTRACT = _CarryChain(Mnemonic.SUBS, Mnemonic.SBCS)


def add(writer: Writer, bound: list[int]) -> None:
    """One pass computes A + B − 2p. Its two chains share the flag, so each waits in a register."""
    writer.section("sum")
    carry, borrow = writer.take(), writer.take()
    for block in blocks(len(bound), BLOCK_WORDS):
        if block.start:
            _restore_flag(writer, carry)
        totals = _combine(writer, _ADD, block)
        if block.stop < len(bound):
            _catch_flag(writer, carry)
        if block.start:
            _restore_flag(writer, borrow)
        for at, total in zip(block, totals, strict=True):
            if bound[at] < BYTE_LIMIT or bound[at] == ONES:
                writer.emit(_SUBTRACT.for_word(at), total, total, bound[at])
            else:
                word = writer.constant(bound[at])
                writer.emit(_SUBTRACT.for_word(at), total, total, word)
                writer.release([word])
        _catch_flag(writer, borrow)
        writer.store_next(RESULT, totals)
    _add_masked(writer, bound, borrow)


def subtract(writer: Writer, bound: list[int]) -> None:
    """Computes A − B, and adds `bound`, the words of 2p, if that borrowed."""
    writer.section("difference")
    for block in blocks(len(bound), BLOCK_WORDS):
        writer.store_next(RESULT, _combine(writer, _SUBTRACT, block))
    borrow = writer.take()
    _catch_flag(writer, borrow)
    _add_masked(writer, bound, borrow)


def copy(writer: Writer, words: int, source: Register, target: Register) -> None:
    """Moves `words` words between two pointers, in blocks of LDM and STM."""
    writer.section("copy")
    for block in blocks(words, COPY_WORDS):
        writer.store_next(target, writer.load_next(source, len(block)))


def _combine(writer: Writer, chain: _CarryChain, block: range) -> list[Register]:
    lefts, rights = (writer.load_next(pointer, len(block)) for pointer in (LEFT, RIGHT))
    for at, left, right in zip(block, lefts, rights, strict=True):
        writer.emit(chain.for_word(at), left, left, right)
    writer.release(rights)
    return lefts


def _catch_flag(writer: Writer, catcher: Register) -> None:
    """All ones if the carry flag is clear, which after a subtraction is a borrow, or else 0."""
    writer.emit(Mnemonic.SBC, catcher, RESULT, RESULT)


def _restore_flag(writer: Writer, catcher: Register) -> None:
    writer.emit(Mnemonic.RSBS, catcher, catcher, 0)


def _add_masked(writer: Writer, bound: list[int], mask: Register) -> None:
    """Adds 2p to the result if it is negative. For an all-ones word, the mask is the addend."""
    writer.section("correction")
    passes = blocks(len(bound), BLOCK_WORDS)
    advanced = sum(len(block) for block in passes if len(block) > 1)
    writer.emit(Mnemonic.SUBW, RESULT, RESULT, WORD_BYTES * advanced)
    for block in passes:
        totals = writer.load_next(RESULT, len(block), advance=False)
        for at, total in zip(block, totals, strict=True):
            addend = mask
            if bound[at] != ONES:
                addend = writer.constant(bound[at])
                writer.emit(Mnemonic.AND, addend, addend, mask)
                writer.release([addend])
            writer.emit(_ADD.for_word(at), total, total, addend)
        writer.store_next(RESULT, totals)
