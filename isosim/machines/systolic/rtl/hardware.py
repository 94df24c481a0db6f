"""What an export of the systolic core is made from."""

from isosim.machines.systolic.model.encoding import SLOT_REGISTERS, AdderOp, MultiplierOp
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.model.multipliers.pipelined import PipelinedMultiplier
from isosim.machines.systolic.model.multipliers.systolic import SystolicArrays
from isosim.machines.systolic.model.tiling import CARRY_SELECT_BITS, block_bits, rom_bank_bits
from isosim.models.technologies.technology import Technology
from isosim.rtl.package import Hardware

_MULTIPLIERS = {
    SystolicArrays: ("arrays.sv.j2", ("tiled_product", "element", "lane", "array", "multipliers")),
    PipelinedMultiplier: (
        "pipelined.sv.j2",
        (
            "dsp_chain",
            "local_flag",
            "digit_multiplier",
            "delay",
            "final_sum",
            "pipelined_multiplier",
        ),
    ),
}
"""The template that instantiates each multiplier, and its modules."""

_BY_ADDERS = {
    1: ("register_memory", "register_file", "adder"),
    2: ("bank_memory", "banked_register_file", "adder_pair"),
}


def hardware(machine: SystolicMachine, technology: Technology) -> Hardware | None:
    """None if the multiplier has no Verilog."""
    unit = machine.unit
    if not isinstance(unit, SystolicArrays | PipelinedMultiplier) or type(unit) not in _MULTIPLIERS:
        return None
    template, multiplier = _MULTIPLIERS[type(unit)]
    modules = (
        *("address_map", "chunk_adder", "adder_stages", "sum"),
        *_BY_ADDERS[machine.adders],
        *(("inverter",) if machine.inversion_unit else ()),
    )
    variables = {
        "machine": machine,
        "technology": technology,
        "multiplier_template": template,
        "tiling": unit.tiling(technology),
        "bank_bits": rom_bank_bits(technology),
        "select_bits": block_bits(technology, CARRY_SELECT_BITS, machine.register_bits + 2),
        "adder_block_bits": block_bits(
            technology, machine.adder_block_bits, machine.adder_chunk_bits
        ),
        "AdderOp": AdderOp,
        "MultiplierOp": MultiplierOp,
        "SLOT_REGISTERS": SLOT_REGISTERS,
    }
    return Hardware(
        __package__,
        (
            *(f"isosim_{name}" for name in modules),
            *(f"multipliers/isosim_{name}" for name in multiplier),
        ),
        variables,
        machine.registers,
        machine.register_bits,
        machine.instruction.width,
    )
