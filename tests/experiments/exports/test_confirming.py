"""`confirm`, with stand-ins for the tools, on a sweep whose estimates come from a made-up fit."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

import isosim
from isosim.experiments.exports import campaign, exporting
from tests.fake_tools import TINY, FakeTools, made_up_fit, matching_cosim
from tests.support import ROOT
from tests.sweep_support import results, wait_until

SPACE = {"multipliers": [2, 4, 6]}


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("swept")
    design = TINY | {"calibration": str(made_up_fit(folder))}
    config = {"design": design, "sweep": SPACE}
    assert len(isosim.sweep(config, folder / "out", jobs=1).front()) == 3
    return folder / "out"


@pytest.fixture
def out(swept, tmp_path):
    return shutil.copytree(swept, tmp_path / "a sweep")


@pytest.fixture
def tools(tmp_path, monkeypatch):
    return FakeTools(tmp_path / "tools", monkeypatch)


@pytest.fixture
def no_outputs(monkeypatch):
    """Drawing takes longer than the rest of a test."""
    monkeypatch.setattr("isosim.experiments.exports.confirming.write_outputs", lambda *_: None)


def ids(out):
    return {row["design"]["multipliers"]: row["id"] for row in isosim.load_sweep(out).rows}


def measured(out, figure="luts"):
    rows = isosim.load_sweep(out).rows
    return {
        row["design"]["multipliers"]: row["measured"][figure] for row in rows if "measured" in row
    }


def test_measurements_stand_beside_the_estimates_and_are_made_once(cli, out, tools):
    before, id_of = results(out), ids(out)
    tools.plan({4: {"luts": 3100, "mhz": 80}})
    done = cli("confirm", out, "--seeds", 3, "--jobs", 2)
    assert done.exit_code == 0
    assert f"When routed, {id_of[4]} is dominated by {id_of[2]}." in done.stdout
    assert sorted(tools.routed()) == [2, 2, 2, 4, 4, 4, 6, 6, 6]
    after = results(out)
    for old, new in zip(before, after, strict=True):
        assert list(new.items())[: len(old)] == list(old.items())
    row = after[1]
    assert [row[f"measured_{name}"] for name in ("basis", "tool", "luts", "pareto")] == [
        *("routed", "Yosys 0.0 and nextpnr-0.0", "3100", "false")
    ]
    assert (row["measured_clock_mhz"], row["measured_clocks_mhz"]) == ("81", "80.0 81.0 82.0")
    assert float(row["measured_time_ms"]) == pytest.approx(int(row["cycles"]) / 81e3, rel=1e-4)
    assert row["measured_critical_path"] == "isosim_sequencer"
    assert "is dominated by" in (out / "report.html").read_text("utf-8")
    assert not (out / "confirmed" / id_of[4] / "build/netlist.json").exists()

    report = json.loads(cli("confirm", out, "--json").stdout)
    assert (report["confirmed"], report["failures"]) == (list(id_of.values()), {})
    assert tools.routed() == []
    again = cli("sweep", out / "manifest.yaml", "--out", out)
    assert "is the same as the manifest's" in again.stderr
    assert results(out) == after


def test_an_edited_export_is_kept_and_its_place_is_named(cli, out, tools, no_outputs):
    isosim.confirm(out, points="smallest")
    export = out / "confirmed" / ids(out)[2]
    (export / "rtl/isogeny_core.sv").write_text("// Mine.")
    assert f"are kept in {export}/edited/1" in cli("confirm", out, "--point", "smallest").stderr
    assert (export / "edited/1/rtl/isogeny_core.sv").read_text() == "// Mine."
    assert tools.routed() == [2]


def test_more_seeds_route_again_and_fewer_do_not(out, tools, no_outputs):
    for seeds, runs in ((1, 1), (2, 2), (1, 0)):
        isosim.confirm(out, points="smallest", seeds=seeds)
        assert tools.routed() == [2] * runs
    assert measured(out, "clocks_mhz") == {2: [100, 101]}


def test_export_says_that_measurement_prefers_another_design(out, tools, no_outputs, tmp_path):
    id_of = ids(out)
    tools.plan({2: {"luts": 9000}})
    isosim.confirm(out, points=[id_of[2], id_of[4]])
    (note,) = isosim.export(out, point="smallest", out=tmp_path / "core").notes
    assert f"The estimates chose {id_of[2]}. Of the routed designs, {id_of[4]} is the best" in note
    assert "its luts is 2,000, and this one's is 9,000" in note
    assert isosim.export(out, point=id_of[2], out=tmp_path / "core").notes == []


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"unroutable": True}, "this design was not routed"),
        ({"luts": 90_000}, "too large. luts: needs 90,000"),
        ({"latch": True}, "Yosys inferred 1 latches"),
    ],
)
def test_a_failure_costs_one_design_and_is_tried_again(cli, out, tools, no_outputs, fault, message):
    tools.plan({4: fault})
    done = cli("confirm", out)
    assert done.exit_code == 1
    assert "1 of 3 designs were not measured" in done.stderr
    assert f"{ids(out)[4]}: " in done.stderr
    assert message in done.stderr
    assert list(measured(out)) == [2, 6]
    tools.routed(), tools.plan({})
    assert cli("confirm", out).exit_code == 0
    assert tools.routed() == [4]


def test_a_time_out_stops_every_tool_and_keeps_the_earlier_result(out, tools, no_outputs):
    isosim.confirm(out, points="smallest")
    tools.plan({2: {"hang": True}})
    (reason,) = isosim.confirm(out, points="smallest", seeds=2, timeout=2).failures.values()
    assert "at the limit of 2 s; give a longer --timeout" in reason
    wait_until(lambda: not tools.hanging())
    assert measured(out) == {2: 1000}


def test_verilog_that_differs_from_the_simulator_is_not_measured(
    out, tools, no_outputs, monkeypatch
):
    wrong = replace(matching_cosim(out), match=False, difference="cycle 7")
    monkeypatch.setattr(campaign, "cosim", lambda _: wrong)
    (reason,) = isosim.confirm(out, points="fastest").failures.values()
    assert reason == "its Verilog does not match the simulator: cycle 7"
    assert (tools.routed(), measured(out)) == ([], {})


def test_a_job_that_dies_is_a_failure(out, tools, no_outputs, monkeypatch):
    monkeypatch.setattr(campaign, "cosim", lambda _: os.kill(os.getpid(), signal.SIGKILL))
    (reason,) = isosim.confirm(out, points="fastest").failures.values()
    assert "the worker died while co-simulating" in reason


def test_a_missing_tool_stops_before_any_work(cli, out, tools, monkeypatch):
    monkeypatch.setenv("PATH", str(tools.folder))
    done = cli("confirm", out)
    assert (done.exit_code, done.stderr) == (
        1,
        "Error: make is not installed, or not on the PATH\n",
    )
    assert not (out / "confirmed").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--point", "d0"], "give an id of this sweep"),
        (["--point", "fastest", "--all"], "not both"),
        (["--seeds", 0], "seeds: expected"),
        (["--x", "kge"], "no feasible point has an estimate of kge and time_ms"),
    ],
)
def test_bad_options_are_refused(cli, out, tools, words, message):
    done = cli("confirm", out, *words)
    assert (done.exit_code, message in done.stderr) == (2, True)


@pytest.mark.slow
def test_a_measurement_is_void_once_the_verilog_differs(out, tools, no_outputs, monkeypatch):
    isosim.confirm(out, points="smallest")
    package_files = exporting.package_files

    def other_verilog(*arguments, **options):
        files = package_files(*arguments, **options)
        return files | {"rtl/isogeny_core.sv": files["rtl/isogeny_core.sv"] + "// Changed.\n"}

    monkeypatch.setattr(exporting, "package_files", other_verilog)
    tools.plan({2: {"unroutable": True}})
    assert isosim.confirm(out, points="smallest").failures
    assert measured(out) == {}
    tools.plan({2: {"luts": 1234}})
    isosim.confirm(out, points="smallest")
    assert measured(out) == {2: 1234}


@pytest.mark.slow
def test_a_point_that_is_simulated_anew_is_confirmed_anew_without_the_tools(
    out, tools, no_outputs, tmp_path
):
    isosim.confirm(out, all_points=True)
    with closing(sqlite3.connect(out / "sweep.sqlite")) as store, store:
        store.execute("UPDATE outcomes SET json = '{' WHERE json LIKE '%\"multipliers\": 4%'")
    isosim.sweep(out / "manifest.yaml", out, jobs=1)
    assert list(measured(out)) == [2, 6]
    # Another calibration gives other ids, and the same Verilog.
    fit = str(made_up_fit(tmp_path))
    isosim.sweep(out / "manifest.yaml", out, jobs=1, overrides={"calibration": fit})
    assert measured(out) == {}
    tools.routed()
    isosim.confirm(out)
    assert (list(measured(out)), tools.routed()) == ([2, 4, 6], [])


def test_a_store_of_the_first_release_is_confirmed_by_synthesis(cli, tools, tmp_path):
    stored = shutil.copytree(ROOT / "tests/released/version1", tmp_path / "stored")
    then = json.loads((stored / "rows.json").read_bytes())
    core = then[0]["id"]
    processor = next(row["id"] for row in then if row["design"]["machine"] == "cortex-m4")
    done = cli("confirm", stored / "sweep", "--point", core, "--point", processor)
    assert f"{processor}: this cortex-m4 design has no Verilog to measure" in done.stderr
    assert "Yosys's counts are not Vivado's" in done.stdout
    assert "gives no slices or time_ms, so it cannot confirm the front" in done.stdout
    with pytest.warns(UserWarning, match="dsps is unknown"):
        now = isosim.load_sweep(stored / "sweep").rows
    assert [{name: new[name] for name in old} for old, new in zip(then, now, strict=True)] == then
    assert (now[0]["measured"]["basis"], now[0]["measured"]["time_ms"]) == ("synthesised", None)
    refused = cli("calibrate", stored / "sweep")
    assert (refused.exit_code, "Yosys's counts are not Vivado's" in refused.stderr) == (2, True)


_WITHOUT_VERILATOR = """
import signal
from isosim.cli import main
from isosim.experiments.exports import campaign
from tests.fake_tools import matching_cosim

