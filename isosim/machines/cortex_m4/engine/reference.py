"""A processor in SimPy. It has one unit, so the routine itself is the only process."""

from functools import cache
from itertools import takewhile

import simpy

from isosim.errors import HazardError
from isosim.machines.cortex_m4.engine.operations import OPERATIONS, result
from isosim.machines.cortex_m4.model.encoding import (
    INSTRUCTION,
    POINTER,
    SELECTS,
    UNARY,
    FieldOp,
    registers_used,
)
from isosim.machines.cortex_m4.model.processor import Processor
from isosim.models.image import Image
from isosim.simulator.activity import Busy
from isosim.simulator.bounded import BoundedEngine
from isosim.simulator.reference import Process, Selector
from isosim.simulator.residues import Residues


class ProcessorReference(BoundedEngine):
    """The readable engine. It computes on whole numbers, and charges each operation."""

    def __init__(self, machine: Processor, image: Image) -> None:
        largest = max(each.modulus for each in (machine, *machine.others))
        super().__init__(registers_used(image), range(2 * largest), machine.sequencer, image)
        self._machine = machine
        self._moduli = {
            step.entry: port.modulus for port in image.tasks.values() for step in image.steps(port)
        }
        self._unpack = cache(INSTRUCTION.unpack)
        self._operations = {FieldOp[name.upper()].value: name for name in OPERATIONS}

    def routine(self, env: simpy.Environment, entry: int, selector: Selector) -> Process:
        """Carries out one field operation after another, up to the return."""
        machine = self._machine.modulo(self._moduli.get(entry))
        self._costs, self._field = machine.costs, Residues(machine.modulus, machine.montgomery_bits)
        pointers: dict[int, int] = {}
        address = entry
        while address < len(self.image.program):
            fields, cycle = self._unpack(self.image.program[address]), int(env.now)
            op, address = fields["op"], address + 1
            if op == FieldOp.RETURN:
                yield env.timeout(self._costs.leave)
                return
            if op in SELECTS:
                options = self._options(address)
                picked = selector.key_digit if op == FieldOp.BY_KEY else selector.slot
                if picked >= len(options):
                    raise HazardError("bad address", cycle, f"there is no option {picked}")
                pointers[fields["target"]], address = options[picked], address + len(options)
                yield env.timeout(self._costs.select)
            elif op in self._operations:
                yield env.timeout(self._operate(cycle, fields, pointers))
            else:
                raise HazardError("bad instruction", cycle, f"no operation has the code {op}")
        raise HazardError("bad address", int(env.now), "the routine runs past the program ROM")

    def _options(self, first: int) -> list[int]:
        words = map(self._unpack, self.image.program[first:])
        options = takewhile(lambda word: word["op"] == FieldOp.OPTION, words)
        return [option["left"] for option in options]

    def _operate(self, cycle: int, fields: dict[str, int], pointers: dict[int, int]) -> int:
        """Reads in the operation's first cycle and writes in its last. Returns its cycles."""

        def register(field: str) -> int:
            operand = fields[field]
            if operand >= POINTER and operand not in pointers:
                raise HazardError("bad address", cycle, f"pointer {operand - POINTER} is not set")
            return pointers[operand] if operand >= POINTER else operand

        op = fields["op"]
        name = self._operations[op]
        cycles: int = getattr(self._costs, name)
        left = self.registers.read(cycle, register("left"))
        right = left if op in UNARY else self.registers.read(cycle, register("right"))
        value = result(self._field, name, (left, right))
        self.registers.write(cycle + cycles - 1, register("target"), value)
        self.occupy(Busy("core", name, cycle, cycles))
        if op in (FieldOp.MULTIPLY, FieldOp.SQUARE):
            self.products += 1
        else:
            self.additions += 1
        return cycles
