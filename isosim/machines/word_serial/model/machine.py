"""The parameters of the word-serial coprocessor, and what it is made of."""

from collections.abc import Mapping
from dataclasses import dataclass

from isosim.models.processor.machine import Costs, operand_words
from isosim.models.sequencer import SequencerTiming
from isosim.models.technologies.structure import Component, Structure
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div, zero_words

# The host takes one cycle for each jump, and one to set a pointer.
SEQUENCER = SequencerTiming(task=1, step=1, call=1)

# Jao 2018, "Size comparison": the host with its memories, and no coprocessor.
_HOST_DSPS, _HOST_BRAMS = 1, 33.5


@dataclass(frozen=True)
class WordSerialMachine:
    """One multiply-accumulate unit of `word_bits` bits, at one prime."""

    modulus: int
    word_bits: int = 32
    drops_zero_words: bool = False

    @property
    def words(self) -> int:
        """The length of an operand."""
        return operand_words(self.modulus, self.word_bits)

    @property
    def montgomery_bits(self) -> int:
        """The machine holds x as x·2^montgomery_bits modulo p."""
        return self.words * self.word_bits

    @property
    def dropped_words(self) -> int:
        """The zero words of p + 1 whose products the reduction skips."""
        return zero_words(self.modulus, self.word_bits) if self.drops_zero_words else 0


def costs(loops: Mapping[str, int], host_cycles: int) -> Costs:
    """The host starts an operation only when the one before has ended."""
    return Costs(
        **{name: host_cycles + cycles for name, cycles in loops.items()}, select=1, leave=1
    )


def structure(machine: WordSerialMachine, registers: int, technology: Technology) -> Structure:
    """The host, and a datapath whose RAM holds so many `registers` of whole operands."""
    bits, block = machine.word_bits, technology.multiplier
    components = (
        Component("host and control", {"fixed": 1}, {"fixed": 1}, _HOST_DSPS, _HOST_BRAMS),
        Component(
            "datapath",
            {"bit": bits},
            {"bit": bits},
            # Square tiles, as the published 64-bit design has 16 blocks where 12 could do.
            dsps=ceil_div(bits, block.narrow) ** 2 if block else 0,
            brams=technology.block_rams(registers * machine.words, bits, true_dual_port=True),
        ),
    )
    return Structure("word-serial", components, {}, {"word_bits": bits})
