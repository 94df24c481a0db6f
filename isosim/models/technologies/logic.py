"""The primitives that hardware is listed in. They have no price: each technology gives its own."""

import math
from dataclasses import dataclass
from operator import add
from typing import Self

# Below this length, a shift-register LUT with a flip-flop at each end saves nothing.
_SHORTEST_DELAY_LINE = 4


class _Counts:
    """A dataclass of numbers, which are added field by field, or all multiplied by one count.

    It is shared between inventories, and so never changed. Freezing it would make it slow to build.
    """

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(add, vars(self).values(), vars(other).values()))

    def __rmul__(self, count: float) -> Self:
        return type(self)(*[count * amount for amount in vars(self).values()])


@dataclass
class Logic(_Counts):
    """What some Verilog consists of, mostly in bits. It can be added, and multiplied by a count."""

    registers: float = 0
    enables: float = 0
    """Those of the registers that can keep their value. An FPGA's flip-flops do that for free."""
    delays: float = 0
    """Those of the registers that make up so many `delay_lines`, each a plain shift register."""
    delay_lines: float = 0
    selectors: float = 0
    """Two-way selections, and other gates of about that size."""
    further_options: float = 0
    """The inputs of wider selections beyond their first two. Several of them share a LUT."""
    adders: float = 0
    """Of additions that propagate a carry."""
    prefix_nodes: float = 0
    """What those additions need in standard cells, in place of an FPGA's carry chain."""
    compressors: float = 0
    """Full adders that propagate no carry."""
    half_adders: float = 0
    """The places of such a row that have only two inputs."""
    blocks: float = 0
    """Whole multiplier blocks."""
    block_registers: float = 0
    """Registers right before and after a product, which a multiplier block may have inside it."""
    block_adders: float = 0
    """Additions that join the products of neighbouring blocks, which those may have too."""
    controllers: float = 0
    """Whole sequencers, whose small counters are not worth counting bit by bit."""
    ram_luts: float = 0
    """The LUTs that serve as RAM. Their number follows from a rule, and has no fitted price."""

    @staticmethod
    def selection(bits: float, options: int) -> "Logic":
        """So many bits, each of which is one of several."""
        return Logic(selectors=bits * (options > 1), further_options=bits * max(0, options - 2))

    @staticmethod
    def delay(bits: float, cycles: float) -> "Logic":
        """A value that waits for so many cycles, in a register for each."""
        if cycles < _SHORTEST_DELAY_LINE:
            return Logic(registers=bits * cycles)
        return Logic(registers=bits * cycles, delays=bits * cycles, delay_lines=bits)

    @staticmethod
    def additions(bits: float, width: float) -> "Logic":
        """So many bits in all, in additions that are each `width` bits long."""
        return Logic(adders=bits, prefix_nodes=bits * math.log2(width) / 2)

    @staticmethod
    def partial_products(count: float) -> "Logic":
        """AND gates, each half the size of a selector."""
        return Logic(selectors=count / 2)


def held(bits: float) -> Logic:
    """A register with an enable."""
    return Logic(registers=bits, enables=bits)


@dataclass
class Path(_Counts):
    """What a signal passes between two registers. Paths that follow each other are added."""

    gates: float = 0
    """Levels of logic, each about a two-way selection."""
    fanout: float = 0
    """The bits that one signal on the path is sent to."""
    chain_fanout: float = 0
    """The same, where those bits enter one plain addition."""
    span: float = 0
    """The width of a word at whose two ends one flip-flop is read, so that it lies near neither."""
    full_adders: float = 0
    """Levels of a compressor tree."""
    additions: float = 0
    carry_bits: float = 0
    """The length of those additions' carry chains on an FPGA."""
    carry_levels: float = 0
    """The depth of their prefix trees in standard cells."""
    selected_blocks: float = 0
    """Those of a carry-select addition. A short addition passes the carry between them."""
    multipliers: float = 0
    """Multiplier blocks, from their inputs to their product's register."""
    multiplier_outputs: float = 0
    """Products that leave such a block."""
    further_blocks: float = 0
    """The other blocks whose products join this one's, within the cycle."""
    rams: float = 0
    """Block RAMs, from clock to output."""
    ram_inputs: float = 0
    """Signals that end at block RAMs."""
    operands: float = 0
    """Values that come from the register file's output, which lies among those blocks."""
    given_ns: float = 0
    """The whole delay of a path of which only that is known."""

    @staticmethod
    def selection(options: int) -> "Path":
        """A tree of two-way selections."""
        return Path(gates=math.ceil(math.log2(options)))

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
