import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from isosim.algorithms.plain import PlainResult
from isosim.experiments.config.loading import load_config
from isosim.experiments.evaluation.calibration_files import calibration_text, load_calibration
from isosim.experiments.evaluation.running import run
from isosim.experiments.results.front import load_sweep
from isosim.experiments.sweeps import points
from isosim.experiments.sweeps.planning import Plan
from isosim.experiments.sweeps.sweeping import sweep
from isosim.strategies.traversal import unfold
from tests.sweep_support import TOY, results, write_config

TEN = {"strategy_ratio": {"from": 1, "to": 10}}


@pytest.fixture(autouse=True)
def _no_figure(monkeypatch):
    """It would take most of each test's time, and has tests of its own."""
    monkeypatch.setattr("isosim.experiments.figures.plotting.draw_view", lambda *_: None)


@pytest.fixture
def simulated(cli):
    """Sweeps into `out`, and returns how many points had to be simulated."""

    def count(config, *words):
        result = cli("sweep", config, "--out", "out", *words)
        return int(result.stderr.partition("Simulated ")[2].split()[0])

    return count


def test_results_csv_keeps_its_contract(cli, tmp_path):
    space = {"multipliers": [4, 3, 2, 6], "registers": [256, 8]}
    result = cli("sweep", write_config(tmp_path, space, limits={"dsps": 12}), "--out", "out")
    assert (result.exit_code, "2 ok, 6 infeasible, 0 failed" in result.stdout) == (0, True)
    rows, alone = results("out"), run(multipliers=4, **TOY)
    assert list(rows[0]) == [
        *("id", *alone.design, "status", "reason", "cycles", "clock_mhz", "time_ms"),
        *("luts", "ffs", "slices", "dsps", "brams", "extrapolated", "verified", "pareto"),
        *("operations_per_second", "latency_ms", "registers_used", "rom_bits", "ram_bits"),
    ]
    assert [
        (row["multipliers"], row["status"], row["reason"].partition(":")[0], row["pareto"])
        for row in rows
    ] == [
        ("4", "ok", "", "true"),
        ("4", "infeasible", "registers", "false"),
        ("3", "infeasible", "multipliers", "false"),
        ("3", "infeasible", "multipliers", "false"),
        ("2", "ok", "", "true"),
        ("2", "infeasible", "registers", "false"),
        ("6", "infeasible", "dsps", "false"),
        ("6", "infeasible", "registers", "false"),
    ]
    figures = {"cycles": alone.cycles, "time_ms": alone.time_ms, **alone.area.as_dict()}
    assert {name: float(rows[0][name]) for name in figures} == figures
    assert (rows[0]["verified"], rows[1]["verified"], rows[1]["cycles"]) == ("true", "false", "")


def test_a_point_that_overflows_its_device_names_the_resource(tmp_path):
    swept = sweep(
        {"design": TOY | {"device": {"dsps": 6}}, "sweep": {"multipliers": [2, 4]}}, tmp_path
    )
    assert [row["reason"] for row in swept.rows] == ["", "dsps: needs 12, and the device has 6"]


def test_results_do_not_depend_on_the_number_of_workers(tmp_path):
    config = write_config(tmp_path, {"strategy_ratio": [1, 2, 3, 4, 5], "multipliers": [2, 3, 4]})
    for jobs in (1, 4):
        sweep(config, tmp_path / str(jobs), jobs=jobs)
    assert (tmp_path / "1/results.csv").read_bytes() == (tmp_path / "4/results.csv").read_bytes()


def test_points_with_the_same_hardware_are_neighbours():
    space = {"strategy_ratio": [1, 2, 3], "multipliers": [2, 4]}
    tasks = Plan(load_config({"design": TOY, "sweep": space})).tasks(range(6))
    assert [task.position for task in tasks] == [0, 2, 4, 1, 3, 5]


def test_only_new_points_are_simulated(simulated, tmp_path):
    overlapping = [{"multipliers": [2, 4]}, {"multipliers": [4, 2]}]
    assert simulated(write_config(tmp_path, overlapping)) == len(results("out")) == 2
    assert simulated(write_config(tmp_path, {"multipliers": [6, 2, 4]})) == 1
    assert [row["multipliers"] for row in results("out")] == ["6", "2", "4"]
    assert simulated(write_config(tmp_path, {"multipliers": [6]}, limits={"dsps": 1})) == 0
    assert [row["status"] for row in results("out")] == ["infeasible"]


def test_a_new_seed_calibration_or_model_simulates_again(simulated, tmp_path, monkeypatch):
    calibration = json.loads(calibration_text(load_calibration(None)))
    (tmp_path / "fit.json").write_text(json.dumps(calibration))
    config = write_config(tmp_path, {}, design=TOY | {"calibration": "fit.json"})
    assert [simulated(config), simulated(config), simulated(config, "--seed", 1)] == [1, 0, 1]
    before = int(results("out")[0]["slices"])
    fit = calibration["models"]["systolic"]["slices"]
    fit["coefficients"] = {name: 2 * value for name, value in fit["coefficients"].items()}
    (tmp_path / "fit.json").write_text(json.dumps(calibration))
    assert simulated(config) == 1
    assert int(results("out")[0]["slices"]) == pytest.approx(2 * before, rel=0.03)
    monkeypatch.setattr(points, "model_version", lambda: "another")
    assert simulated(config) == 1


