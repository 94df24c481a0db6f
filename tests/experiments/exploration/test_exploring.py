"""`explore`, on a job that is small enough to be swept whole."""

import json
import shlex
import sqlite3

import pytest

import isosim
from isosim.experiments.evaluation import evaluating
from isosim.experiments.exploration import steps
from isosim.experiments.results.front import CHOICES
from tests.fake_tools import FakeTools
from tests.support import TOY21, sets

# These leave the arrays' keys, the forwarding and the parallel evaluations to the search.
JOB = {
    **{"workload": "chain", "prime": TOY21, "device": "lfe5u-85f", "multiplier": "systolic"},
    **{"adders": 1, "read_ports": 2, "write_ports": 1, "register_memory": "block"},
    **{"read_latency": 2, "adder_style": "ripple", "inversion_unit": False, "inverter_adders": 1},
    **{"inversion": "short", "formulas": "sike", "queue_depth": 3, "overlap": False},
    **{"radix_bits": 8, "rom_limit_kbit": "none", "search_steps": 500},
}
FREE = {
    "multipliers": [2, 4, 6, 8, 12],
    "multiplier_depth": [1, 2],
    "forwarding": [False, True],
    "parallel_evaluations": [1, 2, 4],
}


@pytest.fixture(scope="module")
def explored(tmp_path_factory):
    folder, shown = tmp_path_factory.mktemp("explored") / "a b", []
    found = isosim.explore(out=folder, jobs=2, progress=lambda *step: shown.append(step), **JOB)
    return folder, found, shown


def titled(found):
    return {title: leader for leader in found.leaders for title in leader.titles}


def test_each_reported_point_is_verified_and_keeps_the_users_keys(explored):
    folder, found, _ = explored
    assert found.sweep.rows == isosim.load_sweep(folder).rows
    assert found.counts["verified"] == len(found.sweep.rows) > 1
    for row in found.sweep.rows:
        assert row["verified"]
        assert all(row["design"].get(name, value) == value for name, value in JOB.items())


def test_the_leaders_are_those_that_export_picks_by_name(explored):
    _, found, _ = explored
    for title, leader in titled(found).items():
        assert leader.row == found.sweep.choose(title)
        assert isosim.run(**JOB, **leader.keys).cycles == leader.row["cycles"]
        assert any("bound by" in sentence for sentence in leader.limits)
    assert titled(found).keys() == {"fastest", "smallest", "best-area-time"}


def test_the_progress_rises_to_its_end(explored):
    done = [done for done, _ in explored[2]]
    assert (done, explored[2][-1]) == (sorted(done), (100, 100))


def test_a_leaders_command_exports_it(explored, cli):
    leader = explored[1].leaders[0]
    printed = cli(*shlex.split(leader.command)[1:], "--json").stdout
    assert json.loads(printed)["cycles"] == leader.row["cycles"]


@pytest.mark.slow
def test_the_leaders_are_as_good_as_those_of_the_whole_space(explored, tmp_path):
    fixed = {"preset": "optimized", "registers": "auto", "zero_words": "drop", **JOB}
    whole = isosim.sweep({"design": fixed, "sweep": FREE}, tmp_path)
    for title in ("fastest", "smallest", "best-area-time"):
        figure = CHOICES[title]
        assert titled(explored[1])[title].row[figure] <= 1.01 * whole.choose(title)[figure]
    assert explored[1].counts["drafted"] < len(whole.rows) / 2


@pytest.mark.slow
def test_it_resumes_to_the_same_results_on_any_number_of_workers(explored, tmp_path, monkeypatch):
    def stop_halfway(done, total):
        if done > total / 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        isosim.explore(out=tmp_path, jobs=1, progress=stop_halfway, **JOB)
    with sqlite3.connect(tmp_path / "sweep.sqlite") as store:
        assert store.execute("UPDATE steps SET json = '[7' WHERE rowid = 1").rowcount == 1
    store.close()
    isosim.explore(out=tmp_path, jobs=1, **JOB)
    assert (tmp_path / "results.csv").read_bytes() == (explored[0] / "results.csv").read_bytes()

    monkeypatch.setattr(steps, "Draft", None)  # Any step that is done again would fail, and warn.
    assert isosim.explore(out=tmp_path, **JOB).leaders[0].limits == explored[1].leaders[0].limits


@pytest.mark.slow
def test_its_manifest_makes_the_same_sweep(explored, cli):
    assert "byte for byte" in cli("sweep", explored[0] / "manifest.yaml", "--out", "again").stderr


@pytest.mark.slow
def test_if_nothing_fits_it_names_the_smallest_as_the_nearest_miss(explored, cli):
    done = cli("explore", *sets(**JOB), "--limit", "LUTS=10", "--out", "out")
    assert done.exit_code == 1
    assert f"The nearest miss is {titled(explored[1])['smallest'].row['id']}" in done.stdout


@pytest.mark.slow
def test_a_limit_on_the_rom_is_met_by_packing_it(explored, tmp_path):
    job = {name: value for name, value in JOB.items() if name != "rom_limit_kbit"}
    unpacked = titled(explored[1])["fastest"].row
    packed = titled(isosim.explore(out=tmp_path, limits={"rom_bits": 30_000}, **job))["fastest"].row
    assert packed["rom_bits"] <= 30_000 < unpacked["rom_bits"]
    assert packed["time_ms"] <= 1.1 * unpacked["time_ms"]


