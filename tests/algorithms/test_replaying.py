"""Replayed transcripts give what the routines' bodies give, and still check the tracing."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

import pytest

import isosim
from isosim.algorithms import graph, replaying
from isosim.algorithms.number import NumberState, as_pair
from isosim.algorithms.program import Routine
from isosim.algorithms.replaying import DIRECT_RUNS, ReplayingState
from isosim.caches import clear_caches
from isosim.compiler import lowering
from isosim.design.point import resolve
from isosim.experiments.evaluation.evaluating import evaluate, execute
from isosim.strategies.expansion import WalkOptions

NARROW = tuple(isosim.Variable(name, 1) for name in "xyz")
WIDE = tuple(isosim.Variable(name) for name in "uvw")
PRIMES = {
    "three bits": 7,
    "one full limb": 2**64 - 189,
    "two limbs": 2**127 - 1,
    "four full limbs": 2**256 - 2**224 + 2**192 + 2**96 - 1,
    "eight full limbs": 2**512 - 569,
    "nine limbs": 2**521 - 1,
}
OPERATIONS = (
    lambda a, b, c: a * b + c,
    lambda a, b, c: a.square() - b,
    lambda a, b, c: 3 - a * Fraction(-1, 2) + b.twice(),
    lambda a, b, c: (a - b).if_zero(c, a),
    lambda a, b, c: (a - a.real).select(b, -c) + a.equals(b),
    lambda a, b, c: a.real.plus_i_times(b.imaginary) * c.conjugate(),
    lambda a, b, c: a.constant(2, -1) * b.after(c),
    lambda a, b, c: a,
)
NEED_INTEGERS = (lambda a: a.invert(), lambda a: a.real**5, lambda a: a.real.is_odd())


def random_routine(seed, last=lambda a: a):
    def body(state):
        random = Random(seed)
        values = [*state.load(NARROW + WIDE), state[isosim.choose(WIDE, "index")]]
        for _ in range(6):
            values.append(random.choice(OPERATIONS)(*random.choices(values, k=3)))
        state.store(WIDE, (values[-1] + 1, last(values[-2]), random.choice(values)))
        # The last two exchange their old values.
        state.store(NARROW, (values[-3].real, values[2], values[1]))

    return Routine(f"random_{seed}", body)


@pytest.fixture
def replayed(monkeypatch):
    """How many runs each call of the kernel replayed."""
    counts, replay = [], replaying.replay
    monkeypatch.setattr(
        replaying, "replay", lambda *given: (counts.append(len(given[-1]) // 8), replay(*given))
    )
    return counts


@pytest.mark.parametrize("modulus", PRIMES.values(), ids=PRIMES)
def test_replays_agree_with_the_bodies_however_they_alternate(modulus, replayed):
    random, quick, direct = Random(modulus), ReplayingState(modulus), NumberState(modulus)
    routines = [random_routine(random.random()) for _ in range(5)]
    routines += [random_routine(random.random(), last) for last in NEED_INTEGERS]
    for turn in range(120):
        for variable in NARROW + WIDE if turn == 0 else random.sample(NARROW + WIDE, turn % 3):
            edges = 0, 1, modulus - 1, random.randrange(modulus)
            parts = random.choices(edges, k=variable.degree)
            quick[variable] = direct[variable] = direct.constant(*parts)
        routine, direct.picked = random.choice(routines), random.randrange(2)
        quick.run(routine, direct.picked, times := random.randint(1, 4))
        for _ in range(times):
            routine.body(direct)
        for variable in random.sample(NARROW + WIDE, random.choice((0, 1, 6))):
            assert as_pair(quick[variable]) == as_pair(direct[variable])
    assert sum(replayed) > 50


def test_a_variable_without_a_value_is_still_refused_after_a_replay(replayed):
    state, (x, y, _) = ReplayingState(7), NARROW
    state[x] = 0  # A routine may store an integer, as tracing allows.
    state.run(Routine("count", lambda state: state.store((x,), (state[x] + 1,))), 0, 20)
    assert (as_pair(state[x]), replayed) == ((20 % 7, 0), [20 - DIRECT_RUNS])
    with pytest.raises(isosim.InputError, match="y is read, but has no value"):
        state[y]


@dataclass(frozen=True, eq=False)
class Countdown(isosim.Workload):
    """Its test for zero first succeeds long after the runs that call the body."""

    program: isosim.Program
    counted_phases = ("count",)

    @staticmethod
    def traced_now():
        left, found, _ = NARROW

        @isosim.routine("step")
        def step(state):
            state[left] = state[left] - 1
            state[found] = state[found] + state[left].if_zero(state[found])

        steps = (isosim.Call(step, 3 * DIRECT_RUNS),)
        task = isosim.Task("count", steps, (left, found), (found,))
        return Countdown(isosim.Program(2**61 - 1, (task,)))

    def inputs(self, given, random):
        return {}

    def perform(self, runner, inputs):
        values = {"x": (2 * DIRECT_RUNS, 0), "y": (5, 0)}
        return {"found": runner.run("count", "count", values, 0)["y"][0]}


def test_a_fault_in_tracing_is_caught_where_only_replayed_runs_meet_it(monkeypatch):
    def is_verified():
        workload, keys = Countdown.traced_now(), resolve({}).machine
        image = keys.compile(workload, WalkOptions(strategy=None))
        return execute(workload, keys.load(workload, image), {}).verified

    assert is_verified()
    keep = graph._Symbol._kept_if_zero
    monkeypatch.setattr(graph._Symbol, "_kept_if_zero", lambda self, value: keep(self, value + 1))
    assert not is_verified()


def test_a_fault_in_reducing_a_constant_is_caught(monkeypatch):
    def off_by_one(scalar, modulus):
        return (scalar + (scalar in (121665, 121666))) % modulus

    # In place, so that the fault is in every module that has imported the function.
    monkeypatch.setattr(lowering.reduce_scalar, "__code__", off_by_one.__code__)
    design = resolve({"workload": "x25519"})
    clear_caches()
    try:
        assert not evaluate(design).result.verified
    finally:
        clear_caches()
