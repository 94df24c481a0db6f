"""The parameters of the systolic core, and the timing that follows from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from isosim.errors import InfeasibleError
from isosim.models.sequencer import SequencerTiming
from isosim.models.systolic.encoding import instruction_format
from isosim.models.timing import Datapath, Lanes, Timing
from isosim.models.words import WordFormat, ceil_div

READ_CYCLES = 2
CARRY_SELECT_BITS = 64

# One cycle each: filling the decode register, reading the strategy ROM, reading the program ROM.
SEQUENCER = SequencerTiming(task=1, step=1, call=1)


@dataclass(frozen=True)
class SystolicMachine:
    """A dual-port register file, an adder modulo 2p, and even/odd systolic multipliers.

    Registers hold Montgomery residues below 2p. Latencies are those of the paper's Table 4.
    """

    modulus: int
    multipliers: int = 8
    radix_bits: int = 16
    adder_bits: int = 256
    registers: int = 256
    adder_style: Literal["ripple", "fast"] = "ripple"
    zero_words: Literal["keep", "drop"] = "keep"

    def __post_init__(self) -> None:
        if self.multipliers % 2:
            raise InfeasibleError("multipliers: must be even, as each array holds two")
        if (self.modulus + 1) % (1 << self.radix_bits):
            e2 = ((self.modulus + 1) & ~self.modulus).bit_length() - 1
            raise InfeasibleError(
                f"radix_bits: the array needs p ≡ −1 mod 2^radix_bits, so at most {e2} here"
            )

    @property
    def arrays(self) -> int:
        return self.multipliers // 2

    @property
    def register_bits(self) -> int:
        return self.modulus.bit_length() + 1

    @property
    def words(self) -> int:
        """The processing elements of an array. R = 2^(radix_bits · words) exceeds 4p."""
        return ceil_div(self.modulus.bit_length() + 2, self.radix_bits)

    @property
    def montgomery_bits(self) -> int:
        return self.words * self.radix_bits

    @property
    def reducer(self) -> int:
        """What each round multiplies by its quotient."""
        return (self.modulus + 1) >> self.radix_bits

    @property
    def reducing_elements(self) -> int:
        """The elements of an array that have a multiplier for their word of the reducer."""
        if self.zero_words == "keep":
            return self.words
        radix = self.radix_bits
        return sum((self.reducer >> (radix * at)) % (1 << radix) != 0 for at in range(self.words))

    @property
    def adder_stages(self) -> int:
        """The cycles of one pass. A modular addition makes two: the sum, then its reduction."""
        return ceil_div(self.modulus.bit_length(), self.adder_bits)

    @property
    def adder_chunk_bits(self) -> int:
        """The bits added in one stage. Sums below 4p have two bits more than p."""
        return ceil_div(self.modulus.bit_length() + 2, self.adder_stages)

    @property
    def adder_block_bits(self) -> int:
        """The longest carry chain. The `fast` style selects between the sums of short blocks."""
        chunk = self.adder_chunk_bits
        return min(chunk, CARRY_SELECT_BITS) if self.adder_style == "fast" else chunk

    @property
    def multiply_latency(self) -> int:
        """From a product's start to the first cycle in which it can be written."""
        return 3 * self.words + 4

    @property
    def interleave(self) -> int:
        """The least distance between starts on one lane. Being odd, parity adds a cycle to it."""
        return 2 * self.words + 5

    @property
    def overwrite_delay(self) -> int:
        """From a start to the first cycle in which the lane's earlier product is overwritten."""
        return 2 * self.words + 5

    @cached_property
    def instruction(self) -> WordFormat:
        return instruction_format(self.registers)

    @cached_property
    def datapath(self) -> Datapath:
        read = (("port_a", 0), ("port_b", 0))
        reduce = READ_CYCLES + self.adder_stages
        add_write, multiply_write = reduce + self.adder_stages, READ_CYCLES + self.multiply_latency
        passes = (("adder", READ_CYCLES), ("adder", reduce))
        return Datapath(
            add=Timing((*read, *passes, ("port_a", add_write)), add_write),
            multiply=Timing((*read, ("port_b", multiply_write)), multiply_write, takes_lane=True),
            lanes=Lanes(self.multipliers, self.interleave + 1, phases=2),
        )
