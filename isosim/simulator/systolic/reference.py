"""The systolic core in SimPy: the controller hands each word's fields to three unit processes."""

from functools import cache
from typing import Any, NamedTuple

import simpy

from isosim.errors import HazardError
from isosim.models.image import Image
from isosim.models.systolic.encoding import SLOT_REGISTERS, AdderOp, MultiplierOp
from isosim.models.systolic.machine import READ_CYCLES, SEQUENCER, SystolicMachine
from isosim.simulator.reference import Process, ReferenceEngine, Selector, Unit
from isosim.simulator.systolic.units import Adder, Multipliers, Operands


class _Access(NamedTuple):
    """One cycle's use of the register file."""

    a: int
    b: int
    read: int
    write_a: int
    write_b: int


class SystolicReference(ReferenceEngine):
    def __init__(self, machine: SystolicMachine, image: Image) -> None:
        super().__init__(machine.registers, SEQUENCER, image)
        self._machine = machine
        self._unpack = cache(machine.instruction.unpack)

    def power_up(self, env: simpy.Environment) -> None:
        self._operands = Operands()
        self._adder = Adder(self._machine, self._operands)
        self._multipliers = Multipliers(self._machine, self._operands)
        self._memory_unit = Unit(env, self._access)
        self._adder_unit = Unit(env, self._add)
        self._multiplier_unit = Unit(env, self._multiply)

    def routine(self, env: simpy.Environment, entry: int, selector: Selector) -> Process:
        program, stall = self.image.program, self._machine.instruction.pack(stall=1)
        self._multipliers.reset(even_cycle=int(env.now))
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
        commands: list[tuple[Unit[Any], Any]] = []
        read, write_a, write_b = fields["read"], fields["write_a"], fields["write_b"]
        if read or write_a or write_b:
            a, b = fields["address_a"], fields["address_b"]
            a, b = self._swap(a, selector), self._swap(b, selector)
            a += fields["indexed"] * selector.slot * SLOT_REGISTERS
            commands.append((self._memory_unit, _Access(a, b, read, write_a, write_b)))
        if fields["adder"] != AdderOp.NONE:
            commands.append((self._adder_unit, fields["adder"]))
        if fields["multiplier"] not in (MultiplierOp.NONE, MultiplierOp.RESET):
            commands.append((self._multiplier_unit, fields["multiplier"]))
        return commands

    def _swap(self, register: int, selector: Selector) -> int:
        return (
            register ^ selector.key_digit if register < self.image.swapped_registers else register
        )

    def _access(self, cycle: int, access: _Access) -> None:
        a, b, read, write_a, write_b = access
        if read and (write_a or write_b):
            raise HazardError("port clash", cycle, "a read needs both ports, and one is writing")
        if write_a and write_b and a == b:
            raise HazardError("port clash", cycle, f"both ports write register {a}")
        if read:
            pair = self.registers.read(cycle, a), self.registers.read(cycle, b)
            self._operands.drive(cycle + READ_CYCLES, pair)
        if write_a:
            self.registers.write(cycle, a, self._adder.result(cycle))
        if write_b:
            self.registers.write(cycle, b, self._multipliers.collect(cycle))

    def _add(self, cycle: int, op: int) -> None:
        self._adder.act(cycle, op)
        self.additions += op in (AdderOp.ADD, AdderOp.SUBTRACT)

    def _multiply(self, cycle: int, op: int) -> None:
        if op != MultiplierOp.START:
            raise HazardError("bad instruction", cycle, f"no multiplier code is {op}")
        self._multipliers.start(cycle)
        self.products += 1

    def _check_drained(self, cycle: int) -> None:
        wires = self._operands.drain(cycle), self._adder.output.drain(cycle)
        if not (all(wires) and self._multipliers.idle):
            raise HazardError("unfinished work", cycle, "the routine ends while a unit is busy")
