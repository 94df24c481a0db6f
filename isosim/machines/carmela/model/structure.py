"""The components and paths of the paper's Carmela, which are those of an AMD device's estimate.

Only the two ROMs depend on the workload.
"""

from math import ceil

from isosim.machines.carmela.model.encoding import LANES, Opcode
from isosim.machines.carmela.model.inventory import program_memories
from isosim.machines.carmela.model.machine import (
    BUS_BITS,
    MAC_RAM_OPERANDS,
    OPERAND_BITS,
    CarmelaMachine,
)
from isosim.models import keccak
from isosim.models.image import Image
from isosim.models.technologies.structure import Component, Structure
from isosim.models.technologies.technology import Technology

# By the MAC's bits: the DSP blocks of Massolino et al. 2020, Table 2, less the ALU's one. No rule
# gives both, as one multiplier is tiled by hand and the other by the tool. Another is a plain grid.
_PUBLISHED_TILES = {128: 56, 256: 161}
_ACCUMULATOR_GUARD_BITS = 32
_MAC_RAM_COPIES = 2


def structure(
    machine: CarmelaMachine, image: Image, technology: Technology, unit: keccak.KeccakUnit
) -> Structure:
    """The paper's design is loadable itself, so the key `loadable` only sizes the two memories."""
    mac_bits = machine.mac_bits
    tiles = _PUBLISHED_TILES.get(mac_bits, technology.multiplier_blocks(mac_bits, mac_bits))
    accumulator_bits = 2 * (mac_bits + 1) + _ACCUMULATOR_GUARD_BITS
    # The compressor takes in every tile's product, and each lane has its own accumulator.
    compressed = {"datapath": tiles * sum(technology.multiplier or ())}
    accumulated = {"datapath": LANES[Opcode.MULTIPLY] * accumulator_bits}
    program, strategy, *_ = program_memories(machine, image).values()
    program_blocks = technology.block_rams(program.depth, program.width)
    strategy_blocks = technology.block_rams(strategy.depth, strategy.width)
    components = (
        Component("multiplier", compressed, compressed, dsps=tiles),
        Component("accumulator", accumulated, accumulated),
        Component("MAC RAM", {}, {}, brams=_mac_ram_blocks(mac_bits, technology)),
        # Its ALU is a DSP block. Its RAM and the MAC's state machine take half a block RAM each.
        Component("control processor", {"control": 1}, {"control": 1}, dsps=1, brams=1),
        Component("program ROM", {}, {}, brams=program_blocks),
        Component("strategy ROM", {}, {}, brams=strategy_blocks),
        *unit.counted(has_wide_luts=True),
    )
    path = {"control": 1, "width": mac_bits / OPERAND_BITS}
    parameters = {"mac_bits": mac_bits, **({"hash_unit": 1} if unit is keccak.SERIAL else {})}
    return Structure("carmela", components, {"MAC": path}, parameters)


def _mac_ram_blocks(mac_bits: int, technology: Technology) -> int:
    """The local bus writes 16 bits at a time, so each such column has blocks of its own."""
    depth = MAC_RAM_OPERANDS * OPERAND_BITS // mac_bits
    column = ceil(technology.block_rams(depth, BUS_BITS, true_dual_port=True))
    return _MAC_RAM_COPIES * (mac_bits // BUS_BITS) * column
