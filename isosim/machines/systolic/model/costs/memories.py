"""The block RAMs, or the bits, of the core's three memories."""

from typing import NamedTuple, TypedDict

from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.model.tiling import rom_blocks
from isosim.models.image import Image
from isosim.models.strategy_rom import strategy_rom
from isosim.models.technologies.technology import Technology

REGISTER_FILE = "register file"

# With two adders, each of two write ports has a bank for each of four read ports.
READ_PORTS, WRITE_PORTS = 4, 2


class Rom(NamedTuple):
    """A ROM as the Verilog holds it."""

    name: str
    words: tuple[int, ...]
    width: int


class Storage(TypedDict, total=False):
    """Those fields of a `Component` that count memory."""

    brams: float
    memory_bits: int


def roms(machine: SystolicMachine, image: Image) -> tuple[Rom, Rom]:
    """The program ROM and the strategy ROM."""
    strategy = strategy_rom(image)
    return (
        Rom("program ROM", tuple(image.program), machine.instruction.width),
        Rom("strategy ROM", strategy.words, strategy.format.width),
    )


def memories(machine: SystolicMachine, image: Image, technology: Technology) -> dict[str, Storage]:
    """By the name of each memory's component."""
    stored = {
        rom.name: Storage(
            brams=rom_blocks(technology, rom.words),
            memory_bits=len(rom.words) * rom.width,
        )
        for rom in roms(machine, image)
    }
    depth, bits = machine.registers, machine.register_bits
    copies = 1 if machine.shares_ports else READ_PORTS * WRITE_PORTS
    blocks = technology.block_rams(depth, bits, true_dual_port=machine.shares_ports)
    stored[REGISTER_FILE] = Storage(brams=copies * blocks, memory_bits=copies * depth * bits)
    return stored
