"""Keys that only some points of a space have, and keys that have no effect on a point."""

import json
from pathlib import Path

import pytest

import isosim
from tests.sweep_support import TOY, results, write_config

CHAIN = {"prime": {"e2": 22, "e3": 3, "f": 13}, "workload": "chain"}


def on_front(folder):
    return [row for row in results(folder) if row["pareto"] == "true"]


@pytest.mark.parametrize(
    "space",
    [[{"machine": "carmela"}, {"machine": "systolic"}], {"machine": ["carmela", "systolic"]}],
)
def test_set_applies_to_the_points_that_have_the_key(cli, tmp_path, space):
    config = write_config(tmp_path, space, design=CHAIN)
    assert cli("sweep", config, "--out", "out", "--set", "search_steps=0").exit_code == 0
    assert [row["search_steps"] for row in results("out")] == ["", "0"]
    assert "byte for byte" in cli("sweep", "out/manifest.yaml", "--out", "again").stderr


def test_a_key_that_no_point_has_or_that_the_file_misplaces_is_an_error(cli, tmp_path):
    space = [{"machine": "carmela"}, {"machine": "systolic"}]
    config = write_config(tmp_path, space, design=CHAIN)
    result = cli("sweep", config, "--out", "out", "--set", "ladder_bits=256")
    assert (result.exit_code, "--set: ladder_bits: not a key" in result.stderr) == (2, True)
    config = write_config(tmp_path, space, design=CHAIN | {"multipliers": 2})
    assert "not a key of machine carmela" in cli("sweep", config, "--out", "out").stderr


def test_set_says_when_it_collapses_a_swept_key(cli, tmp_path):
    config = write_config(tmp_path, {"multipliers": [2, 4], "adders": [1]})
    result = cli("sweep", config, "--dry-run", "--set", "multipliers=6", "--set", "adders=2")
    assert result.stderr.count("Warning:") == 1
    assert "multipliers is no longer swept" in result.stderr


def test_a_multiplier_goes_without_the_swept_keys_of_another(cli, tmp_path):
    space = {"multiplier": ["systolic", "pipelined"], "multipliers": [2, 4]}
    cli("sweep", write_config(tmp_path, space, design=CHAIN, objectives=["cycles"]), "--out", "out")
    assert [row["status"] for row in results("out")] == ["ok"] * 3
    (best,) = on_front("out")
    assert int(best["cycles"]) == isosim.run(**CHAIN, multiplier="pipelined").cycles
    assert cli("run", "--set", "multiplier=pipelined", "--set", "multipliers=2").exit_code == 2


@pytest.mark.parametrize(
    ("design", "name", "values"),
    [
        (CHAIN | {"strategy": "balanced"}, "strategy_ratio", [1, 2, 3]),
        (CHAIN | {"scheduler": "greedy"}, "search_steps", [0, 10, 20]),
        (CHAIN | {"scheduler": "search", "search_steps": 10}, "solver_budget", [2, 3]),
        ({"machine": "fourq"}, "ladder_bits", [256, 246]),
    ],
)
def test_a_key_without_effect_is_simulated_once_and_shown_once(cli, tmp_path, design, name, values):
    config = write_config(tmp_path, {name: values}, design=design)
    assert "Simulated 1 points" in cli("sweep", config, "--out", "out").stderr
    assert (len(on_front("out")), len(isosim.pareto("out"))) == (1, 1)
    for row, value in zip(isosim.load_sweep("out").rows, values, strict=True):
        alone = isosim.run(**design, **{name: value})
        assert row["design"] == alone.design
        assert (row["cycles"], row["slices"]) == (alone.cycles, alone.area.slices)
    assert "Simulated 0 points" in cli("sweep", config, "--out", "out").stderr


@pytest.mark.parametrize("strategy", ["ratio", "parallel", "own:choose"])
def test_a_strategy_that_can_read_the_ratio_is_simulated_for_each(cli, tmp_path, strategy):
    config = write_config(tmp_path, {"strategy": [strategy], "strategy_ratio": [1, 3]}, "pass")
    assert "Simulated 2 points" in cli("sweep", config, "--out", "out").stderr


def test_a_dry_run_of_a_large_space_does_not_list_it(cli, tmp_path, monkeypatch):
    from isosim.experiments.config.loading import Config

    listed, design_at = [], Config.design_at

    def counting(config, index):
        listed.append(index)
        assert len(listed) < 5000
        return design_at(config, index)

    monkeypatch.setattr(Config, "design_at", counting)
    space = {"strategy_ratio": {"from": 1, "to": 1000}, "registers": {"from": 201, "to": 300}}
    config = write_config(tmp_path, space, design=TOY | CHAIN)
    forecast = json.loads(cli("sweep", config, "--out", "out", "--dry-run", "--json").stdout)
    assert (forecast["points"], forecast["stored"], forecast["waiting"]) == (100_000, 0, 100_000)
    assert (forecast["seconds"] > 0, Path("out").exists()) == (True, False)


def test_a_dry_run_gives_the_count_before_it_times_a_point(cli, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    # Ctrl-C at the start of the timing shows what the user had been told by then.
    monkeypatch.setattr("isosim.experiments.sweeps.forecasting._sample", interrupt)
    space = {"strategy_ratio": {"from": 1, "to": 1000}, "registers": {"from": 201, "to": 300}}
    config = write_config(tmp_path, space, design=TOY | CHAIN)
    result = cli("sweep", config, "--dry-run")
    assert result.stdout.startswith("100,000 points")
    assert (result.exit_code, "About" in result.stdout) == (130, False)
