"""One pipeline of the folding multiplier by itself: its arithmetic, its Verilog and its blocks."""

import json
import random

import pytest

from isosim.machines.systolic.units.multiplier.folding.pipeline.dimensions import Pipeline
from isosim.machines.systolic.units.multiplier.folding.pipeline.folds import signed_digits
from isosim.models.technologies.cells import STANDARD_CELLS
from isosim.models.technologies.ecp5 import ECP5
from isosim.models.technologies.inventory import priced
from isosim.models.technologies.xilinx import SERIES_7
from tests.machines.systolic.pipeline_bench import operand, reduced, run, write, wrong_cases

P25519, SQISIGN, P751 = 2**255 - 19, 3 * 2**324 - 1, 2**372 * 3**239 - 1
P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
P384 = 2**384 - 2**128 - 2**96 + 2**32 - 1
ANY_FORM = 3**323 + 2

# The pipeline needs only an odd modulus. Each has the form of a kind of prime.
BELOW_A_POWER, SUBTRACTING = 2**61 - 19, 2**70 - 2**30 + 1
SPARSE, DENSE, GENERAL = 3 * 2**94 - 1, 2**36 * 3**16 * 89 - 1, 3**29 + 2

CASES = [
    (Pipeline(BELOW_A_POWER, 4, interval=4, depth=2), ECP5),
    (Pipeline(SUBTRACTING, 1024, terms=2), SERIES_7),
    (Pipeline(SPARSE, 64, interval=2, depth=3, karatsuba_levels=1), ECP5),
    (Pipeline(DENSE, 8, terms=2, interval=3, depth=4), STANDARD_CELLS),
    (Pipeline(DENSE, 16, terms=2, karatsuba_levels=2), SERIES_7),
    (Pipeline(GENERAL, 2), SERIES_7),
    (Pipeline(GENERAL, 8, interval=5, depth=2), ECP5),
    (Pipeline(2**150 - 2**100 - 1, 2, interval=2, needs_montgomery=True), SERIES_7),
    (Pipeline(2**140 - 5, 2, interval=2, depth=4), ECP5),
    (Pipeline(139, 2, interval=16), STANDARD_CELLS),
]


def stepped(unit, product):
    """What the steps make of a product, if no bit that they drop is worked out."""
    numbers = [product]

    def bits(slice_):
        return (numbers[slice_.number] >> slice_.low) % (1 << slice_.bits) if slice_ else 0

    for step in unit.method.steps:
        total = bits(step.keep) + (bits(step.part) * step.constant >> step.dropped_bits)
        numbers.append((total + step.rounding) % (1 << step.bits))
    return bits(unit.result)


@pytest.mark.parametrize(
    "modulus", [P25519, SQISIGN, P751, P256, P384, ANY_FORM, 2**521 - 1, 139], ids=int.bit_length
)
@pytest.mark.parametrize(("bound", "terms"), [(2, 1), (16, 2), (1024, 2)])
def test_the_steps_give_the_bits_of_the_reduction_that_they_name(modulus, bound, terms):
    unit, rng = Pipeline(modulus, bound, terms), random.Random(1)
    products = (terms * operand(unit, rng) * operand(unit, rng) for _ in range(40))
    for product in (unit.largest_sum, *products):
        result = stepped(unit, product)
        assert result == reduced(unit, product) < 2 * modulus
        assert ((result << unit.reduction.montgomery_bits) - product) % modulus == 0


def test_signed_digits_add_up_to_their_constant():
    for constant in range(1, 600):
        assert sum(sign << place for sign, place in signed_digits(constant)) == constant
    assert signed_digits(2**96 - 1) == [(-1, 0), (1, 96)]
    assert signed_digits(3) == [(1, 0), (1, 1)]


def blocks(unit, technology):
    return [part.dsps for part in priced("", [unit.inventory(technology)], technology).components]


@pytest.mark.parametrize(
    "modulus", [P25519, SQISIGN, P256, P384, 2**448 - 2**224 - 1], ids=int.bit_length
)
def test_a_sparse_prime_is_reduced_without_multiplier_blocks(modulus):
    _, *steps = blocks(Pipeline(modulus, 16), ECP5)
    assert not any(steps)


def test_a_prime_of_no_form_needs_little_more_than_half_of_two_products():
    product, *steps = blocks(Pipeline(ANY_FORM), ECP5)
    assert len(steps) == 2
    assert max(steps) <= 0.6 * product


def test_the_large_pipelines_fit_their_devices():
    assert sum(blocks(Pipeline(SQISIGN, 64, interval=3), ECP5)) <= 156
    assert sum(blocks(Pipeline(SQISIGN, 64, interval=2, karatsuba_levels=1), ECP5)) <= 156
    assert 2 * sum(blocks(Pipeline(SQISIGN, 256, terms=2), SERIES_7)) <= 740
    assert 2 * sum(blocks(Pipeline(P751, 32, terms=2, karatsuba_levels=1), SERIES_7)) <= 3600


@pytest.mark.slow
def test_the_verilog_gives_every_bit_in_verilator(tmp_path):
    assert wrong_cases(tmp_path, CASES[:3], "verilator", cycles=3000) == []


@pytest.mark.slow
def test_the_verilog_gives_every_bit_in_icarus(tmp_path):
    """It also has unknown bits, which no reset may leave in a result."""
    assert wrong_cases(tmp_path, CASES, "icarus") == []


@pytest.mark.slow
def test_the_verilog_is_clean(tmp_path):
    write(tmp_path, CASES)
    several_modules = "-Wno-DECLFILENAME", "-Wno-MULTITOP"
    run(tmp_path, "verilator", "--lint-only", "-Wall", *several_modules, "pipelines.sv")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "right", "planted"),
    [
        (7, "= are_ones[Pieces] && is_full", "= 1'b0"),
        (1, "segment > 0}", "1'b0}"),
        (6, "'d255", "'d0"),
    ],
    ids=["a carry that crosses no whole block", "a borrow that is not paid", "no rounding"],
)
def test_the_bench_catches_a_planted_fault(tmp_path, case, right, planted):
    def change(text):
        assert right in text
        return text.replace(right, planted)

    assert wrong_cases(tmp_path, [CASES[case]], "icarus", change=change) == [0]


@pytest.mark.slow
def test_yosys_finds_the_tiles_that_the_inventory_lists(tmp_path):
    unit = Pipeline(GENERAL, 2)
    write(tmp_path, [(unit, ECP5)])
    script = (
        "read_verilog -sv -defer pipelines.sv; hierarchy -top pipeline_0; proc; "
        "setattr -mod -unset keep_hierarchy; flatten; tee -q -o cells.json stat -json"
    )
    run(tmp_path, "yosys", "-q", "-p", script)
    cells = json.loads((tmp_path / "cells.json").read_bytes())["design"]["num_cells_by_type"]
    assert cells["$mul"] == sum(blocks(unit, ECP5))
