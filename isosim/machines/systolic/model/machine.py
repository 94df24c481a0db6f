"""The parameters of the systolic core, and the timing that follows from them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from isosim.errors import InfeasibleError
from isosim.machines.systolic.model.encoding import (
    MAX_WORD_BITS,
    MIN_ADDRESS_BITS,
    control_fields,
    instruction_format,
)
from isosim.machines.systolic.model.inverter import Inverter
from isosim.machines.systolic.model.multiplier import (
    KEYS,
    Multiplier,
    MultiplierFigures,
    build_multiplier,
)
from isosim.machines.systolic.model.tiling import CARRY_SELECT_BITS
from isosim.models.sequencer import SequencerTiming
from isosim.models.timing import Datapath, Lanes, Timing
from isosim.models.words import Field, WordFormat, ceil_div

READ_CYCLES = 2

# No stall outlasts 2^25 cycles, however wide the word is.
_MAX_STALL_BITS = 25

# One cycle each: filling the decode register, reading the strategy ROM, reading the program ROM.
SEQUENCER = SequencerTiming(task=1, step=1, call=1)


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
    """A second one makes the reduction, and comes with four read and two write ports."""
    inversion_unit: bool = False
    multiplier_depth: int = 1

    unit: Multiplier = field(init=False, repr=False, compare=False)
    """What `multiplier` and its keys describe."""

    def __post_init__(self) -> None:
        keys = {name: getattr(self, name) for name in KEYS}
        unit = build_multiplier(self.multiplier, self.modulus, keys, self.multipliers)
        object.__setattr__(self, "unit", unit)
        if self.instruction.width > MAX_WORD_BITS:
            raise InfeasibleError(
                f"registers: with two adders at most {1 << MIN_ADDRESS_BITS}, so that six "
                f"addresses fit a {MAX_WORD_BITS}-bit instruction"
            )

    @property
    def register_bits(self) -> int:
        """The width of a residue below 2p."""
        return self.modulus.bit_length() + 1

    @property
    def montgomery_bits(self) -> int:
        """Residues are scaled by R = 2^montgomery_bits."""
        return self.unit.montgomery_bits

    @property
    def shares_ports(self) -> bool:
        """Whether reads and writes take turns on the two ports of one block RAM."""
        return self.adders == 1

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
        return max(0, self.interleave - (1 + SEQUENCER.call + READ_CYCLES))

    @property
    def overwrite_delay(self) -> int:
        """From a start to the cycle in which the lane's earlier product is lost."""
        return self.unit.timing.overwrite_delay

    @property
    def inverter(self) -> Inverter | None:
        """The inversion unit, if the core has one."""
        return Inverter(self.modulus, self.montgomery_bits) if self.inversion_unit else None

    @cached_property
    def instruction(self) -> WordFormat:
        """The fields of a word of the program ROM."""
        return instruction_format(self.registers, self.adders, self.inversion_unit)

    @cached_property
    def control_fields(self) -> dict[str, Field]:
        """Where each control signal is in that word."""
        return control_fields(self.instruction)

    @cached_property
    def datapath(self) -> Datapath:
        """Which port or unit each operation holds in which cycle, for the schedulers."""
        reduce = READ_CYCLES + self.adder_stages
        summed = reduce + self.adder_stages
        add: tuple[tuple[str, int], ...]
        if self.shares_ports:
            factors: tuple[tuple[str, int], ...] = (("port_a", 0), ("port_b", 0))
            add = (*factors, ("adder", READ_CYCLES), ("adder", reduce), ("port_a", summed))
            product_port = "port_b"
        else:
            # Both adders and their three ports move in step, so one resource stands for all.
            factors, add = (("factor_ports", 0),), (("adder", READ_CYCLES),)
            product_port = "product_port"

        def on_factors(latency: int, takes_lane: bool) -> Timing:
            write = READ_CYCLES + latency
            return Timing((*factors, (product_port, write)), write, takes_lane)

        lanes, phases, interleave, latency, _ = self.unit.timing
        return Datapath(
            add=Timing(add, summed),
            multiply=on_factors(latency, takes_lane=True),
            lanes=Lanes(lanes, ceil_div(interleave, phases) * phases, phases),
            invert=on_factors(self.inverter.latency, takes_lane=False) if self.inverter else None,
        )
