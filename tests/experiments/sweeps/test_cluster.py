"""On a Dask cluster of this machine's loopback interface, started here."""

import os
import signal
import socket

import dask
import pytest
from distributed import LocalCluster

from isosim.errors import ToolError
from isosim.experiments.exploration.exploring import explore
from isosim.experiments.sweeps import cluster as cluster_module
from isosim.experiments.sweeps.sweeping import sweep
from tests.experiments.exploration.test_exploring import JOB
from tests.sweep_support import results, write_config

SPACE = {"multipliers": [2, 3, 4], "strategy_ratio": {"from": 1, "to": 12}}


@pytest.fixture(scope="module")
def cluster():
    # With no allowed failure, a lost worker's innocent points are blamed too: the harder case.
    settings = {"distributed.scheduler.allowed-failures": 0}
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        dask.config.set(settings),
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as one,
    ):
        yield one


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_clean_results(cli, tmp_path, cluster):
    flag = tmp_path / "died"
    once = f"if problem.ratio == 5 and not os.path.exists({str(flag)!r}): "
    die = f"open({str(flag)!r}, 'w').close(); os.kill(os.getpid(), signal.SIGKILL)"
    config = write_config(tmp_path, SPACE, once + die)
    result = cli("sweep", config, "--out", "far", "--cluster", cluster.scheduler_address)
    assert (result.exit_code, flag.exists()) == (0, True)
    sweep(config, "near")
    assert (tmp_path / "far/results.csv").read_bytes() == (
        tmp_path / "near/results.csv"
    ).read_bytes()


@pytest.mark.slow
def test_a_point_that_kills_each_worker_fails_alone(tmp_path, cluster):
    def deadly(problem):
        if problem.ratio == 2:
            os.kill(os.getpid(), signal.SIGKILL)
        return (1,) * (problem.length - 1)

    config = write_config(tmp_path, {"strategy_ratio": [1, 2, 3, 4]})
    sweep(config, tmp_path / "out", cluster=cluster, overrides={"strategy": deadly})
    assert [row["status"] for row in results(tmp_path / "out")] == ["ok", "failed", "ok", "ok"]


@pytest.mark.slow
def test_an_exploration_gives_the_same_results_on_a_cluster(tmp_path, cluster):
    explore(out=tmp_path / "far", cluster=cluster, **JOB)
    explore(out=tmp_path / "near", **JOB)
    assert results(tmp_path / "far") == results(tmp_path / "near")


def test_a_worker_with_another_isosim_is_refused(tmp_path, cluster, monkeypatch):
    monkeypatch.setattr(cluster_module, "model_version", lambda: "0.0.1+other")
    with pytest.raises(ToolError, match="install the same wheel"):
        sweep(write_config(tmp_path, {}), tmp_path / "out", cluster=cluster)


def test_an_address_without_a_scheduler_is_bad_input(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        result = cli("sweep", write_config(tmp_path, {}), "--out", "out", "--cluster", address)
    assert (result.exit_code, "no Dask scheduler answers" in result.stderr) == (2, True)
