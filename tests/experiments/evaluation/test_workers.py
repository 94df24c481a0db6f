"""Tasks that are spread over processes give what they give in one."""

import os
import tempfile
import time
from itertools import chain

import pytest

from isosim.errors import InputError
from isosim.experiments.evaluation.workers import ForkedWorkers, announce, job_count, spread


def quietly(done, total):
    pass


def test_each_task_is_answered_once_and_by_several_processes():
    shown = []
    answers = spread(lambda n: (n * n, os.getpid()), range(9), 3, lambda *step: shown.append(step))
    assert {task: square for task, (square, _) in answers.items()} == {n: n * n for n in range(9)}
    assert len({process for _, process in answers.values()} - {os.getpid()}) == 3
    assert shown == [(done, 9) for done in range(10)]


def test_a_task_s_error_is_raised_here_with_its_own_traceback():
    def inverse(n):
        return 1 / n

    with pytest.raises(ZeroDivisionError) as raised:
        spread(inverse, [2, 1, 0, 4], 2, quietly)
    assert raised.traceback[-1].name == "inverse"


def test_a_worker_s_death_loses_no_answer():
    here = os.getpid()

    def fatal_in_a_worker(n):
        if n == 1 and os.getpid() != here:
            os._exit(3)
        return -n

    assert spread(fatal_in_a_worker, range(4), 2, quietly) == {n: -n for n in range(4)}


@pytest.mark.parametrize("jobs", [0, 257, "2", 2.5, True])
def test_a_number_of_jobs_is_a_whole_number_within_limits(jobs):
    with pytest.raises(InputError, match="jobs: expected an integer from 1 to 256"):
        job_count(jobs)


def test_a_time_limit_costs_one_task_and_leaves_none_of_its_temporary_files(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def slow_once(n):
        if n == 1:
            announce("hanging")
            tempfile.mkdtemp()
            time.sleep(600)
        return n

    # So many tasks that some were sent ahead to the worker that is stopped.
    with ForkedWorkers(slow_once, lambda _, reason: reason, 1, timeout=1) as workers:
        answers = list(chain.from_iterable(workers.run(range(30))))
    stopped = "stopped while hanging, at the limit of 1 s; give a longer --timeout"
    assert answers == [0, stopped, *range(2, 30)]
    assert list(tmp_path.iterdir()) == []


def test_tasks_in_order_go_to_whichever_worker_is_free(tmp_path):
    def first_waits_for_the_last(n):
        while n == 0 and not (tmp_path / "29").exists():
            time.sleep(0.01)
        (tmp_path / str(n)).touch()
        return n

    with ForkedWorkers(first_waits_for_the_last, print, 2, timeout=60, in_order=True) as workers:
        answers = list(chain.from_iterable(workers.run(range(30))))
    answers.remove(0)
    assert answers == list(range(1, 30))
