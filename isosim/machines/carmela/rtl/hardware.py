"""What an export of Carmela is made from."""

from isosim.machines.carmela.model import encoding
from isosim.machines.carmela.model.job import FLUSH_CYCLES, job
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
        "passes": PassTable(machine, batch_opcodes(machine, image)),
        "pointer_bits": pointer_bits(machine, image),
        "tile": tile_of(technology),
        "REGISTERS": REGISTERS,
        "encoding": encoding,
    }
    capacity = machine.capacity
    jumps = capacity or image.flag_register is not None
    modules = (*_MODULES, "mac_flag") if jumps else _MODULES
    return Hardware(
        package=__package__,
        modules=tuple(f"isosim_{name}" for name in modules),
        variables=variables,
        registers=machine.core_rows,
        register_bits=machine.core_bits,
        instruction_bits=encoding.LANE.width,
        hashes=hashes,
        digit_bits=image.digit_bits,
        key_bits=capacity and capacity.key_bits,
        job=job(machine, image),
        flush_cycles=FLUSH_CYCLES if capacity else 0,
    )
