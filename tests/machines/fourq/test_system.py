from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from isosim.design.point import resolve
from isosim.errors import HazardError
from isosim.experiments.reproductions.jarvinen2016.refit import refit
from isosim.machines.fourq.engine.scalar_unit import recode
from isosim.machines.fourq.engine.system import JobCycles, steady_state
from isosim.machines.fourq.keys import FourQMachineKeys
from isosim.workloads.fourq.scalars import decompose, digit_columns
from tests.machines.fourq.support import CASES, numbers


@pytest.fixture(scope="module")
def build():
    return resolve({"machine": "fourq"}).build()


def test_the_scalar_unit_gives_the_sub_scalars_of_the_vectors(build):
    for case in CASES:
        recoded = recode(build.machine.scalar_unit, int(case["scalar"], 16))
        assert recoded.sub_scalars == numbers(case["sub_scalars"])


@given(scalar=st.integers(0, 2**256 - 1))
@example(scalar=0)
@example(scalar=2**256 - 1)
def test_the_scalar_unit_recodes_any_scalar_in_the_same_cycles(build, scalar):
    expected = decompose(scalar), digit_columns(scalar), build.scalar_unit_cycles
    assert recode(build.machine.scalar_unit, scalar) == expected


def test_the_fitted_control_cycles_are_what_a_refit_gives():
    assert refit() == {"scalar_control_cycles": FourQMachineKeys().scalar_control_cycles}


@pytest.mark.parametrize("engine_name", ["native", "simpy"])
def test_the_digits_must_be_ready_when_the_main_loop_starts(build, engine_name):
    start = build.image.routines["loop_start"]  # The routines before it run once, in ROM order.
    unit = build.machine.scalar_unit
    slack = start - build.scalar_unit_cycles

    def run(delay):
        slow = unit._replace(control_cycles=unit.control_cycles + delay)
        engine = replace(build, machine=replace(build.machine, scalar_unit=slow)).engine(
            engine_name
        )
        port = build.image.tasks["multiply"]
        for register in (*port.inputs["x"], *port.inputs["y"]):
            engine.write(register, 1)
        engine.run(port, 5)

    run(slack)
    with pytest.raises(HazardError, match=f"early read at cycle {start}: the scalar unit"):
        run(slack + 1)


@given(st.integers(1, 20), st.integers(0, 500), st.integers(500, 5000))
def test_throughput_is_that_of_the_cores_or_of_the_scalar_unit(cores, scalar_unit, core):
    state = steady_state(cores, JobCycles(12, scalar_unit, core, 8))
    assert state.interval == pytest.approx(max((12 + core + 8) / cores, 12 + scalar_unit))
    assert state.latency == 12 + core + 8
    assert max(state.core_utilisation, state.scalar_unit_utilisation) < 1


def test_a_slow_reader_holds_the_cores_back():
    state = steady_state(4, JobCycles(1, 1, 100, 50))
    assert (state.interval, state.latency) == (50, 200)
