"""What an export of Carmela is made from."""

from isosim.machines.carmela.model import encoding
from isosim.machines.carmela.model.machine import REGISTERS, CarmelaMachine
from isosim.machines.carmela.model.needs import batch_opcodes, pointer_bits
from isosim.machines.carmela.model.passes import PassTable
from isosim.machines.carmela.model.tiling import tile_of
from isosim.models.image import Image
from isosim.models.technologies.technology import Technology
from isosim.rtl.package import Hardware

_MODULES = (
    *("control_processor", "mac_lanes", "mac_memory", "mac_ram"),
    *("compressor", "mac_multiplier", "mac_accumulator", "mac"),
)


def hardware(
    machine: CarmelaMachine, image: Image, technology: Technology, hashes: bool
) -> Hardware | None:
    """None if the tasks' digits differ in width, as the sequencer is built for one."""
    if image.digit_bits is None:
        return None
    variables = {
        "machine": machine,
        "passes": PassTable(machine, batch_opcodes(image)),
        "pointer_bits": pointer_bits(image),
        "tile": tile_of(technology),
        "REGISTERS": REGISTERS,
        "encoding": encoding,
    }
    modules = _MODULES if image.flag_register is None else (*_MODULES, "mac_flag")
    return Hardware(
        package=__package__,
        modules=tuple(f"isosim_{name}" for name in modules),
        variables=variables,
        registers=REGISTERS,
        register_bits=machine.montgomery_bits,
        instruction_bits=encoding.LANE.width,
        hashes=hashes,
        digit_bits=image.digit_bits,
    )
