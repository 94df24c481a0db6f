import pytest

import isosim
from isosim.design.point import resolve
from isosim.errors import HazardError, InfeasibleError, InputError
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.units.multiplier.copies.figures import MultiplierFigures
from tests.support import TOY21, TOY128, sets

FIGURES = {"latency": 9, "interval": 4, "luts": 900, "ffs": 700, "dsps": 5, "clock_mhz": 120}


def run(**keys):
    return isosim.run({"design": {"prime": TOY128, **keys}})


def by_radix(modulus, radix_bits):
    words = -(-modulus.bit_length() // radix_bits)
    return MultiplierFigures(**{**FIGURES, "latency": words + 1, "interval": words})


def test_the_papers_core_keeps_its_word_of_26_bits():
    assert SystolicMachine(2**372 * 3**239 - 1).instruction.width == 26


def test_at_p751_the_pipelined_multiplier_takes_16_cycles_and_a_product_in_each():
    machine = SystolicMachine(2**372 * 3**239 - 1, multiplier="pipelined")
    assert (machine.unit.timing.latency, machine.datapath.lanes) == (16, (1, 1, 1))


def test_figures_reach_the_area_the_clock_and_the_cycles():
    one, three = (run(multiplier=FIGURES, multipliers=count) for count in (1, 3))
    assert (three.verified, three.area.dsps, three.clock_mhz) == (True, 15, 120)
    assert three.components["multiplier 2"][:2] == (900, 700)
    assert three.cycles < one.cycles
    assert one.cycles >= 4 * one.operations["mul"]
    assert run(multiplier={**FIGURES, "latency": 30}, multipliers=3).cycles > three.cycles


SLOW_TO_RESTART = {"prime": TOY21, "multipliers": 1}
SLOW_TO_RESTART["multiplier"] = FIGURES | {"latency": 2, "interval": 60}


def test_an_interval_holds_from_one_routine_to_the_next():
    result = isosim.run(**SLOW_TO_RESTART)
    tasks = 4  # The first product of each waits for no other.
    assert result.verified
    assert result.cycles >= 60 * (result.operations["mul"] - tasks)


@pytest.mark.parametrize("engine", ["native", "simpy"])
def test_a_routine_that_ends_one_cycle_before_its_lane_allows_is_caught(engine, monkeypatch):
    build = resolve(SLOW_TO_RESTART).build()
    task = build.image.tasks["alice_round1"]
    build.engine(engine).run(task, key=0)
    hold = SystolicMachine.lane_hold
    monkeypatch.setattr(SystolicMachine, "lane_hold", lambda *place: hold(*place) + 1)
    with pytest.raises(HazardError, match="unfinished work"):
        build.engine(engine).run(task, key=0)


def test_figures_an_object_and_a_module_name_give_one_result():
    same = FIGURES | {"latency": 9, "interval": 8}
    forms = (
        same,
        MultiplierFigures(**same),
        by_radix,
        "tests.machines.systolic.test_multiplier_key:by_radix",
    )
    results = [run(multiplier=form) for form in forms]
    assert len({(one.cycles, one.area, one.clock_mhz) for one in results}) == 1


def test_a_function_gets_the_keys_that_it_names():
    assert run(multiplier=by_radix, radix_bits=64).cycles < run(multiplier=by_radix).cycles


@pytest.mark.parametrize("multiplier", ["Pipelined", FIGURES])
def test_a_design_leaves_out_other_multipliers_keys_and_resolves_again(multiplier):
    design = resolve({"multiplier": multiplier})
    assert "radix_bits" not in design.as_dict()
    assert resolve(design.as_dict()) == design


@pytest.mark.parametrize(
    "keys", [{"multiplier": "pipelined"}, {"adders": 2}, {"inversion_unit": True}]
)
def test_units_without_a_placed_result_are_extrapolated(keys):
    assert not run(prime="p503").extrapolated
    assert {"luts", "slices", "clock_mhz"} <= set(run(prime="p503", **keys).extrapolated)


def test_export_refuses_a_multiplier_without_verilog(cli, tmp_path):
    done = cli("export", *sets(prime=TOY21, multiplier=FIGURES), "--out", "core")
    assert done.exit_code == 2
    assert "no Verilog" in done.stderr
    assert not (tmp_path / "core").exists()


@pytest.mark.parametrize(
    ("multiplier", "message"),
    [
        ({**FIGURES, "latency": 0}, "latency: expected an integer from 1 to 10,000, not 0"),
        ({**FIGURES, "interval": 1.5}, "interval: expected an integer"),
        ({**FIGURES, "dsps": True}, "dsps: expected an integer"),
        ({**FIGURES, "clock_mhz": float("nan")}, "clock_mhz: expected a number"),
        ({**FIGURES, "lut": 1}, "did you mean luts"),
        ({"latency": 3, "interval": 1}, "lack luts, ffs, dsps, clock_mhz"),
        ("wide", "choose folding, pipelined, systolic"),
        (8, "expected folding, pipelined, systolic"),
        (lambda modulus: FIGURES, "returned a dict"),
    ],
)
def test_a_bad_multiplier_is_named(multiplier, message):
    with pytest.raises(InputError, match=f"multiplier: .*{message}"):
        run(multiplier=multiplier)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"multiplier": "pipelined", "multipliers": 4}, "multipliers: not a key of this"),
        ({"multiplier_interval": 4}, "multiplier_interval: not a key of this"),
    ],
)
def test_keys_that_do_not_go_together_are_refused(keys, message):
    with pytest.raises(InfeasibleError, match=message):
        run(**keys)


def chain(e2, f, **keys):
    return isosim.run(workload="chain", prime={"e2": e2, "f": f}, chain_length=2, **keys)


def test_the_advice_for_too_deep_an_array_works():
    with pytest.raises(InfeasibleError, match="multiplier_depth: at most 2"):
        chain(31, 1, multiplier_depth=3)
    assert chain(31, 1, multiplier_depth=2).cycles == chain(31, 1).cycles
