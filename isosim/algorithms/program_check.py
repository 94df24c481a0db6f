"""Refuses a program that has no meaning, before any machine compiles it."""

from collections import Counter
from collections.abc import Iterator

import gmpy2

from isosim.algorithms.program import Call, Program, Task, Walk
from isosim.algorithms.state import Location, Variable
from isosim.caches import cached
from isosim.errors import InfeasibleError, InputError

OWN_VARIABLES_ONLY = (
    "a task may read only its own inputs and what it has written; "
    "pass a value between tasks as an output of one and an input of the other"
)


@cached(64)
def check_program(program: Program) -> None:
    """Raises an `InputError` that names the first mistake in the program."""
    if not program.tasks:
        raise InputError("the program has no tasks")
    for name, count in Counter(task.name for task in program.tasks).items():
        if count > 1:
            raise InputError(f"the program has {count} tasks named {name!r}; rename one")
    _check_field(program)
    for task in program.tasks:
        if not task.steps:
            raise InputError(f"task {task.name} has no steps; give it at least one Call")
        for call in _calls(task):
            _check_key_digits(task, call)
        _check_reads(task)


def _check_field(program: Program) -> None:
    """GF(p)[i] / (i² + 1) is a field only if −1 has no square root, so only if p ≡ 3 mod 4."""
    p = program.modulus
    if p < 3 or not gmpy2.is_prime(p):
        raise InfeasibleError(f"the program's modulus must be an odd prime, and {p:#x} is not")
    if p % 4 == 3:
        return
    for task in program.tasks:
        variables = *task.inputs, *task.outputs
        culprits = [f"variable {variable.name}" for variable in variables if variable.degree == 2]
        for call in _calls(task):
            if any(node.degree == 2 for node in call.routine.graph.nodes):
                culprits.append(f"routine {call.routine.name}")
        if culprits:
            raise InfeasibleError(
                f"{culprits[0]} is in GF(p²), but the modulus is 1 mod 4, so i² = −1 makes no "
                "field; take a prime that is 3 mod 4, or stay in GF(p) with "
                "Variable(name, degree=1)"
            )


def _check_key_digits(task: Task, call: Call) -> None:
    if not call.key_step or not call.repeat:
        return
    last = call.index + (call.repeat - 1) * call.key_step
    if min(call.index, last) < 0 or max(call.index, last) * task.digit_bits >= task.key_bits:
        raise InputError(
            f"task {task.name}: the call of {call.routine.name} runs past the key: it goes from "
            f"digit {call.index} to digit {last}, and key_bits is {task.key_bits}"
        )


def _check_reads(task: Task) -> None:
    """Refuses a read that no key can satisfy.

    Which option of a choice is read or written may depend on the key. Those cases are left to the
    plain evaluation, which knows the key and applies the same rule.
    """
    written = set(task.inputs)
    for call in _calls(task):
        graph = call.routine.graph
        for location in (node.location for node in graph.nodes if node.location is not None):
            options = _options(location)
            if written.isdisjoint(options):
                raise InputError(
                    f"task {task.name}: routine {call.routine.name} reads {options[0].name}, "
                    f"which has no value yet; {OWN_VARIABLES_ONLY}"
                )
        for location, _ in graph.stores:
            written.update(_options(location))
    for output in task.outputs:
        if output not in written:
            raise InputError(
                f"task {task.name}: the output {output.name} gets no value; {OWN_VARIABLES_ONLY}"
            )


def _options(location: Location) -> tuple[Variable, ...]:
    return (location,) if isinstance(location, Variable) else location.options


def _calls(task: Task) -> Iterator[Call]:
    """The task's calls. A walk counts as one call of each routine that every strategy uses."""
    for step in task.steps:
        if not isinstance(step, Walk):
            yield step
            continue
        if step.length > 1:
            yield Call(step.isogeny.multiply)
        yield Call(step.isogeny.derive)
