"""Energy as a figure of a run, a sweep, a comparison and an explanation, and its fit."""

import csv
import json
import shutil

import pytest

import isosim
from isosim.design.point import resolve
from isosim.experiments.calibration import calibrating
from isosim.experiments.calibration.samples import observe
from isosim.experiments.explanation.changes import _candidates
from isosim.experiments.results.implementations import read_implementations
from isosim.models.technologies.energy import MEASURED_PARTS
from isosim.models.technologies.fitting import Fitter
from tests.support import FOLDING_CORES, ROOT, sets

SMALL = {"workload": "chain", "prime": {"e2": 36, "e3": 16, "f": 89}, "chain_length": 4}
CORE = SMALL | {"multipliers": 2, "device": "sg13g2"}
TABLE = ROOT / "isosim/machines/systolic/measured/sg13g2.csv"
MACHINES = [
    CORE | {"inversion_unit": True, "register_memory": "flip-flops", "registers": "auto"},
    SMALL | {"multiplier": "pipelined", "squarer_interval": 2, "adders": 3, "register_banks": 2},
    *(SMALL | keys for keys in FOLDING_CORES.values()),
    SMALL | {"machine": "carmela", "mac_bits": 64},
    SMALL | {"machine": "word-serial", "frequency_mhz": "auto"},
    {"machine": "fourq", "workload": "fourq", "method": "ladder"},
]


@pytest.mark.parametrize("keys", MACHINES)
def test_every_machine_with_verilog_has_an_energy_that_clock_gating_lowers(keys):
    plain, gated = (
        isosim.run(**keys | {"device": "sg13g2", "clock_gating": on}) for on in (False, True)
    )
    assert 0 < gated.energy_uj < plain.energy_uj
    assert plain.components_uj.keys() == plain.components.keys()
    assert sum(plain.components_uj.values()) == pytest.approx(plain.energy_uj, 1e-4)
    assert plain.power_mw * plain.time_ms == pytest.approx(plain.energy_uj, 1e-3)
    assert plain.basis["clock_mhz"] == plain.basis["energy_uj"] == "estimated"


def test_both_engines_give_the_same_energy(cli):
    native, simpy = (
        json.loads(cli("run", *sets(**CORE), "--engine", engine, "--json").stdout)
        for engine in ("native", "simpy")
    )
    assert native["energy_uj"] == simpy["energy_uj"] > 0
    assert native["components_uj"] == simpy["components_uj"]
    assert native["errors"]["power_mw"] > native["errors"]["energy_uj"] > 0


FIGURES = {"latency": 9, "interval": 3, "luts": 9, "ffs": 9, "dsps": 1, "clock_mhz": 200}
SILENT_RAM = {"words": 256, "bits": 64, "ports": 2, "um2": 1e5}


@pytest.mark.parametrize(
    "keys",
    [
        {"device": "xc7a200t"},
        {"device": "lfe5u-85f"},
        {"device": "osu018"},
        {"multiplier": FIGURES},
        {"device": {"liberty": "sg13g2", "ram": [SILENT_RAM]}},
        {"device": {"liberty": "sg13g2", "ram": [SILENT_RAM | {"read_pj": 1, "write_pj": 1}]}},
    ],
)
def test_energy_is_unknown_without_a_fit_or_without_the_figures_of_a_part(keys):
    with pytest.warns(UserWarning, match="energy_uj: unknown"):
        result = isosim.run({"design": CORE | keys, "limits": {"energy_uj": 1e9}})
    assert (result.energy_uj, result.power_mw, result.components_uj) == (None, None, {})
    assert not {"energy_uj", "power_mw"} & {*result.errors, *result.extrapolated}


def test_a_macros_own_figures_price_each_access_of_the_register_file():
    def register_file(read_pj):
        ram = SILENT_RAM | {"bits": 128, "read_pj": read_pj, "write_pj": 1, "leakage_nw": 0}
        result = isosim.run(**CORE | {"device": {"liberty": "sg13g2", "ram": [ram]}})
        return result.components_uj["register file"], result.operations

    (cheap, operations), (dear, _) = register_file(1), register_file(1001)
    # Each operation of this core reads two operands.
    assert dear - cheap == pytest.approx(2 * sum(operations.values()) / 1000, 1e-4)


@pytest.mark.parametrize("keys", [CORE, MACHINES[-1] | {"device": "sg13g2"}])
def test_further_cores_multiply_the_power_and_not_the_energy_of_a_run(keys):
    one, four = isosim.run(**keys), isosim.run(**keys, cores=4)
    assert four.energy_uj == pytest.approx(one.energy_uj, rel=0.03)
    assert four.power_mw == pytest.approx(4 * one.power_mw, rel=0.03)


@pytest.mark.slow
def test_explain_tries_clock_gating_and_never_hashing_on_the_host():
    found = isosim.explain(**CORE, objective="energy_uj", jobs=1)
    assert (found.best_change.key, found.best_change.value) == ("clock_gating", True)
    sike = resolve({"workload": "sike", "prime": "p434", "device": "sg13g2"})
    assert [value for key, value, _ in _candidates(sike) if key == "hash_unit"] == ["serial"]


