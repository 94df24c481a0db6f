import json
from pathlib import Path

import pytest

import isosim
from isosim.models.technologies.xilinx import SERIES_7
from isosim.registry import package_files
from tests.support import TOY128, sets


@pytest.mark.parametrize(("radix", "blocks"), [(8, 2), (16, 2), (17, 2), (24, 4), (32, 8)])
def test_an_elements_two_products_take_the_dsps_that_yosys_gives(radix, blocks):
    assert 2 * SERIES_7.multiplier_blocks(radix, radix) == blocks


def test_block_rams_follow_the_7_series_shapes():
    assert SERIES_7.block_rams(512, 36) == 0.5
    assert SERIES_7.block_rams(513, 36) == 1
    assert SERIES_7.block_rams(512, 36, true_dual_port=True) == 1
    assert SERIES_7.block_rams(32768, 1) == 1


def test_components_sum_to_the_total():
    result = isosim.run(prime=TOY128)
    parts = [part.known() for part in result.components.values()]
    assert {name: sum(part[name] for part in parts) for name in parts[0]} == result.area.known()


def test_a_larger_radix_costs_dsps_and_clock():
    narrow, wide = (isosim.run(prime=TOY128, radix_bits=bits) for bits in (16, 32))
    assert wide.area.dsps > narrow.area.dsps
    assert wide.clock_mhz < narrow.clock_mhz


def test_a_wide_adder_costs_clock_if_ripple_and_area_if_fast():
    paper, ripple, fast = (
        isosim.run(prime="p503", adder_bits=bits, adder_style=style)
        for bits, style in ((256, "ripple"), (503, "ripple"), (503, "fast"))
    )
    assert ripple.clock_mhz < paper.clock_mhz == fast.clock_mhz
    assert fast.area.luts > ripple.area.luts
    assert fast.cycles == ripple.cycles < paper.cycles


def test_a_misfit_still_runs_and_names_the_resource(cli):
    done = cli("run", *sets(prime="p503", device="xc7a100t"), "--json")
    assert (done.exit_code, json.loads(done.stdout)["fits"]) == (0, False)
    assert "256" in done.stderr
    assert "dsps" in done.stderr.lower()


@pytest.mark.slow
@pytest.mark.parametrize(
    "shipped",
    package_files("machines/*/calibration.json"),
    ids=lambda file: file.parent.name,
)
def test_the_shipped_coefficients_are_what_calibrate_gives(shipped, tmp_path):
    isosim.calibrate(machine=shipped.parent.name.replace("_", "-"), out=tmp_path / "fit.json")
    ours, theirs = (
        json.loads(file.read_text())["models"] for file in (tmp_path / "fit.json", shipped)
    )
    for model, fits in theirs.items():
        for figure, fit in fits.items():
            assert ours[model][figure]["coefficients"] == pytest.approx(fit["coefficients"], 1e-4)
            assert ours[model][figure]["error"] == pytest.approx(fit["error"], abs=1e-3)


@pytest.mark.slow
def test_a_users_result_moves_the_fit(cli):
    Path("mine.csv").write_text("prime,multipliers,radix_bits,clock_mhz\np503,6,32,90\n")
    assert cli("calibrate", "mine.csv", "--machine", "systolic", "--out", "fit.json").exit_code == 0
    design = {"prime": "p503", "multipliers": 6, "radix_bits": 32}
    shipped, refitted = isosim.run(**design), isosim.run(**design, calibration="fit.json")
    assert abs(refitted.clock_mhz - 90) < abs(shipped.clock_mhz - 90)
    assert "clock_mhz" in set(shipped.extrapolated) - set(refitted.extrapolated)
