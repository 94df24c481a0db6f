"""Routines for the systolic core that are assembled by hand, cycle by cycle."""

from collections import defaultdict
from enum import IntEnum

from isosim.machines.systolic.compiler.assembly import compress_stalls
from isosim.models.image import Image, Port
from isosim.models.sequencer import Step, step_format

FIRST_WORD = 3  # The controller's cycles before it.
PORT = Port(0, 1, 1, {}, {})

# Exports hold these numbers, so they are written out here and not taken from the units.
AdderOp = IntEnum("AdderOp", "ADD SUBTRACT REDUCE_SUM REDUCE_DIFFERENCE")
MultiplierOp = IntEnum("MultiplierOp", "START RESET")


def image_of(machine, actions, constants):
    """One task of one routine. Each action is a cycle and the signals that it sets."""
    cycles, fields = defaultdict(int), machine.control_fields
    for cycle, signals in actions:
        cycles[cycle] |= sum(value << fields[name].offset for name, value in signals.items())
    cycles[max(cycles)] |= MultiplierOp.RESET << fields["multiplier"].offset
    steps = step_format([Step(entry=0, repeat=1, index=0, key_step=0, last=1)])
    program, strategy = compress_stalls(cycles, machine.instruction), steps.pack(repeat=1, last=1)
    return Image(program, (strategy,), steps, constants, {"task": PORT}, 2, 256, {}, ())


def addition(start, write, op, left=0, right=1, result=2):
    """For a core with two adders."""
    yield start - 2, {"read_0": 1, "address_a": left, "address_b": right}
    yield start, {"adder_0": op}
    yield write, {"write_0": 1, "target_0": result}


def product(start, write, left=0, right=1, result=2):
    yield start - 2, {"read_1": 1, "address_c": left, "address_d": right}
    yield start, {"multiplier": MultiplierOp.START}
    yield write, {"write_1": 1, "target_1": result}


def inversion(start, write, operand=0, result=2):
    yield start - 2, {"read_1": 1, "address_c": operand, "address_d": operand}
    yield start, {"inverter": 1}
    yield write, {"write_1": 1, "source_1": 1, "target_1": result}
