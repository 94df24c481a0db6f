import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import isosim
from isosim.design.machine import MACHINES
from isosim.design.point import resolve
from isosim.experiments.explanation.figures import edges
from isosim.experiments.explanation.key_dependence import key_dependence
from isosim.simulator.activity import Busy
from isosim.simulator.observer import Observer
from isosim.strategies.traversal import leaves
from tests.optional import needs_ortools
from tests.support import TOY21, TOY128, sets

SMALL = {"prime": TOY21, "radix_bits": 8, "multipliers": 2}


@pytest.fixture(scope="module")
def small():
    return isosim.explain(**SMALL)


@pytest.mark.parametrize("machine", MACHINES.names())
def test_every_machine_is_explained_and_traced(machine, tmp_path):
    keys = {"machine": machine}
    if "prime" in resolve(keys).as_dict():
        keys |= {"workload": "chain", "prime": "p434", "chain_length": 9}
    explained = isosim.explain(changes=False, **keys)
    assert all(0 <= phase.controller < phase.cycles / 10 for phase in explained.phases)
    assert 0.9 < sum(routine.share for routine in explained.routines) <= 1
    assert explained.units
    assert all(
        0 < one.utilisation <= 1 and one.most_at_once <= one.lanes for one in explained.units
    )
    assert all(routine.gap >= 0 for routine in explained.routines if routine.bounds)
    assert explained.key_dependence
    assert not any(one.cycles for one in explained.key_dependence)
    assert explained.gantt().axes[0].collections
    isosim.run(trace=tmp_path / "t.vcd", window=explained.routine().routine, **keys)
    assert explained.routine().routine in (tmp_path / "t.vcd").read_text()


def test_a_multiplier_is_busy_for_its_restart_interval_on_each_product(small):
    (use,) = (one for one in small.units if one.unit == "multiplier")
    words = 3  # Of 8 bits, for 21 + 2.
    assert use.busy_cycles == small.result.operations["mul"] * (2 * words + 6)
    assert use.utilisation == use.busy_cycles / (2 * small.result.cycles)


@pytest.mark.slow
def test_the_base_ladder_is_bound_by_its_critical_path_from_four_multipliers_on():
    steps = {
        n: isosim.explain(prime="p434", multipliers=n, changes=False).routine("base_ladder_step")
        for n in (2, 4, 8)
    }
    assert [one.bound_by for one in steps.values()] == ["multiplier", *["critical path"] * 2]
    assert (steps[4].products, steps[4].products_in_series) == (9, 3)
    assert steps[2].cycles > 1.1 * steps[4].cycles
    assert steps[8].cycles == steps[4].cycles


def test_the_key_moves_the_ladders_addresses_and_nothing_else(small):
    assert {one.routine for one in small.key_dependence} == {"base_ladder_step", "three_point_step"}
    base = next(one for one in small.key_dependence if one.routine == "base_ladder_step")
    points = ["base.high.x", "base.high.z", "base.low.x", "base.low.z"]
    assert (base.cycles, base.control) == (False, [])
    assert sorted(base.reads) == sorted(base.writes) == points


def test_a_planted_leak_in_time_and_control_is_seen():
    engine = resolve(SMALL).build().engine("simpy")
    honest = engine.routine

    def leaky(env, entry, selector):
        yield from honest(env, entry, selector)
        if selector.key_digit:
            engine.occupy(Busy("leak", "wait", int(env.now)))
            yield env.timeout(1)

    engine.routine = leaky
    found = key_dependence(Observer(engine))
    assert [(one.cycles, one.control) for one in found] == [(True, ["leak"])] * 2


def test_a_change_is_what_running_it_gives(small):
    change = next(one for one in small.changes if one.value == "sike")
    again = isosim.run(**SMALL, formulas="sike")
    assert (change.cycles, change.area) == (again.cycles, again.area)
    assert change.speedup == pytest.approx(small.result.time_ms / again.time_ms, rel=1e-3)
    assert small.best_change.speedup == max(one.speedup for one in small.changes) > 1
    tried = {(change.key, change.value) for change in small.changes}
    assert {("multipliers", 4), ("formulas", "sike"), ("scheduler", "list")} <= tried
    assert not {"prime", "randomize"} & {key for key, _ in tried}


def test_drafts_are_real_designs_and_find_the_change_that_a_search_of_each_finds(cli):
    keys = {"workload": "x25519", "preset": "optimized", "multiplier": "pipelined"}
    keys |= {"search_steps": 500}
    quick, full = (isosim.explain(drafts=drafts, jobs=1, **keys) for drafts in (True, False))
    assert quick.best_change == full.best_change
    assert not any(change.is_draft for change in full.changes)
    assert all(each in full.changes or each.key == "search_steps" for each in _searched(quick))
    draft = next(change for change in quick.changes if change.is_draft)
    own, changed = (
        isosim.run(**keys | more | {"search_steps": draft.implied["search_steps"]})
        for more in ({}, {draft.key: draft.value})
    )
    assert (draft.cycles, draft.area) == (changed.cycles, changed.area)
    assert draft.speedup == pytest.approx(own.time_ms / changed.time_ms, rel=1e-3)
    printed = cli("explain", *sets(**keys), "--jobs", 1).stdout
    assert re.search(rf"^search_steps=0 +{own.cycles:,} ", printed, re.MULTILINE)
    assert re.search(r"\(with .*search_steps=0\)", printed)


