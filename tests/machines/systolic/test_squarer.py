"""The squarer: its timing on both engines, its Verilog at the edges, and what it is used for."""

import pytest

import isosim
from isosim.errors import HazardError
from isosim.machines.systolic.engine.native import native_engine
from isosim.machines.systolic.engine.reference import SystolicReference
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.units import squarer
from tests.front_ends import check_front_ends
from tests.machines.systolic.test_verilog_units import RESULTS, check, edges
from tests.machines.systolic.words import FIRST_WORD, PORT, image_of

P255, P128, P21 = 2**255 - 19, 2**62 * 3**40 * 5 - 1, 2**8 * 3**6 * 7 - 1
X25519 = {"workload": "x25519", "multiplier": "pipelined", "multiplier_interval": 8}


def core(p, interval, squarer_interval, **keys):
    keys |= {"multiplier_interval": interval, "squarer_interval": squarer_interval}
    return SystolicMachine(p, multiplier="pipelined", adders=2, **keys)


def square(start, write, operand=0, result=2):
    yield start - 2, {"read_1": 1, "address_c": operand, "address_d": operand}
    yield start, {"squarer": 1}
    yield write, {"write_1": 1, "source_1": 1, "target_1": result}


def check_squares(folder, machine, device="xc7z020"):
    """At full rate, and every other one written in the last cycle that shows it."""
    p, r, timing = machine.modulus, 2**machine.montgomery_bits, machine.wiring.units[-1].timing
    values, actions = edges(p, 12), []
    for turn in range(len(values)):
        start = 2 + turn * timing.interval
        write = start + timing.latency + turn % 2 * (timing.interval - 1)
        actions += square(start, write, turn, RESULTS + turn)
    expected = [(a * a + a * a * pow(-p, -1, r) % r * p) // r for a in values]
    check(folder, machine, values, actions, expected, device)


@pytest.mark.parametrize(
    ("p", "interval", "squarer_interval", "keys", "device"),
    [
        (P255, 8, 1, {}, "xc7z020"),
        (P255, 7, 2, {"multiplier_depth": 2}, "lfe5u-85f"),
        (P128, 3, 1, {"multiplier_depth": 3}, "osu018"),
        (P128, 1, 5, {"karatsuba_levels": 1}, "xczu9eg"),
        (P21, 64, 1, {}, "lfe5u-85f"),  # The multiplier's R is far larger than it need be.
        (P21, 1, 9, {}, "xc7z020"),
    ],
    ids=lambda value: value.bit_length() if type(value) is int and value > 99 else None,
)
def test_its_squares_are_montgomerys(p, interval, squarer_interval, keys, device, tmp_path):
    check_squares(tmp_path, core(p, interval, squarer_interval, **keys), device)


def test_a_square_that_is_not_scaled_to_the_multipliers_r_is_caught(tmp_path, monkeypatch):
    monkeypatch.setattr(squarer._Pipeline, "scale", 0)
    with pytest.raises(isosim.IsosimError, match="FAIL"):
        check_squares(tmp_path, core(P21, 1, 9))


LATENCY = 4 + 3 * 3 + 1  # Four rounds of 66 bits, three totals, and the final sum.


@pytest.mark.parametrize("engine", [native_engine, SystolicReference])
@pytest.mark.parametrize(
    ("actions", "hazard"),
    [
        ([*square(2, 1 + LATENCY)], ("early read", 1 + LATENCY)),
        ([*square(2, 2 + LATENCY), *square(3, 3 + LATENCY)], ("busy unit", 3)),
        ([*square(2, 4 + LATENCY), *square(4, 5 + LATENCY)], ("expired result", 4 + LATENCY)),
        ([*square(2, 0)][:2], ("unfinished work", 2)),
    ],
)
def test_a_broken_rule_is_named_with_its_cycle(engine, actions, hazard):
    machine = core(P255, 8, 2)
    with pytest.raises(HazardError) as caught:
        engine(machine, image_of(machine, actions, {0: 5})).run(PORT, key=0)
    assert (caught.value.kind, caught.value.cycle - FIRST_WORD) == hazard


@pytest.mark.parametrize("scheduler", ["list", "search"])
def test_a_quick_one_saves_cycles_and_no_product(scheduler):
    keys = X25519 | {"scheduler": scheduler, "search_steps": 500}
    without, quick = (isosim.run(**keys, squarer_interval=each) for each in ("none", 4))
    assert quick.verified
    assert quick.cycles < 0.9 * without.cycles
    assert quick.operations == without.operations


def test_the_search_leaves_a_slow_one_idle():
    keys = X25519 | {"multiplier_interval": 2, "scheduler": "search", "search_steps": 500}
    assert isosim.run(**keys, squarer_interval=64).cycles <= 1.01 * isosim.run(**keys).cycles


def test_it_has_fewer_blocks_than_a_multiplier_of_its_interval_and_is_outside_the_fit():
    result = isosim.run(**X25519 | {"multiplier_interval": 1, "squarer_interval": 1})

    def blocks(unit):
        return sum(area.dsps for name, area in result.components.items() if name.startswith(unit))

    assert 0 < blocks("squarer") < 0.9 * blocks("multiplier")
    assert "squarer_interval" in result.outside_fit


def test_the_arrays_take_none():
    with pytest.raises(isosim.InfeasibleError, match="squarer_interval: not a key of this"):
        isosim.run(workload="x25519", squarer_interval=2)


@pytest.mark.slow
def test_x25519_matches_in_verilator(tmp_path):
    keys = {"preset": "optimized", "squarer_interval": 2, "device": "lfe5u-85f"}
    written = isosim.export({"design": X25519 | keys}, out=tmp_path)
    check_front_ends(tmp_path)
    verilog = isosim.cosim(tmp_path)
    assert (verilog.difference, verilog.cycles) == (None, written.result.cycles)
