"""Tests, loops and branches give the right values, and the same cycles on every engine."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

import isosim
from isosim.algorithms.plain import PlainRunner
from isosim.design.point import resolve
from isosim.errors import HazardError, InfeasibleError
from isosim.experiments.evaluation.evaluating import execute
from isosim.experiments.evaluation.host import Host
from isosim.simulator.observer import Observer
from tests.front_ends import check_front_ends
from tests.machines.systolic.random_designs import random_design
from tests.steered import steered
from tests.support import long, slow

A, B, COUNT = (isosim.Variable(name, 1) for name in ("a", "b", "count"))
ANSWERS = {
    "zero": (lambda a, b: (a + b).is_zero(), lambda a, b, p: (a + b) % p == 0),
    "equal": (lambda a, b: a.equals(b), lambda a, b, p: a == b),
    "odd": (lambda a, b: (a * b).is_odd(), lambda a, b, p: a * b % p % 2),
    "less": (lambda a, b: a.less_than(b), lambda a, b, p: a < b),
    "below_5": (lambda a, b: (a - b).less_than(5), lambda a, b, p: (a - b) % p < 5),
    "selected": (lambda a, b: a.select(b, 7), lambda a, b, p: b if a else 7),
    "both_zero": (lambda a, b: a.plus_i_times(b).is_zero(), lambda a, b, p: a == b == 0),
    "power": (lambda a, b: a**1000 + b**0, lambda a, b, p: (a**1000 + 1) % p),
    "cube": (
        lambda a, b: (a.plus_i_times(b) ** 3).real,
        lambda a, b, p: (a**3 - 3 * a * b * b) % p,
    ),
}
MACHINES = [
    {"multipliers": 2},
    {"multiplier": "pipelined", "adders": 4},
    {"machine": "carmela"},
    {"machine": "cortex-m4"},
]


def runners(modulus, steps, outputs, machine):
    """The plain evaluation and both engines, for one task on `a` and `b`."""

    class Own(isosim.Workload):
        counted_phases = ("all",)
        program = isosim.Program(modulus, (isosim.Task("task", steps, (A, B), outputs),))
        inputs = perform = None

    keys = resolve(machine).machine
    image = keys.compile(Own(), resolve({}).workload.walks())
    build = keys.load(Own(), image)
    return PlainRunner(Own.program), Host(build, modulus, "native"), Host(build, modulus, "simpy")


def run(runner, a, b):
    outputs = runner.run("all", "task", {"a": (a, 0), "b": (b, 0)}, 0)
    return {name: value for name, (value, _) in outputs.items()}


@pytest.mark.parametrize("machine", [*MACHINES, {"multiplier": "folding"}])
@pytest.mark.parametrize("p", [11, 2**127 - 1])
def test_each_test_gives_what_integers_give(p, machine):
    outputs = tuple(isosim.Variable(name, 1) for name in ANSWERS)

    @isosim.routine("ask")
    def ask(state):
        state.store(outputs, tuple(form(state[A], state[B]) for form, _ in ANSWERS.values()))

    plain, native, _ = runners(p, (isosim.Call(ask),), outputs, machine)
    values = range(p) if p == 11 else (0, 1, 4, 5, p // 2, p // 2 + 1, p - 2, p - 1)
    for a, b in product(values, repeat=2):
        expected = {name: answer(a, b, p) for name, (_, answer) in ANSWERS.items()}
        assert run(plain, a, b) == run(native, a, b) == expected


@isosim.routine("clear")
def clear(state):
    state[COUNT] = state.constant(0)


@isosim.routine("count_down")
def count_down(state):
    state[A], state[COUNT] = state[A] - state[B], state[COUNT] + 1


@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize(
    ("p", "a", "b", "rounds"),
    [(103, 0, 1, 0), (103, 3, 1, 3), (103, 9, 1, 9), (103, 10, 1, 9), (103, 1, 0, 9), (7, 1, 0, 9)],
)
def test_a_loop_ends_with_its_flag_or_at_its_bound(p, a, b, rounds, machine):
    steps = isosim.Call(clear), isosim.Loop(A, (isosim.Call(count_down),), bound=9)
    for runner in runners(p, steps, (A, COUNT), machine):
        assert run(runner, a, b) == {"a": (a - rounds * b) % p, "count": rounds % p}


@pytest.mark.parametrize("engine", ["native", "simpy"])
def test_an_image_whose_loop_does_not_count_is_stopped(engine):
    steps = isosim.Call(clear), isosim.Loop(A, (isosim.Call(count_down),), bound=9)
    build = runners(103, steps, (COUNT,), MACHINES[0])[1]._build
    image = build.image
    nine = next(at for at, name in enumerate(image.register_names) if name == "0x9")
    endless = replace(build, image=replace(image, constants={**image.constants, nine: 0}))
    with pytest.raises(HazardError, match="endless loop"):
        run(Host(endless, 103, engine), 1, 0)


def steered_design(seed):
    random = Random(seed)
    workload = steered(seed, random.choice([2, 3, 9, 40, 70]))
    workload |= {"queue_depth": random.randint(1, 3), "overlap": random.random() < 0.4}
    if seed % 100 >= 24:
        del workload["overlap"]
        return workload | {"machine": "cortex-m4"}
    if seed % 4 == 3:
        return workload | {
            "machine": "carmela",
            "field_forms": random.choice(["schoolbook", "mixed"]),
        }
    return random_design(5 * seed + 1) | workload


def feasible(seed):
    for attempt in range(seed, seed + 1000, 100):
        design = resolve(steered_design(attempt))
        try:
            return design, design.build()
        except InfeasibleError:
            continue
    pytest.fail("no design was feasible")


@pytest.mark.parametrize("seed", range(27))
def test_the_engines_agree_on_a_random_steered_program(seed):
    design, build = feasible(seed)
    workload = design.workload.workload()
    inputs = workload.inputs({}, Random(seed))
    native, simpy = (execute(workload, build, inputs, name, True) for name in ("native", "simpy"))
    assert native.verified
    assert native.host.transactions == simpy.host.transactions
    # The observer raises unless the calls that it follows add up to the engine's cycles.
    assert Observer(build.engine("simpy")).calls(native.host.transactions[0])


@pytest.mark.parametrize("seed", range(8))
def test_a_routine_borrows_no_register_that_a_later_round_needs(seed):
    keys = steered(seed) | {"multipliers": 2, "queue_depth": 2}
    roomy = isosim.run({"design": keys}, samples=1)
    tight = isosim.run({"design": keys | {"registers": roomy.registers_used - 5}}, samples=4)
    assert tight.verified
    assert tight.outputs == roomy.outputs


@pytest.mark.parametrize("seed", [5, slow(1), long(4), long(8)])
def test_the_verilog_takes_the_same_jumps(seed, tmp_path):
    design, _ = feasible(seed)
    isosim.export({"design": design.as_dict()}, out=tmp_path)
    check_front_ends(tmp_path)
    runs = [isosim.cosim(tmp_path, seed=inputs) for inputs in range(3)]
    assert [done.difference for done in runs] == [None] * 3
    assert len({done.cycles for done in runs}) > 1


def test_a_machine_without_tests_says_so():
    with pytest.raises(InfeasibleError, match=r"tests or compares values.*systolic or carmela"):
        isosim.run({"design": steered(0, 127) | {"machine": "fourq"}}, samples=1)


def test_only_a_workload_with_tests_pays_for_them():
    plain, tested = (
        isosim.run({"design": keys | {"multipliers": 2}}, samples=1)
        for keys in ({"workload": "x25519"}, steered(0))
    )
    assert "testers" not in plain.components
    assert tested.components["testers"].luts > 0
