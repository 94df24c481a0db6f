"""A fit covers the sizes at which its parts were measured, and claims no error that it lacks."""

import pytest

import isosim
from isosim.models.technologies.calibration import CLOCK, VERSION, Calibration
from isosim.models.technologies.fitting import Fitter, Sample
from isosim.models.technologies.structure import PRIME_BITS, Component, Structure

BITS_68, BITS_94 = {"e2": 36, "e3": 16, "f": 89}, {"e2": 48, "e3": 24, "f": 139}
ECP5 = {"workload": "chain", "prime": BITS_68, "device": "lfe5u-85f", "multipliers": 2}
PAPERS = {"workload": "chain", "prime": "p503"}
IN_LUTS = {"register_memory": "lut", "read_ports": 2, "write_ports": 1}
IN_FLIP_FLOPS = {"register_memory": "flip-flops", "read_ports": 1, "write_ports": 1}
KARATSUBA = {"multipliers": None, "multiplier": "pipelined", "karatsuba_levels": 1}


def marks(**keys):
    result = isosim.run(**{name: value for name, value in keys.items() if value is not None})
    assert bool(result.errors) != bool(result.outside_fit)
    return result.outside_fit


@pytest.mark.parametrize(
    ("keys", "measured", "deeper"),
    [
        (ECP5, 256, 16384),
        (ECP5 | IN_LUTS, "auto", 1024),
        (ECP5 | IN_FLIP_FLOPS | {"queue_depth": 2}, "auto", 256),
        (ECP5 | {"device": "osu018"}, 256, 4096),
        (PAPERS, 256, 16384),
    ],
)
def test_each_kind_of_register_file_is_fitted_up_to_a_depth(keys, measured, deeper):
    assert marks(**keys, registers=measured) == []
    assert marks(**keys, registers=deeper) == ["registers"]


def test_a_deep_register_file_selects_between_rows_of_blocks():
    shallow, deep = (isosim.run(**PAPERS, registers=count) for count in (256, 16384))
    assert deep.components["register file"].luts > 2 * shallow.components["register file"].luts
    assert deep.paths_ns["memory"] > shallow.paths_ns["memory"]


@pytest.mark.parametrize(
    ("part", "measured_on", "key"),
    [
        ({"inversion_unit": True}, BITS_94, "inversion_unit"),
        ({"register_banks": 2, "adders": 2}, BITS_94, "register_banks"),
        (KARATSUBA | {"multiplier_interval": 13}, None, "karatsuba_levels"),
    ],
)
def test_a_part_is_fitted_only_near_the_primes_that_it_was_measured_on(part, measured_on, key):
    assert marks(**ECP5 | {"prime": "p434"}) == []
    assert key in marks(**ECP5 | part | {"prime": "p434"})
    assert measured_on is None or marks(**ECP5 | part | {"prime": measured_on}) == []


def test_a_searchs_pick_shows_no_error_bar_that_its_routed_clock_breaks():
    """This design was routed at 147.9 MHz, and is in no fit."""
    keys = {"preset": "optimized", "workload": "x25519", "device": "lfe5u-85f", "adders": 2}
    keys |= {"multiplier": "pipelined", "multiplier_interval": 8, "multiplier_depth": 3}
    result = isosim.run(**keys, **IN_LUTS, adder_bits=86, registers="auto")
    assert abs(result.clock_mhz / 147.9 - 1) <= result.errors.get(CLOCK, 0.15)


@pytest.mark.parametrize("adder_bits", [256, 503])
def test_slices_are_extrapolated_with_the_luts_that_they_hold(adder_bits):
    result = isosim.run(**PAPERS, adder_style="fast", adder_bits=adder_bits)
    assert {"luts", "slices"} <= set(result.extrapolated) - result.errors.keys()
    assert "adder_style" in result.outside_fit
    assert adder_bits == 503 or result.outside_fit == ["adder_style"]


def test_the_arrays_at_radix_22_take_about_the_luts_that_vivado_needs():
    """Yosys makes 14,981 LUTs of them. Vivado needs 0.89 of Yosys's for the published core."""
    parts = isosim.run(workload="chain", prime="p434", multipliers=6, radix_bits=22).components
    luts = sum(part.luts for name, part in parts.items() if name.startswith(("array", "product")))
    assert luts == pytest.approx(0.89 * 14_981, rel=0.1)


def test_the_flip_flops_of_a_deep_pipeline_in_cells_lie_within_their_bar():
    """Synthesis merges most of the products of a constant. This design is in no fit."""
    result = isosim.run(
        prime={"e2": 32, "e3": 25, "f": 23},
        workload="chain",
        device="osu018",
        adder_bits=64,
        multiplier="pipelined",
        multiplier_interval=19,
        multiplier_depth=2,
    )
    assert abs(result.area.ffs / 2294 - 1) <= result.errors["ffs"]


def core(bits, *, dsps=0, rare=0, path=1.0):
    part = Component("all", {"bits": bits, "rare": rare}, {}, dsps)
    return Structure("toy", (part,), {"path": {"levels": path}}, {PRIME_BITS: bits})


def fitted(*rows):
    samples = [
        Sample(core, "ecp5", figures, str(at), "") for at, (core, figures) in enumerate(rows)
    ]
    return Fitter({}).with_errors(samples)


def test_a_clock_is_extrapolated_above_the_fastest_that_was_fitted():
    fits = fitted((core(100, path=4), {CLOCK: 125}), (core(200, path=5), {CLOCK: 100}))
    calibration = Calibration(VERSION, [], {}, {"toy on ecp5": fits})
    as_fast, faster = (calibration.estimate(core(150, path=path), "ecp5") for path in (4, 3))
    assert (as_fast.clock_mhz, as_fast.outside, CLOCK in as_fast.errors) == (125, (), True)
    assert (faster.outside, faster.errors) == ((CLOCK,), {})


def test_a_coefficient_that_one_core_decides_counts_in_full_as_its_error():
    rows = [(core(bits), {"luts": bits}) for bits in (100, 200)]
    fit = fitted(*rows, (core(300, rare=1), {"luts": 400}))["luts"]
    assert (fit.coefficients["rare"], fit.error) == pytest.approx((100, 0.25), abs=1e-3)


@pytest.mark.parametrize(("ours", "measured"), [(100_001, 100_000), (4, 0)])
def test_a_count_has_an_error_of_0_only_if_it_is_exact_for_every_core(ours, measured):
    exact = [(core(100, dsps=count), {"dsps": count}) for count in (0, 8)]
    assert fitted(*exact)["dsps"].error == 0
    assert fitted(*exact, (core(100, dsps=ours), {"dsps": measured}))["dsps"].error > 0
