"""The systolic core in SimPy: the controller hands each word's fields to the unit processes."""

from functools import cache, partial
from typing import Any, NamedTuple

import simpy

from isosim.errors import HazardError
from isosim.machines.systolic.engine.units import Adder, InversionUnit, Multipliers, Operands
from isosim.machines.systolic.model.encoding import SLOT_REGISTERS, AdderOp, MultiplierOp, controls
from isosim.machines.systolic.model.machine import READ_CYCLES, SEQUENCER, SystolicMachine
from isosim.models.image import Image
from isosim.simulator.activity import Busy
from isosim.simulator.bounded import BoundedEngine
from isosim.simulator.reference import Process, Selector, Unit


class _Access(NamedTuple):
    """One cycle's use of the register file. What it does not do is None."""

    terms: tuple[int, int] | None
    factors: tuple[int, int] | None
    """Only on a core whose multiplier has read ports of its own."""
    sum: int | None
    product: int | None
    from_inverter: bool


class SystolicReference(BoundedEngine):
    """The readable engine, with a process for each unit and a wire for each pipeline."""

    def __init__(self, machine: SystolicMachine, image: Image) -> None:
        super().__init__(machine.registers, range(2 * machine.modulus), SEQUENCER, image)
        self._machine = machine
        self._unpack = cache(partial(controls, machine.control_fields))
        self._lanes = machine.datapath.lanes
        shared = machine.shares_ports
        self._sum_port = "RAM port A" if shared else "RAM sum port"
        self._product_port = "RAM port B" if shared else "RAM product port"

    def power_up(self, env: simpy.Environment) -> None:
        """Builds empty units, and starts their processes."""
        machine, inverter = self._machine, self._machine.inverter
        self._terms = Operands()
        self._factors = self._terms if machine.shares_ports else Operands()
        self._adder = Adder(machine, self._terms)
        self._multipliers = Multipliers(machine, self._factors)
        self._inverter = InversionUnit(inverter, self._factors) if inverter else None
        self._memory_unit = Unit(env, self._access)
        self._adder_unit = Unit(env, self._add)
        self._multiplier_unit = Unit(env, self._multiply)
        self._inverter_unit = Unit(env, self._invert)

    def routine(self, env: simpy.Environment, entry: int, selector: Selector) -> Process:
        """Carries out one word in each cycle. A stall word stands for several idle cycles."""
        program, stall = self.image.program, self._machine.instruction.pack(stall=1)
        self._multipliers.reset(first_cycle=int(env.now))
        for address in range(entry, len(program)):
            word = program[address]
            if word == stall:
                raise HazardError("bad instruction", int(env.now), "a stall of no cycles")
            if word & stall:
                yield env.timeout(word - stall)
                continue
            fields = self._unpack(word)
            for unit, command in self.commands(fields, selector):
                unit.send(command)
            yield env.timeout(1)
            if fields["multiplier"] == MultiplierOp.RESET:
                self._check_drained(int(env.now) - 1)
                return
        raise HazardError("bad address", int(env.now), "the routine runs past the program ROM")

    def commands(self, fields: dict[str, int], selector: Selector) -> list[tuple[Unit[Any], Any]]:
        """What each unit does in this cycle. Their order does not matter."""

        def address(port: str, indexed: int = 0) -> int:
            register = fields[f"address_{port}"]
            if register < self.image.swapped_registers:
                register ^= selector.key_digit
            return register + selector.slot * SLOT_REGISTERS if indexed else register

        commands: list[tuple[Unit[Any], Any]] = []
        factors = fields["read_factors"] and not self._machine.shares_ports
        if fields["read"] or factors or fields["write_a"] or fields["write_b"]:
            access = _Access(
                (address("a", fields["indexed"]), address("b")) if fields["read"] else None,
                (address("c", fields["indexed_c"]), address("d")) if factors else None,
                address("sum", fields["indexed_sum"]) if fields["write_a"] else None,
                address("product") if fields["write_b"] else None,
                bool(fields["from_inverter"]),
            )
            commands.append((self._memory_unit, access))
        if fields["adder"] != AdderOp.NONE:
            commands.append((self._adder_unit, fields["adder"]))
        if fields["multiplier"] not in (MultiplierOp.NONE, MultiplierOp.RESET):
            commands.append((self._multiplier_unit, fields["multiplier"]))
        if fields["invert"]:
            commands.append((self._inverter_unit, self._inverter))
        return commands

    def _access(self, cycle: int, access: _Access) -> None:
        self._check_ports(cycle, access)
        reads = (access.terms, self._terms, "AB"), (access.factors, self._factors, "CD")
        for pair, bus, ports in reads:
            if pair is not None:
                left, right = (self.registers.read(cycle, register) for register in pair)
                bus.drive(cycle + READ_CYCLES, (left, right))
                for port in ports:
                    self.occupy(Busy(f"RAM port {port}", "read", cycle))
        if access.sum is not None:
            self.registers.write(cycle, access.sum, self._adder.result(cycle))
            self.occupy(Busy(self._sum_port, "write", cycle))
        if access.product is not None:
            unit = self._inverter if access.from_inverter and self._inverter else self._multipliers
            self.registers.write(cycle, access.product, unit.collect(cycle))
            self.occupy(Busy(self._product_port, "write", cycle))

    def _check_ports(self, cycle: int, access: _Access) -> None:
        written = [register for register in (access.sum, access.product) if register is not None]
        if written and access.terms and self._machine.shares_ports:
            raise HazardError("port clash", cycle, "a read needs both ports, and one is writing")
        for register in (*(access.terms or ()), *(access.factors or ())):
            if register in written:
                raise HazardError("port clash", cycle, f"register {register} is read and written")
        if written and access.sum == access.product:
            raise HazardError("port clash", cycle, f"both ports write register {access.sum}")

    def _add(self, cycle: int, op: int) -> None:
        self._adder.act(cycle, op)
        if op in (AdderOp.ADD, AdderOp.SUBTRACT):
            self.additions += 1
        self.occupy(Busy("adder", AdderOp(op).name.lower().replace("_", " "), cycle))
        if self._machine.adders == 2:
            self.occupy(Busy("second adder", "reduce", cycle + self._machine.adder_stages))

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
        wires = [wire.drain(cycle) for wire in (self._terms, self._factors, self._adder.output)]
        inverting = self._inverter is not None and not self._inverter.idle
        if inverting or not (all(wires) and self._multipliers.is_idle(cycle)):
            raise HazardError("unfinished work", cycle, "the routine ends while a unit is busy")
