"""Refuses a workload, a program or a task that has no meaning, and names the mistake."""

import inspect
import reprlib
from collections.abc import Collection, Iterable

import gmpy2

from isosim.algorithms.outline import possible_calls, walk_routines
from isosim.algorithms.program import (
    Branch,
    Call,
    Isogeny,
    Loop,
    PointMap,
    Program,
    Routine,
    Steps,
    Task,
    Walk,
    every_step,
)
from isosim.algorithms.state import Choice, Location, State, Variable, options_of
from isosim.algorithms.workload import Workload
from isosim.caches import cached
from isosim.errors import InfeasibleError, InputError

MAX_LOOP_BOUND = 10_000
MAX_NESTING = 16
MAX_NESTED_ROUNDS = MAX_LOOP_BOUND**2
"""Of a loop together with those around it. Beyond this, a bound no longer prevents a hang."""
MAX_WALK_LENGTH = 10_000

OWN_VARIABLES_ONLY = (
    "a task may read only its own inputs and what it has written; "
    "pass a value between tasks as an output of one and an input of the other"
)


def check_workload(workload: Workload) -> None:
    """Refuses a workload that lacks a member, or whose program no machine can compile."""
    if not isinstance(workload, Workload):
        raise InputError(
            f"the keys' method workload must return a Workload, not {workload!r}; "
            "derive its class from isosim.Workload, and return an instance"
        )
    name = type(workload).__name__
    for member in ("program", "counted_phases"):
        # `hasattr` would hide an AttributeError that the user's own property raises.
        if inspect.getattr_static(workload, member, None) is None:
            raise InputError(f"{name} has no {member}; set it in the class or in __init__")
    _check_items(f"{name}.counted_phases", workload.counted_phases, "names", str)
    _check_items(f"{name}.notes", workload.notes, "sentences", str)
    program = workload.program
    if not isinstance(program, Program):
        raise InputError(f"{name}.program must be a Program, not {program!r}")
    _check_program(program)


@cached(64)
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
        _check_items(f"task {task.name}: inputs", task.inputs, "variables", Variable)
        _check_items(f"task {task.name}: outputs", task.outputs, "variables", Variable)
        _check_steps(task, "steps", task.steps, depth=0, rounds=1)
        if task.modulus is not None:
            _check_own_modulus(program, task, task.modulus)
        _check_items(f"task {task.name}: public", task.public, "names", str)
        known = [variable.name for variable in task.inputs] + list(task.scalars or ["key"])
        if unknown := [name for name in task.public if name not in known]:
            raise InputError(
                f"task {task.name}: public names {unknown[0]!r}, and not one of {', '.join(known)}"
            )


def _check_own_modulus(program: Program, task: Task, modulus: int) -> None:
    """A routine is compiled once, with one modulus. So are those that steer loops and walks."""
    if not isinstance(modulus, int) or modulus < 3 or not gmpy2.is_prime(modulus):
        raise InputError(f"task {task.name}: its modulus must be an odd prime, not {modulus!r}")
    if not all(isinstance(step, Call) for step in task.steps):
        raise InputError(f"task {task.name} has a modulus of its own, so it may hold only calls")
    own = {call.routine for call in task.calls}
    for other in (other for other in program.tasks if program.modulus_of(other) != modulus):
        for routine in own.intersection(call.routine for call in possible_calls(other.steps)):
            raise InputError(
                f"tasks {task.name} and {other.name} have different moduli, so they cannot share "
                f"the routine {routine.name}; make one for each"
            )


def _check_steps(task: Task, name: str, steps: Steps, depth: int, rounds: int) -> None:
    """`rounds` is how often the loops around these steps can run them."""
    where = f"task {task.name}"
    _check_items(f"{where}: {name}", steps, "calls", Call, Walk, Branch, Loop)
    if depth > MAX_NESTING:
        raise InputError(f"{where}: loops and branches nest at most {MAX_NESTING} deep")
    for step in steps:
        if isinstance(step, Call):
            _check_call(task, step)
        elif isinstance(step, Walk):
            _check_walk(where, step)
        elif not isinstance(step.flag, Variable):
            raise InputError(
                f"{where}: a flag is a Variable that a routine sets, not {step.flag!r}"
            )
        elif isinstance(step, Branch):
            _check_steps(task, "a branch's then", step.then, depth + 1, rounds)
            _check_steps(task, "a branch's otherwise", step.otherwise, depth + 1, rounds)
        elif not isinstance(step.bound, int) or not 1 <= step.bound <= MAX_LOOP_BOUND:
            raise InputError(
                f"{where}: the loop on {step.flag.name} needs a bound from 1 to "
                f"{MAX_LOOP_BOUND:,}, not {step.bound!r}"
            )
        elif rounds * step.bound > MAX_NESTED_ROUNDS:
            raise InputError(
                f"{where}: the bounds of the loop on {step.flag.name} and of those around it "
                f"multiply to {rounds * step.bound:,}, and the most is {MAX_NESTED_ROUNDS:,}"
            )
        else:
            _check_steps(task, "a loop's steps", step.steps, depth + 1, rounds * step.bound)


