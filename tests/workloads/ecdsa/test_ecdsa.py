"""ECDSA against the library `cryptography`, on every machine, and in Verilog."""

from collections import Counter
from functools import cache
from random import Random

import pytest

import isosim
from isosim.algorithms.plain import evaluate_plainly
from isosim.design.point import resolve
from isosim.errors import InputError
from isosim.experiments.evaluation.evaluating import execute
from isosim.experiments.evaluation.host import Host
from tests.front_ends import check_front_ends
from tests.support import FOLDING_CORES, long, slow
from tests.workloads.ecdsa import cases
from tests.workloads.ecdsa.cases import CURVES, TOY, ToyKeys

ON_HOST = "the host computes the task scalars"
LOADABLE = {
    **{"workload": "ecdsa", "inversion": "short", "machine": "word-serial", "loadable": True},
    **{"word_bits": 64, "zero_words": "drop", "pacing": "none", "host_cycles": 0},
}


def verifier(keys):
    """From the inputs to the verdict of a simulated core."""
    design = resolve(keys)
    workload = design.workload.workload()
    host = Host(design.build(), workload.program.modulus, "native", program=workload.program)
    return lambda inputs: workload.perform(host, inputs)["valid"]


@cache
def on_curve(name):
    return verifier({"workload": "ecdsa", "curve": name})


@pytest.mark.parametrize(
    ("name", "count"),
    [*((name, 12) for name in CURVES), *(slow(name, 1000) for name in CURVES)],
)
def test_it_agrees_with_cryptography_on_seeded_cases(name, count):
    drawn = [cases.seeded(CURVES[name], seed) for seed in range(count)]
    verdicts = [cases.verdict(CURVES[name], **inputs) for inputs in drawn]
    assert list(map(on_curve(name), drawn)) == verdicts
    assert all(verdicts[::2])
    assert verdicts[1::2].count(False) > count // 4


@pytest.mark.parametrize("name", ["P-256", "P-521", slow("P-224"), slow("P-384")])
def test_it_agrees_with_cryptography_on_edge_cases(name):
    curve = CURVES[name]
    accepted, rejected = cases.edges(curve)
    for expected, named in ((True, accepted | cases.exceptional(curve)), (False, rejected)):
        for case, inputs in named.items():
            assert on_curve(name)(inputs) == cases.verdict(curve, **inputs) == expected, case


def test_a_loadable_core_with_64_bit_words_takes_at_most_210_000_cycles():
    result = isosim.run(**LOADABLE)
    assert (result.verified, result.outputs) == (True, {"valid": True})
    assert "divide_by_s" in [profile.routine for profile in result.routines]
    assert result.cycles <= 210_000


@pytest.mark.parametrize("guard_bits", [0, slow(8)])
def test_that_core_gives_the_same_verdicts_with_both_tasks(guard_bits):
    verify, curve = verifier(LOADABLE | {"guard_bits": guard_bits}), CURVES["P-256"]
    accepted, rejected = cases.edges(curve)
    drawn = [cases.seeded(curve, seed) for seed in range(1000 if guard_bits else 10)]
    for inputs in (*(accepted | rejected | cases.exceptional(curve)).values(), *drawn):
        assert verify(inputs) == cases.verdict(curve, **inputs), inputs


def test_only_an_exceptional_addition_takes_the_complete_formulas():
    workload, curve = resolve({"workload": "ecdsa"}).workload.workload(), CURVES["P-256"]

    def is_redone(inputs):
        (outcome,) = evaluate_plainly(workload, inputs).outcomes
        return not outcome.is_set

    assert all(map(is_redone, cases.exceptional(curve).values()))
    assert not is_redone(cases.seeded(curve, 0))


@pytest.mark.parametrize("core", ["reduced", slow("sums"), slow("words")])
def test_its_tests_for_zero_allow_folds_from_the_top(core):
    keys = {"workload": "ecdsa", "curve": "P-384"} | FOLDING_CORES[core]
    assert resolve(keys).build().machine.unit.reduction.folds
    verify, (accepted, rejected) = verifier(keys), cases.edges(CURVES["P-384"])
    assert all(map(verify, (accepted | cases.exceptional(CURVES["P-384"])).values()))
    assert not any(map(verify, rejected.values()))


