"""The counted cost model: logic as numbers of bits, of which a fit finds the price of each kind."""

import math
from dataclasses import astuple, dataclass

from isosim.models.technologies.structure import COUNTED, Component, Terms
from isosim.models.technologies.technology import Technology

# The cells of an ECP5 of speed grade 8, from nextpnr's timing reports. Only the wires are fitted.
_FLIP_FLOP_NS = 0.4
_LUT_NS = 0.18
_ADDITION_NS = 0.66  # Into a carry chain and out of it.
_CARRY_BIT_NS = 0.028
_MULTIPLIER_NS = 2.63
_RAM_NS = 4.2


@dataclass(frozen=True)
class Logic:
    """What some Verilog consists of, in bits. It can be added, and multiplied by a count."""

    registers: float = 0
    enables: float = 0
    """Those of the registers that can keep their value. An FPGA's flip-flops do that for free."""
    selectors: float = 0
    """Two-way selections, and other gates of about that size."""
    adders: float = 0
    """Of additions that propagate a carry."""
    prefix_nodes: float = 0
    """What those additions need in standard cells, in place of an FPGA's carry chain."""
    compressors: float = 0
    """Full adders that propagate no carry."""
    controllers: float = 0
    """Whole sequencers, whose small counters are not worth counting bit by bit."""
    ram_luts: float = 0
    """The LUTs that serve as RAM. Their number follows from a rule, and has no fitted price."""

    def __add__(self, other: "Logic") -> "Logic":
        pairs = zip(astuple(self), astuple(other), strict=True)
        return Logic(*(ours + theirs for ours, theirs in pairs))

    def __rmul__(self, count: float) -> "Logic":
        return Logic(*(count * bits for bits in astuple(self)))

    @staticmethod
    def additions(bits: float, width: float) -> "Logic":
        """So many bits in all, in additions that are each `width` bits long."""
        return Logic(adders=bits, prefix_nodes=bits * math.log2(width) / 2)

    @staticmethod
    def sum_of_rows(rows: float, bits: float, width: float) -> "Logic":
        """In standard cells: compressor trees that leave two rows, and their additions."""
        return Logic(compressors=max(0, rows - 2) * bits) + (rows > 1) * Logic.additions(
            bits, width
        )

    @staticmethod
    def partial_products(count: float) -> "Logic":
        """AND gates, each half the size of a selector."""
        return Logic(selectors=count / 2)

    def component(self, name: str, technology: Technology) -> Component:
        """The terms that the technology's fit puts a price on."""
        terms = {
            "selectors": self.selectors,
            "adders": self.adders,
            "full_adders": self.compressors,
            "controllers": self.controllers,
            COUNTED: self.ram_luts,
        }
        if technology.is_cells:
            # A node of a prefix tree is about as large as a selector.
            gates = self.selectors + self.enables + self.prefix_nodes
            terms |= {"registers": self.registers, "selectors": gates}
        return Component(name, terms, {"registers": self.registers})


def held(bits: float) -> Logic:
    """A register with an enable."""
    return Logic(registers=bits, enables=bits)


@dataclass(frozen=True)
class Path:
    """What a signal passes between two registers. Paths that follow each other are added."""

    gates: float = 0
    """Levels of logic. On an FPGA each is a LUT."""
    fanout: float = 0
    """The bits that one signal on the path is sent to."""
    full_adders: float = 0
    """Levels of a compressor tree."""
    additions: float = 0
    carry_bits: float = 0
    """The length of those additions' carry chains on an FPGA."""
    carry_levels: float = 0
    """The depth of their prefix trees in standard cells."""
    multipliers: float = 0
    """Multiplier blocks, from their inputs to their product's register."""
    multiplier_outputs: float = 0
    """Products that leave such a block."""
    rams: float = 0
    """Block RAMs, from clock to output."""
    ram_inputs: float = 0
    """Signals that end at block RAMs."""
    operands: float = 0
    """Values that come from the register file's output, which lies among those blocks."""

    def __add__(self, other: "Path") -> "Path":
        pairs = zip(astuple(self), astuple(other), strict=True)
        return Path(*(ours + theirs for ours, theirs in pairs))

    @staticmethod
    def addition(bits: int) -> "Path":
        """Of two numbers."""
        return Path(additions=1, carry_bits=bits, carry_levels=math.log2(bits))

    @staticmethod
    def adder_tree(terms: int, bits: int) -> "Path":
        """Carry chains in a binary tree. They overlap, so a carry crosses the width only once."""
        return Path(additions=math.ceil(math.log2(terms)), carry_bits=bits)

    @staticmethod
    def compression(terms: int) -> "Path":
        """Full adders that make two numbers of every three, until two are left."""
        levels = 0
        while terms > 2:
            terms, levels = terms - terms // 3, levels + 1
        return Path(full_adders=levels)

    @staticmethod
    def product(rows: int, columns: int) -> "Path":
        """A product that is made of gates."""
        return Path(gates=1) + Path.compression(rows) + Path.addition(rows + columns)

    def terms(self, technology: Technology, core_rams: float) -> Terms:
        """What the technology's fit turns into nanoseconds, in a core of so many block RAMs."""
        if technology.is_cells:
            return {
                "registers": 1,
                "gates": self.gates + 2 * self.additions + self.carry_levels,
                "buffers": math.log(max(1, self.fanout), 4),
                "full_adders": self.full_adders,
            }
        luts = self.gates + self.full_adders
        cells_ns = (
            (_RAM_NS if self.rams else _FLIP_FLOP_NS)
            + _LUT_NS * luts
            + _ADDITION_NS * self.additions
            + _CARRY_BIT_NS * self.carry_bits
            + _MULTIPLIER_NS * self.multipliers
        )
        return {
            COUNTED: cells_ns,
            "wires": luts + self.additions,
            "multiplier_wires": self.multipliers + self.multiplier_outputs,
            "fanout": self.fanout**0.5,
            # The more block RAMs a core has, the further the last one lies from its logic.
            "ram_wires": (self.rams + self.ram_inputs) * core_rams**0.5,
            # An operand is spread along a row of them, and a carry chain gathers it in one place.
            "operand_wires": self.operands * core_rams,
        }
