"""The systolic core in SimPy: the controller hands each word's fields to the unit processes."""

from functools import cache, partial
from typing import Any, NamedTuple

import simpy

from isosim.errors import HazardError
from isosim.machines.systolic.engine.register_file import PortUse, RegisterFile
from isosim.machines.systolic.engine.units import Adder, InversionUnit, Multipliers
from isosim.machines.systolic.model.encoding import AdderOp, MultiplierOp, controls
from isosim.machines.systolic.model.machine import SEQUENCER, SystolicMachine
from isosim.machines.systolic.model.wiring import ADDER_NAMES, INVERSE, READ_PORTS
from isosim.models.image import Image
from isosim.simulator.activity import Busy
from isosim.simulator.bounded import BoundedEngine
from isosim.simulator.reference import Process, Selector, Unit


class _Access(NamedTuple):
    """One cycle's use of the register file."""

    reads: list[PortUse]
    writes: list[PortUse]
    sources: list[int | str]
    """Of each write: see `Wiring.sources`."""


class SystolicReference(BoundedEngine):
    """The readable engine, with a process for each unit and a wire for each pipeline."""

    def __init__(self, machine: SystolicMachine, image: Image) -> None:
        super().__init__(machine.registers, range(2 * machine.modulus), SEQUENCER, image)
        self._machine, self._wiring = machine, machine.wiring
        self._unpack = cache(partial(controls, machine.control_fields))
        self._lanes = machine.datapath.lanes

    def power_up(self, env: simpy.Environment) -> None:
        """Builds empty units, and starts their processes."""
        machine, wiring, inverter = self._machine, self._wiring, self._machine.inverter
        self._file = RegisterFile(machine, self.registers)
        self._adders = [
            Adder(machine, unit.is_pair, partial(self._file.operands, bus=unit.bus))
            for unit in wiring.adder_units
        ]
        factors = partial(self._file.operands, bus=wiring.multiplier_bus)
        self._multipliers = Multipliers(machine, factors)
        self._inverter = InversionUnit(inverter, factors) if inverter else None
        self._memory_unit = Unit(env, self._access)
        self._adder_units = [Unit(env, partial(self._add, at)) for at in range(len(self._adders))]
        self._multiplier_unit = Unit(env, self._multiply)
        self._inverter_unit = Unit(env, self._invert)

    def routine(self, env: simpy.Environment, entry: int, selector: Selector) -> Process:
        """Carries out one word in each cycle. A stall word stands for several idle cycles."""
        program, stall = self.image.program, self._machine.instruction.pack(stall=1)
        self._multipliers.reset(first_start=int(env.now) + self._machine.factor_delay)
        for address in range(entry, len(program)):
            word = program[address]
            if word == stall:
                raise HazardError("bad instruction", int(env.now), "a stall of no cycles")
            if word & stall:
                yield env.timeout(word - stall)
                continue
            self._file.settle(int(env.now))
            fields = self._unpack(word)
            for unit, command in self.commands(fields, selector, int(env.now)):
                unit.send(command)
            yield env.timeout(1)
            if fields["multiplier"] == MultiplierOp.RESET:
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
            commands.append((self._memory_unit, access))
        for number, unit in enumerate(self._adder_units):
            op, test = fields[f"adder_{number}"], fields[f"test_{number}"]
            if op or test:
                commands.append((unit, (op, test)))
        if fields["multiplier"] not in (MultiplierOp.NONE, MultiplierOp.RESET):
            commands.append((self._multiplier_unit, fields["multiplier"]))
        if fields["invert"]:
            commands.append((self._inverter_unit, self._inverter))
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
        for (port, register), source in zip(access.writes, access.sources, strict=True):
            self.registers.write(cycle, register, self._result(cycle, source))
            self.occupy(Busy(self._write_port_name(port), "write", cycle))

    def _result(self, cycle: int, source: int | str) -> int:
        if isinstance(source, int):
            return self._adders[source].result(cycle)
        unit = self._inverter if source == INVERSE and self._inverter else self._multipliers
        return unit.collect(cycle)

    def _write_port_name(self, port: int) -> str:
        wiring = self._wiring
        if wiring.is_shared:
            return f"RAM port {READ_PORTS[port].upper()}"
        if port == wiring.product_port:
            return "RAM write port" if port < len(wiring.adder_units) else "RAM product port"
        return ("RAM sum port", "RAM second sum port")[port]

    def _add(self, unit: int, cycle: int, command: tuple[int, int]) -> None:
        op, test = command
        self._adders[unit].act(cycle, op, test)
        if op in (AdderOp.ADD, AdderOp.SUBTRACT):
            self.additions += 1
        action = "test" if test else AdderOp(op).name.lower().replace("_", " ")
        self.occupy(Busy(ADDER_NAMES[2 * unit], action, cycle))
        if self._wiring.adder_units[unit].is_pair:
            reduction = cycle + self._machine.adder_stages
            self.occupy(Busy(ADDER_NAMES[2 * unit + 1], "reduce", reduction))

    def _multiply(self, cycle: int, op: int) -> None:
        if op != MultiplierOp.START:
            raise HazardError("bad instruction", cycle, f"no multiplier code is {op}")
        lane, lanes = self._multipliers.start(cycle), self._lanes
        self.products += 1
        self.occupy(Busy("multiplier", "multiply", cycle, lanes.interval, lane, lanes.units))

    def _invert(self, cycle: int, inverter: InversionUnit) -> None:
        inverter.start(cycle)
        self.occupy(Busy("inverter", "invert", cycle, inverter.latency))

    def _check_drained(self, cycle: int) -> None:
        drained = [self._file.drain(cycle), *(adder.output.drain(cycle) for adder in self._adders)]
        inverting = self._inverter is not None and not self._inverter.idle
        if inverting or not (all(drained) and self._multipliers.is_idle(cycle)):
            raise HazardError("unfinished work", cycle, "the routine ends while a unit is busy")
