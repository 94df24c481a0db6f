"""The systolic core in SimPy: the controller hands each word's fields to the unit processes."""

from functools import cache, partial
from typing import Any, NamedTuple

import simpy

from isosim.errors import HazardError
from isosim.machines.systolic.engine.register_file import PortUse, RegisterFile
from isosim.machines.systolic.engine.units import RunningAdder, RunningLanes
from isosim.machines.systolic.model.encoding import RETURN, controls
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.model.wiring import READ_PORTS, Source
from isosim.machines.systolic.units.adder.unit import ADDER_NAMES, REDUCTIONS, Adder
from isosim.models.image import Image
from isosim.models.opcodes import ADD, ADDITIONS, PRODUCTS
from isosim.simulator.activity import Busy
from isosim.simulator.bounded import BoundedEngine
from isosim.simulator.reference import Process, Selector, Unit
from isosim.simulator.residues import Residues


class _Access(NamedTuple):
    """One cycle's use of the register file."""

    reads: list[PortUse]
    writes: list[PortUse]
    sources: list[Source]
    """Of each write."""


class SystolicReference(BoundedEngine):
    """The readable engine, with a process for each unit and a wire for each pipeline."""

    def __init__(self, machine: SystolicMachine, image: Image) -> None:
        values = range(machine.arithmetic.register_bound * machine.modulus)
        super().__init__(machine.words * machine.arithmetic.parts, values, machine.sequencer, image)
        self._machine, self._wiring = machine, machine.wiring
        self._unpack = cache(partial(controls, machine.control_fields))
        self._unit_fields = [tuple(unit.fields) for unit in machine.wiring.units]
        self._return_code = machine.codes[RETURN.field][RETURN.code]
        self._routine_start = 0

    def power_up(self, env: simpy.Environment) -> None:
        """Builds empty units, and starts their processes."""
        machine = self._machine
        residues = Residues(machine.modulus, *machine.unit.reduction)
        self._file = RegisterFile(machine, self.registers)
        self._memory_process = Unit(env, self._access)
        self._units: list[RunningAdder | RunningLanes] = []
        self._processes: list[Unit[list[int]]] = []
        for place, connection in enumerate(self._wiring.connections):
            unit = connection.unit
            if isinstance(unit, Adder):
                operands = partial(self._file.operands, connection.ways(ADD))
                adder = RunningAdder(unit, residues, operands)
                self._units.append(adder)
                self._processes.append(Unit(env, partial(self._add, unit, adder)))
            else:
                lanes = RunningLanes(unit, residues, machine.lane_hold(place))
                self._units.append(lanes)
                self._processes.append(Unit(env, partial(self._start, place, lanes)))

    def routine(self, env: simpy.Environment, entry: int, selector: Selector) -> Process:
        """Carries out one word in each cycle. A stall word stands for several idle cycles."""
        program, stall = self.image.program, self._machine.instruction.pack(stall=1)
        self._routine_start = int(env.now)
        for address in range(entry, len(program)):
            word = program[address]
            if word == stall:
                raise HazardError("bad instruction", int(env.now), "a stall of no cycles")
            if word & stall:
                yield env.timeout(word - stall)
                continue
            self._file.settle(int(env.now))
            fields = self._unpack(word)
            returns = fields[RETURN.field] == self._return_code
            if returns:
                fields = fields | {RETURN.field: 0}
            for process, command in self.commands(fields, selector, int(env.now)):
                process.send(command)
            yield env.timeout(1)
            if returns:
                self._check_drained(int(env.now) - 1)
                return
        raise HazardError("bad address", int(env.now), "the routine runs past the program ROM")

    def commands(
        self, fields: dict[str, int], selector: Selector, cycle: int
    ) -> list[tuple[Unit[Any], Any]]:
        """What each unit does in this cycle. Their order does not matter."""
        commands: list[tuple[Unit[Any], Any]] = []
        access = self._decode_access(fields, selector, cycle)
        if access.reads or access.writes:
            commands.append((self._memory_process, access))
        for process, names in zip(self._processes, self._unit_fields, strict=True):
            codes = [fields[name] for name in names]
            if any(codes):
                commands.append((process, codes))
        return commands

    def _decode_access(self, fields: dict[str, int], selector: Selector, cycle: int) -> _Access:
        def use(port: int, address: str, indexed: str) -> PortUse:
            return PortUse(port, self.address(fields[address], fields.get(indexed, 0), selector))

        access = _Access([], [], [])
        for bus, ports in enumerate(self._wiring.buses):
            for name in ports if fields[f"read_{bus}"] else ():
                port = READ_PORTS.index(name)
                access.reads.append(use(port, f"address_{name}", f"indexed_{name}"))
        for port, sources in enumerate(self._wiring.sources):
            if fields[f"write_{port}"]:
                source = fields[f"source_{port}"]
                if source >= len(sources):
                    raise HazardError("bad instruction", cycle, f"no source code is {source}")
                access.writes.append(use(port, f"target_{port}", f"indexed_target_{port}"))
                access.sources.append(sources[source])
        return access

    def _access(self, cycle: int, access: _Access) -> None:
        self._file.check(cycle, access.reads, access.writes)
        for read in access.reads:
            self._file.read(cycle, read)
            self.occupy(Busy(f"RAM port {READ_PORTS[read.port].upper()}", "read", cycle))
        for (port, word), (place, result) in zip(access.writes, access.sources, strict=True):
            self._file.write(cycle, word, self._units[place].collect(cycle, result))
            self.occupy(Busy(self._write_port_name(port), "write", cycle))

    def _write_port_name(self, port: int) -> str:
        wiring = self._wiring
        if wiring.is_shared:
            return f"RAM port {READ_PORTS[port].upper()}"
        if port == wiring.write_ports - 1:
            return "RAM write port" if port < len(wiring.adder_units) else "RAM product port"
        return ("RAM sum port", "RAM second sum port")[port]

    def _add(self, unit: Adder, adder: RunningAdder, cycle: int, numbers: list[int]) -> None:
        (pass_number, test_number), (passes, tests) = numbers, unit.fields.values()
        code = dict(enumerate(passes, start=1)).get(pass_number)
        test = dict(enumerate(tests, start=1)).get(test_number)
        if test_number and (test is None or code != ADD.name):
            raise HazardError("bad instruction", cycle, f"test {test_number} cannot start")
        if code is None:
            raise HazardError("bad instruction", cycle, f"no adder code is {pass_number}")
        adder.act(cycle, code, test)
        self.additions += code in REDUCTIONS
        action = "test" if test else code.replace("_", " ")
        self.occupy(Busy(ADDER_NAMES[2 * unit.number], action, cycle))
        if unit.is_pair:
            self.occupy(Busy(ADDER_NAMES[2 * unit.number + 1], "reduce", cycle + unit.stages))

    def _start(self, place: int, lanes: RunningLanes, cycle: int, numbers: list[int]) -> None:
        unit, (number,) = self._wiring.units[place], numbers
        if number > len(unit.opcodes):
            raise HazardError("bad instruction", cycle, f"no {unit.name} code is {number}")
        opcode = unit.opcodes[number - 1]
        timing = unit.timing_of(opcode)
        operands = self._file.operands(self._wiring.connections[place].ways(opcode), cycle)
        first_start = self._routine_start + self._machine.start_delay(place)
        lane = lanes.start(cycle, opcode, timing, operands, first_start)
        self.products += opcode.count(*PRODUCTS)
        self.additions += opcode.count(*ADDITIONS)
        name = ADDER_NAMES[unit.number] if unit.is_adder else unit.name
        held_from = cycle + timing.lead
        self.occupy(Busy(name, opcode.name, held_from, timing.restart, lane, timing.lanes))

    def _check_drained(self, cycle: int) -> None:
        drained = [part.drain(cycle) for part in (self._file, *self._units)]
        if not all(drained):
            raise HazardError("unfinished work", cycle, "the routine ends while a unit is busy")
