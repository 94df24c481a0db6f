"""A declaration is all that a unit needs, whatever its numbers of operands and results."""

from collections import Counter
from random import Random

import pytest

import isosim
from isosim.design.point import resolve
from isosim.errors import HazardError
from isosim.experiments.evaluation.evaluating import execute
from isosim.experiments.evaluation.sampling import draw_inputs
from isosim.machines.systolic.engine.native import native_engine
from isosim.machines.systolic.engine.reference import SystolicReference
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.rtl.flows.tools import make
from tests.machines.systolic.random_designs import random_design
from tests.machines.systolic.wide_units import (
    BUTTERFLY,
    COMPLEX_PRODUCT,
    MULTIPLY_ADD,
    WideUnit,
    add_units,
)
from tests.machines.systolic.words import FIRST_WORD, PORT, image_of
from tests.support import TOY21, seeds

OPCODES = MULTIPLY_ADD, BUTTERFLY, COMPLEX_PRODUCT


def with_random_units(monkeypatch, seed):
    random = Random(seed)
    latencies = {opcode: random.randint(2, 9) for opcode in OPCODES}
    units = [WideUnit(*unit, random.randint(1, unit[1])) for unit in latencies.items()]
    add_units(monkeypatch, *units)
    keys = random_design(seed) | {"registers": "auto"}
    # Six read ports and all these fields do not fit one word.
    return keys | {"adders": min(2, keys["adders"])}


@pytest.mark.parametrize("seed", seeds(30, 100, 300))
def test_both_engines_make_the_same_writes_and_the_right_outputs(seed, monkeypatch):
    design = resolve(with_random_units(monkeypatch, seed))
    workload, build = design.workload.workload(), design.build()
    inputs = draw_inputs(workload, {}, seed)
    native, simpy = (execute(workload, build, inputs, one, True) for one in ("native", "simpy"))
    assert native.verified
    assert native.host.transactions == simpy.host.transactions


@pytest.mark.parametrize("seed", seeds(2, 8, 30))
def test_the_verilog_makes_them_too(seed, monkeypatch, tmp_path):
    isosim.export({"design": with_random_units(monkeypatch, seed + 1)}, out=tmp_path)
    assert "PASS" in make(tmp_path, "icarus")


def used(**keys):
    design = resolve({"radix_bits": 8, "search_steps": 300, **keys})
    analysis = design.machine.analyse(design.workload.workload(), design.workload.walks())
    codes = (schedule.code for schedule in analysis.routines.values())
    return Counter(operation.opcode for code in codes for operation in code.operations)


@pytest.mark.parametrize("opcode", [MULTIPLY_ADD, BUTTERFLY])
def test_selection_finds_the_opcode_in_the_formulas(opcode, monkeypatch):
    before = used(prime=TOY21)
    add_units(monkeypatch, WideUnit(opcode, 4, 1))
    after = used(prime=TOY21)
    assert after[opcode] > 0
    assert after.total() == before.total() - after[opcode]


def test_the_search_takes_a_quick_unit_and_leaves_a_slow_one(monkeypatch):
    def share(latency):
        with monkeypatch.context() as patch:
            add_units(patch, WideUnit(MULTIPLY_ADD, latency, 1))
            return used(scheduler="search", workload="x25519")[MULTIPLY_ADD]

    assert share(2) > 0 == share(900)


def test_it_fits_few_registers_too(monkeypatch):
    add_units(monkeypatch, WideUnit(MULTIPLY_ADD, 4, 1), WideUnit(BUTTERFLY, 3, 1))
    keys = {"prime": TOY21, "radix_bits": 8, "queue_depth": 2, "scheduler": "list"}
    wanted = isosim.run(**keys).registers_used
    assert isosim.run(**keys, registers=wanted - 12).verified


P = 2**8 * 3**6 * 7 - 1
LATENCY = 3


def butterfly(start, first_write, second_write):
    yield start - 2, {"read_1": 1, "address_c": 0, "address_d": 1}
    yield start, {"butterfly": 1}
    yield first_write, {"write_1": 1, "source_1": 1, "target_1": 2}
    yield second_write, {"write_1": 1, "source_1": 2, "target_1": 3}


@pytest.mark.parametrize("engine", [native_engine, SystolicReference])
@pytest.mark.parametrize(
    ("actions", "hazard"),
    [
        ([*butterfly(2, 5, 6)], None),
        ([*butterfly(2, 4, 6)], ("early read", 4)),
        ([*butterfly(2, 5, 6), *butterfly(3, 7, 8)], ("expired result", 6)),
        ([*butterfly(2, 5, 6)][:3], ("unfinished work", 5)),
    ],
)
def test_each_of_two_results_has_its_own_time(engine, actions, hazard, monkeypatch):
    add_units(monkeypatch, WideUnit(BUTTERFLY, LATENCY, 1))
    machine = SystolicMachine(P, 2, 8, adders=2)
    core = engine(machine, image_of(machine, actions, {0: 5, 1: 7}))
    if hazard is None:
        core.run(PORT, key=0)
        assert (core.read(2), core.read(3)) == (12, 2 * P - 2)
        return
    with pytest.raises(HazardError) as caught:
        core.run(PORT, key=0)
    assert (caught.value.kind, caught.value.cycle - FIRST_WORD) == hazard


@pytest.mark.parametrize(("latency", "interval"), [(0, 1), (2, 4), (2, 0)])
def test_a_timing_that_the_core_could_not_keep_is_refused(latency, interval, monkeypatch):
    add_units(monkeypatch, WideUnit(BUTTERFLY, latency, interval))
    with pytest.raises(ValueError, match="butterfly: give a latency from 1, and an interval"):
        SystolicMachine(P)


def test_opcodes_of_different_shapes_are_refused_in_one_unit(monkeypatch):
    monkeypatch.setattr(WideUnit, "opcodes", (BUTTERFLY, MULTIPLY_ADD))
    with pytest.raises(ValueError, match="its opcodes must all have"):
        WideUnit(BUTTERFLY, 2, 1).check()
