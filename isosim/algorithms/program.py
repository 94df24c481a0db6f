"""Routines and the control between them. A program holds no secret and no machine detail."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, NamedTuple, TypeAlias

from isosim.algorithms.element import Element, Point
from isosim.algorithms.graph import Graph, trace
from isosim.algorithms.state import Coordinates, PointLocation, State, Variable
from isosim.caches import cached
from isosim.errors import InputError


@dataclass(frozen=True, eq=False)
class Routine:
    """Straight-line field arithmetic on the state."""

    name: str
    body: Callable[[State], None]
    half: "Routine | None" = None
    """If this is `twice` another routine, that one."""

    @cached_property
    def graph(self) -> Graph:
        """The body's operations, traced when they are first asked for."""
        return trace(self.body)


@cached(64)
def twice(once: Routine) -> Routine:
    """Two runs as one routine, so that a pipelined machine drains half as often."""

    def body(state: State) -> None:
        once.body(state)
        once.body(state)

    return Routine(f"{once.name}_twice", body, once)


def routine(name: str) -> Callable[[Callable[[State], None]], Routine]:
    """A decorator that makes a function of the state a `Routine`, which profiles call `name`."""
    if callable(name):
        raise InputError('a routine needs a name: write @isosim.routine("name") above its function')
    return lambda body: Routine(name, body)


class Jump(NamedTuple):
    """What loops and branches are compiled to: after a call, the controller may go elsewhere."""

    distance: int
    """From this call to the one that runs next if the controller's flag is set."""
    most_visits: int
    """How often one run of the task can come here."""


@dataclass(frozen=True, slots=True)
class Call:
    """Run a routine `repeat` times.

    With a `key_step` of ±1, the first run sees the key's digit at `index`, and each later run its
    neighbour. Otherwise `index` is what a choice by index picks.
    """

    routine: Routine
    repeat: int = 1
    index: int = 0
    key_step: Literal[-1, 0, 1] = 0
    scalar: str | None = None
    """Which of the task's `scalars` stands for the key here."""
    jump: Jump | None = None


class Run(NamedTuple):
    """All the multiplications on one curve: `start` once, and then each `multiply`."""

    start: Routine | None
    multiply: Routine


PointMap: TypeAlias = Callable[[State, Any], tuple[Element, ...]]
"""From the state and a point's coordinates to those of its image. It stores nothing."""


@dataclass(frozen=True, eq=False)
class Isogeny:
    """The steps of an isogeny of small degree, whose kernel `point` generates.

    A point is any tuple of variables. It may also hold several generators side by side.
    """

    degree: int
    point: Coordinates
    multiply: Routine
    """Multiplies `point` by the degree."""
    derive: Routine
    """Moves to the next curve, and keeps what `image` needs."""
    image: PointMap
    curve: tuple[Variable, ...] = ()
    """What `derive` stores for `multiply` alone, so that another `derive` may replace it unread."""
    faster_run: Run | None = None
    """It may overwrite `curve`."""

    def __post_init__(self) -> None:
        _keep_items(self, "point", "curve")

    @property
    def run(self) -> Run:
        """What a compiled walk multiplies with: `faster_run` if there is one."""
        return self.faster_run or Run(None, self.multiply)

    def as_point(self, coordinates: Iterable[Element]) -> tuple[Element, ...]:
        """What `image` takes: a `Point` if `point` is (X : Z), and otherwise a plain tuple."""
        return Point(*coordinates) if isinstance(self.point, PointLocation) else tuple(coordinates)

    def load(self, state: State, location: Coordinates) -> tuple[Element, ...]:
        """The point that is kept there."""
        return self.as_point(state.load(location))


class Entrance(NamedTuple):
    """For a walk whose point starts in another group, which a map leads out of.

    The multiplications down to the first kernel happen there, on the workload's own variables. Each
    multiple that the strategy keeps is mapped afterwards.
    """

    multiply: Routine
    """Multiplies by the degree, in that group."""
    gather: Routine
    """Copies the multiple that has been reached into the isogeny's `point`."""
    prepare: tuple[Call, ...]
    """Runs once, after the last `gather`, to find the map. It must leave `point` as it was."""
    convert: tuple[Call, ...]
    """Replaces `point` by its image. The strategy decides how often it runs."""


class Walk(NamedTuple):
    """A chain of `length` isogenies from a point of order degree^length.

    The passengers are pushed through all of them. A strategy picks the order of the work.
    """

    isogeny: Isogeny
    length: int
    passengers: tuple[Coordinates, ...] = ()
    at_first_kernel: Routine | None = None
    """Runs once, when `point` first holds a kernel point. It may check that point."""
    change_model: PointMap | None = None
    """Then maps every point once, where the first step takes other coordinates than the rest."""
    entrance: Entrance | None = None
    """It comes before those two, and does not map the passengers."""


@dataclass(frozen=True)
class Branch:
    """The controller runs `then` if the variable `flag` is not zero, and else `otherwise`."""

    flag: Variable
    then: "Steps"
    otherwise: "Steps" = ()
    public_because: str = ""
    """Why the outcome reveals no secret, although it is computed from one. `explain` quotes it."""

    def __post_init__(self) -> None:
        _keep_items(self, "then", "otherwise")


@dataclass(frozen=True)
class Loop:
    """The controller repeats `steps` while the variable `flag` is not zero, at most `bound` times.

    It looks at the flag before each round. A loop that meets its bound leaves the flag as it is.
    """

    flag: Variable
    steps: "Steps"
    bound: int
    public_because: str = ""
    """As in a `Branch`."""

    def __post_init__(self) -> None:
        _keep_items(self, "steps")


