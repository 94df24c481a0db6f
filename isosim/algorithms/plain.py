"""The plain evaluation of a program on gmpy2 numbers, which every simulation is compared with."""

import hashlib
from collections.abc import Mapping

from isosim.algorithms.element import Element, Pair, Point, Scalar
from isosim.algorithms.number import Number, as_pair
from isosim.algorithms.program import Call, Program, Walk
from isosim.algorithms.state import Location, State, Variable
from isosim.algorithms.workload import TaskRunner


class NumberState(State):
    def __init__(self, modulus: int) -> None:
        self._zero = Number.of((0, 0), modulus)
        self._values: dict[Variable, Element] = {}
        self.selectors = {"key": 0, "index": 0}

    def __getitem__(self, location: Location) -> Element:
        return self._values[self._variable(location)]

    def __setitem__(self, location: Location, value: Element) -> None:
        self._values[self._variable(location)] = value

    def constant(self, real: Scalar, imaginary: Scalar = 0) -> Element:
        return self._zero.constant(real, imaginary)

    def _variable(self, location: Location) -> Variable:
        if isinstance(location, Variable):
            return location
        return location.options[self.selectors[location.by]]


class PlainRunner(TaskRunner):
    """Runs the routines' own Python bodies. It uses no graph, strategy or queue."""

    def __init__(self, program: Program) -> None:
        self._program = program

    def run(self, phase: str, task: str, values: Mapping[str, Pair], key: int) -> dict[str, Pair]:
        definition = self._program.task(task)
        if definition.recode is not None:
            key = definition.recode(key)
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
        return hashlib.shake_256(data).digest(length)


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
