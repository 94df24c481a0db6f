"""What a run of the systolic core is counted in: each port's accesses, and each unit's work."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from isosim.machines.systolic.model.encoding import RETURN
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.model.wiring import Connection
from isosim.machines.systolic.units.unit import BUSY, OPERANDS, STARTS, STIRRED, Unit
from isosim.models.image import Image
from isosim.models.technologies.energy import Events
from isosim.simulator.counting import Probe, count_events
from isosim.simulator.engine import RoutineUse


def events(machine: SystolicMachine, image: Image, uses: Sequence[RoutineUse]) -> Events:
    """Those of all these calls."""
    fields = machine.control_fields
    probes = {name: Probe(fields[name]) for name in (*reads(machine), *writes(machine))}
    for unit in machine.wiring.units:
        probes |= _probes(machine, unit)
    return count_events(image, probes, uses, fields["stall"])


def reads(machine: SystolicMachine) -> Events:
    """The words that are read. Each read of a bus uses all of its ports."""
    return {f"read_{bus}": len(ports) for bus, ports in enumerate(machine.wiring.buses)}


def writes(machine: SystolicMachine) -> Events:
    """The words that are written."""
    return {f"write_{port}": 1 for port in range(machine.wiring.write_ports)}


def meanings(machine: SystolicMachine, connection: Connection) -> dict[str, Events]:
    """The events that a unit's duties are given in, as sums of the core's."""
    own: dict[str, dict[str, float]] = {STARTS: {}, BUSY: {}, STIRRED: {}}
    for name, _ in _probes(machine, connection.unit):
        own[name.partition(" ")[0]][name] = 1
    return {**own, STIRRED: own[STIRRED] or own[BUSY], OPERANDS: {f"read_{connection.bus}": 1}}


def _probes(machine: SystolicMachine, unit: Unit) -> Iterator[tuple[str, Probe]]:
    """Each name begins with the unit's event that it counts for."""
    (name, codes), *_ = unit.fields.items()
    field, timing = machine.control_fields[name], unit.timing
    own = {opcode.name: unit.timing_of(opcode).restart for opcode in unit.opcodes}
    cycles = [own.get(code, timing.restart) for code in codes if code != RETURN.code]
    yield f"{STARTS} of {name}", Probe(field, (1, len(cycles)))
    # Lanes that start in different phases take turns on the same hardware.
    takers, first = [lane // timing.phases for lane in range(timing.lanes)], 1
    for length, run in groupby(cycles):
        last = first + len(list(run)) - 1
        yield f"{BUSY} {name} from {first}", Probe(field, (first, last), length, takers)
        first = last + 1
    if settling := unit.settling_cycles:
        yield f"{STIRRED} {name}", Probe(field, (1, len(cycles)), timing.restart + settling, takers)
