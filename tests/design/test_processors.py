"""Whole protocols on the Cortex-M4 and on the word-serial coprocessor."""

import pytest

from isosim.algorithms.addition_chains import window_chain
from isosim.compiler.control import flatten
from isosim.design.point import resolve
from isosim.errors import CheckError
from isosim.experiments.evaluation.evaluating import evaluate, evaluate_verified, execute
from isosim.experiments.evaluation.sampling import draw_inputs
from isosim.machines.cortex_m4 import keys as cortex_m4
from isosim.machines.cortex_m4.compiler.program import routine_cycles
from isosim.models.technologies.area import UNKNOWN_AREA
from tests.support import TOY21, TOY128, long, sets, sidh_cases

each_machine = pytest.mark.parametrize("machine", ["cortex-m4", "word-serial"])
SIDH = {"workload": "sidh", "prime": TOY128}
WORKLOADS = [
    SIDH,
    {"workload": "sidh", "prime": TOY21},
    {"workload": "sike", "prime": "p434"},
    {"workload": "chain", "prime": TOY128},
    {"workload": "fourq", "method": "ladder"},
    *({"workload": "ecc", "curve": curve} for curve in ("P-224", "P-256", "P-384", "P-521")),
]


def label(keys):
    return "-".join(map(str, keys.values()))


@each_machine
@pytest.mark.parametrize("name", ["toy21", "toy128"])
def test_a_key_exchange_gives_the_outside_answers_in_constant_time(machine, name):
    cycles = set()
    for prime, inputs, outputs in sidh_cases(name):
        result = evaluate(resolve({"machine": machine, **SIDH, "prime": prime}), inputs).result
        assert {key: result.outputs[key] for key in outputs} == outputs
        cycles.add(result.cycles)
    assert len(cycles) == 1


@pytest.mark.parametrize(
    "keys",
    [
        {"machine": "cortex-m4", **SIDH},
        {"machine": "cortex-m4", "workload": "ecc", "curve": "P-224"},
        {"machine": "word-serial", "preset": "optimized", "word_bits": 16, **SIDH},
        {"machine": "word-serial", "word_bits": 64, "workload": "sidh", "prime": TOY21},
        long({"machine": "cortex-m4", "prime": "p434"}),
    ],
    ids=label,
)
def test_the_engines_agree_in_every_write_and_cycle(keys):
    design = resolve(keys)
    build, workload = design.build(), design.workload.workload()
    inputs = draw_inputs(workload, None, 1)
    native, simpy = (execute(workload, build, inputs, one, True) for one in ("native", "simpy"))
    assert native.verified
    assert native.host.transactions == simpy.host.transactions


@each_machine
@pytest.mark.parametrize("keys", WORKLOADS, ids=label)
def test_every_workload_runs_and_optimized_is_never_slower(machine, keys):
    paper = evaluate_verified({"machine": machine, **keys})
    best = evaluate_verified({"machine": machine, "preset": "optimized", **keys})
    assert best.cycles <= paper.cycles


def test_the_strategy_is_told_the_cycles_that_the_engine_counts():
    design = resolve({"machine": "cortex-m4", **SIDH})
    program = flatten(design.workload.workload().program, design.workload.walks())
    processor = design.machine.processor(program.modulus)
    told = {(one.name, routine_cycles(one, processor, window_chain)) for one in program.routines}
    counted = {(one.routine, one.cycles) for one in evaluate(design).result.routines}
    shared = {name for name, _ in told} & {"push", "pop", "triple", "three_point_step"}
    assert len(shared) == 4
    assert {one for one in told if one[0] in shared} == {one for one in counted if one[0] in shared}


def test_a_routine_costs_its_kernels_and_their_calls():
    result = evaluate_verified({"machine": "cortex-m4", **SIDH})
    scale = next(one for one in result.routines if one.routine == "from_montgomery")
    assert scale.additions == 0
    assert scale.cycles == scale.products * (result.system["multiply_cycles"] + 9) + 4


def test_the_microcontroller_has_a_time_and_no_area():
    result = evaluate_verified({"machine": "cortex-m4", "frequency_mhz": 168, **SIDH})
    assert result.area == UNKNOWN_AREA
    assert result.time_ms == pytest.approx(result.cycles / 168_000)
    assert "constant time" in result.notes[0]
    assert "wait states" in " ".join(result.notes)


def test_a_kernel_that_gives_a_wrong_value_is_not_charged(monkeypatch):
    kernels = cortex_m4.field_kernels(2**127 - 1, "operand-caching")
    monkeypatch.setattr(
        cortex_m4, "field_kernels", lambda *_: kernels | {"add": kernels["subtract"]}
    )
    with pytest.raises(CheckError, match="add"):
        cortex_m4.simulate_kernels.__wrapped__(2**127 - 1, "operand-caching", True)


def test_the_hosts_overhead_is_charged_for_each_operation_and_labelled():
    keys = {"machine": "word-serial", **SIDH}
    fitted, bare = evaluate_verified(keys), evaluate_verified(keys | {"host_cycles": 0})
    overhead = fitted.design["host_cycles"] * sum(fitted.operations.values())
    assert fitted.cycles == bare.cycles + overhead
    assert ("fitted" in fitted.notes[0], "fitted" in bare.notes[0]) == (True, False)


def test_the_coprocessors_unpublished_figures_are_flagged():
    wide, narrow = (
        evaluate_verified({"machine": "word-serial", "word_bits": bits, **SIDH})
        for bits in (64, 16)
    )
    assert set(wide.extrapolated) == {
        "slices",
        "clock_mhz",
        "time_ms",
        "operations_per_second",
        "latency_ms",
    }
    assert "luts" in narrow.extrapolated
    assert narrow.area.slices < wide.area.slices


@pytest.mark.parametrize(
    ("keys", "cure"),
    [
        ({"machine": "word-serial", "word_bits": 8}, "from 16 to 64"),
        ({"machine": "cortex-m4", "multiplication": "karatsuba"}, "operand-caching"),
        ({"machine": "cortex-m4", "frequency_mhz": 0}, "0.001"),
        ({"machine": "word-serial", "workload": "fourq"}, "method: ladder"),
        ({"machine": "cortex-m4", "multipliers": 2}, "not a key of machine cortex-m4"),
    ],
)
def test_bad_keys_are_refused_with_the_cure(cli, keys, cure):
    result = cli("run", *sets(**keys))
    assert result.exit_code == 2
    assert cure in result.stderr
