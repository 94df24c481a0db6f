"""Turns a routine's code into instructions, which pass results on through the buffer.

A result that only the next operation uses never reaches the RAM. That saves a register, and with
one port also the cycles of writing it and of reading it back.
"""

from bisect import insort
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from isosim.algorithms.state import Choice
from isosim.compiler.code import ZERO, Cell, Code, Operand, Operation
from isosim.machines.word_serial.model.encoding import (
    HOLDS,
    Op,
    longest_wait,
    op_of,
    published_cycles,
)
from isosim.machines.word_serial.model.machine import WordSerialMachine
from isosim.machines.word_serial.model.timing import Form, work
from isosim.models.opcodes import Exact, Kind


class Instruction(NamedTuple):
    """One that has no registers yet. None stands for the buffer, and for an unused field."""

    code: int
    left: Operand | None = None
    right: Operand | None = None
    target: int | None = None
    wait: int = 0


class Assembly(NamedTuple):
    """One routine."""

    code: Code
    """In the order of the instructions."""
    instructions: tuple[Instruction, ...]
    written: frozenset[int]
    """The values that reach the RAM."""
    cycles: int
    modulus: int


def assemble(code: Code, machine: WordSerialMachine, modulus: int) -> Assembly:
    """For code that is `chained`. `modulus` is its place among the machine's."""
    lasts = (None, *(operation.results[0] for operation in code.operations))
    bare = list(chain.from_iterable(map(_instructions, code.operations, lasts)))
    read = (operand for each in bare for operand in (each.left, each.right))
    written = frozenset((*code.targets, *(value for value in read if isinstance(value, int))))
    body = [each if each.target in written else each._replace(target=None) for each in bare]
    cells = (place for place in (*code.inputs, *code.targets.values()) if isinstance(place, Cell))
    choices = {cell: cell.location for cell in cells if isinstance(cell.location, Choice)}
    if any(choice.by == "key" for choice in choices.values()):
        body.insert(0, Instruction(Op.PICK))
    timed = list(_with_waits(body, machine, modulus, pointers=len(choices)))
    instructions = (*(each for each, _ in timed), Instruction(Op.RETURN))
    return Assembly(code, instructions, written, 1 + sum(cycles for _, cycles in timed), modulus)


def chained(code: Code) -> Code:
    """The code's own order, but an operation that can use the last result goes first."""
    unmet = list(map(len, code.predecessors))
    ready, order = [at for at, count in enumerate(unmet) if not count], list[int]()
    while ready:
        users = (at for at in ready if order and order[-1] in code.needs[at])
        order.append(next(users, ready[0]))
        ready.remove(order[-1])
        for follower in code.followers[order[-1]]:
            unmet[follower] -= 1
            if not unmet[follower]:
                insort(ready, follower)
    return code.at(order)


def _instructions(operation: Operation, last: int | None) -> Iterator[Instruction]:
    """`last` is the value in the buffer."""

    def near(operand: Operand) -> Operand | None:
        return None if operand == last else operand

    opcode, (*held, left, right), (result,) = operation[:3]
    if held:
        is_negated = opcode.count(Exact.DIFFERENCE)
        streamed, kept = reversed(held) if held[0] == last else held
        yield Instruction(Op.HOLD_NEGATED if is_negated else Op.HOLD, streamed, near(kept))
    if held or opcode.kind is Kind.MULTIPLY:
        left, right = (right, left) if right == last else (left, right)
        op = Op.SQUARE if left == right else Op.MULTIPLY
        yield Instruction(op, near(left), right, result)
    elif opcode.kind is Kind.ADD and right == ZERO:
        yield Instruction(Op.COPY, near(left), None, result)
    else:
        assert opcode.kind, f"the word-serial core has no {opcode.name}"
        doublings = max(0, opcode.steps[0].offset.bit_length() - 2)
        yield Instruction(Op[opcode.kind.name] + doublings, near(left), near(right), result)


def _with_waits(
    body: list[Instruction], machine: WordSerialMachine, modulus: int, pointers: int
) -> Iterator[tuple[Instruction, int]]:
    """Each instruction with its wait, and with the cycles that it then takes.

    At the published pace the waits make up for whatever this core does sooner. There the host also
    takes a cycle to set each pointer.
    """
    ahead, is_sum, longest = pointers, False, longest_wait(machine)
    for each in body:
        op = op_of(each.code)
        left, right, target = (place is not None for place in (each.left, each.right, each.target))
        own = work(machine, Form(op, left, right, target, is_sum, modulus))
        wait = 0 if op is Op.PICK else machine.host_cycles
        if machine.is_paced:
            prime = machine.primes[modulus]
            if op is not Op.PICK:
                ahead += wait + published_cycles(machine, op, prime, machine.prime_bits)
            wait = min(max(0, ahead - own.cycles), longest)
            ahead -= own.lasts(wait)
        yield each._replace(wait=wait), own.lasts(wait)
        is_sum = op in HOLDS
