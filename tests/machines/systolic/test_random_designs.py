"""Random designs over every key: both engines and the Verilog make the same writes."""

import pytest

import isosim
from isosim.design.point import resolve
from isosim.experiments.evaluation.evaluating import execute, summarise
from isosim.experiments.evaluation.sampling import draw_inputs
from tests.front_ends import check_front_ends
from tests.machines.systolic.random_designs import random_design, random_folding_design
from tests.support import GATED, seeds


@pytest.mark.parametrize("seed", seeds(50, 200, 500))
def test_both_engines_make_the_same_writes(seed):
    check_engines(random_design(seed), seed)


@pytest.mark.parametrize("seed", seeds(28, 60, 500))
def test_so_they_do_with_the_folding_multiplier(seed):
    check_engines(random_folding_design(seed), seed)


@pytest.mark.parametrize("seed", seeds(0, 4, 40))
@pytest.mark.parametrize("draw", [random_design, random_folding_design])
def test_the_verilog_is_lint_clean_and_makes_them_too(draw, seed, tmp_path):
    gating = GATED if seed % 3 == 1 else {}  # The draws go by 4, 5 and 7, so all are met.
    isosim.export({"design": draw(seed) | gating}, out=tmp_path)
    check_front_ends(tmp_path)
    assert isosim.cosim(tmp_path).difference is None


def check_engines(keys, seed):
    design = resolve(keys)
    workload, build = design.workload.workload(), design.build()
    inputs = draw_inputs(workload, {}, seed)
    native, simpy = (execute(workload, build, inputs, one, True) for one in ("native", "simpy"))
    assert native.verified
    assert native.host.transactions == simpy.host.transactions
    result = summarise(design, build, native)
    assert result.clock_mhz > 0
    assert min(result.area.known().values()) >= 0
