"""The plain evaluation of a program on numbers, which every simulation is compared with."""

import hashlib
import reprlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from typing import NamedTuple, TypeAlias

from isosim.algorithms.element import Element, Pair
from isosim.algorithms.number import NoInverseError, as_pair
from isosim.algorithms.program import (
    Branch,
    Call,
    Entrance,
    Loop,
    PointMap,
    Program,
    Steps,
    Task,
    Walk,
)
from isosim.algorithms.program_check import check_task, why_no_field
from isosim.algorithms.replaying import ReplayingState
from isosim.algorithms.state import State, Variable
from isosim.algorithms.workload import Data, TaskRunner, Workload
from isosim.errors import InfeasibleError, InputError

Request: TypeAlias = tuple[str, str | tuple[int, int]]
"""A phase, and a task's name or the bytes into and out of a hash."""

_Points: TypeAlias = list[tuple[Element, ...]]


class PlainResult(NamedTuple):
    """The outputs that every machine must give, and what looks like a mistake in the workload."""

    outputs: Data
    notes: tuple[str, ...]
    requests: Mapping[Request, int] = {}
    """How often the host asked for each, in the counted phases."""
    outcomes: tuple["Outcome", ...] = ()
    """Those of the counted phases, in order. With the requests, they decide the cycles."""


class Outcome(NamedTuple):
    """One look of the controller at the flag of a loop or a branch."""

    phase: str
    flag: str
    is_set: bool


def evaluate_plainly(workload: Workload, inputs: Data) -> PlainResult:
    """Runs the workload with no machine. A mistake that spoils the result is an `InputError`."""
    runner, no_field = PlainRunner(workload.program), why_no_field(workload.program)
    try:
        outputs = workload.perform(runner, inputs)
    except NoInverseError:
        raise InfeasibleError(f"a nonzero value cannot be inverted: {no_field}") from None
    _check_outputs(workload, outputs)
    notes = list(dict.fromkeys(runner.notes))
    if no_field:
        notes.append(f"Not every nonzero value can be inverted: {no_field}.")

    ran = f"the phases that run are: {', '.join(sorted(runner.phases)) or 'none'}"
    if runner.phases.isdisjoint(workload.counted_phases):
        raise InputError(
            f"none of the counted phases {workload.counted_phases!r} runs, so the result would "
            f"have 0 cycles; {ran}"
        )
    for phase in workload.counted_phases:
        if phase not in runner.phases:
            notes.append(f"The counted phase {phase!r} never runs; {ran}.")
    counted = {
        asked: n for asked, n in runner.requests.items() if asked[0] in workload.counted_phases
    }
    outcomes = (each for each in runner.outcomes if each.phase in workload.counted_phases)
    return PlainResult(outputs, tuple(notes), counted, tuple(outcomes))


def _check_outputs(workload: Workload, outputs: object) -> None:
    """Refuses what a result cannot show, while the output at fault can still be named."""
    method = f"{type(workload).__name__}.perform"
    if not isinstance(outputs, Mapping):
        raise InputError(
            f"{method} must return a dictionary of the outputs by name, not {reprlib.repr(outputs)}"
        )
    for name, output in outputs.items():
        if isinstance(output, int | bytes):
            continue
        if not isinstance(output, Iterable) or not all(hasattr(n, "__index__") for n in output):
            raise InputError(
                f"{method}: the output {name} must be an int, bytes, or a tuple of integers, "
                f"not {reprlib.repr(output)}"
            )


