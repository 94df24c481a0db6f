"""The components and paths of the systolic core."""

from isosim.machines.systolic.model.costs import module_cost
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.model.multiplier import MultiplierStructure, spread
from isosim.models.image import Image
from isosim.models.technologies.structure import Component, Structure, Terms
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div

# Koziel et al. 2018, section 3: a 256-bit carry chain takes about as long as a radix-2^16 element.
_MATCHED_ADDER_BITS, _MATCHED_RADIX_BITS = 256, 16

# Each stage holds two operands. Past the deepest published adder, the further delay is taken to be
# shift-register LUTs, as Yosys makes it.
_STAGES_IN_FLIP_FLOPS = 6

# With two adders, each of two write ports has a bank for each of four read ports.
_BANKS = 8

# One LUT selects between four of the deepest block RAMs.
_ROM_WORDS_A_LUT = 4 * 32768


_KEYS = {
    "prime_bits": "prime",
    "adder_block_bits": "adder_bits",
    "adder_stages": "adder_bits",
    "dropped_words": "zero_words",
    "pipeline_stages": "multiplier",
    "multipliers_by_figures": "multiplier",
    "inverters": "inversion_unit",
}
"""The design key behind each parameter of the fit."""


def structure(machine: SystolicMachine, image: Image, technology: Technology) -> Structure:
    key_bits = max(port.key_bits for port in image.tasks.values())
    bits, sequencer = machine.register_bits, module_cost("sequencer", key_bits)
    multipliers = machine.unit.structure(technology)
    components = (
        _register_file(machine, technology),
        *(_adder(machine, name) for name in ("adder", "second adder")[: machine.adders]),
        *multipliers.components,
        *([_inverter(machine)] if machine.inversion_unit else []),
        rom("program ROM", len(image.program), machine.instruction.width, technology),
        rom("strategy ROM", len(image.strategy), image.step_format.width, technology),
        Component(
            "controller",
            {"datapath": sequencer.luts + bits},
            {"datapath": sequencer.ffs + machine.instruction.width + bits + key_bits},
        ),
    )
    parameters = {
        "prime_bits": machine.modulus.bit_length(),
        "adder_block_bits": machine.adder_block_bits,
        "adder_stages": machine.adder_stages,
        **multipliers.parameters,
        # No fitted design has these, so to name them marks the estimate as extrapolated.
        **({"adders": machine.adders} if machine.adders > 1 else {}),
        **({"inverters": 1} if machine.inversion_unit else {}),
    }
    return Structure("systolic", components, _paths(machine, multipliers), parameters, _KEYS)


def rom(name: str, depth: int, width: int, technology: Technology) -> Component:
    luts = width * ceil_div(depth, _ROM_WORDS_A_LUT)
    return Component(name, {"datapath": luts}, {}, brams=technology.block_rams(depth, width))


def _register_file(machine: SystolicMachine, technology: Technology) -> Component:
    bits, depth = machine.register_bits, machine.registers
    host = bits  # The adder's write port takes either its value or the host's.
    if machine.shares_ports:
        ffs = {"datapath": bits * module_cost("register_file_bit", bits).ffs}
        brams = technology.block_rams(depth, bits, true_dual_port=True)
        return Component("register file", {"datapath": host}, ffs, brams=brams)
    banked = module_cost("banked_register_file", bits)
    luts, brams = {"datapath": host + banked.luts}, _BANKS * technology.block_rams(depth, bits)
    return Component("register file", luts, {"datapath": banked.ffs}, brams=brams)


def _adder(machine: SystolicMachine, name: str) -> Component:
    bits = machine.adder_stages * machine.adder_chunk_bits
    # A bit's cost levels off with width, so it is not extrapolated.
    stage = module_cost(f"{machine.adder_style}_adder_bit", min(machine.adder_chunk_bits, 768))
    pipeline = module_cost("adder_pipeline_bit", machine.adder_stages)
    delay_luts = pipeline.luts - module_cost("adder_pipeline_bit", 1).luts
    luts = bits * (stage.luts + max(0.0, delay_luts))
    ffs = {"adder": 2 * bits * min(machine.adder_stages, _STAGES_IN_FLIP_FLOPS)}
    return Component(name, {"datapath": luts}, ffs)


def _inverter(machine: SystolicMachine) -> Component:
    bits = machine.register_bits
    cost = module_cost("inverter_bit", min(bits, 768))
    # The products' write port takes either a product or the inverse.
    return Component("inverter", {"array": bits * (cost.luts + 1)}, {"array": bits * cost.ffs})


def _paths(machine: SystolicMachine, multipliers: MultiplierStructure) -> dict[str, Terms]:
    matched = module_cost("array_word", _MATCHED_RADIX_BITS).delay_ns
    adder = module_cost(f"{machine.adder_style}_adder_bit", machine.adder_chunk_bits).delay_ns
    memory = "register_file_bit" if machine.shares_ports else "banked_register_file"
    cells = {
        "adder": matched * adder / module_cost("ripple_adder_bit", _MATCHED_ADDER_BITS).delay_ns,
        "memory": module_cost(memory, machine.register_bits).delay_ns,
    }
    if machine.inversion_unit:
        cells["inverter"] = module_cost("inverter_bit", machine.register_bits).delay_ns
    wires = spread(multipliers.array_bits)
    others = {name: {"cells": delay, **wires} for name, delay in cells.items()}
    return {"multiplier": multipliers.path, **others}
