import itertools
from random import Random

import pytest

import isosim
from isosim.algorithms.curves.formula_set import FORMULAS
from isosim.algorithms.curves.isogeny_steps import isogeny
from isosim.algorithms.curves.variables import PASSENGERS
from isosim.algorithms.program import Walk
from isosim.strategies.fusion import Fused, Lead, fused_routine
from isosim.strategies.overlap import OverlappedStages
from isosim.strategies.stages import queue_for
from isosim.strategies.traversal import cheapest, stages
from tests.strategies.brute_force import every_strategy
from tests.support import TOY21, TOY128, sidh_cases

THREE = isogeny(FORMULAS["sike"].three)
SLOTS = (*PASSENGERS, *queue_for(PASSENGERS[0], 6))


def random_machine(seed):
    """Stages of up to three points a routine, and each routine's cycles."""
    random, known = Random(seed), {}

    def cycles(routine):
        if routine.name == "triple_twice":
            return 2 * cycles(THREE.multiply)
        return known.setdefault(routine.name, random.randint(5, 20) + len(routine.graph.nodes) // 4)

    return OverlappedStages.of(THREE, SLOTS, 3, 3, cycles), cycles


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("passengers", [(), PASSENGERS])
def test_the_chosen_tree_has_the_cheapest_calls_of_all(seed, passengers):
    (overlapped, cycles), walk = random_machine(seed), Walk(THREE, 7, passengers)
    costs = overlapped.costs(walk, 6, cycles)

    def called(splits):
        return sum(call.repeat * cycles(call.routine) for call in overlapped.calls(walk, splits))

    def modelled(splits):
        return sum(costs[stage] for stage in stages(7, splits))

    assert len({called(splits) - modelled(splits) for splits in every_strategy(7)}) == 1
    assert called(cheapest(7, costs)) == min(map(called, every_strategy(7)))


@pytest.mark.parametrize("seed", range(4))
def test_a_stage_shares_out_its_evaluations_in_the_cheapest_way(seed):
    overlapped, _ = random_machine(seed)
    menu, (queued, count) = overlapped.menu, (5, 2)
    totals = []
    for step, *beside in itertools.product(range(3), *[range(4)] * count):
        fused = [Fused(Lead.STEP_AND_CURVE, step), *(Fused(Lead.MULTIPLY, n) for n in beside)]
        for alone in itertools.product(range(4), repeat=queued - 1):
            if step + sum(beside) + sum(alone) == queued - 1:
                rest = [Fused(Lead.NOTHING, n) for n in alone if n]
                totals.append(sum(menu[one] for one in fused + rest))
    costs = overlapped.costs(Walk(THREE, 7), 6, lambda _: 0)
    assert costs[queued, count] == min(totals)


def test_a_step_with_no_multiplication_after_it_leaves_the_curve_out():
    result = isosim.run(prime=TOY21, radix_bits=8, formulas="sike", overlap=True)
    products = {one.routine: one.products for one in result.routines}
    assert (products["step_3"], products["get_3"]) == (4 * 3 + 2 * 2, 2 * 3 + 3 * 2)


def test_one_routine_serves_every_place_in_the_queue():
    graph = fused_routine(Fused(Lead.MULTIPLY, 2), THREE, SLOTS).graph
    starts = {one.options[0].name for one in graph.locations if hasattr(one, "options")}
    assert starts == {"P.x", "P.z", "Q.x", "Q.z"}


@pytest.mark.parametrize("seed", range(12))
def test_random_designs_give_the_vectors_outputs(seed):
    random = Random(seed)
    prime, inputs, outputs = next(sidh_cases(random.choice(["toy21", "toy128"])))
    options = {
        "multipliers": [2, 4, 8, 14],
        "adder_bits": [16, 256],
        "adders": [1, 2],
        "queue_depth": [1, 2, 5, 12],
        "parallel_evaluations": [1, 2, 4],
        "formulas": FORMULAS.names(),
        "scheduler": ["greedy", "list", "search"],
        "strategy": ["ratio", "parallel", "machine-aware"],
        "inversion": ["window", "short", "shallow"],
    }
    keys = {name: random.choice(values) for name, values in options.items()}
    result = isosim.run(
        prime=prime, radix_bits=8, overlap=True, search_steps=100, inputs=inputs, **keys
    )
    assert result.outputs == outputs


@pytest.mark.parametrize("prime", [{"e2": 4, "e3": 1, "f": 1}, {"e2": 4, "e3": 3, "f": 1}])
def test_walks_of_one_isogeny_need_no_queue(prime):
    assert isosim.run(preset="optimized", prime=prime, radix_bits=4, search_steps=0).verified


@pytest.mark.slow
def test_overlap_saves_cycles_and_both_engines_agree():
    keys = {"prime": TOY128, "formulas": "sike", "scheduler": "list"}
    native, simpy = (isosim.run(**keys, overlap=True, engine=one) for one in ("native", "simpy"))
    assert simpy.verified
    assert simpy.phases == native.phases
    assert native.cycles < 0.98 * isosim.run(**keys).cycles
