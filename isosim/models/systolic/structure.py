"""The components and paths of the systolic core."""

from isosim.models.area import block_rams, dsp_blocks
from isosim.models.image import Image
from isosim.models.module_costs import module_cost
from isosim.models.structure import Component, Structure, Terms
from isosim.models.systolic.machine import SystolicMachine
from isosim.models.words import ceil_div

# Koziel et al. 2018, section 3: a 256-bit carry chain takes about as long as a radix-2^16 element.
_MATCHED_ADDER_BITS, _MATCHED_RADIX_BITS = 256, 16

# Each stage holds two operands. Past the deepest published adder, the further delay is taken to be
# shift-register LUTs, as Yosys makes it.
_STAGES_IN_FLIP_FLOPS = 6

# One LUT selects between four of the deepest block RAMs.
_ROM_WORDS_A_LUT = 4 * 32768


def structure(machine: SystolicMachine, image: Image) -> Structure:
    key_bits = max(port.key_bits for port in image.tasks.values())
    bits, sequencer = machine.register_bits, module_cost("sequencer", key_bits)
    components = (
        Component(
            "register file",
            {"datapath": bits},  # Port A takes either the adder's value or the host's.
            {"datapath": bits * module_cost("register_file_bit", bits).ffs},
            brams=block_rams(machine.registers, bits, true_dual_port=True),
        ),
        _adder(machine),
        *(_array(machine, index) for index in range(machine.arrays)),
        rom("program ROM", len(image.program), machine.instruction.width),
        rom("strategy ROM", len(image.strategy), image.step_format.width),
        Component(
            "controller",
            {"datapath": sequencer.luts + bits},
            {"datapath": sequencer.ffs + machine.instruction.width + bits + key_bits},
        ),
    )
    parameters = {
        "prime_bits": machine.modulus.bit_length(),
        "multipliers": machine.multipliers,
        "radix_bits": machine.radix_bits,
        "adder_block_bits": machine.adder_block_bits,
        "adder_stages": machine.adder_stages,
        "dropped_words": machine.words - machine.reducing_elements,
    }
    return Structure("systolic", components, _paths(machine), parameters)


def rom(name: str, depth: int, width: int) -> Component:
    luts = width * ceil_div(depth, _ROM_WORDS_A_LUT)
    return Component(name, {"datapath": luts}, {}, brams=block_rams(depth, width))


def _adder(machine: SystolicMachine) -> Component:
    bits = machine.adder_stages * machine.adder_chunk_bits
    # A bit's cost levels off with width, so it is not extrapolated.
    stage = module_cost(f"{machine.adder_style}_adder_bit", min(machine.adder_chunk_bits, 768))
    pipeline = module_cost("adder_pipeline_bit", machine.adder_stages)
    delay_luts = pipeline.luts - module_cost("adder_pipeline_bit", 1).luts
    luts = bits * (stage.luts + max(0.0, delay_luts))
    ffs = {"adder": 2 * bits * min(machine.adder_stages, _STAGES_IN_FLIP_FLOPS)}
    return Component("adder", {"datapath": luts}, ffs)


def _array(machine: SystolicMachine, index: int) -> Component:
    radix, whole = machine.radix_bits, machine.reducing_elements
    bare = machine.words - whole
    full, reduced = (module_cost(name, radix) for name in _WORD_CURVES)
    return Component(
        f"array {index}",
        {"array": whole * full.luts + bare * reduced.luts},
        {"array": whole * full.ffs + bare * reduced.ffs},
        dsps=(machine.words + whole) * dsp_blocks(radix, radix),
    )


_WORD_CURVES = ("array_word", "array_word_without_reducer")


def _paths(machine: SystolicMachine) -> dict[str, Terms]:
    radix = machine.radix_bits
    matched = module_cost("array_word", _MATCHED_RADIX_BITS).delay_ns
    adder = module_cost(f"{machine.adder_style}_adder_bit", machine.adder_chunk_bits).delay_ns
    # Operands and results cross the whole core, so wires grow with its side.
    spread = {"spread": (machine.arrays * machine.montgomery_bits) ** 0.5}
    return {
        "multiplier": {
            "cells": module_cost("array_word", radix).delay_ns,
            "between_dsps": dsp_blocks(radix, radix) ** 0.5 - 1,
            **spread,
        },
        "adder": {
            "cells": matched
            * adder
            / module_cost("ripple_adder_bit", _MATCHED_ADDER_BITS).delay_ns,
            **spread,
        },
        "memory": {
            "cells": module_cost("register_file_bit", machine.register_bits).delay_ns,
            **spread,
        },
    }
