"""What a program can do, as far as that is seen before a strategy is chosen or anything is run."""

from collections.abc import Iterator

from isosim.algorithms.graph import Op
from isosim.algorithms.program import (
    Branch,
    Call,
    Isogeny,
    Loop,
    PointMap,
    Program,
    Routine,
    Steps,
    Walk,
    every_step,
)
from isosim.algorithms.state import Coordinates, State
from isosim.caches import cached


def possible_calls(steps: Steps) -> Iterator[Call]:
    """Every call in the order of the text. A walk counts as one call of each of its routines."""
    for step in every_step(steps):
        if isinstance(step, Call):
            yield step
        elif isinstance(step, Walk):
            yield from map(Call, walk_routines(step))


def walk_routines(walk: Walk) -> Iterator[Routine]:
    """One for each thing that every strategy does, in the order of its first use."""
    isogeny = walk.isogeny
    if entrance := walk.entrance:
        yield from (entrance.multiply, entrance.gather)
        yield from (call.routine for call in entrance.prepare + entrance.convert)
    if walk.length > 1:
        yield isogeny.multiply
    if walk.at_first_kernel:
        yield walk.at_first_kernel
    if walk.change_model:
        for location in (isogeny.point, *walk.passengers):
            yield mapping("change_model", isogeny, walk.change_model, location)
    yield isogeny.derive
    for location in (isogeny.point,) * (walk.length > 1) + walk.passengers:
        yield mapping("image", isogeny, isogeny.image, location)


@cached(256)
def mapping(name: str, isogeny: Isogeny, image: PointMap, location: Coordinates) -> Routine:
    """The routine that replaces the point at `location` by its `image`."""

    def body(state: State) -> None:
        state.store(location, image(state, isogeny.load(state, location)))

    return Routine(name, body)


@cached(64)
def decisions(program: Program) -> tuple[Branch | Loop, ...]:
    """The steps in which data steer the controller."""
    steps = (step for task in program.tasks for step in every_step(task.steps))
    return tuple(step for step in steps if isinstance(step, Branch | Loop))


@cached(64)
def uses_tests(program: Program) -> bool:
    """Whether a machine must be able to test values. A loop or a branch tests its flag."""
    return bool(decisions(program)) or any(routine.graph.tests for routine in _routines(program))


@cached(64)
def uses_parity(program: Program) -> bool:
    """Whether any test is `is_odd`, or `less_than`, which is made of it."""
    return any(routine.graph.count(Op.IS_ODD) for routine in _routines(program))


def uses_extension(program: Program) -> bool:
    """Whether any routine multiplies in GF(p²)."""
    nodes = (node for routine in _routines(program) for node in routine.graph.nodes)
    return any(node.op is Op.MULTIPLY and node.degree == 2 for node in nodes)


def _routines(program: Program) -> set[Routine]:
    routines = {call.routine for task in program.tasks for call in possible_calls(task.steps)}
    runs = (walk.isogeny.faster_run for walk in program.walks)
    routines.update(routine for run in runs if run for routine in run if routine)
    return routines
