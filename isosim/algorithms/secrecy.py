"""Finds the loops and branches that a secret can steer, by following secrets through a program.

Every input and scalar of a task is secret unless the task names it as `public`. A value is secret
if it is computed from one, picked by a secret digit, or stored under a secret branch. The analysis
does no algebra, so it calls s − s secret: it may give a false alarm, but misses nothing.
"""

from dataclasses import dataclass
from typing import TypeAlias

from isosim.algorithms.graph import Op
from isosim.algorithms.outline import walk_routines
from isosim.algorithms.program import Branch, Call, Loop, Program, Steps, Task, Walk
from isosim.algorithms.state import Choice, Location, Variable, options_of

_Secrets: TypeAlias = frozenset[Variable]


@dataclass(frozen=True)
class Decision:
    """The loops, or the branches, of one task that go by one flag."""

    task: str
    kind: str
    """Either "loop" or "branch"."""
    flag: str
    from_secret: bool
    """Whether the flag may be computed from a secret."""
    public_because: str
    """The workload's own reason why the outcome reveals nothing. It is not checked."""

    @property
    def leaks(self) -> bool:
        """Whether the cycles may tell something about a secret."""
        return self.from_secret and not self.public_because


def trace_secrets(program: Program) -> list[Decision]:
    """Every decision of the program, in the order of the text."""
    return [decision for task in program.tasks for decision in _SecretTracer(task).decisions()]


class _SecretTracer:
    """Each method takes the variables that may be secret before its step, and gives those after.

    `steered` says that a secret decides whether the step runs at all.
    """

    def __init__(self, task: Task) -> None:
        self._task = task
        self._from_secret: dict[tuple[str, str, str], bool] = {}

    def decisions(self) -> list[Decision]:
        task = self._task
        inputs = frozenset(variable for variable in task.inputs if variable.name not in task.public)
        self._steps(task.steps, inputs, steered=False)
        return [
            Decision(task.name, kind, flag, from_secret, reason)
            for (kind, flag, reason), from_secret in self._from_secret.items()
        ]

    def _steps(self, steps: Steps, secrets: _Secrets, steered: bool) -> _Secrets:
        for step in steps:
            if isinstance(step, Call):
                secrets = self._call(step, secrets, steered)
            elif isinstance(step, Walk):
                secrets = self._walk(step, secrets, steered)
            elif isinstance(step, Loop):
                secrets = self._loop(step, secrets, steered)
            else:
                inside = self._decide(step, secrets) or steered
                then = self._steps(step.then, secrets, inside)
                secrets = then | self._steps(step.otherwise, secrets, inside)
        return secrets

    def _decide(self, step: Branch | Loop, secrets: _Secrets) -> bool:
        """Records the decision, and says whether a secret steers what is inside it."""
        name = type(step).__name__.lower(), step.flag.name, step.public_because
        self._from_secret[name] = self._from_secret.get(name, False) or step.flag in secrets
        return step.flag in secrets and not step.public_because

    def _loop(self, loop: Loop, secrets: _Secrets, steered: bool) -> _Secrets:
        while True:
            inside = self._decide(loop, secrets) or steered
            after = self._steps(loop.steps, secrets, inside)
            if after <= secrets:
                return secrets
            secrets |= after

    def _walk(self, walk: Walk, secrets: _Secrets, steered: bool) -> _Secrets:
        """A strategy may run the routines in any order, so no value ever stops being secret."""
        while True:
            before = secrets
            for routine in walk_routines(walk):
                secrets |= self._call(Call(routine), secrets, steered)
            if secrets == before:
                return secrets

    def _call(self, call: Call, secrets: _Secrets, steered: bool) -> _Secrets:
        secrets = self._run(call, secrets, steered)
        while call.repeat > 1 and not (after := self._run(call, secrets, steered)) <= secrets:
            secrets |= after
        return secrets

    def _run(self, call: Call, secrets: _Secrets, steered: bool) -> _Secrets:
        digit_is_secret = (call.scalar or "key") not in self._task.public

        def meant(location: Location) -> tuple[Variable, ...]:
            if isinstance(location, Choice) and location.by == "index":
                return (location.options[call.index],)
            return options_of(location)

        def is_picked_by_secret(location: Location) -> bool:
            return digit_is_secret and len(meant(location)) > 1

        graph = call.routine.graph
        is_secret: list[bool] = []
        for node in graph.nodes:
            if node.location is not None:
                holds_secret = not secrets.isdisjoint(meant(node.location))
                is_secret.append(holds_secret or is_picked_by_secret(node.location))
            else:
                arguments = node.arguments[:1] if node.op is Op.AFTER else node.arguments
                is_secret.append(any(is_secret[argument] for argument in arguments))
        for location, value in graph.stores:
            if is_secret[value] or steered or is_picked_by_secret(location):
                secrets = secrets.union(meant(location))
            elif len(meant(location)) == 1:
                secrets = secrets.difference(meant(location))
        return secrets
