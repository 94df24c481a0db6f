"""Both multipliers on primes of no special form, and Karatsuba's method, against gmpy2."""

import itertools

import gmpy2
import pytest

import isosim
from isosim.machines.systolic.model.machine import SystolicMachine
from tests.front_ends import check_lint
from tests.machines.systolic.test_verilog_units import RESULTS, check, check_products, edges
from tests.machines.systolic.words import product

P25519, P224, P61 = 2**255 - 19, 2**224 - 2**96 + 1, int(gmpy2.next_prime(3**38))
P251 = 5 * 2**248 - 1


@pytest.mark.parametrize(
    ("p", "interval", "depth", "levels", "device"),
    [
        (P61, 1, 1, 0, "xc7z020"),
        (P61, 40, 2, 0, "lfe5u-85f"),
        (P224, 2, 4, 0, "osu018"),
        (P25519, 1, 1, 1, "xczu9eg"),
        (P25519, 2, 3, 2, "lfe5u-85f"),
        (P251, 1, 2, 2, "xc7z020"),
        (3, 1, 1, 2, "xc7z020"),
    ],
    ids=lambda value: str(value)[:8],
)
def test_the_wide_multiplier_at_full_rate(p, interval, depth, levels, device, tmp_path):
    keys = {"multiplier_interval": interval, "multiplier_depth": depth, "karatsuba_levels": levels}
    check_products(
        tmp_path, SystolicMachine(p, multiplier="pipelined", adders=2, **keys), 5, device
    )


@pytest.mark.parametrize(
    ("p", "radix", "depth"), [(P61, 4, 1), (P61, 35, 2), (P224, 17, 1), (3, 4, 1)]
)
def test_an_array_on_edge_values(p, radix, depth, tmp_path):
    machine = SystolicMachine(p, 2, radix, adders=2, multiplier_depth=depth, zero_words="drop")
    values, r, actions, expected = edges(p, 5), 2**machine.montgomery_bits, [], []
    for turn, (left, right) in enumerate(itertools.product(range(5), repeat=2)):
        start, full = (
            2 + turn // 2 * (machine.unit.timing.interval + 1) + turn % 2,
            values[left] * values[right],
        )
        actions += product(start, start + machine.unit.timing.latency, left, right, RESULTS + turn)
        expected.append((full + full * int(gmpy2.invert(-p, r)) % r * p) // r)
    check(tmp_path, machine, values, actions, expected)
    check_lint(tmp_path)


@pytest.mark.parametrize("keys", [{"zero_words": "drop"}, {"multiplier": "pipelined"}])
def test_a_friendly_prime_keeps_its_savings(keys):
    friendly = isosim.run(workload="chain", prime="sqisign248", chain_length=2, **keys)
    assert friendly.area.dsps < 0.65 * isosim.run(workload="x25519", **keys).area.dsps


def test_p224_runs_on_the_systolic_core_as_on_carmela():
    ours, theirs = (
        isosim.run(workload="ecc", curve="P-224", machine=m) for m in ("systolic", "carmela")
    )
    assert (ours.verified, ours.outputs) == (True, theirs.outputs)


ANY_PRIME = {"workload": "tests.machines.systolic.random_designs:FormulaKeys", "registers": "auto"}


def test_karatsuba_saves_a_fifth_of_the_dsp_blocks_at_512_bits():
    design = {**ANY_PRIME, "prime_bits": 512, "multiplier": "pipelined", "multiplier_interval": 3}
    plain, halved = (isosim.run(**design, karatsuba_levels=levels) for levels in (0, 2))
    assert halved.area.dsps <= 0.8 * plain.area.dsps


@pytest.mark.long
@pytest.mark.parametrize(
    "keys",
    [
        {"multiplier": "pipelined", "multiplier_interval": 2, "karatsuba_levels": 1},
        {"multiplier": "pipelined", "multiplier_interval": 1, "prime_bits": 40},
        {"multipliers": 2, "radix_bits": 26, "prime_bits": 40},
    ],
)
def test_yosys_counts_the_dsp_blocks_that_the_model_does(keys, tmp_path):
    isosim.export({"design": {**ANY_PRIME, "prime_bits": 70, **keys}}, out=tmp_path)
    found = isosim.synth(tmp_path)
    assert found.area.dsps == found.estimate.dsps
