"""What an export of the systolic core is made from."""

from isosim.models.systolic.encoding import SLOT_REGISTERS, AdderOp, MultiplierOp
from isosim.models.systolic.machine import SystolicMachine
from isosim.rtl.package import Hardware

_MODULES = (
    "isosim_register_file",
    "isosim_address_map",
    "isosim_chunk_adder",
    "isosim_adder",
    "isosim_element",
    "isosim_lane",
    "isosim_array",
    "isosim_multipliers",
)


def hardware(machine: SystolicMachine) -> Hardware:
    variables = {
        "machine": machine,
        "AdderOp": AdderOp,
        "MultiplierOp": MultiplierOp,
        "SLOT_REGISTERS": SLOT_REGISTERS,
    }
    return Hardware(
        __package__,
        _MODULES,
        variables,
        machine.registers,
        machine.register_bits,
        machine.instruction.width,
    )
