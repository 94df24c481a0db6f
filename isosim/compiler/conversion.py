"""Routines that take a task's inputs into Montgomery form, and its outputs out of it."""

from dataclasses import replace

from isosim.algorithms.element import Scalar
from isosim.algorithms.program import Call, Program, Routine
from isosim.algorithms.state import State, Variable
from isosim.caches import cached


def with_conversions(program: Program, montgomery_bits: int) -> Program:
    """The program for a machine that holds x as x·R, with R = 2^montgomery_bits.

    The machine takes a plain input x for the residue of x/R, so a product with R converts it. A
    product with 1/R leaves a residue that reads as the plain value.
    """
    radix = pow(2, montgomery_bits, program.modulus)
    inverse = pow(radix, -1, program.modulus)
    tasks = (
        replace(
            task,
            steps=(
                *_scale("to_montgomery", task.inputs, radix),
                *task.steps,
                *_scale("from_montgomery", task.outputs, inverse),
            ),
        )
        for task in program.tasks
    )
    return Program(program.modulus, tuple(tasks))


@cached(256)
def _scale(name: str, variables: tuple[Variable, ...], factor: Scalar) -> tuple[Call, ...]:
    def body(state: State) -> None:
        state.store(variables, tuple(value * factor for value in state.load(variables)))

    return (Call(Routine(name, body)),) if variables else ()
