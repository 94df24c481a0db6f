"""The plain evaluation of a program on gmpy2 numbers, which every simulation is compared with."""

import hashlib
from collections.abc import Mapping, Sized

from isosim.algorithms.element import Element, Pair, Point, Scalar
from isosim.algorithms.number import Number, as_pair
from isosim.algorithms.program import Call, Program, Task, Walk
from isosim.algorithms.program_check import OWN_VARIABLES_ONLY, check_program
from isosim.algorithms.state import Location, State, Variable
from isosim.algorithms.workload import Data, TaskRunner, Workload
from isosim.errors import InputError


def evaluate_plainly(workload: Workload, inputs: Data) -> Data:
    """The outputs that every machine must give. A mistake in the workload is an `InputError`."""
    program = workload.program
    check_program(program)
    runner = PlainRunner(program)
    outputs = workload.perform(runner, inputs)
    for phase in workload.counted_phases:
        if phase not in runner.phases:
            ran = ", ".join(sorted(runner.phases)) or "none"
            raise InputError(
                f"the counted phase {phase!r} never runs, so it would count 0 cycles; "
                f"the phases that run are: {ran}"
            )
    return outputs


class NumberState(State):
    """The variables of one run of one task. `selectors` holds what choices pick by."""

    def __init__(self, modulus: int) -> None:
        self._zero = Number.of((0, 0), modulus)
        self._values: dict[Variable, Element] = {}
        self.selectors = {"key": 0, "index": 0}

    def __getitem__(self, location: Location) -> Element:
        try:
            return self._values[self._variable(location)]
        except KeyError:
            name = self._variable(location).name
            raise InputError(f"{name} is read, but has no value; {OWN_VARIABLES_ONLY}") from None

    def __setitem__(self, location: Location, value: Element) -> None:
        self._values[self._variable(location)] = value

    def constant(self, real: Scalar, imaginary: Scalar = 0) -> Element:
        """A number modulo the program's prime."""
        return self._zero.constant(real, imaginary)

    def _variable(self, location: Location) -> Variable:
        if isinstance(location, Variable):
            return location
        return location.options[self.selectors[location.by]]


class PlainRunner(TaskRunner):
    """Runs the routines' own Python bodies. It uses no graph, strategy or queue."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.phases: set[str] = set()
        """The phases that have been charged so far."""

    def run(self, phase: str, task: str, values: Mapping[str, Pair], key: int) -> dict[str, Pair]:
        """Starts from an empty state, so that nothing is kept from an earlier task."""
        self.phases.add(phase)
        definition = self._program.task(task)
        if definition.recode is not None:
            key = definition.recode(key)
        _check_arguments(definition, values, key)
        state = NumberState(self._program.modulus)
        for variable in definition.inputs:
            state[variable] = state.constant(*values[variable.name])
        for step in definition.steps:
            if isinstance(step, Call):
                _call(state, step, key, definition.digit_bits)
            else:
                _walk(state, step)
        return {variable.name: as_pair(state[variable]) for variable in definition.outputs}

    def shake256(self, phase: str, data: bytes, length: int) -> bytes:
        """The standard library's SHAKE256."""
        self.phases.add(phase)
        return hashlib.shake_256(data).digest(length)


def _check_arguments(task: Task, values: Mapping[str, Pair], key: int) -> None:
    """Refuses what a machine has no register for, and would drop without a word."""
    if not 0 <= key < 1 << task.key_bits:
        raise InputError(
            f"task {task.name}: key_bits is {task.key_bits}, so the key must be from 0 to "
            f"2^{task.key_bits} − 1, not {key:#x}"
        )
    for variable in task.inputs:
        if variable.name not in values:
            raise InputError(f"task {task.name}: no value is given for its input {variable.name}")
        value = values[variable.name]
        if not isinstance(value, Sized) or len(value) not in (variable.degree, 2):
            raise InputError(f"task {task.name}: give {variable.name} as (real, imaginary)")
        _, *imaginary = value
        if variable.degree == 1 and any(imaginary):
            raise InputError(
                f"task {task.name}: {variable.name} has degree 1, so its imaginary part must be 0"
            )


def _call(state: NumberState, call: Call, key: int, digit_bits: int) -> None:
    for run in range(call.repeat):
        index = call.index + run * call.key_step
        digit = (key >> (index * digit_bits)) % (1 << digit_bits)
        state.selectors = {"key": digit, "index": index}
        call.routine.body(state)


def _walk(state: NumberState, walk: Walk) -> None:
    isogeny = walk.isogeny

    def descend(length: int, carried: list[Point]) -> list[Point]:
        if length == 1:
            isogeny.derive.body(state)
            return [isogeny.image(state, point) for point in carried]
        later, pivot = length // 2, state.point(isogeny.point)
        for _ in range(later):
            isogeny.multiply.body(state)
        *carried, pivot = descend(length - later, [*carried, pivot])
        state.store(isogeny.point, pivot)
        return descend(later, carried)

    images = descend(walk.length, [state.point(location) for location in walk.passengers])
    for location, image in zip(walk.passengers, images, strict=True):
        state.store(location, image)