def _check_walk(where: str, walk: Walk) -> None:
    isogeny = walk.isogeny
    if not isinstance(isogeny, Isogeny):
        raise InputError(f"{where}: a Walk starts with an Isogeny, not {reprlib.repr(isogeny)}")
    if not isinstance(walk.length, int) or not 1 <= walk.length <= MAX_WALK_LENGTH:
        raise InputError(
            f"{where}: a walk's length is an integer from 1 to {MAX_WALK_LENGTH:,}, "
            f"not {walk.length!r}"
        )
    if not isinstance(isogeny.degree, int) or isogeny.degree < 2:
        raise InputError(
            f"{where}: an isogeny's degree is an integer from 2 up, not {isogeny.degree!r}"
        )
    for routine in (isogeny.multiply, isogeny.derive, walk.at_first_kernel or isogeny.derive):
        _check_routine(where, routine)
    if not isinstance(walk.passengers, tuple):
        raise InputError(f"{where}: a walk's passengers must be a tuple of points")
    for point in (isogeny.point, *walk.passengers):
        _check_items(f"{where}: each point of a walk", point, "variables", Variable)
        if [part.degree for part in point] != [part.degree for part in isogeny.point]:
            raise InputError(f"{where}: a passenger must have the same coordinates as the point")
    variables = [part for point in (isogeny.point, *walk.passengers) for part in point]
    if not variables or len(set(variables)) < len(variables):
        raise InputError(f"{where}: each point of a walk needs variables of its own")
    _check_point_map(f"{where}: an isogeny's image", isogeny, isogeny.image)
    if walk.change_model is not None:
        _check_point_map(f"{where}: a walk's change_model", isogeny, walk.change_model)


def _check_point_map(name: str, isogeny: Isogeny, image: PointMap) -> None:
    """A strategy decides how often a map runs, so what it stored would depend on the strategy."""
    if not callable(image):
        raise InputError(f"{name} must be a plain function of the state and a point")

    def body(state: State) -> None:
        mapped = image(state, isogeny.load(state, isogeny.point))
        if not isinstance(mapped, Iterable) or len(tuple(mapped)) != len(isogeny.point):
            raise InputError(f"{name} must return a tuple of as many coordinates as it takes")

    if Routine(name, body).graph.stores:
        raise InputError(f"{name} must store nothing; return the new coordinates")


@cached(64)
def check_task(task: Task) -> None:
    """Raises an `InputError` that names the first mistake in the task."""
    for call in possible_calls(task.steps):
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
    nodes = (node for call in possible_calls(task.steps) for node in call.routine.graph.nodes)
    return any(node.degree == 2 for node in nodes)


def _check_items(name: str, items: object, plural: str, *kinds: type) -> None:
    """The usual mistake is `(item)`, which is no tuple. A variable or a name is itself iterable."""
    expected = f"{name} must be a tuple of {plural}"
    if isinstance(items, kinds):
        raise InputError(f"{expected}; a tuple of one needs its comma, as in (item,)")
    for item in items if isinstance(items, Collection) else (items,):
        if not isinstance(item, kinds):
            raise InputError(f"{expected}, but has {reprlib.repr(item)}")


def _check_routine(where: str, routine: object) -> None:
    if not isinstance(routine, Routine):
        raise InputError(
            f"{where}: {getattr(routine, '__name__', routine)!r} is no routine; "
            'call a function that has @isosim.routine("name") above it'
        )


def _check_call(task: Task, call: Call) -> None:
    _check_routine(f"task {task.name}", call.routine)
    where = f"task {task.name}: the call of {call.routine.name}"
    if call.repeat < 1:
        raise InputError(f"{where} has repeat={call.repeat}; leave out a call that never runs")
    if call.key_step not in (-1, 0, 1):
        raise InputError(f"{where} has key_step={call.key_step}, which must be -1, 0 or 1")
    if call.jump:
        raise InputError(f"{where} has a jump; write a Loop or a Branch")
    if call.key_step and task.scalars and call.scalar not in task.scalars:
        raise InputError(f"{where} must name its scalar, one of {', '.join(task.scalars)}")
    if call.scalar is not None and not (call.key_step and task.scalars):
        raise InputError(f"{where} names a scalar, so it needs a key_step, and the task scalars")
    for location in call.routine.graph.locations:
        if isinstance(location, Choice):
            _check_choice(where, call, location)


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
    bits = task.scalars[call.scalar] if call.scalar else task.key_bits
    if min(call.index, last) < 0 or max(call.index, last) * task.digit_bits >= bits:
        size = f"{call.scalar} has {bits} bits" if call.scalar else f"key_bits is {bits}"
        raise InputError(
            f"task {task.name}: the call of {call.routine.name} runs past the key: it goes from "
            f"digit {call.index} to digit {last}, and {size}"
        )


def _check_reads(task: Task) -> None:
    """Refuses a read that no key can satisfy.

    Which option of a choice is read or written may depend on the key, and which steps run on the
    data. Those cases are left to the plain evaluation, which knows both and applies the same rule.
    """
    written = set(task.inputs)

    def check_read(reader: str, location: Location) -> None:
        if written.isdisjoint(options_of(location)):
            raise InputError(
                f"task {task.name}: {reader} reads {options_of(location)[0].name}, "
                f"which has no value yet; {OWN_VARIABLES_ONLY}"
            )

    for step in every_step(task.steps):
        if isinstance(step, Branch | Loop):
            check_read(f"a {type(step).__name__}", step.flag)
            continue
        for routine in walk_routines(step) if isinstance(step, Walk) else (step.routine,):
            for location in routine.graph.loads:
                check_read(f"routine {routine.name}", location)
            for location, _ in routine.graph.stores:
                written.update(options_of(location))
    for output in task.outputs:
        if output not in written:
            raise InputError(
                f"task {task.name}: the output {output.name} gets no value; {OWN_VARIABLES_ONLY}"
            )
