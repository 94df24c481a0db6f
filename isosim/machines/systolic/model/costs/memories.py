"""The block RAMs, or the bits, of the core's three memories."""

from typing import NamedTuple

from isosim.machines.systolic.model.costs import register_file
from isosim.machines.systolic.model.costs.register_file import REGISTER_FILE, Storage
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.models.image import Image
from isosim.models.strategy_rom import strategy_rom
from isosim.models.technologies.roms import rom_blocks
from isosim.models.technologies.technology import Technology


class Rom(NamedTuple):
    """A ROM as the Verilog holds it."""

    name: str
    words: tuple[int, ...]
    width: int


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
    stored[REGISTER_FILE] = register_file.storage(machine, technology)
    return stored
