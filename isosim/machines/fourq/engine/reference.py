"""The FourQ core in SimPy: the controller hands each word's fields to three unit processes."""

from functools import cache, partial
from typing import TypeAlias

import simpy

from isosim.errors import HazardError
from isosim.machines.fourq.engine.scalar_unit import run_beside
from isosim.machines.fourq.engine.units import AdderPath, MultiplierPath, RamOutputs
from isosim.machines.fourq.model.encoding import INSTRUCTION, AdderOp, MultiplierOp
from isosim.machines.fourq.model.machine import (
    FIELD_BITS,
    PRODUCT_INTERVAL,
    READ_CYCLES,
    REGISTERS,
    SEQUENCER,
    FourQMachine,
)
from isosim.models.image import Image, Port
from isosim.simulator.activity import Busy
from isosim.simulator.bounded import BoundedEngine
from isosim.simulator.engine import TaskRun
from isosim.simulator.reference import Process, Selector, Unit

_Fields: TypeAlias = dict[str, int]
"""Those of one instruction word."""
_IDLE = MultiplierOp.NONE, MultiplierOp.RETURN


class FourQReference(BoundedEngine):
    """The readable engine. It forms each product from its four partial products."""

    def __init__(self, machine: FourQMachine, image: Image) -> None:
        super().__init__(REGISTERS, range(1 << FIELD_BITS), SEQUENCER, image)
        self._recoding, self._scalar_unit = machine.recoding(image), machine.scalar_unit
        self._unpack = cache(INSTRUCTION.unpack)

    def run(self, port: Port, key: int, trace: bool = False) -> TaskRun:
        """Runs a task on the key's recoded digits, or on its bits if there is no scalar unit."""
        core = partial(super().run, port, trace=trace)
        return run_beside(core, self._scalar_unit, self.image, port, key)

    def power_up(self, env: simpy.Environment) -> None:
        """Starts one process each for the RAM, the adder and the multiplier."""
        self._memory_unit = Unit(env, self._access)
        self._adder_unit = Unit(env, self._add)
        self._multiplier_unit = Unit(env, self._multiply)

    def routine(self, env: simpy.Environment, entry: int, selector: Selector) -> Process:
        """Carries out one word in each cycle, from empty pipelines to empty pipelines."""
        self._ram = RamOutputs()
        self._multiplier = MultiplierPath(env, self._ram)
        self._adder = AdderPath(self._ram, self._multiplier)
        if selector.key_digit >= len(self._recoding):
            raise HazardError("bad address", int(env.now), "the digit picks no registers")
        self._recoded = self._recoding[selector.key_digit]
        for word in self.image.program[entry:]:
            fields = self._unpack(word)
            for unit in self.addressed(fields):
                unit.send(fields)
            yield env.timeout(1)
            if fields["multiplier"] == MultiplierOp.RETURN:
                self._check_drained(int(env.now) - 1)
                return
        raise HazardError("bad address", int(env.now), "the routine runs past the program ROM")

    def addressed(self, fields: _Fields) -> list[Unit[_Fields]]:
        """The units that this word gives work to. Their order does not matter."""
        has_work = {
            self._memory_unit: fields["read"] or fields["write"],
            self._adder_unit: fields["adder"] or fields["adder_load"],
            self._multiplier_unit: fields["multiplier"] not in _IDLE,
        }
        return [unit for unit, works in has_work.items() if works]

    def _access(self, cycle: int, fields: _Fields) -> None:
        if fields["read"] and fields["write"]:
            raise HazardError("port clash", cycle, "a read needs both ports, and one is writing")
        addresses = fields["address_a"], fields["address_b"]
        a, b = (self._recoded[at] if at < len(self._recoded) else at for at in addresses)
        if fields["read"]:
            pair = self.registers.read(cycle, a), self.registers.read(cycle, b)
            self._ram.drive(cycle + READ_CYCLES, pair)
        else:
            self.registers.write(cycle, a, self._adder.collect(cycle))
        self.occupy(Busy("RAM", "read" if fields["read"] else "write", cycle))

    def _add(self, cycle: int, fields: _Fields) -> None:
        op = fields["adder"]
        self._adder.act(cycle, op, bool(fields["adder_load"]), bool(fields["write"]))
        if op != AdderOp.NONE:
            if op not in (AdderOp.FOLD, AdderOp.REDUCE):
                self.additions += 1
            self.occupy(Busy("adder", AdderOp(op).name.lower().replace("_", " "), cycle))

    def _multiply(self, cycle: int, fields: _Fields) -> None:
        self._multiplier.act(cycle, fields["multiplier"])
        if fields["multiplier"] == MultiplierOp.LOW_LOW:
            self.products += 1
            self.occupy(Busy("multiplier", "multiply", cycle, PRODUCT_INTERVAL))

    def _check_drained(self, cycle: int) -> None:
        if not (self._ram.drain(cycle) and self._adder.idle and self._multiplier.idle):
            raise HazardError("unfinished work", cycle, "the routine ends while a unit is busy")
