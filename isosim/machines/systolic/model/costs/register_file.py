"""What the register file consists of, on any technology. Each cost model puts its prices on it."""

import math
from typing import NamedTuple, TypedDict

from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.models.technologies.technology import Technology
from isosim.models.words import bits_for, ceil_div

REGISTER_FILE = "register file"


class Storage(TypedDict, total=False):
    """Those fields of a `Component` that count memory."""

    brams: float
    memory_bits: int


class Selection(NamedTuple):
    """So many bits, each of which is one of several."""

    bits: float
    options: int


class FileParts(NamedTuple):
    """All but the block RAMs."""

    selections: list[Selection]
    registers: float
    enabled_registers: float
    ram_luts: int
    comparisons: int
    """Of two addresses."""
    read_options: int
    """The words that a read selects between before the storage's own register."""
    late_options: int
    """Those that it selects between after that register, in the same cycle as a block RAM."""
    bypasses: int = 0
    """The forwarded values that may replace it in that cycle, one after the other."""


class _Rams(NamedTuple):
    copies: int
    depth: int
    is_true_dual_port: bool = False


def _rams(machine: SystolicMachine, technology: Technology) -> _Rams:
    wiring, banks = machine.wiring, machine.register_banks
    memory = machine.register_memory_on(technology)
    if memory == "flip-flops":
        return _Rams(0, 0)
    if banks > 1:
        return _Rams(banks * min(2, wiring.read_ports), ceil_div(machine.registers, banks))
    if wiring.is_shared and memory == "block":
        return _Rams(1, machine.registers, is_true_dual_port=True)
    return _Rams(wiring.read_ports * wiring.write_ports, machine.registers)


def storage(machine: SystolicMachine, technology: Technology) -> Storage:
    """Its block RAMs, or the bits of its macros."""
    if machine.register_memory != "block":
        return Storage(brams=0, memory_bits=0)
    count, depth, is_true_dual_port = _rams(machine, technology)
    bits = machine.register_bits
    blocks = technology.block_rams(depth, bits, true_dual_port=is_true_dual_port)
    return Storage(brams=count * blocks, memory_bits=count * depth * bits)


def parts(machine: SystolicMachine, technology: Technology, constants: int) -> FileParts:
    """For a file of which so many registers are constants."""
    wiring, bits = machine.wiring, machine.register_bits
    reads, writes = wiring.read_ports, wiring.write_ports
    is_flip_flops = machine.register_memory_on(technology) == "flip-flops"
    file = _flip_flops(machine, constants) if is_flip_flops else _in_rams(machine, technology)
    # Each write port selects between its sources, and the first also takes the host's value.
    sources = [Selection(bits, len(own) + (port == 0)) for port, own in enumerate(wiring.sources)]
    waiting_operands = sum(wiring.waits)
    registers = bits * (reads * (machine.read_latency - 1) + waiting_operands)
    # Where reads and writes take turns, nothing is forwarded in a read's first cycle.
    forwarded_cycles = machine.forwarding * (machine.read_latency - wiring.is_shared)
    keeps_writes = machine.forwarding and not wiring.is_shared
    bypasses = Selection(bits * reads * forwarded_cycles, writes + 1)
    return file._replace(
        selections=[*file.selections, *sources, bypasses],
        registers=file.registers + registers + keeps_writes * writes * bits,
        comparisons=file.comparisons + reads * writes * forwarded_cycles,
        bypasses=machine.forwarding * (min(2, machine.read_latency) - wiring.is_shared) * writes,
    )


def _flip_flops(machine: SystolicMachine, constants: int) -> FileParts:
    wiring, bits = machine.wiring, machine.register_bits
    variables = machine.registers - constants
    # Constants fold into about one gate for every three.
    options = variables + ceil_div(constants, 3)
    return FileParts(
        selections=[
            Selection(bits * variables, wiring.write_ports),
            Selection(bits * wiring.read_ports, options),
        ],
        registers=0,
        enabled_registers=bits * (variables + wiring.read_ports),
        ram_luts=0,
        comparisons=variables * wiring.write_ports // 3,  # Those with a constant are far smaller.
        read_options=machine.registers,
        late_options=1,
    )


def _in_rams(machine: SystolicMachine, technology: Technology) -> FileParts:
    wiring, bits, banks = machine.wiring, machine.register_bits, machine.register_banks
    reads, writes, rams = wiring.read_ports, wiring.write_ports, _rams(machine, technology)
    file = FileParts([], 0, 0, 0, 0, read_options=1, late_options=1)
    if machine.register_memory == "lut":
        file = _lut_rams(technology, rams.copies, rams.depth, bits)
        file = file._replace(enabled_registers=rams.copies * bits)
    if banks > 1:
        address_bits = bits_for(rams.depth - 1)
        crossbar = [
            Selection(bits * reads, banks),
            Selection((bits + address_bits) * banks, writes),
            Selection(address_bits * rams.copies, ceil_div(reads, 2)),
        ]
        return file._replace(selections=file.selections + crossbar, late_options=banks)
    if rams.is_true_dual_port or writes == 1:
        return file
    table = _writer_table(machine, technology)
    return file._replace(
        selections=[*file.selections, *table.selections, Selection(bits * reads, writes)],
        registers=table.registers,
        enabled_registers=file.enabled_registers + table.enabled_registers,
        ram_luts=file.ram_luts + table.ram_luts,
        late_options=writes,
    )


def _lut_rams(technology: Technology, count: int, depth: int, width: int) -> FileParts:
    """Each is a column of the technology's small RAMs, and a selection between their words."""
    assert technology.lut_ram is not None
    small = technology.lut_ram
    rows = ceil_div(depth, small.depth)
    luts = count * rows * ceil_div(width, small.width) * small.luts
    return FileParts([Selection(count * width, rows)], 0, 0, luts, 0, rows, late_options=1)


def _writer_table(machine: SystolicMachine, technology: Technology) -> FileParts:
    """Each write port has marks, which every other port looks up."""
    wiring, depth = machine.wiring, machine.registers
    ports, writes = wiring.read_ports + wiring.write_ports, wiring.write_ports
    mark_bits, lookups = math.ceil(math.log2(writes)), writes * (ports - 1)
    if technology.lut_ram is None:
        selections = [Selection(lookups * mark_bits, depth)]
        table = FileParts(selections, 0, writes * mark_bits * depth, 0, 0, depth, late_options=1)
    else:
        table = _lut_rams(technology, lookups, depth, mark_bits)
    return table._replace(registers=ports * bits_for(depth - 1))


def parameters(machine: SystolicMachine, technology: Technology) -> dict[str, float]:
    """Those that the paper's file lacks. One that no fitted design has marks an extrapolation."""
    wiring, memory = machine.wiring, machine.register_memory_on(technology)
    further = {
        "read_ports": 0 if wiring.is_shared else wiring.read_ports,
        "write_ports": 0 if wiring.is_shared else wiring.write_ports,
        "read_latency": 0 if machine.read_latency == 2 else machine.read_latency,
        "forwarding": machine.forwarding,
        "register_banks": 0 if machine.register_banks == 1 else machine.register_banks,
        "registers_in_luts": memory == "lut",
        "registers_in_flip_flops": memory == "flip-flops",
    }
    return {name: int(value) for name, value in further.items() if value}
