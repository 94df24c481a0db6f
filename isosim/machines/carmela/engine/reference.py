"""Carmela in SimPy: the control processor issues a batch, and waits for the MAC's process."""

from functools import cache
from typing import NamedTuple

import simpy

from isosim.errors import HazardError
from isosim.machines.carmela.engine.mac import Mac
from isosim.machines.carmela.model.encoding import CONTROL, LANE, LANES, PRODUCTS, UNARY, Opcode
from isosim.machines.carmela.model.machine import MAC_RAM_OPERANDS, REGISTERS, CarmelaMachine
from isosim.models.image import Image
from isosim.simulator.activity import Busy
from isosim.simulator.bounded import BoundedEngine
from isosim.simulator.reference import Process, Selector


class _Lane(NamedTuple):
    """An enabled lane, with its addresses resolved."""

    number: int
    left: int
    right: int
    result: int
    subtract: int


class CarmelaReference(BoundedEngine):
    """The readable engine. It computes each product word by word, as the MAC does."""

    def __init__(self, machine: CarmelaMachine, image: Image) -> None:
        super().__init__(REGISTERS, machine.register_values, machine.sequencer, image)
        self._machine, self._mac = machine, Mac(machine)
        self._control_fields, self._lane_fields = cache(CONTROL.unpack), cache(LANE.unpack)
        self._pointer: int | None = None

    def routine(self, env: simpy.Environment, entry: int, selector: Selector) -> Process:
        """Runs the control processor. Each routine must load the pointer for itself."""
        self._pointer = None
        yield from self._control(env, entry, selector, called=False)

    def _control(
        self, env: simpy.Environment, address: int, selector: Selector, called: bool
    ) -> Process:
        while True:
            cycle = int(env.now)
            fields = self._control_fields(self._fetch(cycle, address))
            opcode = fields["opcode"]
            if opcode == Opcode.RETURN:
                yield self._spend(env, "return", self._machine.control.call)
                return
            if opcode in LANES:
                lanes = self._load(cycle, address, Opcode(opcode))
                yield self._spend(env, "issue", self._machine.control.issue)
                yield env.process(self._batch(env, Opcode(opcode), lanes))
            elif opcode == Opcode.SELECT:
                self._pointer = selector.slot + selector.key_digit
                yield self._spend(env, "select", self._machine.control.select)
            elif opcode != Opcode.CALL:
                raise HazardError("bad instruction", cycle, f"no opcode is {opcode}")
            elif called:
                raise HazardError("bad instruction", cycle, "calls do not nest")
            else:
                yield from self._control(env, address + fields["offset"], selector, True)
            address += LANES.get(opcode, 1)

    def _spend(self, env: simpy.Environment, action: str, cycles: int) -> simpy.Event:
        if cycles:
            self.occupy(Busy("control processor", action, int(env.now), cycles))
        return env.timeout(cycles)

    def _fetch(self, cycle: int, address: int) -> int:
        if address >= len(self.image.program):
            raise HazardError("bad address", cycle, "the routine runs past the program ROM")
        return self.image.program[address]

    def _load(self, cycle: int, address: int, opcode: Opcode) -> list[_Lane]:
        lanes = []
        for number in range(LANES[opcode]):
            fields = self._lane_fields(self._fetch(cycle, address + number))
            if fields["opcode"] != opcode:
                raise HazardError("bad instruction", cycle, f"the batch has no lane {number}")
            if fields["enabled"]:
                names = "left", "left" if opcode in UNARY else "right", "result"
                left, right, result = (self._resolve(cycle, fields, name) for name in names)
                lanes.append(_Lane(number, left, right, result, fields["subtract"]))
        return lanes

    def _resolve(self, cycle: int, fields: dict[str, int], operand: str) -> int:
        stride = fields[f"{operand}_stride"]
        if stride and self._pointer is None:
            raise HazardError("early read", cycle, "the pointer register is not loaded")
        return (fields[operand] + stride * (self._pointer or 0)) % MAC_RAM_OPERANDS

    def _batch(self, env: simpy.Environment, opcode: Opcode, lanes: list[_Lane]) -> Process:
        start, cycles = int(env.now), self._machine.cycles(opcode)
        _check_results(start, opcode, lanes)
        values = [self._compute(start + lane.number, opcode, lane) for lane in lanes]
        unit = "MAC, multiplying" if opcode in PRODUCTS else "MAC, adding"
        for lane in lanes:
            subtracts = lane.subtract and opcode is Opcode.ADD
            action = "subtract" if subtracts else opcode.name.lower()
            self.occupy(Busy(unit, action, start, cycles, lane.number, LANES[opcode]))
        yield env.timeout(cycles)
        first_write = start + cycles - LANES[opcode]
        for lane, value in zip(lanes, values, strict=True):
            self.registers.write(first_write + lane.number, lane.result, value)

    def _compute(self, cycle: int, opcode: Opcode, lane: _Lane) -> int:
        left, right = self.registers.read(cycle, lane.left), self.registers.read(cycle, lane.right)
        if opcode in PRODUCTS:
            self.products += 1
            return self._mac.multiply(opcode, left, right)
        self.additions += 1
        if opcode is Opcode.TEST:
            return self._mac.test(left, right, odd=bool(lane.subtract))
        if opcode is Opcode.REDUCE:
            value = self._mac.reduce(left)
        else:
            value = self._mac.add(left, -right if lane.subtract else right)
        if value is None:
            raise HazardError("overflow", cycle, "the result does not fit a register")
        return value


def _check_results(cycle: int, opcode: Opcode, lanes: list[_Lane]) -> None:
    """A product's quotient goes to its result's place while the operands are still being read."""
    operands = {
        register for lane in lanes for register in (lane.left, lane.right) if opcode in PRODUCTS
    }
    written = set()
    for lane in lanes:
        if lane.result in written:
            raise HazardError("port clash", cycle, f"two lanes write register {lane.result}")
        if lane.result in operands:
            detail = f"a product writes register {lane.result}, which its batch still reads"
            raise HazardError("overwritten operand", cycle, detail)
        written.add(lane.result)
