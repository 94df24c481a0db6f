"""Sweeps that are killed, stopped, or run out of room, as real processes."""

import os
import resource
import signal
import time
from random import Random

import psutil
import pytest

from isosim.experiments.sweeps.sweeping import sweep
from isosim.writing import partial_path
from tests.sweep_support import started, stored, wait_until, write_config

SPACE = {"multipliers": [2, 3, 4], "strategy_ratio": {"from": 1, "to": 40}}
FOR_EVER = "if problem.ratio > 2 and os.path.exists({flag!r}): time.sleep(3600)"


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    sweep(write_config(folder, SPACE, "pass"), folder / "out")
    return (folder / "out/results.csv").read_bytes()


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
def test_ten_kills_at_random_moments_lose_nothing(tmp_path, clean):
    config, out = write_config(tmp_path, SPACE, "time.sleep(0.01)"), tmp_path / "out"
    random, counts = Random(7), []
    # The first kill meets the store as it is made, and the last the outputs as they are written.
    moments = [lambda: (out / "sweep.sqlite").exists()]
    moments += [lambda n=n: stored(out) >= n for n in sorted(random.sample(range(1, 110), 8))]
    for moment in (*moments, lambda: (out / "results.csv").exists()):
        with started("sweep", config, "--out", out, "--jobs", 2) as process:
            wait_until(lambda: moment() and (out / "sweep.sqlite").exists())  # noqa: B023
            time.sleep(random.uniform(0, 0.02))
            workers = psutil.Process(process.pid).children()
            process.kill()
            assert process.wait() == -signal.SIGKILL
        wait_until(lambda: all(map(ended, workers)))  # noqa: B023
        counts.append(stored(out))
    assert counts == sorted(counts)
    assert len(set(counts)) > 4
    sweep(config, out)
    assert (out / "results.csv").read_bytes() == clean


@pytest.mark.slow
def test_a_busy_folder_is_refused_and_ctrl_c_does_not_wait_for_a_point(cli, tmp_path, clean):
    flag, out = tmp_path / "slow", tmp_path / "out"
    flag.touch()
    config = write_config(tmp_path, SPACE, FOR_EVER.format(flag=str(flag)))
    with started("sweep", config, "--out", out, "--jobs", 1) as process:
        wait_until(lambda: stored(out) == 2)
        second = cli("sweep", config, "--out", out)
        assert (second.exit_code, "is busy" in second.stderr) == (2, True)
        assert "118 points of this sweep are not simulated yet" in cli("pareto", out).stderr
        (worker,) = psutil.Process(process.pid).children()
        os.killpg(process.pid, signal.SIGINT)
        message = process.communicate(timeout=120)[1]
    assert (process.returncode, ended(worker), "Traceback" in message) == (130, True, False)
    flag.unlink()
    assert "Simulated 118 points" in cli("sweep", config, "--out", out).stderr
    assert (out / "results.csv").read_bytes() == clean


@pytest.mark.slow
def test_a_full_disk_is_a_clear_error_and_the_store_resumes(tmp_path, clean):
    config, out = write_config(tmp_path, SPACE, "pass"), tmp_path / "out"

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    def leave_no_room_for_the_report():
        partial_path(out / "report.html").symlink_to("/dev/full")

    fillers = {"sweep.sqlite": limit_files, "report.html": leave_no_room_for_the_report}
    for place, fill in fillers.items():
        with started("sweep", config, "--out", out, preexec_fn=fill) as process:
            message = process.communicate()[1]
        assert (process.returncode, "Traceback" in message) == (1, False)
        assert (place in message, "make room" in message, stored(out) > 0) == (True, True, True)
        assert not (out / "report.html").exists()
    sweep(config, out)
    assert (out / "results.csv").read_bytes() == clean
