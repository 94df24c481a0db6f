"""The components and the path of the FourQ processor.

A core has no parameter but its program, so the logic of a whole core is one fitted term. On the
7 series the terms are fitted to the paper's designs, and on other FPGAs to our Verilog. In cells,
the core is priced from its inventory.
"""

from isosim.machines.fourq.model.encoding import INSTRUCTION
from isosim.machines.fourq.model.inventory import HOST_BUFFER_BITS, inventory
from isosim.machines.fourq.model.machine import FIELD_BITS, LIMB_BITS, REGISTERS, FourQMachine
from isosim.machines.fourq.model.scalar_unit import DIGIT_BITS, DIGITS, SCALAR_BITS, row_tile_bits
from isosim.models.image import Image
from isosim.models.keccak import KeccakUnit
from isosim.models.strategy_rom import strategy_rom
from isosim.models.technologies.inventory import priced
from isosim.models.technologies.roms import rom_blocks
from isosim.models.technologies.structure import COUNTED, Component, Structure
from isosim.models.technologies.technology import Technology
from isosim.models.technologies.xilinx import SERIES_7, Xilinx
from isosim.models.words import ceil_div

RAM_BITS = REGISTERS * FIELD_BITS
"""Those of one core."""


def rom_bits(image: Image) -> int:
    """Those of one core's two ROMs."""
    return len(image.program) * INSTRUCTION.width + strategy_rom(image).bits


def structure(
    machine: FourQMachine, image: Image, technology: Technology, unit: KeccakUnit
) -> Structure:
    """The parts of all the cores, and of what they share."""
    if technology.is_cells:
        parts = [inventory(machine, image, technology), unit.inventory]
        return priced("fourq", parts, technology)._replace(runs=machine.cores)
    cores, block = machine.cores, technology.multiplier
    # The paper's multiplier has 16 blocks: a grid of square tiles, each as wide as the narrow port.
    multiplier_dsps = ceil_div(LIMB_BITS, block.narrow) ** 2 if block else 0
    components = (
        Component("cores", {"core": cores}, {"core": cores}, cores * multiplier_dsps),
        *_memories(cores, image, technology),
        *_shared(machine, image, technology),
        *unit.counted(has_wide_luts=isinstance(technology, Xilinx)),
    )
    # The 128-bit adder sets the clock. Wires grow with the side of the area that the cores cover.
    paths = {"accumulator": {"adder": 1.0, "spread": cores**0.5 - 1}}
    if machine.scalar_unit is None and cores > 1 and technology is not SERIES_7:
        # In our Verilog, a command is decoded and reaches every core's copy of the key in a cycle.
        paths["scalar registers"] = {"key_spread": cores**0.5}
    parameters = {"cores": cores, "ladder_cores": cores * (machine.scalar_unit is None)}
    parameters |= {name: size.value for name, size in unit.inventory.parameters.items()}
    keys = {name: size.key for name, size in unit.inventory.parameters.items()}
    return Structure("fourq", components, paths, parameters, {"ladder_cores": "cores", **keys})


def _memories(cores: int, image: Image, technology: Technology) -> tuple[Component, Component]:
    """The strategy ROM is so short that an FPGA makes it of LUTs."""
    ram = technology.block_rams(REGISTERS, FIELD_BITS, true_dual_port=True)
    rom = rom_blocks(technology, image.program)
    return (
        Component("RAMs", {}, {}, brams=cores * ram, memory_bits=cores * RAM_BITS),
        Component("program ROMs", {}, {}, brams=cores * rom, memory_bits=cores * rom_bits(image)),
    )


def _shared(machine: FourQMachine, image: Image, technology: Technology) -> list[Component]:
    """What brings the scalar to the cores, and in our Verilog the host port."""
    cores, key_bits, is_papers = machine.cores, machine.key_bits(image), technology is SERIES_7
    if machine.scalar_unit is not None:
        dsps = ceil_div(SCALAR_BITS, row_tile_bits(technology)) if technology.multiplier else 0
        terms, digit_bits = {"scalar_unit": 1}, cores * DIGITS * DIGIT_BITS
        digits = Component("scalar unit", terms, terms, dsps, memory_bits=digit_bits)
    elif is_papers:
        digits = Component("scalar registers", {}, {COUNTED: cores * SCALAR_BITS})
    else:
        # A single core reads the host port's key. Several have a copy each.
        copies = cores * key_bits if cores > 1 else 0
        digits = Component("scalar registers", {"key_bits": copies}, {COUNTED: copies})
    if is_papers:
        return [digits]
    # With several cores, a register holds the value that is picked from theirs.
    port_bits = HOST_BUFFER_BITS + key_bits + (FIELD_BITS if cores > 1 else 0)
    return [digits, Component("host port", {}, {COUNTED: port_bits})]
