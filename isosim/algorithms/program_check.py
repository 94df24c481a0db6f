"""Refuses a workload, a program or a task that has no meaning, and names the mistake."""

import inspect
import reprlib
from collections.abc import Collection, Iterator

import gmpy2

from isosim.algorithms.program import Call, Program, Routine, Task, Walk
from isosim.algorithms.state import Choice, Location, Variable
from isosim.algorithms.workload import Workload
from isosim.caches import cached
from isosim.errors import InfeasibleError, InputError

OWN_VARIABLES_ONLY = (
    "a task may read only its own inputs and what it has written; "
    "pass a value between tasks as an output of one and an input of the other"
)


def check_workload(workload: Workload) -> None:
    """Refuses a workload that lacks a member, or whose program no machine can compile."""
    # The first release took any object with these members, whatever its base class.
    if isinstance(workload, type) or not hasattr(workload, "perform"):
        raise InputError(f"the keys' method workload must return a Workload, not {workload!r}")
    name = type(workload).__name__
    for member in ("program", "counted_phases"):
        # `hasattr` would hide an AttributeError that the user's own property raises.
        if inspect.getattr_static(workload, member, None) is None:
            raise InputError(f"{name} has no {member}; set it in the class or in __init__")
    _check_items(f"{name}.counted_phases", workload.counted_phases, "names", str)
    program = workload.program
    if not isinstance(program, Program):
        raise InputError(f"{name}.program must be a Program, not {program!r}")
    _check_program(program)


def _check_program(program: Program) -> None:
    """Refuses what no machine can compile. A task's reads are checked when it is run."""
    _check_items("the program's tasks", program.tasks, "tasks", Task)
    if not program.tasks:
        raise InputError("the program has no tasks")
    if program.modulus < 3 or program.modulus % 2 == 0:
        raise InfeasibleError(
            f"the program's modulus must be an odd prime, and {program.modulus:#x} is not"
        )
    for task in program.tasks:
        _check_items(f"task {task.name}: steps", task.steps, "calls", Call, Walk)
        _check_items(f"task {task.name}: inputs", task.inputs, "variables", Variable)
        _check_items(f"task {task.name}: outputs", task.outputs, "variables", Variable)
        for step in task.steps:
            if isinstance(step, Call):
                _check_call(task, step)


def check_task(task: Task) -> None:
    """Raises an `InputError` that names the first mistake in the task."""
    for call in _calls(task):
        _check_repeat(task, call, least=1)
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


def _check_items(name: str, items: object, plural: str, *kinds: type) -> None:
    """The usual mistake is `(item)`, which is no tuple. A variable or a name is itself iterable."""
    expected = f"{name} must be a tuple of {plural}"
    if isinstance(items, kinds):
        raise InputError(f"{expected}; a tuple of one needs its comma, as in (item,)")
    for item in items if isinstance(items, Collection) else (items,):
        if not isinstance(item, kinds):
            raise InputError(f"{expected}, but has {reprlib.repr(item)}")


def _check_call(task: Task, call: Call) -> None:
    if not isinstance(call.routine, Routine):
        raise InputError(
            f"task {task.name}: {getattr(call.routine, '__name__', call.routine)!r} is no routine; "
            'call a function that has @isosim.routine("name") above it'
        )
    # A repeat of 0 compiles, and does no harm in a task that is never started.
    _check_repeat(task, call, least=0)
    where = f"task {task.name}: the call of {call.routine.name}"
    if call.key_step not in (-1, 0, 1):
        raise InputError(f"{where} has key_step={call.key_step}, which must be -1, 0 or 1")
    for location in call.routine.graph.locations:
        if isinstance(location, Choice):
            _check_choice(where, call, location)


def _check_repeat(task: Task, call: Call, least: int) -> None:
    if call.repeat < least:
        raise InputError(
            f"task {task.name}: the call of {call.routine.name} has repeat={call.repeat}; "
            "leave out a call that never runs"
        )


def _check_choice(where: str, call: Call, choice: Choice) -> None:
    """A controller gives a routine either a digit of the key or an index, and never both."""
    if choice.by == "key" and not call.key_step:
        raise InputError(f"{where} needs a key_step of -1 or 1, as it uses {choice}")
    if choice.by == "index" and call.key_step:
        raise InputError(f"{where} cannot have a key_step, as it uses {choice}")
    if choice.by == "index" and not 0 <= call.index < len(choice.options):
        raise InputError(f"{where} has index={call.index}, and {choice} has no such option")


def _check_key_digits(task: Task, call: Call) -> None:
    if not call.key_step:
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
