"""The core on Xilinx devices: Yosys's cost of each module, which a fit scales to the whole."""

import math

from isosim.machines.systolic.model.costs import register_file
from isosim.machines.systolic.model.costs.memories import Rom, roms
from isosim.machines.systolic.model.costs.modules import module_cost
from isosim.machines.systolic.model.costs.register_file import REGISTER_FILE, FileParts
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.units.adder.unit import ADDER_NAMES
from isosim.machines.systolic.units.multiplier.kinds import Parts, spread
from isosim.machines.systolic.units.parts.sums import tester_registers
from isosim.models.image import Image
from isosim.models.sequencer import jump_registers
from isosim.models.technologies.roms import rom_banks
from isosim.models.technologies.structure import COUNTED, Component, Terms
from isosim.models.technologies.technology import Technology
from isosim.models.words import bits_for, ceil_div

# Koziel et al. 2018, section 3: a 256-bit carry chain takes about as long as a radix-2^16 element.
_MATCHED_ADDER_BITS, _MATCHED_RADIX_BITS = 256, 16

# Each stage holds two operands. Past the deepest published adder, the further delay is taken to be
# shift-register LUTs, as Yosys makes it.
_STAGES_IN_FLIP_FLOPS = 6

# Of a modular adder's LUTs for each bit, so many select its operands and its result.
_OPERAND_LUTS = 2

_LUT_INPUTS, _OPTIONS_A_LUT = 6, 4
# The slowest input of a six-input LUT, in the library that Yosys times the modules with.
_LUT_NS = 0.642


def core(machine: SystolicMachine, image: Image, technology: Technology) -> Parts:
    """Everything but the memories' own blocks."""
    key_bits = max(port.key_bits for port in image.tasks.values())
    bits, sequencer = machine.register_bits, module_cost("sequencer", key_bits)
    multipliers = machine.unit.probed(technology)
    file = register_file.parts(machine, technology, len(image.constants))
    jumps = jump_registers(image.step_format)
    components = (
        _register_file(machine, file),
        *(_adder(machine, name) for name in ADDER_NAMES[: machine.wiring.adders]),
        *([_testers(machine)] if machine.tests else []),
        *multipliers.components,
        *([_inverter(machine)] if machine.inversion_unit else []),
        *(_rom(rom, technology) for rom in roms(machine, image)),
        Component(
            "controller",
            {"datapath": sequencer.luts + bits + jumps},
            {"datapath": sequencer.ffs + machine.instruction.width + bits + key_bits + jumps},
        ),
    )
    joining_levels = math.ceil(math.log(rom_banks(technology, len(image.program)), _LUT_INPUTS))
    delays = {
        **_datapath_delays(machine, file),
        # A bank is block RAM with a register right behind it, as the register file is.
        "program ROM": module_cost("register_file_bit", bits).delay_ns,
        # The banks' registers are joined by OR, and a stall acts on the sequencer in that cycle.
        "controller": sequencer.delay_ns + _LUT_NS * joining_levels,
    }
    wires = spread(multipliers.array_bits)
    paths: dict[str, Terms] = {name: {"cells": delay, **wires} for name, delay in delays.items()}
    return Parts(components, {"multiplier": multipliers.path, **paths}, multipliers.parameters)


def _rom(rom: Rom, technology: Technology) -> Component:
    """The LUTs that join its banks. Each bank's output register lies inside its block RAM."""
    banks = rom_banks(technology, len(rom.words))
    return Component(rom.name, {"datapath": rom.width * ceil_div(banks - 1, _LUT_INPUTS - 1)}, {})


def _register_file(machine: SystolicMachine, file: FileParts) -> Component:
    selectors = sum(bits * _selector_luts(options) for bits, options in file.selections)
    comparators = file.comparisons * ceil_div(2 * bits_for(machine.registers - 1), _LUT_INPUTS)
    luts = {"datapath": selectors + comparators, COUNTED: file.ram_luts}
    return Component(
        REGISTER_FILE, luts, {"datapath": file.registers, COUNTED: file.enabled_registers}
    )


def _selector_luts(options: int) -> int:
    return ceil_div(options - 1, _OPTIONS_A_LUT - 1)


def _selection_ns(options: int) -> float:
    return _LUT_NS * math.ceil(math.log(options, _OPTIONS_A_LUT))


def _adder(machine: SystolicMachine, name: str) -> Component:
    bits = machine.adder_stages * machine.adder_chunk_bits
    # A bit's cost levels off with width, so it is not extrapolated.
    stage = module_cost(f"{machine.adder_style}_adder_bit", min(machine.adder_chunk_bits, 768))
    pipeline = module_cost("adder_pipeline_bit", machine.adder_stages)
    delay_luts = pipeline.luts - module_cost("adder_pipeline_bit", 1).luts
    luts = bits * (stage.luts + max(0.0, delay_luts))
    ffs = {"adder": 2 * bits * min(machine.adder_stages, _STAGES_IN_FLIP_FLOPS)}
    return Component(name, {"datapath": luts}, ffs)


def _testers(machine: SystolicMachine) -> Component:
    """Two comparisons with a constant, and a gate on each bit of the operand and of the result."""
    units, bits = len(machine.wiring.adder_units), machine.register_bits
    luts = 2 * bits + 2 * ceil_div(bits, _LUT_INPUTS - 1)
    ffs = tester_registers(bits, machine.adder_stages)
    return Component("testers", {"datapath": units * luts}, {"datapath": units * ffs})


def _inverter(machine: SystolicMachine) -> Component:
    bits = machine.register_bits
    cost = module_cost("inverter_bit", min(bits, 768))
    further_adder = module_cost("fast_adder_bit", min(bits, 768)).luts - _OPERAND_LUTS
    luts = cost.luts + (machine.inverter_adders - 1) * further_adder
    return Component("inverter", {"array": bits * luts}, {"array": bits * cost.ffs})


def _datapath_delays(machine: SystolicMachine, file: FileParts) -> dict[str, float]:
    matched = module_cost("array_word_at_depth_1", _MATCHED_RADIX_BITS).delay_ns
    adder = module_cost(f"{machine.adder_style}_adder_bit", machine.adder_chunk_bits).delay_ns
    adder *= matched / module_cost("ripple_adder_bit", _MATCHED_ADDER_BITS).delay_ns
    memory = _selection_ns(file.late_options + file.bypasses)
    if machine.register_memory == "block":
        memory += module_cost("register_file_bit", machine.register_bits).delay_ns
    # With a latency of 1, no register lies between the two.
    delays = {"adder": adder + (machine.read_latency == 1) * memory, "memory": memory}
    # An address is moved by a short addition. It then selects a word, or is compared with another.
    mapping = module_cost("ripple_adder_bit", bits_for(machine.registers - 1)).delay_ns
    if machine.register_memory != "block":
        delays["address"] = mapping + _LUT_NS + _selection_ns(file.read_options)
    if machine.forwarding and machine.read_latency > 1:
        delays["forwarding"] = mapping + 2 * _LUT_NS + _selection_ns(machine.wiring.write_ports + 1)
    if machine.inversion_unit:
        delays["inverter"] = module_cost("inverter_bit", machine.register_bits).delay_ns
    return delays