def test_a_figure_that_the_device_lacks_is_refused(cli):
    done = cli("explore", *sets(**JOB), "--objective", "energy_uj", "--jobs", 1, "--out", "out")
    assert (done.exit_code, "energy_uj: no design has this figure" in done.stderr) == (2, True)


@pytest.mark.slow
def test_it_says_which_machine_cannot_compete_and_which_clock_is_assumed(cli):
    job = {"workload": "chain", "prime": TOY21, "machine": "word-serial", "frequency_mhz": 100}
    job |= {"device": {"name": "no-limits", "family": "artix7"}}
    done = cli("explore", *sets(**job), "--jobs", 1, "--out=-x", "--json")
    printed = json.loads(done.stdout)
    assert printed["notes"] == [
        "The machine word-serial is not on the front, as it has no slices here."
    ]
    (leader,) = printed["leaders"]
    assert "at a clock that is assumed" in leader["figures"][0]
    assert cli(*shlex.split(leader["command"])[1:]).exit_code == 0


@pytest.mark.slow
def test_a_design_with_wrong_outputs_never_leads(cli, monkeypatch):
    execute = evaluating.execute
    monkeypatch.setattr(evaluating, "execute", lambda *run: execute(*run)._replace(verified=False))
    done = cli("explore", *sets(**JOB), "--out", "out", "--json")
    assert (done.exit_code, json.loads(done.stdout)["leaders"]) == (1, [])
    assert "differ from the plain evaluation" in done.stderr


@pytest.mark.slow
def test_for_throughput_it_fills_the_limit_with_cores(tmp_path):
    objectives = ["luts", "operations_per_second"]
    found = isosim.explore(out=tmp_path, objectives=objectives, limits={"luts": 9000}, **JOB)
    best = titled(found)["best operations_per_second"].row
    cores = best["design"]["cores"]
    assert best["luts"] <= 9000 < best["luts"] * (cores + 1) / cores
    assert cores > 2
    assert titled(found)["smallest"].row["design"]["cores"] == 1


@pytest.mark.slow
def test_for_energy_it_tries_the_keys_that_no_forecast_sees(tmp_path):
    job = JOB | {"device": "sg13g2", "parallel_evaluations": 1, "multiplier_depth": 1}
    found = isosim.explore(out=tmp_path / "found", objectives="energy_uj", **job)
    fixed = {"preset": "optimized", "registers": "auto", "zero_words": "drop", **job}
    free = {"multipliers": [2, 4, 6], "forwarding": [False, True], "clock_gating": [False, True]}
    least = isosim.sweep({"design": fixed, "sweep": free}, tmp_path / "all").choose("least-energy")
    assert titled(found)["best energy_uj"].row["energy_uj"] <= 1.01 * least["energy_uj"]


@pytest.mark.slow
def test_confirm_goes_by_what_the_router_found(explored, cli, tmp_path, monkeypatch):
    tools, hopeful = FakeTools(tmp_path / "tools", monkeypatch), titled(explored[1])["fastest"]
    tools.plan({hopeful.keys["multipliers"]: {"mhz": 20}})
    done = cli("explore", *sets(**JOB), "--confirm", "--out", "out", "--json")
    assert done.exit_code == 0, done.stderr
    leaders = json.loads(done.stdout)["leaders"]
    (fastest,) = (leader for leader in leaders if "fastest" in leader["titles"])
    assert fastest["keys"]["multipliers"] != hopeful.keys["multipliers"]
    assert all("Routed: " in leader["figures"][1] for leader in leaders)
    assert "calibration-" in fastest["row"]["design"]["calibration"]
    measured = [row for row in isosim.load_sweep("out").rows if "measured" in row]
    assert len(tools.routed()) <= len(measured)  # No design is routed twice, and none is lost.


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--limit", "lut=5"], "did you mean luts"),
        (["--limit", "luts=many"], "limits: expected figures"),
        (["--objective", "speed"], "unknown figure 'speed'"),
        (["--set", "word_bits=99"], "word_bits: expected an integer from 16 to 64"),
        (["--set", "multiplers=2"], "did you mean multipliers"),
        (["--set", "word_bits=32", "--set", "multipliers=4"], "no machine has both"),
        (["--set", "workload=ecdsa", "--set", "prime=p434"], "prime: not a key"),
        (["--set", "device=nothing"], "device: "),
        (["--set", "calibration=gone.json"], "gone.json"),
        (["--set", "calibration=mine.json", "--confirm"], "--confirm makes its own"),
        (["--seeds", "3"], "--confirm"),
        (["--jobs", "1", "--cluster", "tcp://127.0.0.1:1"], "not both"),
        (["space.yaml"], "line 1: sweep: explore chooses the designs itself"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(cli, tmp_path, words, message):
    (tmp_path / "space.yaml").write_text("sweep: {multipliers: [2, 4]}")
    done = cli("explore", *words, "--out", "out")
    assert (done.exit_code, (tmp_path / "out").exists()) == (2, False)
    assert message in done.stderr
