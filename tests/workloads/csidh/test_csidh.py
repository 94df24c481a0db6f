"""CSIDH against Cloudflare's CIRCL, whose licence is beside the data, and against small answers."""

import json
from collections import defaultdict
from itertools import product
from math import prod
from random import Random

import pytest

import isosim
from isosim.algorithms.plain import evaluate_plainly
from isosim.design.point import resolve
from isosim.experiments.evaluation.host import Host
from isosim.workloads.csidh.validation import is_supersingular
from tests.front_ends import check_front_ends
from tests.support import FOLDING_CORES, ROOT, long, slow

FULL, *SMALL = json.loads((ROOT / "tests/data/csidh.json").read_bytes())["sets"]
TINY = {"workload": "csidh", "degrees": [3, 5, 7], "multipliers": 2}
FITTING = {
    "device": "xc7a200t",
    "multiplier": "pipelined",
    "multiplier_interval": 3,
    "scheduler": "list",
    "adders": 2,
    "forwarding": True,
}


def runs(keys, cases):
    """For each case, its inputs, its result and its cycles, all from one build."""
    design = resolve({"workload": "csidh"} | keys)
    build, workload = design.build(), design.workload.workload()
    for seed, case in enumerate(cases):
        inputs = workload.inputs({"key": case["key"], "a": case.get("a", 0)}, Random(seed))
        host = Host(build, workload.program.modulus, "native")
        yield inputs, workload.perform(host, inputs)["result"], host.cycles.total()


@pytest.mark.parametrize(
    ("vectors", "keys"),
    [
        *product(
            SMALL,
            [
                {"multipliers": 2},
                {"batches": 1, "order": "ascending"} | FITTING,
                {"batches": 2, "batching": "contiguous", "machine": "carmela"},
            ],
        ),
        *product(SMALL[-1:], [*FOLDING_CORES.values(), {"machine": "cortex-m4"}]),
        slow(FULL, FITTING),
        *(long(FULL, FOLDING_CORES[core]) for core in ("lazy", "sums")),
    ],
)
def test_every_case_gives_its_answer(vectors, keys):
    cases = vectors["cases"]
    results = [result for _, result, _ in runs({"degrees": vectors["primes"]} | keys, cases)]
    assert results == [int(case["result"], 0) for case in cases]


@pytest.mark.slow
def test_a_key_generation_takes_a_tenth_of_the_published_cycles_on_an_artix_7():
    result = isosim.run(workload="csidh", samples=2, **FITTING)
    assert (result.problem, result.verified, result.fits) == ("CSIDH-512", True, True)
    assert result.cycles_spread["max"] <= 10_300_000


def test_with_the_same_successes_and_failures_all_keys_take_the_same_cycles():
    keys = TINY | {"exponent_bound": 1}
    cases = [{"key": key} for key in product((-1, 0, 1), repeat=3)] * 4
    workload, by_outcomes = resolve(keys).workload.workload(), defaultdict(dict)
    for inputs, _, cycles in runs(keys, cases):
        by_outcomes[evaluate_plainly(workload, inputs).outcomes][inputs["key"]] = cycles
    assert all(len(set(by_key.values())) == 1 for by_key in by_outcomes.values())
    assert max(map(len, by_outcomes.values())) >= 20
    assert len({max(by_key.values()) for by_key in by_outcomes.values()}) > 3


def test_a_run_takes_several_samples_and_says_so():
    result = isosim.run(**TINY)
    assert result.cycles_spread["samples"] == 16
    assert result.cycles_spread["min"] < result.cycles < result.cycles_spread["max"]
    assert any("mean of 16 samples" in note for note in result.notes)


@pytest.mark.parametrize("degrees", [(3,), (3, 5), (3, 7), (3, 5, 7), (3, 5, 11)])
def test_a_curve_is_supersingular_if_it_has_p_plus_1_points(degrees):
    p = 4 * prod(degrees) - 1
    symbol = [0, *(1 if pow(x, p // 2, p) == 1 else -1 for x in range(1, p))]
    for a in set(range(p)) - {2, p - 2}:
        trace = sum(symbol[(x**3 + a * x * x + x) % p] for x in range(p))
        assert is_supersingular(a, degrees) == (trace == 0)


@pytest.mark.parametrize(
    ("keys", "inputs", "message"),
    [
        ({}, {"key": [0, 6, 0]}, "exponent of 5 is 6"),
        ({}, {"key": [0, 1]}, "a list of 3 exponents"),
        ({}, {"a": 2}, "singular, as"),
        ({}, {"a": 417}, "singular, as"),
        ({}, {"a": 1}, "not supersingular"),
        ({}, {"a": 419}, "from 0 to p − 1"),
        ({"degrees": [3, 9]}, {}, "unlike 9"),
        ({"degrees": [3, 3]}, {}, "stand once"),
        ({"degrees": [3, 13]}, {}, "is not prime; it is with 7 added"),
        ({"order": [3, 5]}, {}, "each of the degrees once"),
    ],
)
def test_bad_input_is_refused(keys, inputs, message):
    with pytest.raises(isosim.InputError, match=message):
        isosim.run(**TINY | keys, inputs=inputs)


@pytest.mark.slow
def test_one_export_serves_every_key_in_verilator(tmp_path):
    vectors = SMALL[0]
    isosim.export({"design": TINY | {"degrees": vectors["primes"]}}, out=tmp_path)
    check_front_ends(tmp_path)
    for case in vectors["cases"][:2]:
        done = isosim.cosim(tmp_path, inputs={"key": case["key"], "a": case["a"]})
        assert done.difference is None
        assert int(done.outputs["result"], 0) == int(case["result"], 0)


@pytest.mark.parametrize("batches", [1, 2, 3, 4])
def test_batching_is_without_effect_exactly_where_it_changes_no_batch(batches):
    dealt, cut = (
        resolve(TINY | {"batches": batches, "batching": way}).workload
        for way in ("interleaved", "contiguous")
    )
    assert ("batching" in cut.idle_keys()) == (dealt.workload() == cut.workload())