def _searched(explanation):
    return [change for change in explanation.changes if not change.is_draft]


@pytest.mark.slow
def test_the_changes_do_not_depend_on_the_number_of_processes():
    one, three = (isosim.explain(prime=TOY21, jobs=jobs).changes for jobs in (1, 3))
    assert len(one) > 20
    assert one == three


def test_a_multiplier_is_tried_without_the_keys_that_it_rules_out():
    job = {"workload": "chain", "prime": {"e2": 31}, "chain_length": 2}
    changes = isosim.explain(multipliers=2, radix_bits=8, **job).changes
    (change,) = (one for one in changes if one.value == "pipelined")
    assert change.cycles == isosim.run(multiplier="pipelined", **job).cycles
    assert change.implied == dict.fromkeys(["multipliers", "radix_bits", "zero_words"])
    assert "chain_length" not in {one.key for one in changes}


def test_a_change_that_outgrows_the_device_is_not_recommended():
    design = SMALL | {"workload": "chain", "prime": TOY128, "chain_length": 2, "multipliers": 4}
    luts = isosim.run(**design).area.luts
    device = {"name": "small", "family": "virtex7", "luts": luts}
    explained = isosim.explain({"design": design | {"device": device}})
    assert explained.changes[0].fits is False
    assert explained.best_change == next(change for change in explained.changes if change.fits)


def test_a_change_names_what_else_it_changes(cli, small):
    implied = {(change.key, change.value): change.implied for change in small.changes}
    assert implied["register_banks", 2] == implied["write_ports", 1] == {"ports": "separate"}
    assert implied["adders", 2] == {"ports": "separate", "read_ports": 4}
    assert implied["formulas", "sike"] == {}
    printed = cli("explain", "--set", "workload=x25519", "--set", "multiplier=pipelined").stdout
    assert re.search(r"^register_banks=2 .*\(with ports=separate\)", printed, re.MULTILINE)


@given(st.integers(1, 40), st.randoms(use_true_random=False))
def test_a_triangle_has_the_work_of_its_strategy_and_reaches_every_leaf(length, random):
    splits = isosim.unfold(length, lambda size, _: random.randrange(1, size))
    drawn = list(edges(length, splits))
    assert sum(end[1] - start[1] for (start, end), _ in drawn) == sum(splits)
    evaluations = sum(leaf.queued for leaf in leaves(length, splits))
    assert sum(end[0] - start[0] for _, (start, end) in drawn) == evaluations
    ends = {end for pair in drawn for _, end in pair} | {(0, 0)}
    assert {(at, length - 1 - at) for at in range(length)} <= ends


def test_the_command_prints_json_and_draws(cli, tmp_path, small):
    figures = "--gantt", "g.png", "--triangle", "t.svg"
    printed = json.loads(cli("explain", *sets(**SMALL), "--json", "--no-changes", *figures).stdout)
    assert printed["cycles"] == small.result.cycles
    assert printed["routines"][0]["bounds"] == small.routine().bounds
    assert (tmp_path / "g.png").read_bytes().startswith(b"\x89PNG")
    assert "6 isogenies of degree 3" in (tmp_path / "t.svg").read_text()
    assert json.loads(json.dumps(small.as_dict()))["best_change"]["key"] == small.best_change.key


def test_the_command_prints_the_design_or_one_routine(cli, small):
    whole = cli("explain", *sets(**SMALL)).stdout
    assert f"{small.best_change.key}={small.best_change.value} gains most".lower() in whole
    assert "write addresses:  base.high.x" in whole
    one = cli("explain", *sets(**SMALL), "--routine", "TRIPLE", "--no-changes").stdout
    assert f"calls of {small.routine('triple').cycles:,} cycles" in one


def test_the_table_counts_the_changes_as_the_progress_bar_does(cli):
    done = cli("explain", *sets(**SMALL, search_steps=100))
    counted = re.findall(r"\d+/(\d+)", done.stderr)[-1]
    assert re.findall(r"(\d+) changes", done.stdout) == [counted]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--routine", "absent"], "unknown routine 'absent'; choose "),
        (["--gantt", "g.txt"], "ends in .png"),
    ],
)
def test_a_bad_option_is_refused(cli, words, message):
    result = cli("explain", *sets(**SMALL), *words)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.long
@needs_ortools
def test_the_solver_proves_what_the_bounds_alone_cannot():
    def proved(**keys):
        explained = isosim.explain(**SMALL, queue_depth=1, changes=False, **keys)
        return {one.routine for one in explained.routines if one.proved_optimal}

    assert proved(scheduler="search") < proved(scheduler="exact", solver_budget=0.02)
