"""The parameters of Carmela, and the timing that follows from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from isosim.errors import InfeasibleError
from isosim.machines.carmela.model.encoding import ADDRESS_BITS, LANES, PRODUCTS, Opcode
from isosim.machines.carmela.model.microcode import Pass, montgomery_passes
from isosim.models.jobs import START_CYCLES, Capacity
from isosim.models.sequencer import JUMP_CYCLES, SequencerTiming
from isosim.models.words import ceil_div, zero_words

OPERAND_BITS = 1024
GUARD_BITS = 16
"""The room above p for a sign, and for sums that are never reduced."""

MAC_RAM_OPERANDS = 1 << ADDRESS_BITS
REGISTERS = MAC_RAM_OPERANDS - 3
"""The last three operands are p, p + 1 and −1/p, which only the state machine reads."""

BUS_BITS = 16
CORRECTIONS = 3
"""A reduction sweeps its operand three times: it adds p twice and subtracts it once, if need be."""

# The state machine skips up to 3 zero words of 128 bits, or 1 of 256.
_MOST_ZERO_BITS = 511
_RAM_CYCLES = 2


class ControlCycles(NamedTuple):
    """The control processor's overheads, which are the design keys `issue_cycles` and so on."""

    issue: int
    """Before each batch."""
    call: int
    """For a call and its return together, charged at the return."""
    select: int
    """For turning a key digit or a queue slot into pointers."""


CONTROL_CYCLES = ControlCycles(issue=2, call=13, select=16)
"""The paper's controller. `isosim calibrate --machine carmela` fits them to its Table 4 again."""

LEAST_CONTROL_CYCLES = ControlCycles(issue=0, call=6, select=1)
"""What our Verilog needs. A call and a return are a jump each, and a jump takes three cycles."""

_DECODE_CYCLES = 2
"""From a batch's first word to its first read."""


def batch_cycles(opcode: Opcode, passes: int) -> int:
    """Each lane makes `passes` word operations in turn, and then the pipeline drains to the RAM."""
    stages = LANES[Opcode.ADD if opcode in (Opcode.ADD, Opcode.TEST) else Opcode.MULTIPLY]
    return LANES[opcode] * passes + stages + _RAM_CYCLES


@dataclass(frozen=True)
class CarmelaMachine:
    """A control processor, a MAC RAM and one pipelined multiplier-accumulator.

    Registers hold signed Montgomery residues of `words` words, and sums are not reduced. The
    hardware of a loadable one, which has a `capacity`, is the same for every modulus.
    """

    modulus: int
    mac_bits: int = 256
    control: ControlCycles = CONTROL_CYCLES
    capacity: Capacity | None = None

    def __post_init__(self) -> None:
        bits, most = self.modulus.bit_length(), OPERAND_BITS - GUARD_BITS
        if bits > most:
            raise InfeasibleError(
                f"prime: Carmela holds primes of up to {most:,} bits, and this one has {bits:,}"
            )
        if self.capacity and self.capacity.prime_bits > most:
            raise InfeasibleError(f"max_prime_bits: Carmela holds primes of up to {most:,} bits")

    @property
    def lead_cycles(self) -> int:
        """How far the decoding of a batch reaches back into the batch before it."""
        return max(0, _DECODE_CYCLES - self.control.issue)

    @property
    def sequencer(self) -> SequencerTiming:
        """A task's first batch has no earlier one to hide its decoding behind."""
        start = 1 + self.lead_cycles + (START_CYCLES if self.capacity else 0)
        return SequencerTiming(task=start, step=1, call=0, jump=JUMP_CYCLES)

    @property
    def words(self) -> int:
        """The MAC words of one operand: the prime's bits and the guard bits."""
        return ceil_div(self.modulus.bit_length() + GUARD_BITS, self.mac_bits)

    @property
    def core_words(self) -> int:
        """Those of a row of the MAC RAM. A loadable core's job may use only the lower ones."""
        bits = self.capacity.prime_bits if self.capacity else self.modulus.bit_length()
        return ceil_div(bits + GUARD_BITS, self.mac_bits)

    @property
    def core_bits(self) -> int:
        """The width of that row."""
        return self.core_words * self.mac_bits

    @property
    def core_rows(self) -> int:
        """Those of the MAC RAM. A fixed core has the prime's three operands in its logic."""
        return MAC_RAM_OPERANDS if self.capacity else REGISTERS

    @property
    def montgomery_bits(self) -> int:
        """R is 2 to this power, which is also the width of an operand."""
        return self.words * self.mac_bits

    @property
    def register_values(self) -> range:
        """What a register can hold: `montgomery_bits` bits in two's complement."""
        half = 1 << (self.montgomery_bits - 1)
        return range(-half, half)

    @cached_property
    def zero_words(self) -> int:
        """The low words of p + 1 that a product skips. With none, it takes the generic way."""
        return min(zero_words(self.modulus, self.mac_bits), _MOST_ZERO_BITS // self.mac_bits)

    @property
    def reducer(self) -> int:
        """What a product's quotient is multiplied by: p + 1 if that has zero words, or else p."""
        return self.modulus + 1 if self.zero_words else self.modulus

    def passes(self, opcode: Opcode) -> tuple[Pass, ...]:
        """The word operations that one lane makes for a product or a square."""
        return montgomery_passes(self.words, self.zero_words, opcode is Opcode.SQUARE)

    def cycles(self, opcode: Opcode) -> int:
        """Of one batch, from its first read to its last write."""
        if opcode in PRODUCTS:
            return batch_cycles(opcode, len(self.passes(opcode)))
        return batch_cycles(opcode, self.words * (CORRECTIONS if opcode is Opcode.REDUCE else 1))
