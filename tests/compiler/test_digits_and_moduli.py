"""Tables that a digit of several bits picks from, and tasks with a modulus of their own."""

from dataclasses import replace
from random import Random

import pytest

import isosim
from isosim import Call, Task, Variable
from isosim.errors import InfeasibleError, InputError

P, N = 2**61 - 1, 2**61 - 31
TOTAL = Variable("total", 1)
TABLE = tuple(Variable(f"entry{number}") for number in range(4))
MACHINES = [{"multipliers": 2}, {"machine": "carmela"}, {"machine": "cortex-m4"}]


def design(*tasks):
    """A workload that runs each task once, on random inputs."""

    class Own(isosim.Workload):
        counted_phases = ("all",)
        program = isosim.Program(P, tasks)

        def inputs(self, given, random):
            return {}

        def perform(self, runner, inputs):
            outputs, random = {}, Random(0)
            for task in tasks:
                values = {each.name: (random.randrange(N), 0) for each in task.inputs}
                found = runner.run("all", task.name, values, random.getrandbits(task.key_bits))
                outputs |= {f"{task.name}.{name}": value for name, value in found.items()}
            return outputs

    class Keys(isosim.WorkloadKeys):
        problem = property(lambda self: "A test")

        def workload(self):
            return Own()

    return {"workload": Keys}


def picking(*choices, digit_bits=2):
    """Each digit adds what it picks from the first choice to what it picks from the last."""

    @isosim.routine("pick")
    def pick(state):
        source, target = (isosim.choose(options, "key") for options in (choices[0], choices[-1]))
        state[target] = state[target].square() + state[source]

    steps = (Call(pick, repeat=12, index=11, key_step=-1),)
    return Task("pick", steps, TABLE, TABLE, 12 * digit_bits, digit_bits)


@pytest.mark.parametrize("machine", MACHINES)
def test_a_digit_picks_what_is_read_and_what_is_written(machine):
    assert isosim.run({"design": design(picking(TABLE)) | machine}).verified


def test_two_orders_of_one_table_may_differ_by_an_xor():
    assert isosim.run({"design": design(picking(TABLE, TABLE[::-1]))}).verified


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (picking(TABLE, TABLE[1:] + TABLE[:1]), "variables that are in no other"),
        (picking(TABLE[:3]), "table of 2\\^digit_bits variables"),
        (picking(TABLE, digit_bits=1), "cannot address the choice by key"),
    ],
)
def test_a_table_that_the_addresses_cannot_follow_is_refused(task, message):
    with pytest.raises(InfeasibleError, match=message):
        isosim.run({"design": design(task)})


def inverting(name, modulus=None):
    """The same text and the same constants, whatever the modulus."""

    def body(state):
        state[TOTAL] = (state[TOTAL] + 5).invert().is_odd() + state[TOTAL] * 3

    return Task(name, (Call(isosim.routine(name)(body)),), (TOTAL,), (TOTAL,), modulus=modulus)


@pytest.mark.parametrize("engine", ["native", "simpy"])
@pytest.mark.parametrize("machine", MACHINES)
def test_a_second_modulus_runs_on_the_core_or_else_on_the_host(machine, engine):
    keys = design(inverting("first"), inverting("second", N)) | machine
    result = isosim.run({"design": keys}, engine=engine)
    assert result.verified
    is_on_core = "second" in [profile.routine for profile in result.routines]
    assert is_on_core == (machine == {"machine": "cortex-m4"})
    assert is_on_core != any("host computes the task second" in note for note in result.notes)


FIRST = inverting("first")


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (inverting("second", 15), "its modulus must be an odd prime, not 15"),
        (replace(FIRST, name="second", modulus=N), "cannot share the routine first"),
        (Task("second", (isosim.Branch(TOTAL, ()),), (TOTAL,), (), modulus=N), "only calls"),
    ],
)
def test_a_mistake_with_a_second_modulus_is_named(second, message):
    with pytest.raises(InputError, match=message):
        isosim.run({"design": design(FIRST, second)})


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (design(inverting("only", N)), "no task has the program's modulus"),
        (design(FIRST, inverting("short", 251)) | MACHINES[-1], "the same number of words"),
    ],
)
def test_moduli_that_a_machine_cannot_have_are_refused(keys, message):
    with pytest.raises(InfeasibleError, match=message):
        isosim.run({"design": keys})
