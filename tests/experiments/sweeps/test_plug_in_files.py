"""A sweep notices that a file has changed which a plug-in reads when it is called."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import isosim
from isosim.registry import fingerprints
from tests.support import TOY21

OWN = """
import functools, json, pathlib
import numpy
import isosim

def table():
    try:
        return json.loads(pathlib.Path(__file__).with_name("table.json").read_text())
    except FileNotFoundError:
        return {}

def multiplier(modulus, radix_bits):
    if radix_bits > table().get("widest", 64):
        raise isosim.InfeasibleError("radix_bits: too wide")
    figures = {"latency": 9, "interval": 2, "luts": 100, "ffs": 90, "dsps": 4, "clock_mhz": 99}
    return isosim.MultiplierFigures(**figures | table().get(str(radix_bits), {}))

@functools.cache
def share():
    return int(numpy.loadtxt("work/share.txt"))

def strategy(problem):
    return isosim.unfold(problem.length, lambda size, _: max(1, size // share()))
"""
MULTIPLIER = {"multiplier": "own:multiplier"}


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("isosim.experiments.figures.plotting.draw_view", lambda *_: None)
    monkeypatch.chdir(tmp_path)
    Path("work").mkdir()
    Path("work/own.py").write_text(OWN)
    Path("work/table.json").write_text("{}")
    Path("work/share.txt").write_text("2")


def config(keys, folder="work", radix_bits=(8, 12, 16), **settings):
    design = {"workload": "chain", "prime": TOY21, "multipliers": 2, **keys}
    return {"design": design, "sweep": {"radix_bits": [*radix_bits]}, "folder": folder, **settings}


def swept(space, out="work/out", jobs=1, **options):
    """The rows, and how many of them were simulated."""
    said = []
    rows = isosim.sweep(space, out, jobs=jobs, notify=said.append, **options).rows
    return rows, int(said[-1].split()[1])


@pytest.mark.parametrize(
    ("keys", "file", "text"),
    [
        (MULTIPLIER, "table.json", {"12": {"latency": 30}}),
        (MULTIPLIER, "table.json", {"16": {"luts": 7000}}),
        (MULTIPLIER, "table.json", {"widest": 12}),
        ({"strategy": "own:strategy"}, "share.txt", 9),
    ],
)
def test_a_changed_file_leaves_no_old_number(keys, file, text):
    before, _ = swept(config(keys))
    assert swept(config(keys)) == (before, 0)
    original = Path("work", file).read_text()
    Path("work", file).write_text(json.dumps(text))
    assert isosim.dry_run(config(keys), "work/out").stored == 0
    assert swept(config(keys))[0] == swept(config(keys), "fresh")[0] != before
    Path("work", file).write_text(original)
    assert swept(config(keys))[0] == before


def test_the_file_of_an_installed_plug_in_counts_too(monkeypatch):
    Path("site").mkdir()
    Path("site/installed.py").write_text(OWN)
    monkeypatch.syspath_prepend("site")
    libraries = *fingerprints._LIBRARY_FOLDERS, str(Path("site").resolve())
    monkeypatch.setattr(fingerprints, "_LIBRARY_FOLDERS", libraries)
    space = config({"strategy": "installed:strategy"})
    before, _ = swept(space)
    Path("work/share.txt").write_text("9")
    assert swept(space)[0][0]["cycles"] != before[0]["cycles"]


def test_a_file_that_was_missing_counts_too():
    Path("work/table.json").unlink()
    before, _ = swept(config(MULTIPLIER))
    Path("work/table.json").write_text('{"8": {"latency": 30}}')
    assert swept(config(MULTIPLIER))[0][0]["cycles"] > before[0]["cycles"]


def test_a_point_that_returns_to_the_space_is_not_old():
    before, _ = swept(config(MULTIPLIER))
    Path("work/table.json").write_text('{"16": {"latency": 30}}')
    swept(config(MULTIPLIER, radix_bits=[8]))
    rows, simulated = swept(config(MULTIPLIER))
    assert (rows[2]["cycles"] > before[2]["cycles"], simulated) == (True, 2)


def test_a_copied_folder_goes_by_its_own_files():
    swept(config(MULTIPLIER))
    shutil.copytree("work", "copy")
    assert swept(config(MULTIPLIER, "copy"), "copy/out")[1] == 0
    Path("copy/table.json").write_text('{"8": {"latency": 30}}')
    assert swept(config(MULTIPLIER, "copy"), "copy/out")[1] == 3


def test_a_stopped_sweep_shows_no_old_point():
    def stop(done, total):
        raise KeyboardInterrupt

    swept(config(MULTIPLIER))
    Path("work/table.json").write_text('{"8": {"latency": 30}}')
    with pytest.raises(KeyboardInterrupt):
        swept(config(MULTIPLIER), progress=stop)
    with pytest.warns(UserWarning, match="3 points of this sweep are not simulated"):
        assert isosim.load_sweep("work/out").rows == []


def test_points_without_a_plug_in_are_kept():
    space = config({}, radix_bits=[8])
    space["sweep"]["multiplier"] = ["own:multiplier", "systolic"]
    swept(space)
    Path("work/table.json").write_text('{"8": {"latency": 30}}')
    assert swept(space)[1] == 1


@pytest.mark.slow
def test_a_cluster_that_outlives_the_change_notices_it():
    from distributed import LocalCluster

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, **loopback) as cluster:
        before, _ = swept(config(MULTIPLIER), jobs=None, cluster=cluster)
        assert swept(config(MULTIPLIER), jobs=None, cluster=cluster)[1] == 0
        Path("work/table.json").write_text('{"16": {"latency": 30}}')
        rows, _ = swept(config(MULTIPLIER), jobs=None, cluster=cluster)
        assert rows[2]["cycles"] > before[2]["cycles"]


def test_a_change_that_opens_no_file_is_noticed_too(monkeypatch):
    Path("work/own.py").write_text(
        OWN.replace('"latency": 9', '"latency": int(os.environ["LATENCY"])') + "import os\n"
    )
    found = []
    for latency in ("9", "9", "30"):
        monkeypatch.setenv("LATENCY", latency)
        found.append(swept(config(MULTIPLIER)))
    assert [simulated for _, simulated in found] == [3, 0, 3]
    fresh, _ = swept(config(MULTIPLIER), "work/fresh")
    assert [row["cycles"] for row in found[2][0]] == [row["cycles"] for row in fresh]


@pytest.mark.slow
def test_a_traceback_of_the_users_own_keeps_its_source_line():
    keys = config(MULTIPLIER)["design"]
    Path("work/script.py").write_text(f"import isosim\nisosim.run(**{keys})\n{{}}['last line']\n")
    done = subprocess.run([sys.executable, "script.py"], cwd="work", capture_output=True, text=True)
    assert "{}['last line']" in done.stderr