def toy_cases(count):
    """Random numbers with their verdict by the definition, half of them made to be valid."""
    random, n = Random(count), TOY.order
    for number in range(count):
        key = cases.times(TOY, random.randrange(1, n))
        _, e, r, s = cases.with_scalars(TOY, key, random.randrange(n), random.randrange(1, n))
        r = r if number % 2 else random.randrange(n)
        total = None
        if r and s:
            u1, u2 = (top * pow(s, -1, n) for top in (e, r))
            total = cases.add(TOY, cases.times(TOY, u1), cases.times(TOY, u2, key))
        yield cases.encode(TOY, key, e, r, s), bool(total) and total[0] % n == r


@pytest.mark.parametrize("window_bits", range(1, 6))
def test_every_window_follows_the_definition_on_a_toy_curve(window_bits):
    verify = verifier({"workload": ToyKeys, "window_bits": window_bits})
    verdicts = Counter((verify(inputs), expected) for inputs, expected in toy_cases(300))
    assert set(verdicts) == {(True, True), (False, False)}


MACHINES = {
    "arrays": {"multipliers": 2, "radix_bits": 8},
    "banks": {"multiplier": "pipelined", "multiplier_interval": 2, "register_banks": 4},
    "few-registers": {"multipliers": 2, "radix_bits": 8, "registers": 64},
    "carmela": {"machine": "carmela", "mac_bits": 64},
    "cortex-m4": {"machine": "cortex-m4"},
    "word-serial": {"machine": "word-serial", "word_bits": 16, "pacing": "none", "host_cycles": 0},
    "sums": FOLDING_CORES["sums"],
    "words": FOLDING_CORES["words"],
}


@cache
def both_ways():
    """Inputs on the toy curve that take the fast formulas alone, and some that do not."""
    workload = ToyKeys().workload()
    valid = (inputs for inputs, expected in toy_cases(100) if expected)
    return list({evaluate_plainly(workload, each).outcomes: each for each in valid}.values())


@pytest.mark.parametrize("machine", MACHINES)
def test_the_engines_agree_on_every_write(machine):
    design = resolve({"workload": ToyKeys} | MACHINES[machine])
    workload, build = design.workload.workload(), design.build()
    assert len(both_ways()) == 2
    for inputs in both_ways():
        native, simpy = (
            execute(workload, build, inputs, name, True) for name in ("native", "simpy")
        )
        assert native.verified
        assert native.outputs == {"valid": True}
        assert native.host.transactions == simpy.host.transactions
    is_on_core = "scalars" in [transaction.task for transaction in native.host.transactions]
    assert is_on_core == (machine in ("cortex-m4", "word-serial"))
    assert is_on_core != any(ON_HOST in note for note in native.notes)


@pytest.mark.parametrize(
    "keys",
    [
        slow({"workload": ToyKeys} | MACHINES["arrays"]),
        *(
            long({"workload": ToyKeys} | MACHINES[name])
            for name in ("banks", "words", "carmela", "word-serial")
        ),
        long({"workload": "ecdsa", "multipliers": 2}),
        long({"workload": "ecdsa", "curve": "P-224"} | FOLDING_CORES["sums"]),
    ],
)
def test_the_verilog_matches_with_and_without_the_complete_formulas(keys, tmp_path):
    isosim.export({"design": keys}, out=tmp_path)
    check_front_ends(tmp_path)
    curve = CURVES[keys.get("curve", "P-256")]
    real = cases.seeded(curve, 0), cases.exceptional(curve)["doubling at G's window 1"]
    runs = [
        isosim.cosim(tmp_path, inputs={name: value.hex() for name, value in inputs.items()})
        for inputs in (real if keys["workload"] == "ecdsa" else both_ways())
    ]
    assert [run.difference for run in runs] == [None, None]
    assert runs[0].cycles != runs[1].cycles


def test_a_run_signs_an_example_that_the_library_accepts():
    result = isosim.run(workload="ecdsa", curve="P-384")
    assert result.verified
    assert result.outputs == {"valid": True}
    inputs = {name: bytes.fromhex(text) for name, text in result.inputs.items()}
    assert cases.verdict(CURVES["P-384"], **inputs)
    assert any(ON_HOST in note for note in result.notes)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"digest": "00"}, "give public_key, digest and signature, or none"),
        ({"public_key": "04", "digest": "0", "signature": ""}, "digest: expected bytes"),
        ({"message": "00"}, "unknown input 'message'"),
    ],
)
def test_what_is_no_input_at_all_is_an_error(given, message):
    with pytest.raises(InputError, match=message):
        resolve({"workload": "ecdsa"}).workload.workload().inputs(given, Random(0))
