"""The parameters of the systolic core, and the timing that follows from them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from isosim.errors import InfeasibleError
from isosim.machines.systolic.model import encoding, reservations
from isosim.machines.systolic.model.wiring import Ports, Wiring
from isosim.machines.systolic.units.adder.unit import Adder
from isosim.machines.systolic.units.inverter.unit import Inverter
from isosim.machines.systolic.units.lazy_adder.unit import LazyAdder
from isosim.machines.systolic.units.multiplier.copies.figures import MultiplierFigures
from isosim.machines.systolic.units.multiplier.kinds import CONTEXT, KEYS, build_multiplier
from isosim.machines.systolic.units.multiplier.unit import Multiplier
from isosim.machines.systolic.units.own.unit import own_units
from isosim.machines.systolic.units.squarer import Squarer
from isosim.machines.systolic.units.unit import Command, Unit
from isosim.models.arithmetic import Arithmetic
from isosim.models.keccak import HashUnit
from isosim.models.opcodes import Opcode, width
from isosim.models.sequencer import JUMP_CYCLES, SequencerTiming
from isosim.models.technologies.technology import Technology
from isosim.models.timing import Datapath
from isosim.models.words import Field, WordFormat, ceil_div

MAX_REGISTERS = 16384
RegisterMemory: TypeAlias = Literal["block", "lut", "flip-flops"]
Word: TypeAlias = Literal["fp", "fp2"]

# Half of them are for a variable, and half for a Hadamard transform of sums.
_USUAL_GUARD_BITS = 6

# No stall outlasts 2^25 cycles, however wide the word is.
_MAX_STALL_BITS = 25

# One cycle each: filling the decode register, reading the strategy ROM, reading the program ROM.
SEQUENCER = SequencerTiming(task=1, step=1, call=1, jump=JUMP_CYCLES)


@dataclass(frozen=True)
class SystolicMachine:
    """A register file, adders, multipliers, and perhaps further units.

    The defaults are the paper's core, whose registers hold Montgomery residues below 2p.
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
    squarer_interval: int | None = None
    word: Word = "fp"
    guard_bits: int | None = None
    """None stands for `auto`. `arithmetic` has those that are built."""
    sums_of_products: bool = False
    pipelines: int = 1
    units: tuple[str, ...] = ()
    """The plug-ins that describe the user's own."""
    read_ports: int | None = None
    write_ports: int | None = None
    """As the user gave them, with None for `auto`. `wiring` has the ports that are built."""
    read_latency: int = 2
    forwarding: bool = False
    """Whether a read also sees the writes of the cycles in which it is under way."""
    register_memory: RegisterMemory = "block"
    register_banks: int = 1
    """Register r is in bank r modulo this. A bank has two read ports and one write port."""
    hash_unit: HashUnit = "parallel"
    """The form of the Keccak unit, which is only built if the workload hashes."""
    tests: bool = False
    """Whether the workload tests values. It is no design key: the testers are built if so."""
    tests_parity: bool = False
    """Whether one test is of parity, for which the multiplier must bring a value to at most p."""

    unit: Multiplier = field(init=False, repr=False, compare=False)
    """What `multiplier` and its keys describe."""

    def __post_init__(self) -> None:
        keys = {name: getattr(self, name) for name in (*KEYS, *CONTEXT)}
        unit = build_multiplier(self.multiplier, self.modulus, keys, self.multipliers)
        object.__setattr__(self, "unit", unit)
        if self.register_banks > 1 and self.registers < 2 * self.register_banks:
            raise InfeasibleError("registers: each bank needs at least two; try `registers: auto`")
        if self.instruction.width > encoding.MAX_WORD_BITS:
            raise InfeasibleError(
                f"registers: at most {self.most_registers} with these ports, so that all their "
                f"addresses fit a {encoding.MAX_WORD_BITS}-bit instruction"
            )

    @cached_property
    def arithmetic(self) -> Arithmetic:
        """What its registers hold. Two pipelines each make a sum of products for one half."""
        parts = 2 if self.word == "fp2" else 1
        usual = _USUAL_GUARD_BITS if parts == 2 else 0
        guard_bits = usual if self.guard_bits is None else self.guard_bits
        return Arithmetic(guard_bits, parts, self.sums_of_products or self.pipelines == 2)

    @cached_property
    def wiring(self) -> Wiring:
        """The units and the ports that are built."""
        # An adder that never reduces starts a sum in every cycle, as a pair of the others does.
        each = 2 if self.arithmetic.guard_bits else 1
        ports = Ports.of(each * self.adders, self.read_ports, self.write_ports, self.register_banks)
        built = self.adder_bits, self.adder_style == "fast", self.tests, ports.adders // each
        adders = (
            LazyAdder(self.modulus, *built, number, arithmetic=self.arithmetic)
            if self.arithmetic.guard_bits
            else Adder(self.modulus, *built, number)
            for number in range(ceil_div(ports.adders, 2))
        )
        ports = ports._replace(adders=ports.adders // each)
        return Wiring((*adders, self.unit, *self.further_units()), *ports)

    def further_units(self) -> Iterator[Unit]:
        """Those that keys add to the paper's core. A new one goes last, so that words stay."""
        if self.inversion_unit:
            yield Inverter(
                self.modulus, self.montgomery_bits, self.inverter_adders, self.arithmetic
            )
        if interval := self.squarer_interval:
            yield Squarer(self.modulus, self.montgomery_bits, interval, self.multiplier_depth)
        yield from own_units(self.units, self.modulus, self.unit.reduction)

    def register_memory_on(self, technology: Technology) -> RegisterMemory:
        """Standard cells have no LUTs, so flip-flops stand in for them."""
        lacks_luts = self.register_memory == "lut" and technology.lut_ram is None
        return "flip-flops" if lacks_luts else self.register_memory

    @property
    def most_registers(self) -> int:
        """The deepest register file whose addresses fit an instruction."""
        registers = MAX_REGISTERS
        while self._instruction(registers).width > encoding.MAX_WORD_BITS:
            registers //= 2
        return registers

    def start_delay(self, place: int, opcode: Opcode | None = None) -> int:
        """From an operation's first read to the start of the unit at this place in the wiring.

        Without an opcode it is that of the unit's first, which has the fewest operands.
        """
        connection = self.wiring.connections[place]
        return connection.read_span(opcode or connection.unit.opcodes[0]) + self.read_latency

    def lane_hold(self, place: int) -> int:
        """From that unit's start to the earliest last cycle of its routine.

        The next routine expects free lanes by the time that it is called and has read its operands.
        """
        until_next_start = 1 + SEQUENCER.call + self.start_delay(place)
        return max(0, self.wiring.units[place].timing.interval - until_next_start)

    @property
    def register_bits(self) -> int:
        """The width of one register. A word of GF(p²) has two."""
        return width(self.arithmetic.register_bound, self.modulus)

    @property
    def sequencer(self) -> SequencerTiming:
        """A core with guard bits has a second decode register, which takes a cycle to fill."""
        return SEQUENCER._replace(task=2) if self.arithmetic.guard_bits else SEQUENCER

    @property
    def word_bits(self) -> int:
        """The width of the register file."""
        return self.arithmetic.parts * self.register_bits

    @property
    def words(self) -> int:
        """The depth of the register file."""
        return self.registers // self.arithmetic.parts

    @property
    def montgomery_bits(self) -> int:
        """Residues are scaled by R = 2^montgomery_bits."""
        return self.unit.montgomery_bits

    @property
    def stall_bits(self) -> int:
        """The width of the controller's counter of idle cycles."""
        return min(self.instruction.width - 1, _MAX_STALL_BITS)

    @cached_property
    def instruction(self) -> WordFormat:
        """The fields of a word of the program ROM."""
        return self._instruction(self.registers)

    def _instruction(self, registers: int) -> WordFormat:
        """A core that keeps the paper's adders keeps its addresses of at least 8 bits too."""
        least = 1 if self.arithmetic.guard_bits else encoding.MIN_ADDRESS_BITS
        return encoding.instruction_format(self.wiring, registers // self.arithmetic.parts, least)

    @cached_property
    def control_fields(self) -> dict[str, Field]:
        """Where each control signal is in that word."""
        return encoding.control_fields(self.wiring, self.instruction)

    @cached_property
    def codes(self) -> dict[str, dict[str, int]]:
        """For each field of a unit, the number of each of its codes."""
        return encoding.codes(self.wiring)

    def bits_of(self, command: Command) -> int:
        """The word that has this command and nothing else."""
        return self.codes[command.field][command.code] << self.control_fields[command.field].offset

    @cached_property
    def datapath(self) -> Datapath:
        """Which port or unit each operation holds in which cycle, for the schedulers."""
        return reservations.datapath(self.wiring, self.read_latency, self.forwarding)
