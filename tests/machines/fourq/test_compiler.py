import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isosim.algorithms.plain import PlainRunner
from isosim.algorithms.state import Variable, choose
from isosim.errors import InfeasibleError
from isosim.experiments.evaluation.host import Host
from isosim.machines.fourq.compiler.compiler import analyse
from tests.machines.fourq.support import P, build_of, program_of

VARIABLES = tuple(Variable(f"v{at}") for at in range(4))
VALUES = {one.name: (pow(3, 99 + at, P), pow(5, 99 + at, P)) for at, one in enumerate(VARIABLES)}
OPERATIONS = (
    operator.add,
    operator.sub,
    operator.mul,
    lambda a, _: a.square(),
    lambda a, _: a.conjugate(),
    lambda a, _: a * a.constant(3, 7),
    lambda a, b: a.after(b),
)
recent = st.integers(1, 4)


def simulate(program, engine="native", **options):
    host = Host(build_of(program, **options), P, engine)
    outputs = host.run("task", "task", VALUES, 0)
    assert outputs == PlainRunner(program).run("task", "task", VALUES, 0)
    return host.transactions[0].run


@pytest.mark.parametrize("scheduler", ["greedy", "list", "search"])
@given(
    st.lists(st.tuples(st.sampled_from(OPERATIONS), recent, recent), max_size=14),
    st.tuples(*[st.integers(0, 20)] * len(VARIABLES)),
)
def test_any_routine_that_overwrites_its_inputs_compiles_correctly(scheduler, steps, stored):
    def body(state):
        values = list(state.load(VARIABLES))
        for operation, left, right in steps:
            values.append(operation(values[-left], values[-right]))
        state.store(VARIABLES, tuple(values[-1 - at % len(values)] for at in stored))

    program = program_of(body, VARIABLES, VARIABLES)
    run = simulate(program, scheduler=scheduler)
    assert run == simulate(program, "simpy", scheduler=scheduler)
    assert run.cycles >= analyse(program, "chain").routines["body"].bound


def test_the_overlapped_inversion_takes_more_products_and_fewer_cycles():
    def body(state):
        state[VARIABLES[0]] = state[VARIABLES[1]].real.invert()

    program = program_of(body, VARIABLES, VARIABLES)
    chain, overlapped = (simulate(program, inversion=one) for one in ("chain", "overlapped"))
    assert (chain.routines[0].products, overlapped.routines[0].products) == (138, 251)
    assert overlapped.cycles < chain.cycles
    assert analyse(program, "chain").routines["body"].bounds["critical path"] == 2760


def test_more_values_than_the_ram_holds_are_refused():
    many = tuple(Variable(f"w{at}") for at in range(128))

    def body(state):
        state[many[0]] = state[many[1]] * state[many[2]]

    with pytest.raises(InfeasibleError, match="body needs more than the 256 registers"):
        build_of(program_of(body, many, many))


def test_a_choice_that_the_recoder_cannot_make_is_refused():
    def body(state):
        state[VARIABLES[0]] = state[choose(VARIABLES[1:], "index")]

    with pytest.raises(InfeasibleError, match="cannot address"):
        build_of(program_of(body, VARIABLES, VARIABLES))
