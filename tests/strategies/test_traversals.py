import math
from random import Random

import numpy as np
import pytest

import isosim
from isosim.strategies.lockstep import Cores
from isosim.strategies.traversal import (
    STRATEGIES,
    WalkProblem,
    by_size,
    cheapest,
    leaves,
    stages,
)
from tests.strategies.brute_force import every_strategy
from tests.support import TOY21, TOY128

TOY = {"prime": TOY21, "radix_bits": 8}


def depth(length, splits):
    return max(leaf.queued for leaf in leaves(length, splits))


def work(length, splits):
    """Multiplications and evaluations."""
    path = list(leaves(length, splits))
    return sum(sum(leaf.descents) for leaf in path), sum(leaf.queued for leaf in path)


def test_brute_force_sees_a_catalan_number_of_strategies():
    assert [len(set(every_strategy(n))) for n in range(1, 8)] == [1, 1, 2, 5, 14, 42, 132]


@pytest.mark.parametrize("length", [1, 2, 9, 30])
def test_the_extreme_strategies_do_quadratic_work_of_one_kind(length):
    problem, triangle = WalkProblem(length, 3, 64, 2), length * (length - 1) // 2
    assert work(length, STRATEGIES["multiplication"](problem)) == (triangle, length - 1)
    assert work(length, STRATEGIES["isogeny"](problem)) == (length - 1, triangle)


def test_balanced_does_half_n_log_n_of_each():
    assert work(64, STRATEGIES["balanced"](WalkProblem(64, 3, 64, 2))) == (192, 192)


@pytest.mark.parametrize("ratio", [0.25, 1, 2, 3.5])
@pytest.mark.parametrize("queue_depth", [1, 2, 3, 8])
def test_ratio_is_optimal_within_the_queue(ratio, queue_depth):
    def cost(splits):
        multiplications, evaluations = work(9, splits)
        return ratio * multiplications + evaluations

    chosen = STRATEGIES["ratio"](WalkProblem(9, 3, queue_depth, ratio))
    fitting = [splits for splits in every_strategy(9) if depth(9, splits) <= queue_depth]
    assert chosen in fitting
    assert cost(chosen) == min(map(cost, fitting))


def test_ratio_two_gives_the_counts_of_koziel_et_al_at_p751():
    assert work(185, STRATEGIES["ratio"](WalkProblem(185, 4, 12, 2)))[0] == 547
    assert work(239, STRATEGIES["ratio"](WalkProblem(239, 3, 12, 2))) == (756, 1941 - 3 * 239)


@pytest.mark.parametrize("seed", range(12))
def test_cheapest_is_optimal_for_any_costs(seed):
    random, length = Random(seed), 8
    rows = random.randint(1, length - 1)
    costs = np.array(
        [[random.randint(1, 99) for _ in range(length)] for _ in range(rows + 1)], float
    )
    costs[rows, random.randrange(length)] = math.inf if rows > 1 else 1

    def cost(splits):
        return sum(costs[stage] for stage in stages(length, splits))

    fitting = [splits for splits in every_strategy(length) if depth(length, splits) <= rows]
    assert cost(cheapest(length, costs)) == min(map(cost, fitting))


@pytest.mark.parametrize("formulas", ["sike", "shallow"])
@pytest.mark.parametrize("queue_depth", [2, 5])
def test_machine_aware_takes_the_fewest_simulated_cycles_of_all_strategies(formulas, queue_depth):
    keys = {**TOY, "formulas": formulas, "queue_depth": queue_depth, "scheduler": "list"}
    fitting = [splits for splits in every_strategy(6) if depth(6, splits) <= queue_depth]
    results = [isosim.run(**keys, strategy={"two": [2, 1], "three": one}) for one in fitting]
    chosen = isosim.run(**keys, strategy="machine-aware")
    for phase in ("bob_round1", "bob_round2"):
        cycles = [result.phases[phase] for result in results]
        assert chosen.phases[phase] == min(cycles) < max(cycles)


def test_machine_aware_stays_within_the_registers():
    keys = {"prime": TOY128, "multipliers": 16, "scheduler": "list", "strategy": "machine-aware"}
    roomy = isosim.run(**keys)
    tight = isosim.run(**keys, registers=170)
    assert tight.verified
    assert tight.cycles > roomy.cycles
    assert tight.registers_used <= 170 < roomy.registers_used


def test_machine_aware_is_refused_without_a_machines_cycles():
    with pytest.raises(isosim.InfeasibleError, match="use ratio"):
        STRATEGIES["machine-aware"](WalkProblem(8, 3, 12, 2))


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("passengers", [0, 3])
def test_parallel_is_optimal_per_curve(count, passengers):
    cores = Cores(count, 258, 228, passengers)
    best = min(cores.per_curve_cost(8, splits) for splits in every_strategy(8))
    assert cores.per_curve_cost(8, cores.strategy(8, 8)) == best


def test_one_core_gains_nothing_from_consecutive_curves():
    core = Cores(1, 258, 228, passengers=3)
    for splits in every_strategy(7):
        assert core.consecutive_curve_cost(7, splits) == core.per_curve_cost(7, splits)


def test_consecutive_curves_fill_an_idle_core():
    # The curves have 5, 4, 3, 2 and 1 evaluations. The first one's idle core takes one of the 4.
    assert Cores(3, 10, 1).per_curve_cost(6, (1,) * 5) == 50 + 2 + 2 + 1 + 1 + 1
    assert Cores(3, 10, 1).consecutive_curve_cost(6, (1,) * 5) == 50 + 2 + 1 + 1 + 1 + 1


@pytest.mark.parametrize("name", STRATEGIES.names())
@pytest.mark.parametrize("overlap", [False, True])
def test_every_strategy_gives_the_right_secret(name, overlap):
    assert isosim.run(**TOY, strategy=name, overlap=overlap).verified


def test_a_list_by_size_is_unfolded_in_pre_order():
    assert by_size([1, 1, 2, 2])(WalkProblem(5, 3, 12, 2)) == (2, 1, 1, 1)


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ([1, 1], "a split for each size"),
        ([1, 3, 1, 1, 1], "entry 2 splits 3 leaves"),
        ({"two": [1], "three": [1] * 5}, "has 2 splits, not 1"),
        ({"two": [1, 1], "three": [6, 1, 1, 1, 1]}, "splits at 1 to 5, not 6"),
    ],
)
def test_a_wrong_list_is_refused(strategy, message):
    with pytest.raises(isosim.InputError, match=message):
        isosim.run(**TOY, strategy=strategy)


def test_a_strategy_that_overflows_the_queue_is_refused():
    with pytest.raises(isosim.InfeasibleError, match="queues 5 points, not 4"):
        isosim.run(**TOY, strategy="isogeny", queue_depth=4)
