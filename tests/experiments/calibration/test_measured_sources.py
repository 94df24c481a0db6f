"""`characterise`, and `calibrate` from what was measured, with stand-ins for the tools."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest

import isosim
from isosim.experiments.calibration import calibrating, characterising, sources
from isosim.experiments.calibration.samples import observe
from isosim.experiments.evaluation import calibration_files
from isosim.experiments.evaluation.calibration_files import load_calibration
from isosim.experiments.results.implementations import read_implementations
from isosim.experiments.results.measurements import KeptMeasurement
from isosim.models import keccak
from isosim.models.technologies.area import Area
from isosim.rtl.flows import vivado
from isosim.rtl.flows.flow import Measurement
from scripts.renew_digests import outdated_rows
from tests.fake_tools import TINY, FakeTools, made_up_fit
from tests.rtl.small_workload import SmallKeys
from tests.support import ROOT, long

CORE = {name: value for name, value in TINY.items() if name != "device"}
DEVICES = ("xc7vx690t", "xc7a100t", "xczu9eg", "lfe5u-85f", "osu018")


@pytest.fixture
def tools(tmp_path, monkeypatch):
    return FakeTools(tmp_path / "tools", monkeypatch)


@pytest.fixture
def ship(monkeypatch):
    """Sets the tables that come with isosim, as the real ones take long to compile."""

    def use(*paths):
        rows = [row for path in paths for row in read_implementations(path)]
        for module in (calibrating, characterising):
            monkeypatch.setattr(module, "shipped", lambda: rows)

    use()
    return use


@pytest.fixture
def no_papers(monkeypatch):
    monkeypatch.setattr(calibrating, "samples", lambda machine: [])


def write_table(path, *rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(CORE | rows[0]))
        writer.writeheader()
        writer.writerows(CORE | {"prime": json.dumps(CORE["prime"])} | row for row in rows)
    return path


def read_table(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def estimates(device, calibration=None):
    result = isosim.run(**CORE, device=device, calibration=calibration and str(calibration))
    return result.area.as_dict(), result.clock_mhz, result.errors, result.basis


@pytest.mark.slow
def test_characterise_measures_a_list_in_order_resumes_and_fits(cli, tools, ship, tmp_path):
    listed = write_table(tmp_path / "cores.csv", *({"multipliers": count} for count in (6, 2, 4)))
    words = "characterise", "--device", "LFE5U-85F", "--out", "fit.json", "--jobs", 1, "--seeds", 2
    tools.plan({2: {"unroutable": True}})
    assert cli(*words, "--designs", listed, "--table", "table.csv").exit_code == 1
    assert tools.routed() == [6, 6, 4, 4]
    rows = read_table("table.csv")
    assert [(row["multipliers"], row["luts"]) for row in rows] == [
        *(("6", "3000"), ("2", ""), ("4", "2000"))
    ]
    assert rows[1]["note"].startswith("failed: this design was not routed")
    assert [rows[0][name] for name in ("basis", "source", "clocks_mhz", "critical_path")] == [
        *("routed", "Yosys 0.0 and nextpnr-0.0", "100.0 101.0", "isosim_sequencer")
    ]
    assert outdated_rows(write_table(tmp_path / "routed.csv", rows[0], rows[2])) == []
    assert int(rows[0]["cycles"]) == isosim.run(**TINY, multipliers=6).cycles

    tools.plan({})
    ship(Path("table.csv"))  # The table is now the list that comes with isosim.
    done = cli(*words, "--table", "again.csv", "--json")
    assert (done.exit_code, tools.routed()) == (0, [2, 2])
    assert list(json.loads(done.stdout)["calibration"]["models"]) == ["systolic on ecp5"]
    assert [row["luts"] for row in read_table("again.csv")] == ["3000", "1000", "2000"]
    fitted = isosim.run(**TINY, multipliers=4, calibration="fit.json")
    assert fitted.area.luts == pytest.approx(2000, rel=0.05)


def test_the_table_is_written_after_each_design(tools, ship, tmp_path):
    listed = write_table(tmp_path / "cores.csv", {"multipliers": 2}, {"multipliers": 4})
    table, seen = tmp_path / "table.csv", []
    isosim.characterise(
        "lfe5u-85f",
        out=tmp_path / "fit.json",
        designs=listed,
        table=table,
        jobs=1,
        notify=lambda _: seen.append([row["luts"] for row in read_table(table)]),
    )
    assert seen == [["1000", ""], ["1000", "2000"]]


def test_a_library_takes_the_cores_of_the_table_of_cells(ship, tmp_path, monkeypatch):
    library = tmp_path / "own.lib"
    library.write_text('library (own) { cell (N) { area: 2; pin (Y) { function: "!(A&B)"; } } }')
    rows = [
        {"device": device, "multipliers": count, "clock_mhz": 100}
        for device, count in (("lfe5u-85f", 2), ("osu018", 4), ("osu018", 6))
    ]
    ship(write_table(tmp_path / "shipped.csv", *rows))
    seen = []

    def stop(_, candidates):
        seen.extend(candidate.config.design() for candidate in candidates)
        raise KeyboardInterrupt

    monkeypatch.setattr(characterising.Campaign, "check", stop)
    with pytest.raises(KeyboardInterrupt):
        isosim.characterise(library, out=tmp_path / "fit.json")
    assert [(design.machine.multipliers, design.device.name) for design in seen] == [
        *((4, "own.lib"), (6, "own.lib"))
    ]


@pytest.mark.parametrize("machine", ["carmela", "fourq"])
def test_a_machine_without_a_table_of_cells_takes_its_routed_cores(machine, tmp_path, monkeypatch):
    seen = []

    def stop(_, candidates):
        seen.extend(candidate.config.design() for candidate in candidates)
        raise KeyboardInterrupt

    monkeypatch.setattr(characterising.Campaign, "check", stop)
    with pytest.raises(KeyboardInterrupt):
        isosim.characterise("osu018", machine=machine, out=tmp_path / "fit.json")
    assert len(seen) >= 4
    assert {(design.common.machine, design.device.name) for design in seen} == {(machine, "osu018")}


@pytest.mark.parametrize(
    ("device", "text", "out", "message"),
    [
        ("xc7a100t", "multipliers\n2\n", "f.json", "Yosys's counts are not Vivado's"),
        ("own.lib", "multipliers\n2\n", "f.json", "own.lib is no Liberty file, and none of"),
        ("lfe5u-85f", "multipliers\n2\n2\n", "f.json", "line 3: this is the design of"),
        ("lfe5u-85f", "multiplers,prime\n2,p434\n", "f.json", "line 2: multiplers"),
        ("lfe5u-85f", "multipliers\n2\n", "cores.csv", "is also an input"),
        ("lfe5u-85f", "multipliers\n2\n", "no/f.json", "cannot be written"),
    ],
)
def test_characterise_refuses_before_any_work(cli, tmp_path, device, text, out, message):
    (tmp_path / "cores.csv").write_text(text)
    done = cli("characterise", "--device", device, "--designs", "cores.csv", "--out", out)
    assert (done.exit_code, message in done.stderr) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["cores.csv"]


@pytest.mark.slow
def test_calibrate_learns_from_a_confirmed_sweep(tools, ship, no_papers, tmp_path, monkeypatch):
    out = tmp_path / "out"
    space = {"device": ["lfe5u-85f", "xczu9eg"], "multipliers": [2, 4]}
    isosim.sweep({"design": CORE, "sweep": space}, out, jobs=1)
    with pytest.raises(isosim.InputError, match="has no measured point; run isosim confirm"):
        isosim.calibrate([out])
    tools.plan({2: {"mhz": 33}, 4: {"mhz": 33}})
    done = isosim.confirm(out, all_points=True)
    isosim.calibrate([out], out=tmp_path / "fit.json")
    # Two designs only scale the built-in fit, whose LUTs grow more slowly than the stand-in's.
    fit = str(tmp_path / "fit.json")
    small, large = (isosim.run(**TINY, multipliers=count, calibration=fit) for count in (2, 4))
    assert 1000 < small.area.luts < large.area.luts < 2000
    assert large.area.luts != isosim.run(**TINY, multipliers=4).area.luts
    # It has longer wires in the larger core, which the stand-in lacks.
    assert large.clock_mhz < 33 < small.clock_mhz
    built_in, scaled = (
        load_calibration(path).models["systolic on ecp5"]["clock_mhz"].coefficients
        for path in (None, fit)
    )
    scale = scaled["wires"] / built_in["wires"]
    assert scaled == pytest.approx({name: scale * ns for name, ns in built_in.items()}, rel=1e-4)

    # Vivado's reports in one export take the place of Yosys's counts in all.
    (out / "confirmed" / done.confirmed[2] / "build" / vivado.TIMING).touch()
    routed = Measurement("routed", "Vivado", Area.of({"luts": 700}), 400)
    run = vivado.VivadoRun("xczu9eg", "ultrascale+", routed)
    monkeypatch.setattr(vivado, "read_reports", lambda *_: run)
    with pytest.warns(UserWarning, match=r"without Vivado's reports are left out \(1\)"):
        rows = sources.read_source(out)
    assert [row.figures["luts"] for row in rows] == [1000, 2000, 700]


def test_only_rows_of_one_method_share_a_fit(ship, no_papers, tmp_path):
    def table(name, luts, **columns):
        row = {"device": "xczu9eg", "multipliers": 2, "luts": luts} | columns
        return write_table(tmp_path / name, row)

    def fitted_luts(*paths):
        isosim.calibrate(paths, out=tmp_path / "fit.json")
        keys = {"device": "xczu9eg", "multipliers": 2, "calibration": str(tmp_path / "fit.json")}
        return isosim.run(**CORE, **keys).area.luts

    by_yosys = {"basis": "synthesised", "source": "Yosys 0.23"}
    ours = ({"multipliers": count, "luts": 500 * count} for count in range(4, 14, 2))
    ship(
        write_table(
            tmp_path / "ours.csv", *(row | by_yosys | {"device": "xczu9eg"} for row in ours)
        )
    )
    yosys, by_vivado = table("yosys.csv", 3000, **by_yosys), table("vivado.csv", 3000)
    assert fitted_luts(by_vivado) == pytest.approx(3000, rel=0.01)
    assert fitted_luts(yosys) < 2500  # Our own smaller figures hold it down.
    with pytest.raises(isosim.InputError, match=r"was synthesised by the open tools, and .*routed"):
        isosim.calibrate([yosys, by_vivado])
    for columns in ({"basis": "Synthesized"}, {"source": "Yosys 0.23"}):
        with pytest.raises(isosim.InputError, match="line 2: the model of the 7 series estimates"):
            isosim.calibrate([table("x.csv", 900, device="xc7a100t", **columns)])
    with pytest.raises(isosim.InputError, match="basis: expected routed or synthesised"):
        isosim.calibrate([table("x.csv", 900, basis="guessed")])


def test_only_an_export_without_a_keccak_unit_is_fitted_without_one(tmp_path, tools):
    def parts(rows):
        (found,) = observe(rows)
        return [part.name for part in found.sample.structure.components]

    isosim.export({"design": {"workload": SmallKeys, "device": "lfe5u-85f"}}, out=tmp_path / "new")
    isosim.route(tmp_path / "new")
    whole = parts(sources.read_source(tmp_path / "new"))
    assert keccak.NAME in whole

    # The first release left hashing to the host.
    record = json.loads((tmp_path / "new/isosim-export.json").read_text())
    record["files"].remove("rtl/isosim_keccak.sv")
    (tmp_path / "new/isosim-export.json").write_text(json.dumps(record))
    isosim.route(tmp_path / "new")
    assert {*whole} - {*parts(sources.read_source(tmp_path / "new"))} == {keccak.NAME}

    # The paper's Carmela always has the unit, and ours only for a workload that hashes.
    measured = KeptMeasurement(1, "", "synthesised", "Yosys", {"luts": 9})
    keys = {"machine": "carmela", "workload": "x25519", "device": "xczu9eg"}
    assert keccak.NAME not in parts([sources.from_measurement("", keys, measured)])


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("refits_ours", [False, long(True)])
def test_calibrating_one_family_changes_no_other(device, refits_ours, request, tmp_path):
    if not refits_ours:
        request.getfixturevalue("ship")
    area = "kge" if device == "osu018" else "luts"
    row = {"device": device, area: 5000, "ffs": 5000, "clock_mhz": 20}
    fit = tmp_path / "fit.json"
    isosim.calibrate([write_table(tmp_path / "own.csv", row)], machine="systolic", out=fit)
    changed = [other for other in DEVICES if estimates(other, fit) != estimates(other)]
    assert changed == [device]


def test_a_calibration_of_the_first_release_leaves_newer_families_built_in(tmp_path, monkeypatch):
    # With a fit for the ECP5 that no release has, so that an unknown figure cannot pass.
    built_in = load_calibration(None)
    ecp5 = load_calibration(str(made_up_fit(tmp_path))).models["systolic on ecp5"]
    models = built_in.models | {"systolic on ecp5": ecp5}
    monkeypatch.setattr(calibration_files, "_built_in", lambda: replace(built_in, models=models))
    released = ROOT / "tests/released/version1/calibration.json"
    assert estimates("lfe5u-85f")[1] is not None
    changed = [device for device in DEVICES if estimates(device, released) != estimates(device)]
    assert changed == ["xc7vx690t", "xc7a100t"]
