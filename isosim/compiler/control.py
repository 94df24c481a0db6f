"""Turns walks, loops and branches into calls, some of which end in a jump.

A jump goes by one register, the controller's flag. The small routines here write it, so that it is
exactly 0 or exactly the machine's 1. A loop counts its rounds down in a register too.
"""

from collections.abc import Mapping
from dataclasses import replace

from isosim.algorithms.outline import uses_tests
from isosim.algorithms.program import (
    Branch,
    Call,
    Jump,
    Loop,
    Program,
    Routine,
    Steps,
    Task,
    Walk,
    routine,
)
from isosim.algorithms.state import State, Variable
from isosim.caches import cached
from isosim.errors import InfeasibleError
from isosim.strategies.expansion import WalkOptions, walk_calls

FLAG = Variable("controller.flag", degree=1)


def refuse_tests(program: Program) -> None:
    """For a machine that cannot test a value."""
    if uses_tests(program):
        raise InfeasibleError(
            "workload: it tests or compares values, which this machine cannot do; "
            "use another, such as machine: systolic or carmela"
        )


def flatten(program: Program, options: WalkOptions, switches_modulus: bool = False) -> Program:
    """The same program with calls alone: those of its walks' strategies, and some that jump.

    Unless the machine `switches_modulus`, the tasks with another one are left out, for the host.
    """
    walks = walk_calls(program, options)
    tasks = [
        _flattened(task, program.modulus, walks)
        for task in program.tasks
        if switches_modulus or program.modulus_of(task) == program.modulus
    ]
    if not tasks:
        raise InfeasibleError("workload: no task has the program's modulus, which this machine has")
    return Program(program.modulus, tuple(tasks))


def _flattened(task: Task, modulus: int, walks: Mapping[Walk, tuple[Call, ...]]) -> Task:
    calls = _Flattener(modulus, walks).calls(task.steps, depth=0, visits=1)
    if task.steps and isinstance(task.steps[-1], Branch | Loop):
        calls.append(Call(_set_flag))  # A jump past the end needs a step to land on.
    return replace(task, steps=tuple(calls))


class _Flattener:
    """`depth` counts the loops around a step, and `visits` is how often it can be reached."""

    def __init__(self, modulus: int, walks: Mapping[Walk, tuple[Call, ...]]) -> None:
        self._modulus, self._walks = modulus, walks

    def calls(self, steps: Steps, depth: int, visits: int) -> list[Call]:
        calls = []
        for step in steps:
            if isinstance(step, Call):
                calls.append(step)
            elif isinstance(step, Branch):
                calls += self._branch(step, depth, visits)
            elif isinstance(step, Loop):
                # A register counts to p − 1. A tiny field takes several loops in a row.
                for done in range(0, step.bound, self._modulus - 1):
                    rounds = min(self._modulus - 1, step.bound - done)
                    calls += self._loop(step, rounds, depth, visits)
            else:
                calls += self._walks[step]
        return calls

    def _branch(self, branch: Branch, depth: int, visits: int) -> list[Call]:
        then = self.calls(branch.then, depth, visits)
        otherwise = self.calls(branch.otherwise, depth, visits)
        if otherwise:
            then.append(Call(_set_flag, jump=Jump(1 + len(otherwise), visits)))
        return [
            Call(_skip_unless(branch.flag), jump=Jump(1 + len(then), visits)),
            *then,
            *otherwise,
        ]

    def _loop(self, loop: Loop, rounds: int, depth: int, visits: int) -> list[Call]:
        body = self.calls(loop.steps, depth + 1, visits * rounds)
        counter = Variable(f"controller.rounds.{depth}", degree=1)
        return [
            Call(_enter_loop(loop.flag, counter, rounds), jump=Jump(2 + len(body), visits)),
            *body,
            Call(_repeat_loop(loop.flag, counter), jump=Jump(-len(body), visits * rounds)),
        ]


@routine("set_flag")
def _set_flag(state: State) -> None:
    state[FLAG] = state.constant(1)


@cached(1024)
def _skip_unless(flag: Variable) -> Routine:
    def body(state: State) -> None:
        state[FLAG] = state[flag].is_zero()

    return Routine(f"skip_unless_{flag.name}", body)


@cached(1024)
def _enter_loop(flag: Variable, counter: Variable, rounds: int) -> Routine:
    def body(state: State) -> None:
        state[FLAG] = state[flag].is_zero()
        state[counter] = state.constant(rounds)

    return Routine(f"enter_while_{flag.name}", body)


@cached(1024)
def _repeat_loop(flag: Variable, counter: Variable) -> Routine:
    def body(state: State) -> None:
        state[counter] = state[counter] - 1
        state[FLAG] = state[counter].select(1 - state[flag].is_zero(), 0)

    return Routine(f"repeat_while_{flag.name}", body)
