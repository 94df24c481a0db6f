"""Which port or unit each operation holds in which cycle, as tables for the schedulers."""

from typing import TYPE_CHECKING, TypeAlias

from isosim.models.timing import Datapath, Lanes, Timing
from isosim.models.words import ceil_div

if TYPE_CHECKING:
    from isosim.machines.systolic.model.machine import SystolicMachine

_Holds: TypeAlias = tuple[tuple[str, int], ...]

_PORTS = ("port_a", "port_b", "buses", "write_ports", "factor_ports", "product_port")


def datapath(machine: "SystolicMachine") -> Datapath:
    """`explain` gives all the ports of the register file as one bound, and all adders as one."""
    wiring, inverter = machine.wiring, machine.inverter
    lanes, phases, interleave, latency, _ = machine.unit.timing
    add = _addition(machine)
    multiply = _on_factors(machine, latency)._replace(takes_lane=True)
    capacities = {
        "buses": len(wiring.buses),
        "write_ports": wiring.write_ports,
        "adder": wiring.adders,
        "adder_units": len(wiring.adder_units),
    }
    held = {resource for resource, _ in add.holds}
    return Datapath(
        add=add,
        multiply=multiply,
        lanes=Lanes(lanes, ceil_div(interleave, phases) * phases, phases),
        capacities=tuple((name, count) for name, count in capacities.items() if name in held),
        invert=_on_factors(machine, inverter.latency) if inverter else None,
        labels=(*((port, "RAM ports") for port in _PORTS), ("adder_units", "adder")),
        forwarding=machine.forwarding * machine.read_latency,
    )


def _addition(machine: "SystolicMachine") -> Timing:
    wiring, start = machine.wiring, machine.operand_delay(0)
    reduction = start + machine.adder_stages
    write = reduction + machine.adder_stages
    holds: _Holds = ()
    if wiring.adders > 1:
        holds += (("adder_units", start),)
    if wiring.adders % 2:  # The lone adder cannot start a sum while it reduces another.
        holds += ("adder", start), ("adder", reduction)
    if wiring.is_shared:
        holds += ("port_a", 0), ("port_b", 0), ("port_a", write)
    else:
        holds += _contested_ports(machine, 0, write)
    return Timing(holds, write, last_read=machine.last_read(0))


def _on_factors(machine: "SystolicMachine", latency: int) -> Timing:
    """An operation of the multiplier or of the inverter."""
    wiring, bus = machine.wiring, machine.wiring.multiplier_bus
    write = machine.operand_delay(bus) + latency
    holds: _Holds
    if wiring.is_shared:
        holds = ("port_a", 0), ("port_b", 0), ("port_b", write)
    else:
        reads = (("factor_ports", offset) for offset in range(wiring.read_span(bus) + 1))
        holds = *reads, ("product_port", write), *_contested_ports(machine, bus, write)
    return Timing(holds, write, last_read=machine.last_read(bus))


def _contested_ports(machine: "SystolicMachine", bus: int, write: int) -> _Holds:
    """Ports can only run out where the multiplier shares one with an adder."""
    wiring, holds = machine.wiring, []
    units = len(wiring.adder_units)
    if len(wiring.buses) <= units:
        holds += [("buses", offset) for offset in range(wiring.read_span(bus) + 1)]
    if wiring.write_ports <= units:
        holds.append(("write_ports", write))
    return tuple(holds)
