"""Runs two computations of one shape side by side, so that each fills the other's waits.

The second one, the *twin*, works on variables of its own. Both see the same key.
"""

from dataclasses import replace
from typing import overload

from isosim.algorithms.element import Element, Scalar
from isosim.algorithms.program import Call, Isogeny, Routine, Run, Walk
from isosim.algorithms.state import Choice, Coordinates, Location, State, Variable
from isosim.caches import cached


@overload
def twin(location: Variable) -> Variable: ...
@overload
def twin(location: Choice) -> Choice: ...
def twin(location: Location) -> Location:
    """Where the twin keeps what the first computation keeps here."""
    if isinstance(location, Choice):
        return location._replace(options=tuple(twin(option) for option in location.options))
    return location._replace(name=f"twin.{location.name}")


def twin_alone(call: Call) -> Call:
    """The same call, on the twin's variables."""
    body = call.routine.body
    return replace(call, routine=Routine(f"twin_{call.routine.name}", lambda s: body(_Twin(s))))


def with_twin(step: Call | Walk, twins_call: Call | None = None) -> Call | Walk:
    """One step for both. The twin may call another routine, as often and with the same index."""
    if isinstance(step, Call):
        return replace(step, routine=_both(step.routine, (twins_call or step).routine))
    if step != Walk(step.isogeny, step.length, step.passengers):
        raise NotImplementedError("only a plain walk has a twin")
    return Walk(_isogeny(step.isogeny), step.length, tuple(map(_doubled, step.passengers)))


class _Twin(State):
    def __init__(self, state: State) -> None:
        self._state = state

    def __getitem__(self, location: Location) -> Element:
        return self._state[twin(location)]

    def __setitem__(self, location: Location, value: Element) -> None:
        self._state[twin(location)] = value

    def constant(self, real: Scalar, imaginary: Scalar = 0) -> Element:
        return self._state.constant(real, imaginary)


def _doubled(locations: Coordinates) -> Coordinates:
    return (*locations, *(twin(location) for location in locations))


@cached(256)
def _both(first: Routine, second: Routine) -> Routine:
    def body(state: State) -> None:
        first.body(state)
        second.body(_Twin(state))

    return Routine(f"{first.name}_{'x2' if first is second else f'and_{second.name}'}", body)


@cached(16)
def _isogeny(one: Isogeny) -> Isogeny:
    """Its point is the first computation's, followed by the twin's."""
    width, (start, multiply) = len(one.point), one.run

    def image(state: State, both: tuple[Element, ...]) -> tuple[Element, ...]:
        first, second = one.as_point(both[:width]), one.as_point(both[width:])
        return (*one.image(state, first), *one.image(_Twin(state), second))

    return Isogeny(
        one.degree,
        _doubled(one.point),
        _both(one.multiply, one.multiply),
        _both(one.derive, one.derive),
        image,
        (*one.curve, *(twin(variable) for variable in one.curve)),
        Run(start and _both(start, start), _both(multiply, multiply)),
    )