class PlainRunner(TaskRunner):
    """Runs the routines' own Python bodies. It uses no graph, strategy or queue."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.requests = Counter[Request]()
        self.outcomes: list[Outcome] = []
        self.notes: list[str] = []
        """What looked like a mistake, though it left the outputs well defined."""

    @property
    def phases(self) -> set[str]:
        """Those that have been charged so far."""
        return {phase for phase, _ in self.requests}

    def run(self, phase: str, task: str, values: Mapping[str, Pair], key: int) -> dict[str, Pair]:
        """Starts from an empty state, so that nothing is kept from an earlier task."""
        self.requests[phase, task] += 1
        first, *namesakes = self._program.tasks_named(task)
        outputs = self._run(phase, first, values, key)
        if namesakes:
            clash = f"has {1 + len(namesakes)} tasks named {task!r}"
            if any(self._run(phase, other, values, key) != outputs for other in namesakes):
                raise InputError(f"the program {clash}; rename one")
            self.notes.append(f"The program {clash}. The cycles are those of the last.")
        return outputs

    def shake256(self, phase: str, data: bytes, length: int) -> bytes:
        """The standard library's SHAKE256."""
        self.requests[phase, (len(data), length)] += 1
        return hashlib.shake_256(data).digest(length)

    def _run(self, phase: str, task: Task, values: Mapping[str, Pair], key: int) -> dict[str, Pair]:
        check_task(task)
        _check_values(task, values)
        if task.recode is not None:
            key = task.recode(key)
        if not 0 <= key < 1 << task.key_bits:
            self.notes.append(
                f"Task {task.name} is given a key that does not fit its key_bits, "
                f"{task.key_bits}. Only that many of the lowest bits are used."
            )
        state = ReplayingState(self._program.modulus_of(task))
        for variable in task.inputs:
            state[variable] = state.constant(*values[variable.name])

        def is_set(flag: Variable) -> bool:
            self.outcomes.append(Outcome(phase, flag.name, any(as_pair(state[flag]))))
            return self.outcomes[-1].is_set

        def carry_out(steps: Steps) -> None:
            for step in steps:
                if isinstance(step, Call) and not step.key_step:
                    state.run(step.routine, step.index, step.repeat)
                elif isinstance(step, Call):
                    for digit in _digits(task, step, key):
                        state.run(step.routine, digit)
                elif isinstance(step, Branch):
                    carry_out(step.then if is_set(step.flag) else step.otherwise)
                elif isinstance(step, Loop):
                    for _ in range(step.bound):
                        if not is_set(step.flag):
                            break
                        carry_out(step.steps)
                else:
                    _walk(state, step, carry_out)

        carry_out(task.steps)
        return {variable.name: as_pair(state[variable]) for variable in task.outputs}


def _check_values(task: Task, values: Mapping[str, Pair]) -> None:
    """Refuses a missing input, and a part that a machine has no register for."""
    for variable in task.inputs:
        if variable.name not in values:
            raise InputError(
                f"task {task.name}: no value is given for its input {variable.name}; "
                f"give it by name, as {{{variable.name!r}: (real, imaginary)}}"
            )
        value = values[variable.name]
        if not isinstance(value, Sized) or len(value) not in (variable.degree, 2):
            raise InputError(f"task {task.name}: give {variable.name} as (real, imaginary)")
        if not all(hasattr(part, "__index__") for part in value):
            raise InputError(f"task {task.name}: the parts of {variable.name} must be integers")
        _, *imaginary = value
        if variable.degree == 1 and any(imaginary):
            raise InputError(
                f"task {task.name}: {variable.name} has degree 1, so its imaginary part must be 0"
            )


def _digits(task: Task, call: Call, key: int) -> Iterator[int]:
    """The digit of the key that each run of a call with a `key_step` sees."""
    for run in range(call.repeat):
        index = task.first_index(call) + run * call.key_step
        yield (key >> (index * task.digit_bits)) % (1 << task.digit_bits)


def _walk(state: State, walk: Walk, carry_out: Callable[[Steps], None]) -> None:
    isogeny = walk.isogeny

    def mapped(image: PointMap, points: _Points) -> _Points:
        return [image(state, isogeny.as_point(point)) for point in points]

    def converted(entrance: Entrance, point: tuple[Element, ...]) -> tuple[Element, ...]:
        state.store(isogeny.point, point)
        carry_out(entrance.convert)
        return state.load(isogeny.point)

    def descend(length: int, carried: _Points, is_first: bool) -> _Points:
        entrance = walk.entrance if is_first else None
        if entrance:
            entrance.gather.body(state)
        if length > 1:
            later, pivot = length // 2, state.load(isogeny.point)
            for _ in range(later):
                (entrance or isogeny).multiply.body(state)
            *carried, pivot = descend(length - later, [*carried, pivot], is_first)
            state.store(isogeny.point, pivot)
            return descend(later, carried, is_first=False)
        if entrance:
            carry_out(entrance.prepare)
            kernel, riders = state.load(isogeny.point), len(walk.passengers)
            carried[riders:] = [converted(entrance, point) for point in carried[riders:]]
            converted(entrance, kernel)
        if is_first and walk.at_first_kernel:
            walk.at_first_kernel.body(state)
        if is_first and walk.change_model:
            kernel, *carried = mapped(walk.change_model, [state.load(isogeny.point), *carried])
            state.store(isogeny.point, kernel)
        isogeny.derive.body(state)
        return mapped(isogeny.image, carried)

    images = descend(walk.length, list(map(state.load, walk.passengers)), is_first=True)
    for location, image in zip(walk.passengers, images, strict=True):
        state.store(location, image)