TaskStep: TypeAlias = Call | Walk | Branch | Loop
Steps: TypeAlias = tuple[TaskStep, ...]


def every_step(steps: Steps) -> Iterator[TaskStep]:
    """Each step in the order of the text, followed by those inside it."""
    for step in steps:
        yield step
        if isinstance(step, Branch):
            yield from every_step(step.then + step.otherwise)
        elif isinstance(step, Loop):
            yield from every_step(step.steps)


@dataclass(frozen=True)
class Task:
    """One operation that the host can start: it writes the inputs and key, then reads outputs.

    A task may read only its inputs and what it has written. The key has `key_bits` bits, which its
    calls see as digits of `digit_bits` bits.
    """

    name: str
    steps: Steps
    inputs: tuple[Variable, ...]
    outputs: tuple[Variable, ...]
    key_bits: int = 0
    digit_bits: int = 1
    recode: Callable[[int], int] | None = None
    """Turns the host's key into the digits that the calls see. A machine needs a unit for it."""
    scalars: Mapping[str, int] = field(default_factory=dict, hash=False)
    """In place of `key_bits`: the bits of each of several scalars, which share the key register."""
    public: tuple[str, ...] = ()
    """The names of the inputs and scalars that are no secret, and "key" if the key is none."""
    modulus: int | None = None
    """An odd prime in place of the program's. A machine that has only one leaves the task to the
    host. Such a task holds calls alone, of routines that no task with another modulus calls."""

    def __post_init__(self) -> None:
        _keep_items(self, "steps", "inputs", "outputs", "public")
        if self.scalars:
            _check_scalars(self)
            object.__setattr__(self, "key_bits", sum(self.scalars.values()))

    @cached_property
    def calls(self) -> tuple[Call, ...]:
        """The steps, once each walk, loop and branch has been replaced by calls."""
        calls = tuple([step for step in self.steps if isinstance(step, Call)])
        if len(calls) != len(self.steps):
            raise TypeError(f"task {self.name} still holds a walk, a loop or a branch")
        return calls

    @cached_property
    def walks(self) -> tuple[Walk, ...]:
        """Those inside loops and branches too."""
        return tuple(step for step in every_step(self.steps) if isinstance(step, Walk))

    @cached_property
    def scalar_offsets(self) -> dict[str, int]:
        """The bit of the key at which each scalar starts. The first is the lowest."""
        return dict(zip(self.scalars, accumulate(self.scalars.values(), initial=0), strict=False))

    def key(self, **scalars: int) -> int:
        """The key that holds these values of the task's scalars."""
        if scalars.keys() != self.scalars.keys():
            raise InputError(f"task {self.name}: give its scalars, {', '.join(self.scalars)}")
        for name, value in scalars.items():
            if not 0 <= value < 1 << self.scalars[name]:
                raise InputError(f"task {self.name}: {name} has only {self.scalars[name]} bits")
        return sum(value << self.scalar_offsets[name] for name, value in scalars.items())

    def first_index(self, call: Call) -> int:
        """The call's `index`, counted from the start of the whole key."""
        if call.scalar is None:
            return call.index
        return call.index + self.scalar_offsets[call.scalar] // self.digit_bits


def _check_scalars(task: Task) -> None:
    if not isinstance(task.scalars, Mapping) or not all(
        isinstance(bits, int) and bits > 0 and bits % task.digit_bits == 0
        for bits in task.scalars.values()
    ):
        raise InputError(
            f"task {task.name}: scalars gives each name its bits, in whole digits, as {{'k': 256}}"
        )
    if task.key_bits not in (0, sum(task.scalars.values())):
        raise InputError(f"task {task.name}: give either key_bits or scalars")


@dataclass(frozen=True, eq=False)
class Program:
    """The tasks of a workload, and the odd prime that they compute modulo unless they name one."""

    modulus: int
    tasks: tuple[Task, ...]

    def __post_init__(self) -> None:
        _keep_items(self, "tasks")

    def tasks_named(self, name: str) -> list[Task]:
        """There should be one. An unknown name is an `InputError` that lists the tasks."""
        if found := [task for task in self.tasks if task.name == name]:
            return found
        names = ", ".join(task.name for task in self.tasks)
        raise InputError(f"the program has no task {name!r}; it has {names}")

    def modulus_of(self, task: Task) -> int:
        """The task's own, or else the program's."""
        return task.modulus or self.modulus

    @cached_property
    def moduli(self) -> dict[Routine, int]:
        """What each of the `routines` computes modulo."""
        return {call.routine: self.modulus_of(task) for task in self.tasks for call in task.calls}

    @property
    def walks(self) -> list[Walk]:
        """Those of all the tasks."""
        return [walk for task in self.tasks for walk in task.walks]

    @cached_property
    def routines(self) -> tuple[Routine, ...]:
        """The routines that are called, in the order of their first call."""
        return tuple(dict.fromkeys([call.routine for task in self.tasks for call in task.calls]))


def _keep_items(owner: object, *names: str) -> None:
    """Makes a tuple of each field that is a generator or a list.

    A generator's first reader would use it up, and the machine and the plain evaluation would then
    agree on the result of a task with no steps. A list cannot be hashed, which the caches need.
    """
    for name in names:
        items = getattr(owner, name)
        if isinstance(items, Iterator | list):
            object.__setattr__(owner, name, tuple(items))
