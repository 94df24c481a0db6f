"""The core on an ECP5 and in standard cells: its Verilog's bits, counted module by module."""

import math
from dataclasses import replace

from isosim.machines.systolic.model.costs import register_file
from isosim.machines.systolic.model.costs.memories import Rom, memories, roms
from isosim.machines.systolic.model.costs.register_file import REGISTER_FILE, FileParts
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.units.adder.unit import ADDER_NAMES
from isosim.machines.systolic.units.multiplier.kinds import Parts
from isosim.machines.systolic.units.parts.sums import (
    chunk_adder,
    chunk_path,
    stages,
    tester_registers,
)
from isosim.machines.systolic.units.parts.tiling import CARRY_SELECT_BITS, block_bits
from isosim.models.image import Image
from isosim.models.sequencer import jump_registers
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.roms import rom_banks
from isosim.models.technologies.technology import Technology
from isosim.models.words import bits_for, ceil_div

_HOST_WORD_BITS = 32
# Those of isosim_sequencer's counters and state, which vary little from core to core.
_SEQUENCER_REGISTERS = 150
# One LUT4 is the OR of four banks' words.
_BANKS_A_GATE = 4
# These two follow one routed file of flip-flops. A selection between many words packs into fewer
# LUTs than its two-way selectors, and no address bit steers all of them.
_WIDE_SELECTION_SHARE, _STEERED_SHARE = 0.75, 0.25


def core(machine: SystolicMachine, image: Image, technology: Technology) -> Parts:
    """Everything but the memories' own blocks. It has no paths if the multiplier is unknown."""
    file = register_file.parts(machine, technology, len(image.constants))
    logic = {REGISTER_FILE: _register_file(machine, technology, file)}
    for number, name in enumerate(ADDER_NAMES[: machine.wiring.adders]):
        logic[name] = _adder(machine, technology, machine.wiring.adder_units[number // 2].is_pair)
    if machine.tests:
        logic["testers"] = len(machine.wiring.adder_units) * _tester(machine)
    if machine.inversion_unit:
        logic["inverter"] = _inverter(machine, technology)
    logic |= {rom.name: _rom(rom, technology) for rom in roms(machine, image)}
    logic["controller"] = _controller(machine, image)
    components = tuple(bits.component(name, technology) for name, bits in logic.items())
    multipliers = machine.unit.counted(technology)
    if multipliers is None:
        return Parts(components, {}, {})
    components += multipliers.components
    paths = {**multipliers.paths, **_paths(machine, image, technology, file)}
    rams = sum(memory["brams"] for memory in memories(machine, image, technology).values())
    return Parts(
        components,
        {name: path.terms(technology, rams) for name, path in paths.items()},
        multipliers.parameters,
    )


def _register_file(machine: SystolicMachine, technology: Technology, file: FileParts) -> Logic:
    wide_share = 1 if technology.is_cells else _WIDE_SELECTION_SHARE
    selectors = sum(
        bits * (options - 1) * (wide_share if options > 4 else 1)
        for bits, options in file.selections
    )
    gates = selectors + file.comparisons * bits_for(machine.registers - 1)
    plain = Logic(registers=file.registers, selectors=gates, ram_luts=file.ram_luts)
    return plain + held(file.enabled_registers)


def _adder(machine: SystolicMachine, technology: Technology, is_of_pair: bool) -> Logic:
    chunk = machine.adder_chunk_bits
    block = block_bits(technology, machine.adder_block_bits, chunk)
    bits = machine.adder_stages * chunk
    # Each operand is selected, and so is the result: the left operand, or the sum.
    selectors = Logic(selectors=(1 if is_of_pair else 3) * bits)
    return selectors + stages(machine.adder_stages, chunk, block, keeps_left=True)


def _tester(machine: SystolicMachine) -> Logic:
    """Two comparisons with a constant, and a gate on each bit of the operand and of the result."""
    bits = machine.register_bits
    gates = 2 * bits + 2 * ceil_div(bits, _BANKS_A_GATE - 1)
    return Logic(registers=tester_registers(bits, machine.adder_stages), selectors=gates)


def _inverter(machine: SystolicMachine, technology: Technology) -> Logic:
    """Four numbers, each loaded from two or three sources, and the adders with their operands."""
    bits = machine.register_bits + 2
    adder = chunk_adder(bits, block_bits(technology, CARRY_SELECT_BITS, bits))
    return machine.inverter_adders * adder + 4 * held(bits) + Logic(selectors=8 * bits)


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
    registers = _SEQUENCER_REGISTERS + machine.instruction.width
    jumps = jump_registers(image.step_format)
    sequencer = Logic(registers=registers + jumps, selectors=jumps, controllers=1)
    return sequencer + held(buffer + key) + Logic(selectors=buffer + key_bits)


def _paths(
    machine: SystolicMachine, image: Image, technology: Technology, file: FileParts
) -> dict[str, Path]:
    bits, banks = machine.register_bits, rom_banks(technology, len(image.program))
    paths = {
        **_operand_paths(machine, technology, file),
        "program ROM": Path(rams=1),
        # The banks' registers are joined by OR, and a stall acts on the sequencer in that cycle.
        "controller": Path(gates=2 + math.ceil(math.log(banks, _BANKS_A_GATE))),
    }
    if machine.inversion_unit:
        block = block_bits(technology, CARRY_SELECT_BITS, bits + 2)
        # A number's own sign or parity masks each of three operands, and negates their OR. The sum
        # then passes the selectors of the registers.
        control = Path(gates=4, fanout=4 * bits)
        paths["inverter"] = control + chunk_path(bits + 2, block) + Path(gates=2, fanout=2 * bits)
    return paths


def _operand_paths(
    machine: SystolicMachine, technology: Technology, file: FileParts
) -> dict[str, Path]:
    """From an address, through the register file, and through the adder."""
    bits, chunk = machine.register_bits, machine.adder_chunk_bits
    is_block = machine.register_memory == "block"
    # The key's bit and the queue's slot move an address, which then goes to every bit of the file.
    mapping = Path(gates=2) + Path.addition(bits_for(machine.registers - 1))
    loads: float = 0 if technology.is_cells and is_block else bits * file.read_options
    if machine.register_memory_on(technology) == "flip-flops":
        loads *= _STEERED_SHARE
    address = mapping + Path(fanout=loads, ram_inputs=is_block) + _selection(file.read_options)
    if machine.register_banks > 1:  # Its bank is decoded, which selects a port's row and value.
        address += Path(gates=1 + machine.wiring.write_ports, fanout=bits)
    if machine.register_memory_on(technology) == "lut":
        address += Path(gates=1)
    memory = Path(rams=is_block, gates=file.bypasses) + _selection(file.late_options)

    block = block_bits(technology, machine.adder_block_bits, chunk)
    # Two flags select and negate every bit of the first chunk's operands. On one long carry chain
    # only the lowest bits are in a hurry, and the placer puts the flags beside those.
    urgent_bits = 2 * chunk if technology.is_cells or block < chunk else 0
    adder = Path(gates=2 + machine.tests, fanout=urgent_bits, operands=1) + chunk_path(chunk, block)
    if machine.read_latency == 1:  # No register lies between the two.
        adder = memory + replace(adder, operands=0)
    paths = {"adder": adder, "memory": memory, "address": address}
    if machine.forwarding and machine.read_latency > 1:
        # A write's address is compared with a read's, which then selects every bit.
        paths["forwarding"] = mapping + Path(gates=3, fanout=bits)
    return paths


def _selection(options: int) -> Path:
    """A tree of two-way selections."""
    return Path(gates=math.ceil(math.log2(options)))