def test_an_edited_plug_in_simulates_its_own_points_again(simulated, tmp_path):
    space = {"strategy": ["balanced", "own:choose"]}
    assert simulated(write_config(tmp_path, space, "pass")) == 2
    assert len({row["cycles"] for row in results("out")}) == 1
    assert simulated(write_config(tmp_path, space, "return (1,) * (problem.length - 1)")) == 1
    assert len({row["cycles"] for row in results("out")}) == 2


def test_a_python_function_can_be_swept(tmp_path):
    def halves(problem):
        return unfold(problem.length, lambda size, _: size // 2)

    own, built_in = sweep(
        {"design": TOY, "sweep": {"strategy": [halves, "balanced"]}}, tmp_path
    ).rows
    assert own["cycles"] == built_in["cycles"] > 0
    assert own["design"]["strategy"] in (tmp_path / "manifest.yaml").read_text()


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("raise ValueError('no luck')", "no luck"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "the worker died on this point, of signal 9"),
        ("os._exit(3)", "the worker died on this point, with exit status 3"),
    ],
)
def test_three_of_ten_points_fail_and_the_rest_go_on(cli, simulated, tmp_path, fault, reason):
    config = write_config(tmp_path, TEN, f"if problem.ratio in (1, 2, 7): {fault}")
    result = cli("sweep", config, "--out", "out", "--jobs", 2)
    assert (result.exit_code, "3 of 10 points failed" in result.stderr) == (1, True)
    failed = [row for row in results("out") if row["status"] == "failed"]
    assert [(row["strategy_ratio"], reason in row["reason"]) for row in failed] == [
        *(("1.0", True), ("2.0", True), ("7.0", True))
    ]
    assert sum(row["verified"] == "true" for row in results("out")) == 7
    assert simulated(config) == 3


def test_a_dying_worker_loses_none_of_the_points_sent_ahead(tmp_path):
    space = {"strategy_ratio": {"from": 1, "to": 24}}
    config = write_config(tmp_path, space, "if problem.ratio == 3: os._exit(1)")
    statuses = [row["status"] for row in sweep(config, tmp_path / "out", jobs=1).rows]
    assert statuses == ["ok", "ok", "failed", *["ok"] * 21]


def test_wrong_outputs_are_a_failure(tmp_path, monkeypatch):
    wrong = PlainResult(outputs={}, notes=())
    monkeypatch.setattr("isosim.experiments.evaluation.sampling._plain_result", lambda *_: wrong)
    swept = sweep({"design": TOY}, tmp_path)
    assert (swept.rows[0]["status"], swept.front()) == ("failed", [])


def test_a_dry_run_counts_and_writes_nothing(cli, simulated, tmp_path):
    config = write_config(tmp_path, TEN, "time.sleep(0.01)")
    fresh = json.loads(cli("sweep", config, "--out", "out", "--dry-run", "--json").stdout)
    assert (fresh["points"], fresh["waiting"], fresh["seconds"] > 0) == (10, 10, True)
    assert not Path("out").exists()
    simulated(config, "--set", "strategy_ratio=4")
    assert "1 in the store, 9 to" in cli("sweep", config, "--out", "out", "--dry-run").stdout


def test_a_manifest_makes_the_same_numbers_again(cli, tmp_path):
    (tmp_path / "first").mkdir()
    space = [{"multipliers": [4, 2], "strategy_ratio": {"from": 0.1, "to": 0.3, "step": 0.1}}, {}]
    config = write_config(tmp_path / "first", space, "pass", TOY | {"multipliers": 6})
    cli("sweep", config, "--out", "first/out", "--seed", 5, "--set", "adder_bits=16")
    shutil.move("first", "moved")
    assert "byte for byte" in cli("sweep", "moved/out/manifest.yaml", "--out", "again").stderr
    assert results("again") == results("moved/out")
    assert (load_sweep("again").settings.seed, len(results("again"))) == (5, 7)
    write_config(tmp_path / "moved", {}, "return (1,) * (problem.length - 1)")
    warning = "differs from the manifest's; so do its plugins"
    assert warning in cli("sweep", "moved/out/manifest.yaml", "--out", "again").stderr


def test_files_that_no_sweep_wrote_are_left_alone(cli, tmp_path):
    (tmp_path / "results.csv").write_text("mine")
    result = cli("sweep", write_config(tmp_path, {}), "--out", ".")
    assert (result.exit_code, (tmp_path / "results.csv").read_text()) == (2, "mine")


def test_a_store_that_cannot_be_read_is_refused_and_kept(cli, simulated, tmp_path):
    config, store = write_config(tmp_path, {}), tmp_path / "out/sweep.sqlite"
    assert "holds no sweep" in cli("pareto", "out").stderr
    simulated(config)
    with closing(sqlite3.connect(store)) as database:
        database.execute("PRAGMA user_version = 99")
    for content, cause in ((store.read_bytes(), "format version 99"), (b"x" * 500, "damaged")):
        store.write_bytes(content)
        for result in (cli("pareto", "out"), cli("sweep", config, "--out", "out")):
            assert (result.exit_code, cause in result.stderr) == (2, True)
        assert store.read_bytes() == content
