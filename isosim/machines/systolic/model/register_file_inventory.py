"""What the register file consists of."""

from dataclasses import replace
from typing import NamedTuple

from isosim.machines.systolic.model import events
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.models.technologies.energy import IDLE, Duty, weighted_sum
from isosim.models.technologies.inventory import Inventory, Memory, Parameter
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.technology import Technology
from isosim.models.words import bits_for, ceil_div

_NAME = "register file"

# A file of block RAM that is shallower than the paper's takes the same blocks.
_SHALLOWEST_BLOCKS = 256
# Registers that are constants fold into about one gate for every three. So do the address bits of
# a comparison with a constant.
_CONSTANTS_A_GATE = 3


class _Storage(NamedTuple):
    """What holds the values, up to the register that each read port has."""

    logic: Logic
    address: Path
    """From a read's address to that register, or to the RAM."""
    output: Path
    """From there to the value that was read."""
    memory: Memory | None = None
    values: Logic = Logic()
    """The registers themselves with their inputs, if they are flip-flops."""


def inventory(machine: SystolicMachine, constants: int, technology: Technology) -> Inventory:
    """Of a file in which so many registers are constants."""
    wiring, bits = machine.wiring, machine.word_bits
    reads, writes = wiring.read_ports, wiring.write_ports
    is_flip_flops = machine.register_memory_on(technology) == "flip-flops"
    storage = (
        _flip_flops(machine, constants // machine.arithmetic.parts)
        if is_flip_flops
        else _rams(machine, technology)
    )
    read_registers = reads * (machine.read_latency - 1) + sum(wiring.waits)
    logic = storage.logic + Logic(registers=bits * read_registers)
    writing, for_the_host = _write_selection(machine)
    # The key's bit and the queue's slot move an address.
    address_bits = bits_for(machine.words - 1)
    mapping = Path(gates=2) + Path.addition(address_bits)
    if machine.arithmetic.guard_bits:  # There, that has a cycle of its own.
        mapping = Path()
    paths = {"memory": storage.output, "address": mapping + storage.address}
    if machine.forwarding:
        # Where reads and writes take turns, nothing is forwarded in a read's first cycle.
        forwarded_reads = reads * (machine.read_latency - wiring.is_shared)
        comparisons = Logic(selectors=forwarded_reads * writes * address_bits)
        writing += Logic(registers=0 if wiring.is_shared else writes * bits)
        logic += Logic.selection(forwarded_reads * bits, writes + 1) + comparisons
        # The writes of up to two cycles may replace the value that leaves the memory.
        replacing_cycles = min(2, machine.read_latency) - wiring.is_shared
        paths["memory"] += Path(gates=replacing_cycles * writes)
        if machine.read_latency > 1:
            # A write's address is compared with a read's, which then selects every bit.
            paths["forwarding"] = mapping + Path(gates=3, fanout=bits)
    memories = {_NAME: storage.memory} if storage.memory else {}
    read = weighted_sum((1 / reads, events.reads(machine)))
    written = weighted_sum((1 / writes, events.writes(machine)))
    # A value that is written comes to every register, and one of them takes it.
    kept = Duty(written, loads=weighted_sum((1 / machine.words, events.writes(machine))))
    # A tree of selectors changes little below the address bits that stay, which are half of them.
    selecting = weighted_sum((1 / 2, read)) if is_flip_flops else read
    parts = {
        _NAME: (logic, Duty(selecting, read, read)),
        f"{_NAME}/writing": (writing, Duty(written)),
        f"{_NAME}/values": (storage.values, kept),
        f"{_NAME}/host": (for_the_host, IDLE),
    }
    return Inventory.of(parts, paths, _parameters(machine, technology), memories)


def without_read_register(unit: Inventory, file: Inventory) -> Inventory:
    """With a read latency of 1, a path that begins at an operand begins inside the file."""
    paths = {
        name: file.paths["memory"] + replace(path, operands=0) if path.operands else path
        for name, path in unit.paths.items()
    }
    return unit._replace(paths=paths)


def _write_selection(machine: SystolicMachine) -> tuple[Logic, Logic]:
    """Each write port's selection between its sources, and the registers of the host's value."""
    wiring, bits, logic, for_the_host = machine.wiring, machine.word_bits, Logic(), Logic()
    for port, sources in enumerate(wiring.sources):
        options = len(sources) + (port == 0)
        if machine.arithmetic.guard_bits and port == 0:
            # The host's word and the sum are cleared in their registers, and so share one input.
            options = max(2, options - 1)
            # The host's word has that register, and its load one to pick a register of two.
            for_the_host = Logic(registers=bits * machine.arithmetic.parts)
        logic += Logic.selection(bits, options)
    return logic, for_the_host


def _flip_flops(machine: SystolicMachine, constants: int) -> _Storage:
    bits, reads, writes = (
        machine.word_bits,
        machine.wiring.read_ports,
        machine.wiring.write_ports,
    )
    variables = machine.words - constants
    options = variables + ceil_div(constants, _CONSTANTS_A_GATE)
    decoders = variables * writes * bits_for(machine.words - 1) / _CONSTANTS_A_GATE
    values = held(bits * variables) + Logic.selection(bits * variables, writes)
    logic = held(bits * reads) + Logic(selectors=decoders) + Logic.selection(bits * reads, options)
    # The lowest bit of an address steers one half of a read's two-way selections.
    address = Path(fanout=bits * options / 2) + Path.selection(machine.words)
    return _Storage(logic, address, Path(), values=values)


def _rams(machine: SystolicMachine, technology: Technology) -> _Storage:
    """The RAMs, with the selections between them."""
    wiring, bits, banks = machine.wiring, machine.register_bits, machine.register_banks
    reads, writes, depth = wiring.read_ports, wiring.write_ports, ceil_div(machine.words, banks)
    parts = machine.arithmetic.parts
    is_block = machine.register_memory == "block"
    is_true_dual_port = is_block and wiring.is_shared
    copies = _ram_count(machine)
    if is_block:
        rows, columns = technology.ram_grid(depth, bits, true_dual_port=is_true_dual_port)
        outputs = reads if is_true_dual_port else copies
        logic = Logic.selection(outputs * bits, rows)
        address = Path(fanout=bits * rows if columns else 0, ram_inputs=1)
        output = Path(rams=1) + Path.selection(rows)
    else:
        logic, rows = _lut_ram(depth, bits, technology)
        logic = copies * (logic + held(bits))
        address, output = Path(gates=1, fanout=bits * rows) + Path.selection(rows), Path()
    if banks > 1:
        address_bits = bits_for(depth - 1)
        logic += Logic.selection(bits * reads, banks)
        logic += Logic.selection((bits + address_bits) * banks, writes)
        logic += Logic.selection(address_bits * copies, ceil_div(reads, 2))
        # An address's bank is decoded, which selects a port's row and value.
        address += Path(gates=1 + writes, fanout=bits)
        output += Path.selection(banks)
    elif writes > 1 and not is_true_dual_port:
        logic += _writer_table(machine, technology) + Logic.selection(bits * reads, writes)
        output += Path.selection(writes)
        if technology.gates_clocks:  # The table says which RAM to read.
            address += Path(fanout=depth / 2) + Path.selection(depth)
    # Each register of a word has all of this.
    memory = Memory(depth, bits, parts * copies, is_true_dual_port) if is_block else None
    return _Storage(
        parts * logic, address, output, memory and _accessed(memory, machine, technology)
    )


def _accessed(memory: Memory, machine: SystolicMachine, technology: Technology) -> Memory:
    """A write goes to each RAM that may be read for it, and a read to each that may hold it."""
    wiring, parts = machine.wiring, machine.arithmetic.parts
    if machine.register_banks > 1:
        read, written = 1, min(2, wiring.read_ports)
    elif wiring.is_shared:
        read, written = 1, 1
    else:  # With clock gating, the table says which one does hold it.
        read, written = 1 if technology.gates_clocks else wiring.write_ports, wiring.read_ports
    return memory._replace(
        reads=weighted_sum((parts * read, events.reads(machine))),
        writes=weighted_sum((parts * written, events.writes(machine))),
    )


def _ram_count(machine: SystolicMachine) -> int:
    """Banks, or one RAM with two ports, or else a RAM for each pair of a read and a write port."""
    wiring, banks = machine.wiring, machine.register_banks
    if banks > 1:
        return banks * min(2, wiring.read_ports)
    is_true_dual_port = machine.register_memory == "block" and wiring.is_shared
    return 1 if is_true_dual_port else wiring.read_ports * wiring.write_ports


def stored_bits(machine: SystolicMachine, technology: Technology) -> int:
    """The bits that the file holds, counting each copy that its ports need."""
    if machine.register_memory_on(technology) == "flip-flops":
        return machine.registers * machine.register_bits
    depth = ceil_div(machine.registers, machine.register_banks)
    return _ram_count(machine) * depth * machine.register_bits


def _lut_ram(depth: int, width: int, technology: Technology) -> tuple[Logic, int]:
    """Rows of the technology's small RAMs with a selection between them, and how many rows."""
    assert technology.lut_ram is not None
    small = technology.lut_ram
    rows = ceil_div(depth, small.depth)
    luts = rows * ceil_div(width, small.width) * small.luts
    return Logic(ram_luts=luts) + Logic.selection(width, rows), rows


def _writer_table(machine: SystolicMachine, technology: Technology) -> Logic:
    """Each write port has marks, which every other port looks up."""
    depth, writes = machine.words, machine.wiring.write_ports
    ports = machine.wiring.read_ports + writes
    mark_bits, lookups = bits_for(writes - 1), writes * (ports - 1)
    if technology.gates_clocks:  # There, all share one mark for each register.
        reads = ports - writes
        marks = Logic(registers=mark_bits * (depth + reads), selectors=mark_bits * depth * writes)
        return marks + Logic.selection(reads * mark_bits, depth)
    if technology.lut_ram is None:
        marks = held(writes * mark_bits * depth) + Logic.selection(lookups * mark_bits, depth)
    else:
        marks = lookups * _lut_ram(depth, mark_bits, technology)[0]
    return marks + Logic(registers=ports * bits_for(depth - 1))


def _parameters(machine: SystolicMachine, technology: Technology) -> dict[str, Parameter]:
    """The paper's file has none but its depth, which is given in address bits."""
    wiring, memory = machine.wiring, machine.register_memory_on(technology)
    depth = max(machine.words, _SHALLOWEST_BLOCKS) if memory == "block" else machine.words
    by_key = {
        "read_ports": 0 if wiring.is_shared else wiring.read_ports,
        "write_ports": 0 if wiring.is_shared else wiring.write_ports,
        "read_latency": 0 if machine.read_latency == 2 else machine.read_latency,
        "forwarding": machine.forwarding,
        "register_banks": 0 if machine.register_banks == 1 else machine.register_banks,
    }
    return {key: Parameter(value, key) for key, value in by_key.items()} | {
        "registers_in_luts": Parameter(memory == "lut", "register_memory"),
        "registers_in_flip_flops": Parameter(memory == "flip-flops", "register_memory"),
        f"{memory}_address_bits": Parameter(bits_for(depth - 1), "registers"),
    }
