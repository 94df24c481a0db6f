"""Routines that take a task's inputs into Montgomery form, and its outputs out of it."""

from dataclasses import replace

from isosim.algorithms.program import Call, Program, Routine
from isosim.algorithms.state import State, Variable
from isosim.caches import cached


def with_conversions(program: Program, montgomery_bits: int) -> Program:
    """The program for a machine that holds x as x·R, with R = 2^montgomery_bits.

    The machine takes a plain input x for the residue of x/R, so a product with R converts it. A
    product with 1/R leaves a residue that reads as the plain value.
    """
    tasks = []
    for task in program.tasks:
        modulus = program.modulus_of(task)
        enter = _scale("to_montgomery", task.inputs, montgomery_bits, modulus)
        leave = _scale("from_montgomery", task.outputs, -montgomery_bits, modulus)
        tasks.append(replace(task, steps=(*enter, *task.steps, *leave)))
    return Program(program.modulus, tuple(tasks))


@cached(256)
def _scale(name: str, variables: tuple[Variable, ...], bits: int, modulus: int) -> tuple[Call, ...]:
    factor = pow(2, bits, modulus)

    def body(state: State) -> None:
        state.store(variables, tuple(value * factor for value in state.load(variables)))

    return (Call(Routine(name, body)),) if variables else ()