signal.signal(signal.SIGINT, signal.default_int_handler)
campaign.cosim = matching_cosim
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_leaves_no_tool_running_and_resumes(cli, out, tools, no_outputs, stop):
    tools.plan({4: {"hang": True}})
    command = [sys.executable, "-c", _WITHOUT_VERILATOR, "confirm", out, "--jobs", "1"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: len(tools.hanging()) == 2 or process.poll() is not None)
            assert "is busy" in cli("confirm", out).stderr
        finally:
            process.send_signal(stop)
        printed = process.communicate()[1]
    assert process.returncode == {signal.SIGKILL: -9, signal.SIGINT: 130}[stop]
    assert ("The finished designs are kept" in printed) == (stop == signal.SIGINT)
    wait_until(lambda: not tools.hanging())
    assert (tools.routed(), measured(out)) == ([2], {2: 1000})
    tools.plan({})
    assert isosim.confirm(out, jobs=1).failures == {}
    assert tools.routed() == [4, 6]


@pytest.mark.long
def test_the_real_tools_confirm_a_tiny_core(out):
    done = isosim.confirm(out, points="smallest")
    assert done.failures == {}
    row = done.sweep.choose("smallest")
    assert (row["measured"]["basis"], row["measured"]["dsps"]) == ("routed", row["dsps"])
    assert row["measured"]["critical_path"]["modules"]
