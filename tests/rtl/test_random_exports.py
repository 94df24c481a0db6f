"""Whatever can be exported passes Verilator's `-Wall`, slang and Icarus, and builds."""

from random import Random

import pytest

import isosim
from isosim.errors import InfeasibleError
from isosim.rtl.flows.tools import make
from tests.front_ends import check_front_ends, check_lint
from tests.support import TOY21, TOY128, seeds

PRIMES = [TOY21, TOY128, {"e2": 31}, {"e2": 61}, {"e2": 36, "e3": 16, "f": 89}]
X, Y = isosim.Variable("x"), isosim.Variable("y", degree=1)


@isosim.routine("square")
def square(state):
    state[X] = state[X].square()


@isosim.routine("double")
def double(state):
    state[Y] = state[Y] + state[Y]


def own_workload(routine, variable, repeat, key_bits, name="repeats"):
    """One routine, which never looks at the key, if there is one."""

    class Repeats(isosim.Workload):
        counted_phases = ("repeats",)
        steps = (isosim.Call(routine, repeat=repeat),)
        task = isosim.Task(name, steps, (variable,), (variable,), key_bits=key_bits)
        program = isosim.Program(2**61 - 1, (task,))

        def inputs(self, given, random):
            return {}

        def perform(self, processor, inputs):
            value = (3, 1) if variable is X else (3, 0)
            return processor.run("repeats", name, {variable.name: value}, 0)

    class Keys(isosim.WorkloadKeys):
        @property
        def problem(self):
            return "Repeats"

        def workload(self):
            return Repeats()

    return Keys


def random_design(random):
    prime = random.choice(PRIMES)
    design = {"workload": "chain", "prime": prime, "chain_length": random.randint(2, 8)}
    if random.random() < 0.3:
        routine, variable = random.choice([(square, X), (double, Y)])
        repeat, key_bits = random.randint(1, 5), random.choice([0, 1, 7, 40])
        design = {"workload": own_workload(routine, variable, repeat, key_bits)}
    elif "e3" in prime and random.random() < 0.3:
        design = {"workload": "sidh", "prime": prime, "randomize": random.random() < 0.5}
    if random.random() < 0.5:
        design |= {"multiplier": "pipelined", "multiplier_interval": random.randint(1, 16)}
        design["multiplier_depth"] = random.randint(1, 4)
    else:
        design |= {"multipliers": random.choice([2, 4, 6]), "radix_bits": random.randint(4, 40)}
        design["zero_words"] = random.choice(["keep", "drop"])
        design["multiplier_depth"] = random.randint(1, 2)
    return design | {
        "device": random.choice(["xc7vx690t", "xczu9eg", "lfe5u-85f", "osu018"]),
        "adders": random.randint(1, 2),
        "adder_bits": random.randint(8, 140),
        "adder_style": random.choice(["ripple", "fast"]),
        "inversion_unit": random.random() < 0.3,
        "registers": random.choice([random.randint(2, 256), 256, 300]),
    }


def export_a_feasible_design(seed, folder):
    random = Random(seed)
    for _ in range(100):
        try:
            return isosim.export({"design": random_design(random)}, out=folder)
        except InfeasibleError:
            continue
    pytest.fail("no design was feasible")


@pytest.mark.parametrize("seed", seeds(6, 30, 100))
def test_a_random_export_is_lint_clean(seed, tmp_path):
    export_a_feasible_design(seed, tmp_path)
    check_front_ends(tmp_path)


@pytest.mark.parametrize("seed", seeds(0, 1, 4))
def test_a_random_export_matches_the_simulator(seed, tmp_path):
    simulated = export_a_feasible_design(seed, tmp_path).result
    verilog = isosim.cosim(tmp_path)
    assert (verilog.difference, verilog.cycles) == (None, simulated.cycles)


@pytest.mark.parametrize("key_bits", [0, 8])
def test_a_workload_that_ignores_its_key_builds(key_bits, tmp_path):
    design = {"workload": own_workload(square, X, 3, key_bits), "multipliers": 2}
    isosim.export({"design": design}, out=tmp_path)
    check_lint(tmp_path)
    assert "PASS" in make(tmp_path, "icarus")


def test_a_register_file_that_is_shallower_than_its_address_field_is_lint_clean(tmp_path):
    design = {"prime": {"e2": 31}, "workload": "chain", "chain_length": 5, "radix_bits": 11}
    isosim.export(
        {"design": design | {"multipliers": 2, "adders": 2, "registers": 71}}, out=tmp_path
    )
    check_lint(tmp_path)


def test_a_task_s_name_stays_in_its_cell_of_the_readme(tmp_path):
    keys = own_workload(double, Y, 1, 1, name="two\nlines | one cell")
    isosim.export({"design": {"workload": keys}}, out=tmp_path)
    assert "\n| `two lines \\| one cell` | 0 |" in (tmp_path / "README.md").read_text()
