"""The components and the path of the FourQ processor.

A core has no parameter but its program, so the logic of a whole core is one fitted term.
"""

from isosim.machines.fourq.model.encoding import INSTRUCTION
from isosim.machines.fourq.model.machine import FIELD_BITS, LIMB_BITS, REGISTERS, FourQMachine
from isosim.machines.fourq.model.scalar_unit import ROW_DSPS, SCALAR_BITS
from isosim.models.image import Image
from isosim.models.technologies.structure import COUNTED, Component, Structure
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div


def structure(machine: FourQMachine, image: Image, technology: Technology) -> Structure:
    """The parts of all the cores, and of what they share."""
    cores, block = machine.cores, technology.multiplier
    # The paper's multiplier has 16 blocks: a grid of square tiles, each as wide as the narrow port.
    multiplier_dsps = ceil_div(LIMB_BITS, block.narrow) ** 2 if block else 0
    ram = technology.block_rams(REGISTERS, FIELD_BITS, true_dual_port=True)
    rom = technology.block_rams(len(image.program), INSTRUCTION.width)
    if machine.scalar_unit is None:
        digits = Component("scalar registers", {}, {COUNTED: cores * SCALAR_BITS})
    else:
        digits = Component("scalar unit", {"scalar_unit": 1}, {"scalar_unit": 1}, ROW_DSPS)
    components = (
        Component("cores", {"core": cores}, {"core": cores}, cores * multiplier_dsps),
        Component("RAMs", {}, {}, brams=cores * ram),
        Component("program ROMs", {}, {}, brams=cores * rom),
        digits,
    )
    # The 128-bit adder sets the clock. Wires grow with the side of the area that the cores cover.
    path = {"adder": 1.0, "spread": cores**0.5 - 1}
    parameters = {"cores": cores, "ladder_cores": cores * (machine.scalar_unit is None)}
    return Structure(
        "fourq", components, {"accumulator": path}, parameters, {"ladder_cores": "cores"}
    )
