"""An error is shown only where it was measured, and the output says what lies outside a fit."""

import json

import pytest

import isosim
from tests.support import sets

FIGURES = {"latency": 30, "interval": 6, "luts": 9000, "ffs": 7000, "dsps": 300, "clock_mhz": 180}
ESTIMATES = {"luts", "ffs", "slices", "clock_mhz", "time_ms"}
IN_SECONDS = {"time_ms", "latency_ms", "operations_per_second"}


def test_a_design_inside_the_fit_has_its_errors():
    result = isosim.run(prime="p503")
    assert (result.extrapolated, result.outside_fit) == ([], [])
    assert set(result.errors) >= ESTIMATES


@pytest.mark.parametrize(
    ("keys", "outside"),
    [
        ({"prime": "p503", "multipliers": 2}, "multipliers"),
        ({"prime": "p503", "multiplier": FIGURES}, "multiplier"),
        ({"prime": "p503", "inversion_unit": True}, "inversion_unit"),
        ({"prime": "p503", "device": "xc7a200t"}, "device"),
        ({"prime": "p503", "device": {"dsps": 400}}, "device"),
        ({"machine": "fourq", "device": "xc7vx690t"}, "device"),
        ({"machine": "carmela", "prime": "p434", "mac_bits": 64}, "mac_bits"),
    ],
)
def test_a_design_outside_the_fit_has_no_error_and_names_the_key(cli, keys, outside):
    result = json.loads(cli("run", *sets(**keys), "--json").stdout)
    estimates = ESTIMATES | (IN_SECONDS & result["system"].keys())
    assert (result["errors"], set(result["extrapolated"])) == ({}, estimates)
    assert result["outside_fit"] == [outside]
    printed = cli("run", *sets(**keys)).stdout
    assert "±" not in printed
    assert f"outside the fitted designs: {outside}." in " ".join(printed.split())


def test_every_figure_in_seconds_shares_the_clocks_error_or_its_mark():
    inside, outside = isosim.run(machine="fourq"), isosim.run(machine="fourq", device="xc7vx690t")
    assert {inside.errors[name] for name in IN_SECONDS} == {inside.errors["clock_mhz"]}
    assert {inside.basis[name] for name in IN_SECONDS} == {"estimated"}
    assert set(outside.extrapolated) >= IN_SECONDS


@pytest.mark.parametrize(("family", "warnings"), [({}, 1), ({"family": "virtex7"}, 0)])
def test_a_sweep_warns_once_of_a_device_without_a_family(cli, tmp_path, family, warnings):
    design = {"prime": {"e2": 22, "e3": 3, "f": 13}, "workload": "chain"}
    space = {"device": ["xc7a200t", {"dsps": 400, **family}], "multipliers": [2, 4]}
    (tmp_path / "space.yaml").write_text(json.dumps({"design": design, "sweep": space}))
    done = cli("sweep", "space.yaml", "--out", "out", "--jobs", 1)
    assert (done.exit_code, done.stderr.count("The device has no `family`")) == (0, warnings)


def test_a_device_without_a_family_runs_as_a_virtex_7_with_a_warning(cli):
    unnamed, named = (
        cli("run", *sets(prime="p503", device={"dsps": 400, **family}), "--json")
        for family in ({}, {"family": "virtex7"})
    )
    assert json.loads(unnamed.stdout)["area"] == json.loads(named.stdout)["area"]
    assert "Warning: The device has no `family`" in unnamed.stderr
    assert (named.stderr, json.loads(named.stdout)["extrapolated"]) == ("", [])


@pytest.mark.slow
def test_refitting_the_systolic_core_leaves_the_word_serial_slices_alone(tmp_path):
    (tmp_path / "mine.csv").write_text("prime,multipliers,slices\np503,6,30000\n")
    isosim.calibrate([tmp_path / "mine.csv"], machine="systolic", out=tmp_path / "fit.json")
    design = {"machine": "word-serial", "prime": "p434"}
    before, after = isosim.run(**design), isosim.run(**design, calibration=f"{tmp_path}/fit.json")
    assert after.area.slices == before.area.slices > 0
    assert "slices" in after.extrapolated


def test_run_opens_with_the_result(cli):
    first = cli("run", *sets(prime="p503", multipliers=6)).stdout.splitlines()[0]
    assert first.startswith("SIDH p503 takes 3,")
    assert "=" not in first
