"""Given fewer registers than it would like, the compiler borrows some, and then trades cycles."""

import re

import pytest

import isosim
from isosim.compiler import driver as compiler
from tests.machines.systolic.random_designs import random_design
from tests.support import TOY21

SMALL_SIDH = {"prime": "p434", "queue_depth": 3, "parallel_evaluations": 1}


def test_auto_builds_just_the_registers_of_the_fastest_code():
    keys = {"prime": TOY21, "register_memory": "flip-flops"}
    roomy, auto = isosim.run(**keys), isosim.run(**keys, registers="auto")
    exact = isosim.run(**keys, registers=roomy.registers_used)
    assert (auto.cycles, auto.registers_used) == (roomy.cycles, roomy.registers_used)
    assert auto.area == exact.area != roomy.area


def test_the_small_sidh_design_runs_in_88_registers():
    roomy, tight = isosim.run(**SMALL_SIDH), isosim.run(**SMALL_SIDH, registers=88)
    assert (tight.verified, tight.registers_used <= 88 < roomy.registers_used) == (True, True)
    assert tight.cycles <= 1.15 * roomy.cycles


def least_registers(keys):
    with pytest.raises(isosim.InfeasibleError, match="needs") as refused:
        isosim.run(**keys | {"registers": 8 if keys.get("register_banks", 1) > 1 else 1})
    return int(re.search(r"needs (\d+)", str(refused.value))[1])


def test_with_nothing_to_borrow_it_trades_cycles():
    keys = {"workload": "ecc", "multipliers": 8}
    roomy, least = isosim.run(**keys), least_registers(keys)
    tight = isosim.run(**keys, registers=least)
    assert (tight.verified, tight.registers_used) == (True, least)
    assert least < roomy.registers_used - 3
    assert roomy.cycles < tight.cycles


@pytest.mark.parametrize("seed", range(0, 150, 5))
def test_the_number_in_a_refusal_is_enough_and_one_fewer_is_not(seed):
    keys = random_design(seed + seed // 5 % 2)
    if keys.get("register_banks", 1) > 1 and "formula_seed" in keys:
        keys["register_banks"] = (
            1  # So small a program may fit the fewest registers that banks take.
        )
    least = least_registers(keys)
    for engine in ("native", "simpy"):
        result = isosim.run(**keys | {"registers": least}, engine=engine)
        assert (result.verified, result.registers_used <= least) == (True, True)
    if keys.get("register_banks", 1) == 1 and not keys.get("overlap"):
        with pytest.raises(isosim.InfeasibleError, match=f"needs {least}, not"):
            isosim.run(**keys | {"registers": least - 1})


def test_borrowing_a_register_that_is_in_use_is_caught(monkeypatch):
    idle = compiler.idle_registers

    def with_a_live_one(program, codes, layout):
        kernel = layout.names().index("kernel.x.re")
        found = idle(program, codes, layout)
        return {
            routine: (kernel, *(r for r in own if r != kernel)) for routine, own in found.items()
        }

    keys = {"prime": TOY21, "queue_depth": 2}
    least = least_registers(keys)
    monkeypatch.setattr(compiler, "idle_registers", with_a_live_one)
    try:
        verified = isosim.run(**keys, registers=least).verified
    except isosim.HazardError:
        verified = False
    assert not verified
