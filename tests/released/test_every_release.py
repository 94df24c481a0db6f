"""The config, the sweep, the export and the calibration of each release open whole, and work."""

import filecmp
import json
import re
import shutil

import pytest

import isosim
from isosim.experiments.evaluation.calibration_files import calibration_text, load_calibration
from tests.released.stored import CFABF64, VERSION1, read_csv, released_rows
from tests.support import slow

STORE = "sweep/sweep.sqlite"
LIMITS = {VERSION1: {"dsps": 60}, CFABF64: {"ffs": 20_000}}
EXPORTED_CYCLES = {VERSION1: released_rows(VERSION1)[0]["cycles"], CFABF64: 30_300}


@pytest.fixture(params=[VERSION1, CFABF64], ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def stored(release, tmp_path):
    return shutil.copytree(release, tmp_path / "stored")


def is_within(then, now):
    """Whether every stored value is there. A mapping may have gained entries, at any depth."""
    if isinstance(then, dict):
        return all(name in now and is_within(value, now[name]) for name, value in then.items())
    return then == now


def test_a_lost_or_changed_value_is_noticed():
    then = {"measured": {"luts": 938}}
    assert is_within(then, {"measured": {"luts": 938, "ffs": 796}})
    assert not is_within(then, {"measured": {"luts": 939}})
    assert not is_within(then, {"measured": {}})


def test_the_store_opens_with_every_value_of_every_row(release, stored):
    swept = isosim.load_sweep(stored / "sweep")
    for then, now in zip(released_rows(release), swept.rows, strict=True):
        if then.get("cycles_deviation"):
            # The release stored two standard errors, where Student's t for 16 samples is 2.131.
            error = 2.131 * then["cycles_deviation"] / then["samples"] ** 0.5 / then["cycles"]
            then = then | {"errors": {"cycles": round(error, 4)}}
        assert is_within(then, now), (then, now)
    assert (swept.settings.seed, swept.settings.limits) == (3, LIMITS[release])
    assert not swept.unfinished
    assert isosim.plot(swept).axes
    assert filecmp.cmp(stored / STORE, release / STORE, shallow=False)


@pytest.mark.parametrize("config", ["config.yaml", "sweep/manifest.yaml"])
def test_the_config_gives_the_same_points_and_columns_in_the_old_folder(release, stored, config):
    isosim.sweep(stored / config, stored / "sweep", jobs=1)
    then, now = (read_csv(folder / "sweep/results.csv") for folder in (release, stored))
    # A point that is simulated anew has no measurement until it is confirmed again.
    assert {name for name in then[0] if not name.startswith("measured_")} <= set(now[0])
    for old, new in zip(then, now, strict=True):
        assert new["id"] == old["id"]
        if "p ≡ −1" in old["reason"]:  # The first release's multipliers refused such a prime.
            assert new["status"] == "ok"
            continue
        assert new["status"] == old["status"]
        # The Cortex-M4's loads and stores were timed wrongly in the first release.
        assert new["cycles"] == old["cycles"] or old["machine"] == "cortex-m4"


def test_a_point_of_the_store_can_be_exported(release, stored):
    row = released_rows(release)[0]
    written = isosim.export(stored / "sweep", out=stored / "again", point=row["id"])
    assert written.result.cycles == row["cycles"]


@pytest.mark.parametrize("release", [VERSION1, slow(CFABF64)], ids=lambda folder: folder.name)
def test_the_export_matches_with_its_own_inputs_and_with_new_ones(release, stored):
    for seed in (None, 7):
        checked = isosim.cosim(stored / "export", seed=seed)
        assert (checked.difference, checked.cycles) == (None, EXPORTED_CYCLES[release])


def ports(path):
    header = path.read_text("utf-8").partition(");")[0]
    return re.findall(r"(input|output) +logic +(\[.*\])? *(\w+)", header)


def test_an_export_has_the_ports_that_it_had(release, stored):
    has_bus = (release / "export/driver").exists()
    folder = stored / "export"
    isosim.export(folder / "design.yaml", out=folder, bus="axi-lite" if has_bus else None)
    tops = sorted((release / "export/rtl").glob("isogeny_core*.sv"))
    assert [len(ports(top)) for top in tops] == ([6, 22] if has_bus else [6])
    for top in tops:
        assert ports(folder / "rtl" / top.name) == ports(top)


def test_the_calibration_opens_with_every_fit_and_range_and_no_smaller_error(release):
    path = release / "calibration.json"
    opened = json.loads(calibration_text(load_calibration(str(path))))["models"]
    for model, fits in json.loads(path.read_bytes())["models"].items():
        for figure, stored in fits.items():
            if model.startswith("systolic"):  # test_calibrations.py checks what its terms become.
                assert opened[model][figure]["error"] >= stored.pop("error")
                del stored["coefficients"]
            assert is_within(stored, opened[model][figure])


def test_the_calibration_still_meets_its_measurement_within_its_own_errors(release):
    """Its coefficients scale the cost of today's Verilog, which is not the release's."""
    (measured,) = read_csv(release / "measured.csv")
    keys = {"prime": "p503", "multipliers": 6, "radix_bits": 32}
    result = isosim.run(**keys, calibration=str(release / "calibration.json"))
    assert result.clock_mhz != isosim.run(**keys).clock_mhz
    fits = load_calibration(str(release / "calibration.json")).models["systolic"]
    for name, ours in ("slices", result.area.slices), ("clock_mhz", result.clock_mhz):
        assert ours == pytest.approx(float(measured[name]), rel=fits[name].error)
    assert "clock_mhz" in result.errors
