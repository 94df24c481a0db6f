"""The area of the published coprocessor with its host, which is fitted to Jao's slides (2018)."""

from isosim.machines.word_serial.model.machine import WordSerialMachine
from isosim.machines.word_serial.model.storage import ram
from isosim.models.image import Image
from isosim.models.technologies.structure import Component, Structure
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div

# "Size comparison": the host with its memories, and no coprocessor.
_HOST_DSPS, _HOST_BRAMS = 1, 33.5


def is_published(machine: WordSerialMachine, technology: Technology) -> bool:
    """Whether the design stands for that coprocessor, which is known on Xilinx's FPGAs alone."""
    is_ours = machine.has_one_port or machine.arithmetic.guard_bits or machine.capacity
    return machine.is_paced and not is_ours and technology.flow == "xilinx"


def published_structure(
    machine: WordSerialMachine, image: Image, technology: Technology
) -> Structure:
    """The host, and a datapath with a RAM of two ports."""
    bits, block = machine.word_bits, technology.multiplier
    components = (
        Component("host and control", {"fixed": 1}, {"fixed": 1}, _HOST_DSPS, _HOST_BRAMS),
        Component(
            "datapath",
            {"bit": bits},
            {"bit": bits},
            # Square tiles, as the published 64-bit design has 16 blocks where 12 could do.
            dsps=ceil_div(bits, block.narrow) ** 2 if block else 0,
            brams=technology.block_rams(ram(machine, image).depth, bits, true_dual_port=True),
        ),
    )
    return Structure("word-serial", components, {}, {"word_bits": bits})
