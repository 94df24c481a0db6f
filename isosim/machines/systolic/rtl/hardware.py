"""What an export of the systolic core is made from."""

from dataclasses import replace

from isosim.machines.systolic.model.encoding import MultiplierOp
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.rtl import own_multiplier, signals
from isosim.machines.systolic.units.multiplier.kinds import Copies
from isosim.machines.systolic.units.multiplier.pipelined.kind import PipelinedMultiplier
from isosim.machines.systolic.units.multiplier.systolic.kind import SystolicArrays
from isosim.machines.systolic.units.parts.tiling import CARRY_SELECT_BITS, block_bits
from isosim.models.sequencer import SLOT_REGISTERS
from isosim.models.technologies.roms import rom_bank_bits
from isosim.models.technologies.technology import Technology
from isosim.rtl.package import Hardware

_REGISTER_FILE = (
    *("address_map", "selector", "bank_memory", "writer_table", "bank_port"),
    *("copied_storage", "banked_storage", "flip_flop_storage", "read_pipeline", "register_file"),
)
_ARRAYS = "tiled_product", "quotient", "element", "lane", "array", "multipliers"
_ROUNDS = "dsp_chain", "karatsuba", "local_flag", "digit_multiplier", "delay", "final_sum"


def hardware(machine: SystolicMachine, technology: Technology) -> Hardware | None:
    """None if the multiplier has no Verilog."""
    unit = machine.unit
    if type(unit) is SystolicArrays:
        tiling = unit.tiling(technology)
        return _core(machine, technology, "arrays", _ARRAYS, tiling=tiling)
    if type(unit) is PipelinedMultiplier:
        top = "pipelined_multiplier" if unit.feeds_back else "general_multiplier"
        tiling = unit.tiling(technology)
        return _core(machine, technology, "pipelined", (*_ROUNDS, top), tiling=tiling)
    if type(unit) is Copies and unit.figures.verilog:
        core = _core(machine, technology, "copies", ("turns",), trials=own_multiplier.trials(unit))
        modules = {str(unit.figures.module): own_multiplier.verilog_text(unit.figures)}
        return replace(core, own_modules=modules, checks_units=True)
    return None


def _core(
    machine: SystolicMachine,
    technology: Technology,
    multiplier_template: str,
    multiplier_modules: tuple[str, ...],
    **multiplier_variables: object,
) -> Hardware:
    adders = {"adder_pair" if unit.is_pair else "adder" for unit in machine.wiring.adder_units}
    units = "chunk_adder", "adder_stages", "sum", *sorted(adders), *["tester"] * machine.tests
    modules = (
        *(f"isosim_{name}" for name in _REGISTER_FILE),
        *(f"isosim_{name}" for name in (*units, *["inverter"] * machine.inversion_unit)),
        *(f"isosim_{name}" for name in multiplier_modules),
    )
    chunk_bits = machine.adder_chunk_bits
    variables = {
        "machine": machine,
        "technology": technology,
        "decode": signals.decode(machine),
        "operands": signals.operands(machine),
        "file_ports": signals.file_ports(machine),
        "collects": signals.collects(machine),
        "counts_lanes": machine.unit.timing.lanes > 1,
        "register_memory": machine.register_memory_on(technology),
        "bank_bits": rom_bank_bits(technology),
        "select_bits": block_bits(technology, CARRY_SELECT_BITS, machine.register_bits + 2),
        "adder_block_bits": block_bits(technology, machine.adder_block_bits, chunk_bits),
        "MultiplierOp": MultiplierOp,
        "SLOT_REGISTERS": SLOT_REGISTERS,
        "multiplier_template": f"{multiplier_template}.sv.j2",
        **multiplier_variables,
    }
    return Hardware(
        package=__package__,
        modules=modules,
        variables=variables,
        registers=machine.registers,
        register_bits=machine.register_bits,
        instruction_bits=machine.instruction.width,
        register_banks=machine.register_banks,
    )
