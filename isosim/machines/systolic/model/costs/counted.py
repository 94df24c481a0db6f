"""The core on an ECP5 and in standard cells: its Verilog's bits, counted module by module."""

import math

from isosim.machines.systolic.model.costs.adders import chunk_adder, chunk_path, stages
from isosim.machines.systolic.model.costs.memories import (
    READ_PORTS,
    REGISTER_FILE,
    WRITE_PORTS,
    Rom,
    memories,
    roms,
)
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.model.multiplier import Parts
from isosim.machines.systolic.model.tiling import CARRY_SELECT_BITS, block_bits, rom_banks
from isosim.models.image import Image
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.technology import Technology
from isosim.models.words import bits_for, ceil_div

_HOST_WORD_BITS = 32
# Those of isosim_sequencer's counters and state, which vary little from core to core.
_SEQUENCER_REGISTERS = 150
# One LUT4 is the OR of four banks' words.
_BANKS_A_GATE = 4


def core(machine: SystolicMachine, image: Image, technology: Technology) -> Parts:
    """Everything but the memories' own blocks. It has no paths if the multiplier is unknown."""
    logic = {REGISTER_FILE: _register_file(machine), "adder": _adder(machine, technology)}
    if machine.adders > 1:
        logic["second adder"] = logic["adder"]
    if machine.inversion_unit:
        logic["inverter"] = _inverter(machine, technology)
    logic |= {rom.name: _rom(rom, technology) for rom in roms(machine, image)}
    logic["controller"] = _controller(machine, image)
    components = tuple(bits.component(name, technology) for name, bits in logic.items())
    multipliers = machine.unit.counted(technology)
    if multipliers is None:
        return Parts(components, {}, {})
    components += multipliers.components
    paths = {**multipliers.paths, **_paths(machine, image, technology)}
    rams = sum(memory["brams"] for memory in memories(machine, image, technology).values())
    return Parts(
        components,
        {name: path.terms(technology, rams) for name, path in paths.items()},
        multipliers.parameters,
    )


def _register_file(machine: SystolicMachine) -> Logic:
    bits = machine.register_bits
    host = Logic(selectors=bits)  # The adder's write port takes either its value or the host's.
    if machine.shares_ports:
        return host + Logic(registers=2 * bits)
    # Each write port has a table of marks, which each read port and the other write port read.
    marks = WRITE_PORTS * (held(machine.registers) + Logic(selectors=machine.registers))
    return host + marks + READ_PORTS * (held(bits) + Logic(selectors=bits))


def _adder(machine: SystolicMachine, technology: Technology) -> Logic:
    chunk = machine.adder_chunk_bits
    block = block_bits(technology, machine.adder_block_bits, chunk)
    bits = machine.adder_stages * chunk
    # Each operand is selected, and so is the result: the left operand, or the sum.
    selectors = Logic(selectors=(3 if machine.adders == 1 else 1) * bits)
    return selectors + stages(machine.adder_stages, chunk, block, keeps_left=True)


def _inverter(machine: SystolicMachine, technology: Technology) -> Logic:
    """Four numbers, each loaded from two or three sources, and one adder with its operands."""
    bits = machine.register_bits + 2
    adder = chunk_adder(bits, block_bits(technology, CARRY_SELECT_BITS, bits))
    return adder + 4 * held(bits) + Logic(selectors=9 * bits)


def _rom(rom: Rom, technology: Technology) -> Logic:
    banks = rom_banks(technology, len(rom.words))
    joining = Logic(selectors=rom.width * ceil_div(banks - 1, _BANKS_A_GATE - 1))
    return banks * held(rom.width) + joining


def _controller(machine: SystolicMachine, image: Image) -> Logic:
    """The sequencer, the decode register, and the host port with its buffer and its key."""
    key_bits = max(1, *(port.key_bits for port in image.tasks.values()))
    buffer, key = (
        _HOST_WORD_BITS * ceil_div(bits, _HOST_WORD_BITS)
        for bits in (machine.register_bits, key_bits)
    )
    sequencer = Logic(registers=_SEQUENCER_REGISTERS + machine.instruction.width, controllers=1)
    return sequencer + held(buffer + key) + Logic(selectors=buffer + key_bits)


def _paths(machine: SystolicMachine, image: Image, technology: Technology) -> dict[str, Path]:
    bits, chunk = machine.register_bits, machine.adder_chunk_bits
    banks = rom_banks(technology, len(image.program))
    address_bits, address_loads = bits_for(machine.registers), 0 if technology.is_cells else bits
    block = block_bits(technology, machine.adder_block_bits, chunk)
    # Two flags select and negate every bit of the first chunk's operands. On one long carry chain
    # only the lowest bits are in a hurry, and the placer puts the flags beside those.
    urgent_bits = 2 * chunk if technology.is_cells or block < chunk else 0
    paths = {
        "adder": Path(gates=2, fanout=urgent_bits, operands=1) + chunk_path(chunk, block),
        "memory": Path(rams=1),
        # The key's bit and the queue's slot move an address, which then goes to every block.
        "address": Path(gates=2)
        + Path.addition(address_bits)
        + Path(fanout=address_loads, ram_inputs=1),
        "program ROM": Path(rams=1),
        # The banks' registers are joined by OR, and a stall acts on the sequencer in that cycle.
        "controller": Path(gates=2 + math.ceil(math.log(banks, _BANKS_A_GATE))),
    }
    if machine.inversion_unit:
        block = block_bits(technology, CARRY_SELECT_BITS, bits + 2)
        paths["inverter"] = Path(gates=4, fanout=bits) + chunk_path(bits + 2, block)
    return paths
