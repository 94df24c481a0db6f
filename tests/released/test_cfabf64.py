"""What came with the release cfabf64: measurements, samples, the bus, and users' own machines."""

import re
import shutil
from dataclasses import replace

import pytest

import isosim
from isosim.design.point import resolve
from isosim.experiments.calibration.sources import read_source
from isosim.experiments.evaluation.calibration_files import load_calibration
from tests.released.stored import CFABF64, read_csv, released_rows, run_program
from tests.replayed_tools import replay_tools

CONFIRMED = [row for row in released_rows(CFABF64) if "measured" in row]
SAMPLED = "d5e115dd4d7e"
PARTS = (
    *("running", "explaining", "sweeping", "exporting", "measuring", "comparing"),
    *("own_machines", "own_workloads", "own_parts", "failing"),
)


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(CFABF64, tmp_path / "stored")


def test_the_front_shows_each_measurement_as_the_release_wrote_it(stored):
    front = isosim.pareto(stored / "sweep").set_index("id")
    written = [row for row in read_csv(CFABF64 / "sweep/results.csv") if row["measured_basis"]]
    assert [row["measured_basis"] for row in written] == ["routed", "synthesised", "routed"]
    for row in written:
        assert front.loc[row["id"], "measured_tool"] == row["measured_tool"]
        for name in ("measured_ffs", "measured_clock_mhz", "measured_time_ms"):
            assert front.loc[row["id"], name] == float(row[name])


def test_a_point_whose_cycles_are_a_mean_can_be_exported(stored):
    """An export is refused unless it repeats the stored mean."""
    assert isosim.load_sweep(stored / "sweep").choose(SAMPLED)["samples"] == 16
    assert isosim.export(stored / "sweep", out=stored / "again", point=SAMPLED).result.verified


def test_calibrate_reads_the_measurements_of_the_sweep_and_of_its_export(stored):
    from_store = read_source(stored / "sweep")
    from_export = read_source(stored / "sweep/confirmed" / SAMPLED)
    for ours, row in zip([*from_store, *from_export], [*CONFIRMED, CONFIRMED[-1]], strict=True):
        assert (ours.basis, len(ours.figures)) == (row["measured"]["basis"], 5)
        assert ours.figures.items() <= row["measured"].items()


@pytest.mark.parametrize("row", CONFIRMED, ids=lambda row: row["id"])
def test_the_calibration_meets_the_confirmed_points_within_its_own_errors(row):
    result = isosim.run(**row["design"], samples=1, calibration=str(CFABF64 / "calibration.json"))
    area = "luts" if row["measured"]["luts"] else "kge"
    assert getattr(result.area, area) != getattr(isosim.run(**row["design"], samples=1).area, area)
    ours = {area: getattr(result.area, area), "ffs": result.area.ffs, "clock_mhz": result.clock_mhz}
    family = resolve(row["design"]).device.family
    fits = load_calibration(str(CFABF64 / "calibration.json")).fits("systolic", family)
    for name, estimate in ours.items():
        assert estimate == pytest.approx(row["measured"][name], rel=fits[name].error)


def test_an_export_has_the_c_calls_and_the_register_map_that_it_had(stored):
    def declarations(header):
        code = re.sub(r"/\*.*?\*/", "", header.read_text("utf-8"), flags=re.DOTALL)
        lines = {line.strip() for line in code.splitlines()}
        # The identifier is a digest of the core, so that a driver refuses any other.
        return {line for line in lines if re.match(r"#define (?!ISOSIM_ID )|.*\);", line)}

    written = isosim.export(stored / "export/design.yaml", out=stored / "export", bus="axi-lite")
    assert not (stored / "export/edited").exists(), written.notes
    for header, count in ("isosim_core.h", 44), ("api.h", 5):
        then, now = (declarations(root / "export/driver" / header) for root in (CFABF64, stored))
        assert len(then) == count
        assert then <= now


@pytest.mark.slow
@pytest.mark.parametrize("part", PARTS)
def test_a_program_that_uses_every_public_name_runs(stored, part, tmp_path, monkeypatch):
    if part == "measuring":  # It synthesises one core three times, and routes it twice.
        replay_tools(tmp_path / "tools", monkeypatch)
    done = run_program("every_public_name.py", part, folder=stored / "programs")
    assert done.stdout == f"{part} works.\n", done.stderr


def test_a_front_in_cells_stays_on_the_logic_with_the_total_unknown(stored):
    swept = isosim.load_sweep(stored / "sweep")
    rows = [row for row in swept.rows if row["design"]["device"] == "osu018"]
    assert {(row["area"] == row["kge"], row["total_kge"]) for row in rows} == {(True, None)}
    cells = replace(swept, rows=rows)
    assert cells.choose("smallest")["kge"] == min(row["kge"] for row in rows)
    assert "total_kge" not in isosim.pareto_table(cells, "csv")


def test_what_was_confirmed_in_cells_has_no_energy(stored):
    rows = [row for row in isosim.load_sweep(stored / "sweep").rows if "measured" in row]
    assert any(row["measured"]["kge"] for row in rows)
    assert {(row["energy_uj"], row["measured"]["energy_uj"]) for row in rows} == {(None, None)}


def test_a_released_calibration_gives_a_total_with_the_built_in_fit_of_the_rom():
    keys = next(row["design"] for row in CONFIRMED if row["design"]["device"] == "osu018")
    result = isosim.run(**keys, calibration=str(CFABF64 / "calibration.json"))
    assert result.area.total_kge > result.area.kge
    assert result.area.rom_kge == isosim.run(**keys).area.rom_kge
