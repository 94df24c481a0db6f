"""What an export of the systolic core is made from."""

from isosim.machines.systolic.model.encoding import SLOT_REGISTERS, AdderOp, MultiplierOp
from isosim.machines.systolic.model.machine import CARRY_SELECT_BITS, SystolicMachine
from isosim.machines.systolic.model.multipliers.pipelined import PipelinedMultiplier
from isosim.machines.systolic.model.multipliers.systolic import SystolicArrays
from isosim.models.technologies.technology import Technology
from isosim.rtl.package import Hardware

_MULTIPLIERS = {
    SystolicArrays: ("arrays.sv.j2", ("element", "lane", "array", "multipliers")),
    PipelinedMultiplier: (
        "pipelined.sv.j2",
        ("dsp_chain", "digit_multiplier", "delay", "final_sum", "pipelined_multiplier"),
    ),
}
"""The template that instantiates each multiplier, and its modules."""

_BY_ADDERS = {1: ("register_file", "adder"), 2: ("banked_register_file", "adder_pair")}


def hardware(machine: SystolicMachine, technology: Technology) -> Hardware | None:
    """None if the multiplier has no Verilog."""
    if type(machine.unit) not in _MULTIPLIERS:
        return None
    template, multiplier = _MULTIPLIERS[type(machine.unit)]
    modules = (
        *("address_map", "chunk_adder", "adder_stages"),
        *_BY_ADDERS[machine.adders],
        *multiplier,
        *(("inverter",) if machine.inversion_unit else ()),
    )
    variables = {
        "machine": machine,
        "technology": technology,
        "multiplier_template": template,
        "CARRY_SELECT_BITS": CARRY_SELECT_BITS,
        "AdderOp": AdderOp,
        "MultiplierOp": MultiplierOp,
        "SLOT_REGISTERS": SLOT_REGISTERS,
    }
    return Hardware(
        __package__,
        tuple(f"isosim_{name}" for name in modules),
        variables,
        machine.registers,
        machine.register_bits,
        machine.instruction.width,
    )
