"""What an export of the systolic core is made from."""

from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.model.wiring import READ_PORTS
from isosim.machines.systolic.rtl.trials import trials
from isosim.machines.systolic.units.own_verilog import own_files
from isosim.models.sequencer import SLOT_REGISTERS
from isosim.models.technologies.technology import Technology
from isosim.rtl.package import Hardware
from isosim.simulator.residues import Residues

_REGISTER_FILE = (
    *("address_map", "selector", "bank_memory", "bank_port"),
    *("copied_storage", "banked_storage", "flip_flop_storage", "read_pipeline", "register_file"),
)


def hardware(machine: SystolicMachine, technology: Technology) -> Hardware | None:
    """None if one of its units has no Verilog."""
    units = machine.wiring.units
    instances = [verilog for unit in units if (verilog := unit.verilog(technology))]
    if len(instances) < len(units):
        return None
    modules = [f"isosim_{name}" for name in _REGISTER_FILE]
    modules += ["isosim_early_writer_table" if technology.gates_clocks else "isosim_writer_table"]
    modules += ["isosim_host_access"] if machine.arithmetic.guard_bits else []
    modules += (module for verilog in instances for module in verilog.modules)
    residues = Residues(machine.modulus, *machine.unit.reduction)
    own = [
        (unit, verilog.own_module, trials(unit.opcodes, machine.modulus, residues))
        for unit, verilog in zip(units, instances, strict=True)
        if verilog.own_module
    ]
    variables = {
        "machine": machine,
        "instances": instances,
        "own_trials": own,
        "register_memory": machine.register_memory_on(technology),
        "READ_PORTS": READ_PORTS,
        "SLOT_REGISTERS": SLOT_REGISTERS,
    }
    return Hardware(
        package=__package__,
        modules=tuple(dict.fromkeys(modules)),
        variables=variables,
        registers=machine.arithmetic.parts * machine.words,
        register_bits=machine.register_bits,
        instruction_bits=machine.instruction.width,
        register_banks=machine.register_banks * machine.arithmetic.parts,
        parts=tuple(verilog.package for verilog in instances),
        own_modules=own_files(module for _, module, _ in own),
        checks="checks.svh.j2" if own else None,
        has_wide_outputs=machine.unit.reduction.folds > 0,
    )
