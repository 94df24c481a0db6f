"""What the first release wrote still opens whole, and a program written for it still runs."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import isosim
from isosim.experiments.evaluation.calibration_files import calibration_text, load_calibration
from tests.support import ROOT

RELEASED = Path(__file__).parent / "version1"
ROWS = json.loads((RELEASED / "rows.json").read_bytes())


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "stored")


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_store_opens_with_every_value_of_every_row(stored):
    swept = isosim.load_sweep(stored / "sweep")
    for then, now in zip(ROWS, swept.rows, strict=True):
        assert {name: now[name] for name in then} == then
    assert (swept.settings.seed, swept.settings.limits) == (3, {"dsps": 60})
    assert isosim.plot(swept).axes


@pytest.mark.parametrize("config", ["config.yaml", "sweep/manifest.yaml"])
def test_the_config_gives_the_same_points_and_columns_in_the_old_folder(stored, config):
    isosim.sweep(stored / config, stored / "sweep", jobs=1)
    then, now = (read_csv(folder / "sweep/results.csv") for folder in (RELEASED, stored))
    assert set(then[0]) <= set(now[0])
    for old, new in zip(then, now, strict=True):
        assert new["id"] == old["id"]
        if "p ≡ −1" in old["reason"]:  # That release's multipliers refused such a prime.
            assert new["status"] == "ok"
            continue
        assert new["status"] == old["status"]
        # The Cortex-M4's loads and stores were timed wrongly in that release.
        assert new["cycles"] == old["cycles"] or old["machine"] == "cortex-m4"


def test_a_point_of_the_store_can_be_exported(stored):
    written = isosim.export(stored / "sweep", out=stored / "again", point=ROWS[0]["id"])
    assert written.result.cycles == ROWS[0]["cycles"]


def test_the_export_matches_with_its_own_inputs_and_with_new_ones(stored):
    for seed in (None, 7):
        checked = isosim.cosim(stored / "export", seed=seed)
        assert (checked.difference, checked.cycles) == (None, ROWS[0]["cycles"])


def test_an_export_has_the_ports_that_it_had(stored):
    def ports(folder):
        top = (folder / "rtl/isogeny_core.sv").read_text("utf-8")
        return re.findall(r"(input|output) +logic +(\[.*\])? *(\w+)", top.partition(");")[0])

    isosim.export(stored / "export/design.yaml", out=stored / "export")
    assert len(ports(RELEASED / "export")) == 6
    assert ports(stored / "export") == ports(RELEASED / "export")


def test_the_calibration_opens_with_every_coefficient_error_and_range():
    path = RELEASED / "calibration.json"
    opened = json.loads(calibration_text(load_calibration(str(path))))
    for model, fits in json.loads(path.read_bytes())["models"].items():
        for figure, stored in fits.items():
            assert stored.items() <= opened["models"][model][figure].items()


def test_the_calibration_still_meets_its_measurement_within_its_own_errors():
    """Its coefficients scale the cost of today's Verilog, which is not the release's."""
    (measured,) = read_csv(RELEASED / "measured.csv")
    keys = {"prime": "p503", "multipliers": 6, "radix_bits": 32}
    result = isosim.run(**keys, calibration=str(RELEASED / "calibration.json"))
    assert result.area.slices != isosim.run(**keys).area.slices
    for name, ours in ("slices", result.area.slices), ("clock_mhz", result.clock_mhz):
        assert ours == pytest.approx(float(measured[name]), rel=result.errors[name])


@pytest.mark.slow
def test_the_demo_has_the_same_ids_and_cycles(tmp_path):
    isosim.sweep(RELEASED / "demo.yaml", tmp_path)
    now = [{"id": row["id"], "cycles": row["cycles"]} for row in read_csv(tmp_path / "results.csv")]
    assert now == read_csv(RELEASED / "demo-cycles.csv")


@pytest.mark.slow
def test_a_program_that_uses_every_public_name_runs(tmp_path):
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("every_public_name.py")],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.stdout == "Every name works.\n", done.stderr
