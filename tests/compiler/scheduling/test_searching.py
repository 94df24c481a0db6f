import json
from random import Random
from types import SimpleNamespace

import pytest

import isosim
from isosim.algorithms.program import Call, Jump, Routine
from isosim.caches import clear_caches
from isosim.compiler.scheduling import searching
from isosim.compiler.scheduling.budget import divisors
from isosim.compiler.scheduling.schedule import lower_bound
from isosim.design.point import resolve
from isosim.kernel.schedule import Problem
from tests.compiler.scheduling.test_schedulers import validator
from tests.support import ROOT, TOY21

QUICK = {
    "preset": "optimized",
    "prime": TOY21,
    "radix_bits": 8,
    "search_steps": 640,
    "parallel_evaluations": 2,
}
CORES = [{"multipliers": 2}, {"multipliers": 6}, {"multipliers": 6, "inversion": "short"}]


@pytest.fixture(autouse=True)
def _threads_as_before(monkeypatch):
    monkeypatch.setattr(searching, "_most_threads", None)


def compiled(cores, threads):
    """Both ROMs of each core, from a process that remembers nothing before the first."""
    clear_caches()
    searching.limit_threads(threads)
    images = (resolve(QUICK | core).build().image for core in cores)
    return [(image.program, image.strategy) for image in images]


def test_code_repeats_whatever_the_order_of_points_and_the_threads():
    forwards = compiled(CORES, threads=1)
    assert len(set(forwards)) == len(CORES)
    assert compiled(CORES[::-1], threads=1) == forwards[::-1]
    assert compiled(CORES[1:], threads=5) == forwards[1:]


def test_steps_go_to_the_routines_that_take_the_cycles(monkeypatch):
    steps, find_all = {}, searching.find_all

    def watched(searches):
        steps.update((len(search.code.operations), search.steps) for search in searches)
        return find_all(searches)

    monkeypatch.setattr("isosim.compiler.driver.find_all", watched)
    isosim.run(**QUICK, multipliers=6)
    assert steps[min(steps)] == 640 // 64 < max(steps.values()) <= 640


def test_a_routine_in_a_loop_counts_as_often_as_it_can_run():
    long, looped = (Routine(name, lambda state: None) for name in ("long", "looped"))
    calls = Call(long, repeat=10**6), Call(looped, jump=Jump(distance=0, most_visits=10**8))
    program = SimpleNamespace(tasks=[SimpleNamespace(calls=calls)])
    draft = SimpleNamespace(cycles=100, gap=0.1, kept=())
    assert divisors(program, {long: draft, looped: draft}) == {long: 1, looped: 1}


def test_a_search_ends_when_it_meets_the_lower_bound():
    problem = Problem([([(0, 0)], 3, False)], [1], (1, 1, 1), [0] * 30, [(0, 9, 4)])
    _, issues = problem.search(10**12, 0)
    assert problem.cycles(issues) == lower_bound(problem)


def random_problem(seed):
    """Its holds lie far apart and its resources have several units, as no built-in machine's do."""
    random = Random(seed)
    timings = []
    for takes_lane in (False, False, True):
        write = random.choice([2, 9, 63, 64, 200])
        holds = {(random.randrange(3), random.randint(0, write)) for _ in range(4)}
        timings.append((sorted(holds), write, takes_lane))
    kinds = [random.randrange(3) for _ in range(random.randint(0, 50))]
    pairs = {(random.randrange(then), then) for then in range(1, len(kinds)) if then % 3}
    edges = [(first, then, timings[kinds[first]][1] + 1) for first, then in sorted(pairs)]
    lanes = random.choice([(1, 1, 1), (2, 5, 1), (3, 70, 1), (4, 30, 2), (3, 12, 3)])
    return Problem(timings, [random.randint(1, 3) for _ in range(3)], lanes, kinds, edges)


@pytest.mark.parametrize("seed", range(40))
def test_the_search_is_valid_and_never_behind_the_list_scheduler(seed):
    problem = random_problem(seed)
    _, issues = problem.search(300, seed)
    assert validator(problem)(issues)
    assert lower_bound(problem) <= problem.cycles(issues) <= problem.cycles(problem.critical_path())


@pytest.mark.parametrize("kept", [[1, 0], [0, 0], [0, 2]])
def test_a_problem_is_restricted_only_to_its_own_operations_in_order(kept):
    with pytest.raises(ValueError, match="rising order"):
        Problem([([], 1, False)], [], (1, 1, 1), [0, 0], []).restricted(kept)


RELEASED = json.loads((ROOT / "tests/data/released-optimized-cycles.json").read_bytes())
"""Each `optimized` point of the configs of commit 1714cc1, with the cycles that it had there."""


@pytest.mark.slow
@pytest.mark.parametrize("point", RELEASED)
def test_a_released_config_gets_hardly_more_cycles(point):
    assert isosim.run(**point["design"]).cycles <= 1.002 * point["cycles"]