def test_a_core_unlike_the_measured_ones_has_no_error():
    result = isosim.run(**CORE | {"multipliers": 20})
    assert {"energy_uj", "power_mw"} <= set(result.extrapolated) - result.errors.keys()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:design A breaks")
def test_energy_is_an_objective_a_limit_a_column_and_an_axis(tmp_path):
    space = {"clock_gating": [False, True], "multipliers": [2, 4]}
    dearest = isosim.run(**CORE | {"multipliers": 4})
    config = {"design": CORE, "sweep": space, "objectives": ["energy_uj", "energy_time"]}
    swept = isosim.sweep(config | {"limits": {"power_mw": dearest.power_mw - 1}}, tmp_path, jobs=1)

    (too_hot,) = (row for row in swept.rows if row["status"] != "ok")
    assert (too_hot["energy_uj"], too_hot["reason"][:9]) == (dearest.energy_uj, "power_mw:")
    assert all(row["design"]["clock_gating"] for row in swept.front())
    assert swept.choose("least-energy") is swept.front()[0]
    frame = swept.frame()
    assert list(frame.energy_time) == pytest.approx(list(frame.energy_uj * frame.time_ms), 1e-5)
    written = csv.DictReader((tmp_path / "results.csv").read_text().splitlines())
    assert [float(row["energy_uj"]) for row in written] == list(frame.energy_uj)
    assert '"components_uj"' in (tmp_path / "report.html").read_text("utf-8")

    compared = isosim.compare(f"{tmp_path}:{too_hot['id']}", f"{tmp_path}:least-energy")
    (energy,) = (row for row in compared.figures if row.figure == "energy_uj")
    assert (energy.a, energy.b) == (dearest.energy_uj, frame.energy_uj.min())


def test_explain_shares_the_energy_out_among_the_routines(cli):
    found = isosim.explain(changes=False, **CORE)
    assert sum(found.routines_uj.values()) == pytest.approx(found.result.energy_uj, 1e-4)
    assert found.routines_uj.keys() > {report.routine for report in found.routines}
    assert found.routines_uj["(controller and hashing)"] < 0.02 * found.result.energy_uj
    printed = cli("explain", *sets(**CORE), "--no-changes").stdout
    assert "µJ (estimated)" in printed


@pytest.fixture
def measured(tmp_path):
    """Writes the shipped rows of short runs with some columns scaled, and others left out."""

    def write(scaled, left_out=()):
        rows = [*csv.DictReader(TABLE.read_text().splitlines())]
        rows = [row for row in rows if row["workload"] == "chain" and row["prime"][0] == "{"][:4]
        for row in rows:
            row |= {name: factor * float(row[name]) for name, factor in scaled.items()}
        with (path := tmp_path / "mine.csv").open("w", newline="") as file:
            names = [name for name in rows[0] if name not in left_out]
            writer = csv.DictWriter(file, names, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
        return path

    return write


def test_each_price_follows_its_own_part_of_the_measurement(measured):
    def prices(**scaled):
        samples = [found.sample for found in observe(read_implementations(measured(scaled)))]
        return Fitter({}).fit(samples)["energy_uj"].coefficients

    before, after = prices(), prices(flip_flops_uj=2)
    doubled = {name: 2 * before[name] for name in before.keys() & {"flips", "data_pins"}}
    assert after == pytest.approx(before | doubled, rel=1e-3, abs=1e-9)
    assert after["flips"] > 0


def test_calibrate_fits_a_users_totals(measured, monkeypatch, tmp_path):
    monkeypatch.setattr(calibrating, "shipped", list)
    monkeypatch.setattr(calibrating, "samples", lambda machine: [])
    table = measured({"energy_uj": 1.5}, left_out=MEASURED_PARTS)
    isosim.calibrate([table], out=tmp_path / "mine.json")
    mine, ours = isosim.run(**CORE, calibration=str(tmp_path / "mine.json")), isosim.run(**CORE)
    assert 1.3 < mine.energy_uj / ours.energy_uj < 2
    with pytest.raises(isosim.InputError, match="give clock_mhz beside it"):
        isosim.calibrate([measured({}, left_out=["clock_mhz"])])


@pytest.mark.filterwarnings("ignore:limits")
@pytest.mark.parametrize("release", ["version1", "cfabf64"])
def test_a_released_store_opens_with_its_energy_unknown(release, tmp_path):
    shutil.copytree(ROOT / "tests/released" / release / "sweep", tmp_path / "sweep")
    swept = isosim.load_sweep(tmp_path / "sweep")
    assert {(row["energy_uj"], row["energy_time"]) for row in swept.rows} == {(None, None)}
    assert swept.front()
    assert not swept.front(["energy_uj"])


def test_so_does_a_released_calibration_of_the_same_library(tmp_path):
    text = (ROOT / "tests/released/cfabf64/calibration.json").read_text()
    families = (resolve({"device": name}).device.family for name in ("osu018", "sg13g2"))
    (path := tmp_path / "old.json").write_text(text.replace(*families))
    result = isosim.run(**CORE, calibration=str(path))
    assert (result.energy_uj, result.area.kge > 0) == (None, True)
