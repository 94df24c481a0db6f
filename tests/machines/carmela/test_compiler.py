"""Carmela's compiler on random routines, against their plain evaluation."""

import operator
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isosim.algorithms.plain import PlainRunner
from isosim.algorithms.program import Call, Program, Routine, Task
from isosim.algorithms.state import Variable, choose
from isosim.errors import HazardError, InfeasibleError
from isosim.experiments.evaluation.host import Host
from isosim.machines.carmela.compiler.compiler import CarmelaCompiler
from isosim.machines.carmela.compiler.scheduling import schedule
from isosim.machines.carmela.keys import CarmelaBuild
from isosim.machines.carmela.model.machine import CarmelaMachine
from isosim.strategies.expansion import WalkOptions
from isosim.strategies.traversal import STRATEGIES

P = 2**107 - 1
MACHINE = CarmelaMachine(P, 64)
WALKS = WalkOptions(STRATEGIES["ratio"])
VARIABLES = tuple(Variable(name) for name in "abcd")
OPERATIONS = (
    operator.add,
    operator.sub,
    operator.mul,
    operator.mul,
    lambda a, _: a.square(),
    lambda a, b: a.real * b,
    lambda a, b: a.real * b.imaginary,
    lambda a, _: a.conjugate() * 3,
    lambda a, _: a.invert(),
)


def random_routine(seed, size):
    def body(state):
        random, values = Random(seed), list(state.load(VARIABLES))
        for _ in range(size):
            values.append(random.choice(OPERATIONS)(*random.choices(values, k=2)))
        state.store(VARIABLES, tuple(random.choices(values[-8:], k=len(VARIABLES))))

    return Routine("random", body)


def simulate(call, values, scheduler="greedy", mixed=False):
    program = Program(P, (Task("task", (call,), VARIABLES, VARIABLES, 1),))
    build = CarmelaBuild(
        MACHINE, CarmelaCompiler(MACHINE, scheduler, mixed).compile(program, WALKS)
    )
    host = Host(build, P, "native")
    outputs = host.run("phase", "task", values, 0)
    assert outputs == PlainRunner(program).run("phase", "task", values, 0)
    return host


@given(seed=st.integers(), size=st.integers(0, 30))
def test_random_routines_are_right_and_searching_never_slows_them(seed, size):
    random, call = Random(seed), Call(random_routine(seed, size))
    values = {one.name: (random.randrange(P), random.randrange(P)) for one in VARIABLES}
    greedy, by_path, searched, mixed = (
        simulate(call, values, *options).cycles["phase"]
        for options in (("greedy",), ("list",), ("search",), ("search", True))
    )
    assert mixed <= searched <= min(greedy, by_path)


def test_outputs_leave_the_machine_reduced():
    negate = Routine("negate", lambda state: state.store(VARIABLES[:1], (-state[VARIABLES[0]],)))
    host = simulate(Call(negate), dict.fromkeys("abcd", (0, P - 1)))
    assert sorted(host.transactions[0].read.values()) == [0] * 4 + [1] + [P - 1] * 3


def test_sums_that_outgrow_the_guard_bits_are_reported():
    double = Routine(
        "double", lambda state: state.store(VARIABLES[:1], (state[VARIABLES[0]].twice(),))
    )
    values = dict.fromkeys("abcd", (3**60, 5**40))
    simulate(Call(double, 15), values)
    with pytest.raises(HazardError, match="overflow"):
        simulate(Call(double, 40), values)


def test_two_products_in_the_extension_fill_one_batch():
    a, b, c, d = VARIABLES
    body = Routine(
        "two", lambda state: state.store((a, b), (state[a] * state[c], state[b] * state[d]))
    )
    assert list(map(len, schedule(body.graph, MACHINE, "greedy", False).batches)) == [8, 4]


def test_a_choice_that_the_pointer_cannot_reach_is_refused():
    a, b, c, d = VARIABLES
    body = Routine(
        "uneven", lambda state: state.store((b,), (state[choose((a, c, d, a), "index")],))
    )
    values = dict.fromkeys("abcd", (1, 2)) | {"d": (3, 4)}
    simulate(Call(body, index=2), values)
    with pytest.raises(InfeasibleError, match="pointer cannot reach"):
        simulate(Call(body, index=3), values)
