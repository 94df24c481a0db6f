"""Routines that give each opcode of a core the operands at the edges of its bounds."""

from itertools import product, zip_longest
from typing import NamedTuple

from isosim.compiler.placement import Address, PlacedOperation
from isosim.machines.systolic.compiler.assembly import Assembler
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.models.image import Image, Port
from isosim.models.opcodes import Kind, Opcode
from isosim.models.sequencer import Step, step_format

FORMS = {
    "reduced": {"guard_bits": 0},
    "reduced sums": {"guard_bits": 0, "sums_of_products": True},
    "lazy": {"guard_bits": 1},
    "lazy sums": {"guard_bits": 2, "sums_of_products": True},
    "karatsuba": {"word": "fp2", "guard_bits": 2},
    "paired": {"word": "fp2", "guard_bits": 3, "pipelines": 2},
}
PORT = Port(0, 0, 1, {}, {})


class Case(NamedTuple):
    opcode: Opcode
    operands: tuple[tuple[int, ...], ...]
    """The registers of each."""
    bound: int | None = None
    """That of its result, as the compiler believes."""


def machine_of(modulus, form, **keys):
    """Its adder takes three cycles."""
    built = {"multiplier": "folding", "adder_bits": modulus.bit_length() // 3 + 1}
    return SystolicMachine(modulus, **built | FORMS[form] | keys)


def opcodes_of(machine):
    return list(dict.fromkeys(each for unit in machine.wiring.units for each in unit.opcodes))


def edge_bounds(opcode):
    """Bounds of its operands that it takes, and of which it would not take one a step larger."""
    most = opcode.accepts
    powers = [1 << bits for bits in range(most.bit_length())]
    some = sorted({*powers, *(most - power for power in powers), 0})
    if opcode.bound((most,) * opcode.operands) is not None:
        return [(most,) * opcode.operands]
    return [
        bounds
        for bounds in product(some, repeat=opcode.operands)
        if opcode.bound(bounds) is not None
        and all(opcode.bound(_raised(bounds, at)) is None for at in range(len(bounds)))
    ]


def _raised(bounds, place):
    return tuple(bound + (at == place) for at, bound in enumerate(bounds))


def edge_cases(machine):
    """Each register is at one end of its range. A test or an inversion also gets p, which is 0."""
    p = machine.modulus
    for opcode in opcodes_of(machine):
        for bounds in edge_bounds(opcode):
            ends = [sorted({0, max(0, bound * p - 1)}) for bound in bounds]
            if opcode.kind in (Kind.IF_ZERO, Kind.INVERT):
                ends[0] += [1, p]
            elif opcode.kind is Kind.IF_ODD:
                ends[0] = [0, 1, p - 2, p - 1, p]
            words = [product(values, repeat=opcode.parts) for values in ends]
            for operands in product(*words):
                # The compiler gives these the same word twice.
                is_unary = opcode.name == "square" or opcode.kind is Kind.INVERT
                same = operands[:1] * len(operands) if is_unary else operands
                yield Case(opcode, same, opcode.bound(bounds))


def image_of(machine, cases, reads=()):
    """One routine with these operations. Their operands are constants, and all write the last word.

    Each is read in its cycle of `reads`, or else once the one before is written.
    """
    parts, operations, read = machine.arithmetic.parts, [], 0
    words = list(dict.fromkeys(word for case in cases for word in case.operands))
    for (opcode, operands, _), given in zip_longest(cases, reads):
        read = read if given is None else given
        write = read + machine.datapath.timings[opcode].write
        addresses = tuple(
            Address(at, False) for at in (*map(words.index, operands), machine.words - 1)
        )
        operations.append(PlacedOperation(opcode, read, write, addresses))
        read = write + 1
    step = Step(entry=0, repeat=1, index=0, key_step=0, last=1)
    return Image(
        Assembler.of(machine)(operations),
        (step.packed(step_format([step])),),
        step_format([step]),
        constants=dict(enumerate(value for word in words for value in word)),
        tasks={"edges": PORT},
        swapped_registers=0,
        scratch_base=machine.registers,
        routines={"edges": 0},
        register_names=("any",) * machine.words,
        parts=parts,
    )


def first_word(machine):
    """The controller's cycles before it. Guard bits come with a second decode register."""
    return 4 if machine.arithmetic.guard_bits else 3
