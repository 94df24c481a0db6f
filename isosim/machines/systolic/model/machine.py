"""The parameters of the systolic core, and the timing that follows from them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias

from isosim.errors import InfeasibleError
from isosim.machines.systolic.model import reservations
from isosim.machines.systolic.model.encoding import (
    MAX_WORD_BITS,
    control_fields,
    instruction_format,
)
from isosim.machines.systolic.model.wiring import Wiring
from isosim.machines.systolic.units.inverter.unit import Inverter
from isosim.machines.systolic.units.multiplier.kinds import (
    KEYS,
    Multiplier,
    MultiplierFigures,
    build_multiplier,
)
from isosim.machines.systolic.units.parts.tiling import CARRY_SELECT_BITS
from isosim.models.sequencer import JUMP_CYCLES, SequencerTiming
from isosim.models.technologies.technology import Technology
from isosim.models.timing import Datapath
from isosim.models.words import Field, WordFormat, ceil_div

MAX_REGISTERS = 16384
RegisterMemory: TypeAlias = Literal["block", "lut", "flip-flops"]

# No stall outlasts 2^25 cycles, however wide the word is.
_MAX_STALL_BITS = 25

# One cycle each: filling the decode register, reading the strategy ROM, reading the program ROM.
SEQUENCER = SequencerTiming(task=1, step=1, call=1, jump=JUMP_CYCLES)


@dataclass(frozen=True)
class SystolicMachine:
    """A register file, adders modulo 2p, Montgomery multipliers, and perhaps an inverter.

    Registers hold Montgomery residues below 2p. The defaults are the paper's core.
    """

    modulus: int
    multipliers: int = 8
    radix_bits: int = 16
    adder_bits: int = 256
    registers: int = 256
    adder_style: Literal["ripple", "fast"] = "ripple"
    zero_words: Literal["keep", "drop"] = "keep"
    multiplier: str | MultiplierFigures = "systolic"
    multiplier_interval: int = 1
    adders: int = 1
    inversion_unit: bool = False
    inverter_adders: int = 1
    multiplier_depth: int = 1
    karatsuba_levels: int = 0
    read_ports: int | None = None
    write_ports: int | None = None
    """As the user gave them, with None for `auto`. `wiring` has the ports that are built."""
    read_latency: int = 2
    forwarding: bool = False
    """Whether a read also sees the writes of the cycles in which it is under way."""
    register_memory: RegisterMemory = "block"
    register_banks: int = 1
    """Register r is in bank r modulo this. A bank has two read ports and one write port."""
    tests: bool = False
    """Whether the workload tests values. It is no design key: the testers are built if so."""

    unit: Multiplier = field(init=False, repr=False, compare=False)
    """What `multiplier` and its keys describe."""

    def __post_init__(self) -> None:
        keys = {name: getattr(self, name) for name in KEYS}
        unit = build_multiplier(self.multiplier, self.modulus, keys, self.multipliers)
        object.__setattr__(self, "unit", unit)
        if self.register_banks > 1 and self.registers < 2 * self.register_banks:
            raise InfeasibleError("registers: each bank needs at least two; try `registers: auto`")
        if self.instruction.width > MAX_WORD_BITS:
            raise InfeasibleError(
                f"registers: at most {self.most_registers} with these ports, so that all their "
                f"addresses fit a {MAX_WORD_BITS}-bit instruction"
            )

    @cached_property
    def wiring(self) -> Wiring:
        """The ports and the adders that are built."""
        wiring = Wiring.of(self.adders, self.read_ports, self.write_ports, self.register_banks)
        return replace(wiring, inverts=self.inversion_unit, tests=self.tests)

    def register_memory_on(self, technology: Technology) -> RegisterMemory:
        """Standard cells have no LUTs, so flip-flops stand in for them."""
        lacks_luts = self.register_memory == "lut" and technology.lut_ram is None
        return "flip-flops" if lacks_luts else self.register_memory

    @property
    def most_registers(self) -> int:
        """The deepest register file whose addresses fit an instruction."""
        registers = MAX_REGISTERS
        while instruction_format(self.wiring, registers).width > MAX_WORD_BITS:
            registers //= 2
        return registers

    def operand_delay(self, bus: int) -> int:
        """From an operation's first read on this bus to the cycle in which its unit starts."""
        return self.wiring.read_span(bus) + self.read_latency

    def last_read(self, bus: int) -> int:
        """From that read to the last cycle in which a write would change an operand."""
        return self.wiring.read_span(bus) + self.forwarding * (self.read_latency - 1)

    @property
    def factor_delay(self) -> int:
        """The multiplier's `operand_delay`. Its lanes' phases count from there."""
        return self.operand_delay(self.wiring.multiplier_bus)

    @property
    def register_bits(self) -> int:
        """The width of a residue below 2p."""
        return self.modulus.bit_length() + 1

    @property
    def montgomery_bits(self) -> int:
        """Residues are scaled by R = 2^montgomery_bits."""
        return self.unit.montgomery_bits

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
    def stall_bits(self) -> int:
        """The width of the controller's counter of idle cycles."""
        return min(self.instruction.width - 1, _MAX_STALL_BITS)

    @property
    def multiply_latency(self) -> int:
        """From a product's start to the first cycle in which it can be written."""
        return self.unit.timing.latency

    @property
    def interleave(self) -> int:
        """The least distance between two starts on one lane."""
        return self.unit.timing.interleave

    @property
    def lane_hold(self) -> int:
        """From a product's start to the earliest last cycle of its routine.

        The next routine expects free lanes by the time that it is called and has read its operands.
        """
        return max(0, self.interleave - (1 + SEQUENCER.call + self.factor_delay))

    @property
    def overwrite_delay(self) -> int:
        """From a start to the cycle in which the lane's earlier product is lost."""
        return self.unit.timing.overwrite_delay

    @property
    def inverter(self) -> Inverter | None:
        """The inversion unit, if the core has one."""
        if not self.inversion_unit:
            return None
        return Inverter(self.modulus, self.montgomery_bits, self.inverter_adders)

    @cached_property
    def instruction(self) -> WordFormat:
        """The fields of a word of the program ROM."""
        return instruction_format(self.wiring, self.registers)

    @cached_property
    def control_fields(self) -> dict[str, Field]:
        """Where each control signal is in that word."""
        return control_fields(self.wiring, self.instruction)

    @cached_property
    def datapath(self) -> Datapath:
        """Which port or unit each operation holds in which cycle, for the schedulers."""
        return reservations.datapath(self)
