"""Refuses a program or a task that has no meaning, and names the mistake."""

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


def check_program(program: Program) -> None:
    """Refuses what no machine can compile. Each task is checked when it is run."""
    if not program.tasks:
        raise InputError("the program has no tasks")
    if program.modulus < 3 or program.modulus % 2 == 0:
        raise InfeasibleError(
            f"the program's modulus must be an odd prime, and {program.modulus:#x} is not"
        )


def check_task(task: Task) -> None:
    """Raises an `InputError` that names the first mistake in the task."""
    for call in _calls(task):
        _check_key_digits(task, call)
    _check_reads(task)


@cached(64)
def why_no_field(program: Program) -> str | None:
    """The reason, if the program computes in a ring where some nonzero values have no inverse.

    GF(p)[i] / (i² + 1) is a field only if −1 has no square root, so only if p ≡ 3 mod 4.
    """
    if not gmpy2.is_prime(program.modulus):
        return f"the modulus {program.modulus:#x} is not prime, so it makes no field"
    if program.modulus % 4 == 1 and any(map(_uses_i, program.tasks)):
        return (
            "the modulus is 1 mod 4, so i² = −1 makes no field; take a prime that is 3 mod 4, "
            "or stay in GF(p) with Variable(name, degree=1)"
        )
    return None


def _uses_i(task: Task) -> bool:
    nodes = (node for call in _calls(task) for node in call.routine.graph.nodes)
    return any(node.degree == 2 for node in nodes)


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
