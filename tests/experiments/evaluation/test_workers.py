"""Tasks that are spread over processes give what they give in one."""

import os

import pytest

from isosim.errors import InputError
from isosim.experiments.evaluation.workers import job_count, spread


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
