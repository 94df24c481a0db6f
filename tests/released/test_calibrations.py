"""The terms of the systolic core changed after cfabf64, so its calibrations are converted."""

import json

import pytest

import isosim
from isosim.models.technologies.devices import OSU018
from tests.released.stored import CFABF64

CALIBRATION = CFABF64 / "calibration.json"
SMALL = {"workload": "chain", "prime": {"e2": 36, "e3": 16, "f": 89}}
ARRAYS = SMALL | {"multipliers": 2}
PIPELINE = SMALL | {"multiplier": "pipelined", "multiplier_interval": 8}
PAPERS = {"workload": "chain", "prime": "p503", "multipliers": 6}


def logic(result):
    return result.area.luts or result.area.kge


@pytest.mark.parametrize(
    ("device", "keys", "at_the_release"),
    [
        ("xc7vx690t", PAPERS, (18265, 25175, 206.5)),
        ("lfe5u-85f", ARRAYS, (1640, 1735, 104.8)),
        # The release estimated 142.2 MHz for this core, whose clock here is the routed one.
        ("lfe5u-85f", PIPELINE, (1788, 1340, 167.6)),
        ("osu018", ARRAYS, (27.408, 1672, 165.3)),
        ("osu018", PIPELINE, (19.718, 1481, 316.6)),
    ],
)
def test_it_gives_about_the_estimates_that_it_gave_and_keeps_its_error_bars(
    device, keys, at_the_release
):
    result = isosim.run(**keys, device=device, calibration=str(CALIBRATION))
    ours = logic(result), result.area.ffs, result.clock_mhz
    assert ours == pytest.approx(at_the_release, rel=0.1)
    assert (result.extrapolated, "clock_mhz" in result.errors) == ([], True)


def with_model(folder, name, fits):
    stored = json.loads(CALIBRATION.read_bytes())
    (folder / "fit.json").write_text(json.dumps(stored | {"models": {name: fits}}))
    return str(folder / "fit.json")


def test_the_fit_of_ultrascale_is_converted(tmp_path):
    """These are the release's own coefficients, and the estimates that it gave with them."""
    coefficients = {
        "luts": {"array": 1.28493, "datapath": 0.719972},
        "ffs": {"adder": 0.505875, "array": 0.982783, "blocks": 1.09401, "datapath": 1.52659},
    }
    fits = {
        figure: {"coefficients": terms, "error": 0.3, "ranges": {}, "families": ["ultrascale+"]}
        for figure, terms in coefficients.items()
    }
    path = with_model(tmp_path, "systolic on ultrascale+", fits)
    area = isosim.run(**ARRAYS, device="xczu9eg", calibration=path).area
    assert (area.luts, area.ffs) == pytest.approx((1273, 1767), rel=0.1)


def test_a_fit_of_carmela_in_cells_is_converted(tmp_path):
    """The release counted 75,772 gates in this core."""
    fit = {"coefficients": {"gates": 0.001}, "error": None, "ranges": {}}
    path = with_model(tmp_path, f"carmela on {OSU018.family}", {"kge": fit})
    keys = {"machine": "carmela", "workload": "chain", "prime": "p434", "mac_bits": 128}
    result = isosim.run(**keys, device="osu018", calibration=path)
    assert result.area.kge == pytest.approx(75.772, rel=0.01)


@pytest.mark.parametrize(
    ("method", "coefficients", "ladders"),
    [("ladder", {"core": 70, "scalar_unit": 50}, 1), ("endomorphisms", {"scalar_unit": 70}, 0)],
)
def test_a_fit_of_fourq_in_cells_is_converted(tmp_path, method, coefficients, ladders):
    """The release gave 70 kGE and 250 MHz for each of these, and no energy."""
    ranges = {"cores": [1, 1], "ladder_cores": [0, ladders]}
    fits = {
        figure: {"coefficients": terms, "error": None, "ranges": ranges}
        for figure, terms in {"kge": coefficients, "clock_mhz": {"adder": 4}}.items()
    }
    path = with_model(tmp_path, f"fourq on {OSU018.family}", fits)
    keys = {"machine": "fourq", "workload": "fourq", "method": method}
    result = isosim.run(**keys, device="osu018", calibration=path)
    assert (result.area.kge, result.clock_mhz) == pytest.approx((70, 250), rel=0.01)
    assert result.energy_uj is None


def test_what_the_user_fitted_carries_over(tmp_path):
    name = next(name for name in json.loads(CALIBRATION.read_bytes())["models"] if "osu018" in name)
    fits = json.loads(CALIBRATION.read_bytes())["models"][name]
    for fit in fits.values():
        fit["coefficients"] = {term: 2 * price for term, price in fit["coefficients"].items()}
    once, twice = (
        isosim.run(**ARRAYS, device="osu018", calibration=path)
        for path in (str(CALIBRATION), with_model(tmp_path, name, fits))
    )
    ratios = twice.area.kge / once.area.kge, once.clock_mhz / twice.clock_mhz
    assert ratios == pytest.approx((2, 2), rel=0.01)


@pytest.mark.parametrize(
    ("keys", "outside"),
    [
        ({"registers": 16384}, "registers"),
        ({"prime": "p434", "inversion_unit": True}, "inversion_unit"),
    ],
)
def test_it_gains_the_ranges_that_it_did_not_record(keys, outside):
    result = isosim.run(**ARRAYS | keys, device="lfe5u-85f", calibration=str(CALIBRATION))
    assert (result.outside_fit, result.errors) == ([outside], {})
