from random import Random

from benchmarks.search import hypervolume
from isosim.experiments.config.loading import Settings, load_config
from isosim.experiments.results.front import as_row
from isosim.experiments.sweeps.planning import Plan
from isosim.experiments.sweeps.searching import search
from isosim.experiments.sweeps.sweeping import sweep
from tests.sweep_support import TOY, outcome, results


def test_hypervolume_is_the_dominated_area():
    front = [outcome(0, slices=10, time_ms=100), outcome(1, slices=100, time_ms=10)]
    rows = [as_row(one, Settings()) for one in front]
    assert round(hypervolume(rows, rows)) == 100 * 10 + 10 * 90


def test_a_search_finds_more_of_a_known_front_than_chance():
    names = ("queue_depth", "parallel_evaluations", "registers", "strategy_ratio")
    space = {name: {"from": 1, "to": 7} for name in names}
    plan = Plan(load_config({"design": TOY, "sweep": space, "search": {"budget": 240}}))

    def row(position):
        size, *others = (plan.config.blocks[0].point(position)[name] for name in names)
        time = 100 / size + 5 * sum(
            abs(one - best) for one, best in zip(others, (2, 6, 3), strict=True)
        )
        status = "infeasible" if others[0] == 7 else "ok"
        return as_row(outcome(position, status=status, slices=size, time_ms=time), Settings())

    whole, found = list(map(row, range(7**4))), []

    def evaluate(tasks):
        rows = [whole[task.position] for task in tasks]
        found.extend(rows)
        return rows

    search(plan, 240, evaluate)
    assert len({one["id"] for one in found}) == len(found) == 240
    chance = max(hypervolume(Random(seed).sample(whole, 240), whole) for seed in range(5))
    assert hypervolume(found, whole) > max(chance, 0.98 * hypervolume(whole, whole))


def test_a_search_of_a_vast_space_resumes_and_ignores_the_number_of_workers(tmp_path):
    block = {"registers": {"from": 1, "to": 16384}, "adder_bits": {"from": 8, "to": 8192}}
    blocks = [block | {"multipliers": [2, 3, 4]}, block | {"strategy": "balanced"}]
    config, messages = {"design": TOY, "sweep": blocks, "search": {"budget": 20}}, []
    for folder, jobs in (("one", 1), ("three", 3), ("three", 2)):
        sweep(config, tmp_path / folder, jobs=jobs, notify=messages.append)
    assert results(tmp_path / "one") == results(tmp_path / "three")
    assert len(results(tmp_path / "one")) == 20
    assert {row["strategy"] for row in results(tmp_path / "one")} == {"ratio", "balanced"}
    assert messages[-1] == "Simulated 0 points; 20 were in the store"


def test_a_search_ends_when_the_space_has_fewer_designs_than_its_budget(tmp_path):
    config = {"design": TOY, "sweep": [{"multipliers": [2, 4]}] * 3, "search": {"budget": 5}}
    assert [row["design"]["multipliers"] for row in sweep(config, tmp_path).rows] in (
        [2, 4],
        [4, 2],
    )
