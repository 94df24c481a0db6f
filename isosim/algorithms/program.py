"""Routines and the control between them. A program holds no secret and no machine detail."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from isosim.algorithms.element import Point
from isosim.algorithms.graph import Graph, trace
from isosim.algorithms.state import PointLocation, State, Variable
from isosim.errors import InputError


@dataclass(frozen=True, eq=False)
class Routine:
    """Straight-line field arithmetic on the state."""

    name: str
    body: Callable[[State], None]

    @cached_property
    def graph(self) -> Graph:
        """The body's operations, traced when they are first asked for."""
        return trace(self.body)


def routine(name: str) -> Callable[[Callable[[State], None]], Routine]:
    """A decorator that makes a function of the state a `Routine`, which profiles call `name`."""
    if callable(name):
        raise InputError('a routine needs a name: write @isosim.routine("name") above its function')
    return lambda body: Routine(name, body)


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


class Run(NamedTuple):
    """All the multiplications on one curve: `start` once, and then each `multiply`."""

    start: Routine | None
    multiply: Routine


@dataclass(frozen=True, eq=False)
class Isogeny:
    """The steps of an isogeny of small degree, whose kernel `point` generates."""

    degree: int
    point: PointLocation
    multiply: Routine
    """Multiplies `point` by the degree."""
    derive: Routine
    """Moves to the next curve, and keeps what `image` needs."""
    image: Callable[[State, Point], Point]
    curve: tuple[Variable, ...] = ()
    """What `derive` stores for `multiply` alone, so that another `derive` may replace it unread."""
    faster_run: Run | None = None
    """It may overwrite `curve`."""

    @property
    def run(self) -> Run:
        """What a compiled walk multiplies with: `faster_run` if there is one."""
        return self.faster_run or Run(None, self.multiply)


class Walk(NamedTuple):
    """A chain of `length` isogenies from a point of order degree^length.

    The passengers are pushed through all of them. A strategy picks the order of the work.
    """

    isogeny: Isogeny
    length: int
    passengers: tuple[PointLocation, ...] = ()


@dataclass(frozen=True)
class Task:
    """One operation that the host can start: it writes the inputs and key, then reads outputs.

    A task may read only its inputs and what it has written. The key has `key_bits` bits, which its
    calls see as digits of `digit_bits` bits.
    """

    name: str
    steps: tuple[Call | Walk, ...]
    inputs: tuple[Variable, ...]
    outputs: tuple[Variable, ...]
    key_bits: int = 0
    digit_bits: int = 1
    recode: Callable[[int], int] | None = None
    """Turns the host's key into the digits that the calls see. A machine needs a unit for it."""

    def __post_init__(self) -> None:
        _keep_items(self, "steps", "inputs", "outputs")

    @cached_property
    def calls(self) -> tuple[Call, ...]:
        """The steps, once a strategy has replaced each walk by calls."""
        calls = tuple([step for step in self.steps if isinstance(step, Call)])
        if len(calls) != len(self.steps):
            raise TypeError(f"task {self.name} still holds a walk")
        return calls


@dataclass(frozen=True, eq=False)
class Program:
    """The tasks of a workload, and the odd prime that all their arithmetic is modulo."""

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

    @cached_property
    def routines(self) -> tuple[Routine, ...]:
        """The routines that are called, in the order of their first call."""
        return tuple(dict.fromkeys([call.routine for task in self.tasks for call in task.calls]))


def _keep_items(owner: Task | Program, *fields: str) -> None:
    """Makes a tuple of each field that is a generator or a list.

    A generator's first reader would use it up, and the machine and the plain evaluation would then
    agree on the result of a task with no steps. A list cannot be hashed, which the caches need.
    """
    for field in fields:
        items = getattr(owner, field)
        if isinstance(items, Iterator | list):
            object.__setattr__(owner, field, tuple(items))
