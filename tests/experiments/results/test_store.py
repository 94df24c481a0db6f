"""Folders whose sweep is unfinished or damaged, and outputs that would overwrite a sweep."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import isosim
from tests.sweep_support import TOY, results, write_config

CHAIN = TOY | {"workload": "chain"}
PAIR = {"design": CHAIN, "sweep": {"multipliers": [2, 4]}}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    isosim.sweep(write_config(folder, PAIR["sweep"], design=CHAIN), folder / "out", jobs=1)
    return folder


@pytest.fixture
def out(finished, tmp_path):
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    return tmp_path / "out"


def execute(folder, statement, *values):
    with closing(sqlite3.connect(folder / "sweep.sqlite")) as store, store:
        store.execute(statement, values)


def stop_after(count, config, folder):
    def progress(done, _total):
        if done >= count:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        isosim.sweep(config, folder, jobs=1, progress=progress)


@pytest.fixture
def stopped(out):
    """A second, larger sweep into the folder, stopped before its first new point."""
    stop_after(2, PAIR | {"sweep": {"multipliers": [2, 4, 6, 8]}}, out)
    return out


def test_each_function_warns_of_an_unfinished_sweep(stopped, tmp_path):
    with pytest.warns(UserWarning, match="2 points of this sweep are not simulated") as caught:
        swept = isosim.load_sweep(stopped)
    assert caught[0].filename == __file__
    for read in (
        lambda: isosim.pareto(stopped),
        lambda: isosim.pareto_table(swept),
        lambda: isosim.plot(swept),
        lambda: isosim.export(stopped, out=tmp_path / "x", point="fastest", image_only=True),
        lambda: swept.choose("fastest"),
        swept.frame,
        swept.front,
    ):
        with pytest.warns(UserWarning, match="unfinished"):
            read()


def test_each_output_of_an_unfinished_sweep_is_marked(cli, stopped):
    tables = [("pareto", f"f.{suffix}") for suffix in ("csv", "md", "tex")]
    for command, name in (*tables, ("plot", "f.svg")):
        assert cli(command, stopped, "--out", name).stderr.count("Warning: 2 points") == 1
        assert "unfinished" in Path(name).read_text("utf-8")
    latex = cli("pareto", stopped, "--format", "latex").stdout.splitlines()
    assert any("unfinished" in line for line in latex if not line.startswith("%"))
    assert "unfinished" in cli("pareto", stopped).stdout
    as_json = cli("pareto", stopped, "--json")
    assert (len(json.loads(as_json.stdout)), "unfinished" in as_json.stderr) == (2, True)


def test_exporting_the_fastest_of_an_unfinished_sweep_warns_once(cli, stopped):
    result = cli("export", stopped, "--point", "fastest", "--image-only", "--out", "image")
    assert (result.exit_code, result.stderr.count("Warning: 2 points")) == (0, 1)


def test_older_outputs_do_not_pass_for_those_of_a_stopped_sweep(cli, finished, stopped):
    assert not (stopped / "results.csv").exists()
    older = (finished / "out/results.csv").read_bytes()
    assert (stopped / "results.csv.outdated").read_bytes() == older
    assert "Warning" not in cli("sweep", "space.yaml", "--out", stopped).stderr
    assert ((stopped / "results.csv").read_bytes(), list(stopped.glob("*.outdated"))) == (older, [])


def test_a_search_that_stops_between_generations_is_unfinished(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("isosim.experiments.sweeps.sweeping._PROGRESS_SECONDS", 0)
    space = {"registers": {"from": 100, "to": 9000}}
    config = {"design": CHAIN, "sweep": space, "search": {"budget": 10}}
    stop_after(8, config, tmp_path)
    assert "Warning: 2 points of this sweep are not" in cli("pareto", tmp_path).stderr
    assert isosim.sweep(config, tmp_path, jobs=1).unfinished == 0


def test_a_limit_that_cannot_be_checked_is_not_met(cli, out, tmp_path):
    config = write_config(tmp_path, PAIR["sweep"], design=CHAIN, limits={"kge": 0.001})
    result = cli("sweep", config, "--out", out, "--json")
    assert (json.loads(result.stdout), "Warning: limits: kge" in result.stderr) == ([], True)
    verdicts = [(row["status"], "cannot be checked" in row["reason"]) for row in results(out)]
    assert verdicts == [("infeasible", True)] * 2


@pytest.mark.parametrize(
    "words",
    [
        ["pareto", "--out", "out/results.csv"],
        ["pareto", "--out", "link.csv"],
        ["pareto", "--format", "csv", "--out", "out/../out/sweep.sqlite"],
        ["pareto", "--format", "markdown", "--out", "out/manifest.yaml"],
        ["plot", "--out", "out/pareto.png"],
    ],
)
def test_a_sweeps_own_files_are_not_overwritten(cli, out, words):
    Path("link.csv").symlink_to(out / "results.csv")
    before = {path: path.read_bytes() for path in out.iterdir()}
    result = cli(*words, out)
    assert (result.exit_code, "own files" in result.stderr) == (2, True)
    assert {path: path.read_bytes() for path in out.iterdir()} == before
    assert cli("pareto", out, "--out", "results.csv").exit_code == 0


@pytest.mark.parametrize(
    "damage",
    [
        "json = 'x' || json",
        "json = CAST(x'ff' AS TEXT)",
        "json = '[1]'",
        "json = replace(json, 'cycles', 'cyclez')",
        "json = replace(json, 'systolic', 'systolix')",
        "details = substr(details, 2)",
        "details = CAST(x'ff' AS TEXT)",
        "details = json_set(details, '$.components', 3)",
    ],
)
def test_a_damaged_point_is_reported_and_simulated_again(cli, out, damage):
    before = results(out)
    execute(out, f"UPDATE outcomes SET {damage} WHERE rowid = 1")
    result = cli("pareto", out)
    assert (result.exit_code, "damaged" in result.stderr) == (0, True)
    assert "Simulated 1 points" in cli("sweep", "space.yaml", "--out", out).stderr
    assert results(out) == before


@pytest.mark.parametrize("damage", [b"{", b"\xff", b"[]", b"{}"])
def test_damaged_settings_are_reported_and_written_again(cli, out, damage):
    execute(out, "UPDATE settings SET json = CAST(? AS TEXT)", damage)
    result = cli("pareto", out)
    assert (result.exit_code, "settings are damaged" in result.stderr) == (2, True)
    assert "Simulated 0 points" in cli("sweep", "space.yaml", "--out", out).stderr


def test_a_file_system_without_locks_gets_advice(cli, out, monkeypatch):
    def connect(*_, **__):
        error = sqlite3.OperationalError("locking protocol")
        error.sqlite_errorcode = sqlite3.SQLITE_PROTOCOL
        raise error

    monkeypatch.setattr(sqlite3, "connect", connect)
    for words in (["pareto", out], ["sweep", "space.yaml", "--out", out]):
        assert "local disk" in cli(*words).stderr
