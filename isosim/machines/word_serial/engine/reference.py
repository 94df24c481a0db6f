"""The word-serial core in SimPy. It has one unit, so the routine itself is the only process."""

from functools import cache

import simpy

from isosim.errors import HazardError
from isosim.machines.word_serial.model.encoding import HOLDS, PRODUCTS, Op, encoding, op_of
from isosim.machines.word_serial.model.machine import SEQUENCER, WordSerialMachine
from isosim.machines.word_serial.model.timing import forms, work
from isosim.models.image import Image
from isosim.models.opcodes import ADD, IF_ODD, IF_ZERO, SUBTRACT, Opcode
from isosim.simulator.activity import Busy
from isosim.simulator.bounded import BoundedEngine
from isosim.simulator.reference import Process, Selector
from isosim.simulator.residues import BoundError, Residues


class WordSerialReference(BoundedEngine):
    """The readable engine. It computes on whole numbers, and counts each instruction's steps."""

    def __init__(self, machine: WordSerialMachine, image: Image) -> None:
        self._machine, self._code = machine, encoding(machine, image.registers_used)
        bound = machine.arithmetic.register_bound * max(machine.primes)
        super().__init__(self._code.registers, range(bound), SEQUENCER, image)
        self._fields = [Residues(prime, machine.montgomery_bits) for prime in machine.primes]
        self._opcodes = _opcodes(machine)
        self._decoded = cache(lambda entry: list(forms(self._code, image.program[entry:])))

    def routine(self, env: simpy.Environment, entry: int, selector: Selector) -> Process:
        """Carries out one instruction after another, up to the return."""
        self._selector = selector._replace(key_digit=0)
        self._buffer: tuple[int, int] | None = None
        """The last result, and the address that it was written to."""
        self._held: tuple[Op, int, int] | None = None
        for fields, form in self._decoded(entry):
            cycle = int(env.now)
            if form.op is Op.PICK:
                self._selector = selector
            elif form.op is not Op.RETURN:
                self._check(cycle, fields)
                self._operate(cycle, fields, work(self._machine, form).cycles)
            yield env.timeout(work(self._machine, form).lasts(fields["wait"]))
            if form.op is Op.RETURN:
                return
        raise HazardError("bad address", int(env.now), "the routine runs past the program ROM")

    def _check(self, cycle: int, fields: dict[str, int]) -> None:
        op, buffer = op_of(fields["op"]), self._code.buffer
        left, right = fields["left"], fields["right"]
        if op in PRODUCTS:
            first = self._buffer[1] if self._buffer and left == buffer else left
            is_valid = right != buffer and (op is Op.MULTIPLY or first == right)
        elif op in HOLDS:
            is_valid = not self._held and self._machine.arithmetic.sums_products and left != buffer
        else:
            is_valid = not self._held and (op is Op.COPY or fields["op"] in self._opcodes)
        if not is_valid or fields["modulus"] >= len(self._fields):
            word = self._code.word.pack(**fields)
            raise HazardError("bad instruction", cycle, f"{word:#x} cannot run here")

    def _operate(self, cycle: int, fields: dict[str, int], cycles: int) -> None:
        """Reads in the instruction's first cycle, and writes with its last word."""
        op, target = op_of(fields["op"]), fields["target"]
        value = left = self._read(cycle, fields["left"])
        right = left if op is Op.COPY else self._read(cycle, fields["right"])
        self.occupy(Busy("core", op.name.lower(), cycle, cycles))
        self.products += op in (*PRODUCTS, *HOLDS)
        self.additions += op not in (*PRODUCTS, Op.HOLD)
        if op in HOLDS:
            self._held = op, left, right
            return
        code, *held = self._held or (fields["op"],)
        try:
            if op is not Op.COPY:
                field = self._fields[fields["modulus"]]
                (value,) = field.evaluate(self._opcodes[code], (*held, left, right))
        except BoundError as error:
            raise HazardError("overflow", cycle, str(error)) from None
        self._buffer, self._held = (value, target), None
        if target != self._code.buffer:
            self.registers.write(cycle + cycles, self._register(target), value)

    def _read(self, cycle: int, address: int) -> int:
        if address != self._code.buffer:
            return self.registers.read(cycle, self._register(address))
        if self._buffer is None:
            raise HazardError("unwritten register", cycle, "the buffer holds no result yet")
        return self._buffer[0]

    def _register(self, address: int) -> int:
        moves, register = divmod(address, self._code.moves)
        return (register ^ self._selector.key_digit) + self._selector.slot if moves else register


def _opcodes(machine: WordSerialMachine) -> dict[int, Opcode]:
    """What each code computes. That of a `HOLD` stands for the sum that it begins."""
    arithmetic = machine.arithmetic
    add, *differences = arithmetic.adder_opcodes() if arithmetic.guard_bits else (ADD, SUBTRACT)
    product, *sums = arithmetic.multiplier_opcodes()
    if_zero, if_odd = arithmetic.test_opcodes() if arithmetic.guard_bits else (IF_ZERO, IF_ODD)
    return {
        **{Op.ADD: add, Op.IF_ZERO: if_zero, Op.IF_ODD: if_odd},
        **dict.fromkeys(PRODUCTS, product),
        **dict(zip(HOLDS, sums, strict=False)),
        **dict(enumerate(differences, Op.SUBTRACT)),
    }
