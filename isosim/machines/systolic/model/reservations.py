"""Which port or unit each operation holds in which cycle, as tables for the schedulers."""

from collections import defaultdict
from collections.abc import Sequence

from isosim.machines.systolic.model.wiring import READ_PORTS, Connection, PortRead, Wiring
from isosim.models.opcodes import Opcode
from isosim.models.timing import Datapath, Lanes, Read, SchedulingClass, Timing

_PORTS = ("port_a", "port_b", "buses", "write_ports", "factor_ports", "product_port")


def datapath(wiring: Wiring, read_latency: int, forwarding: bool) -> Datapath:
    """`explain` gives all the ports of the register file as one bound, and each unit as one."""
    timings: dict[Opcode, tuple[str, Timing]] = {}
    capacities = {"buses": len(wiring.buses), "write_ports": wiring.write_ports}
    labels = dict.fromkeys(_PORTS, "RAM ports")
    for connection in wiring.connections:
        unit = connection.unit
        capacities |= unit.capacities
        for opcode in unit.opcodes:
            if opcode not in timings:  # Units with the same opcodes have the same timing.
                timing = _timing(wiring, connection, opcode, read_latency, forwarding)
                timings[opcode] = unit.name, timing
                labels |= {resource: unit.name for resource, _ in unit.holds(opcode)}
    classes: dict[tuple[str, Timing], tuple[Opcode, ...]] = defaultdict(tuple)
    for opcode, alike in timings.items():
        classes[alike] += (opcode,)
    held = {resource for _, timing in classes for resource, _ in timing.holds}
    turns = (unit.timing for unit in wiring.units if unit.takes_lanes)
    return Datapath(
        table=tuple(SchedulingClass(opcodes, timing) for (_, timing), opcodes in classes.items()),
        lanes=next((Lanes(each.lanes, each.restart, each.phases) for each in turns), Lanes(1, 1)),
        capacities=tuple((name, count) for name, count in capacities.items() if name in held),
        labels=tuple(labels.items()),
        forwarding=read_latency if forwarding else 0,
    )


def _timing(
    wiring: Wiring, connection: Connection, opcode: Opcode, read_latency: int, forwarding: bool
) -> Timing:
    unit, reads = connection.unit, connection.reads(opcode)
    start = reads[-1].offset + read_latency
    first_write = start + unit.timing_of(opcode).latency
    writes = range(first_write, first_write + len(unit.results))
    own = [(resource, start + offset) for resource, offset in unit.holds(opcode)]
    return Timing(
        holds=(*own, *_ports(wiring, connection, reads, writes)),
        write=writes[-1],
        write_span=len(writes) - 1,
        takes_lane=unit.takes_lanes,
        is_serial=unit.is_serial,
        # With forwarding, a write reaches a read until the cycle before its value arrives.
        last_read=start - 1 if forwarding else reads[-1].offset,
        # Each bus's first port reads one copy of the banks, and its second port the other.
        reads=tuple(Read(operand, port % 2, offset) for operand, port, offset in reads),
    )


def _ports(
    wiring: Wiring, connection: Connection, port_reads: Sequence[PortRead], writes: range
) -> list[tuple[str, int]]:
    """The ports that an operation holds, as far as they can run out."""
    if wiring.is_shared:
        uses = [(port, offset) for _, port, offset in port_reads]
        uses += [(connection.write_port, cycle) for cycle in writes]
        return [(f"port_{READ_PORTS[port]}", cycle) for port, cycle in uses]
    reads, adder_units = range(port_reads[-1].offset + 1), len(wiring.adder_units)
    held: dict[str, range] = {}
    if not connection.unit.is_adder:
        held |= {"factor_ports": reads, "product_port": writes}
    # The adders only compete for ports where the last of them shares one with the other units.
    if len(wiring.buses) <= adder_units:
        held["buses"] = reads
    if wiring.write_ports <= adder_units:
        held["write_ports"] = writes
    return [(resource, cycle) for resource, cycles in held.items() for cycle in cycles]
