"""Worker processes on this machine. One that dies costs the task that it was on, and no other."""

import math
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from multiprocessing.connection import Connection, wait
from numbers import Integral
from typing import Any, Generic, Self, TypeVar

from isosim.compiler.scheduling.searching import limit_threads
from isosim.errors import InputError

Task = TypeVar("Task")
Answer = TypeVar("Answer")

MAX_JOBS = 256

_AHEAD = 4
"""Tasks sent to a worker before it answers, so that it never waits for a sweep's store."""


def job_count(jobs: int | None) -> int:
    """The number of workers: as the user asked, or else one for each usable core."""
    if jobs is None:
        # A batch system or a container may allow fewer cores than the machine has.
        allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
        return min(allowed or os.cpu_count() or 1, MAX_JOBS)
    if isinstance(jobs, bool) or not isinstance(jobs, Integral) or not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs: expected an integer from 1 to {MAX_JOBS}, not {jobs!r}")
    return jobs


def print_to_stderr() -> None:
    """For a forked process: what a plug-in or a tool prints there is no result."""
    os.dup2(2, 1)
    sys.stdout = sys.stderr  # The process is killed in the end, and would lose a buffer's text.


class _Worker(Generic[Task]):
    """It is forked, so it has the caches, and the plug-ins that the keys were made from."""

    def __init__(self, work: Callable[[Task], object], others: Sequence["_Worker[Task]"]) -> None:
        self.pipe, far_end = multiprocessing.Pipe()
        self.sent: deque[Task] = deque()
        self.share: deque[Task] = deque()
        near_ends = [worker.pipe for worker in (self, *others)]
        context = multiprocessing.get_context("fork")
        self.process = context.Process(target=_serve, args=(work, far_end, near_ends))
        self.process.start()
        far_end.close()

    def feed(self) -> None:
        # Near the end of its share, tasks stay where an idle worker can take them.
        while self.share and len(self.sent) < (_AHEAD if len(self.share) > 4 * _AHEAD else 1):
            self.sent.append(self.share.popleft())
            with suppress(ConnectionError):  # It has died, as its next answer will show.
                self.pipe.send(self.sent[-1])

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(
    work: Callable[[Any], object], pipe: "Connection[Any, Any]", near_ends: list[Any]
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The command answers Ctrl-C, and stops us.
    limit_threads(1)  # The other cores have workers of their own.
    print_to_stderr()
    for end in near_ends:
        end.close()  # Now the pipe breaks if the command is killed, and no worker stays behind.
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(work(pipe.recv()))


class ForkedWorkers(Generic[Task, Answer]):
    """Each works along its own run of neighbours, then takes half of the longest run left."""

    def __init__(
        self, work: Callable[[Task], Answer], lost: Callable[[Task, str], Answer], jobs: int
    ) -> None:
        """`lost` answers for a task whose worker died, and is told how."""
        self._work, self._lost, self._jobs = work, lost, jobs
        self._workers: list[_Worker[Task]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.stop()

    def run(self, tasks: Sequence[Task]) -> Iterator[list[Answer]]:
        """Yields answers as they come. The workers start on first use, and stay for later calls."""
        workers = self._workers
        while len(workers) < min(self._jobs, len(tasks)):
            workers.append(_Worker(self._work, workers))
        for at, worker in enumerate(workers):
            start, end = (len(tasks) * edge // len(workers) for edge in (at, at + 1))
            worker.share.extend(tasks[start:end])
        self._feed()
        while busy := {worker.pipe: worker for worker in workers if worker.sent}:
            ready: list[Any] = wait(busy)
            answers = [self._answer(busy[pipe]) for pipe in ready]
            self._feed()
            yield answers

    def _feed(self) -> None:
        for worker in self._workers:
            if not worker.share and not worker.sent:
                longest = max((other.share for other in self._workers), key=len)
                half = math.ceil(len(longest) / 2)
                worker.share.extendleft([longest.pop() for _ in range(half)])
            worker.feed()

    def _answer(self, worker: _Worker[Task]) -> Answer:
        task = worker.sent.popleft()
        try:
            answer: Answer = worker.pipe.recv()
        except (EOFError, OSError):
            worker.process.join(1)
            worker.stop()
            self._workers.remove(worker)
            self._workers.append(_Worker(self._work, self._workers))
            self._workers[-1].share = worker.sent + worker.share
            return self._lost(task, _death(worker.process.exitcode or 0))
        return answer


def spread(
    work: Callable[[Task], Answer],
    tasks: Sequence[Task],
    jobs: int,
    progress: Callable[[int, int], None],
) -> dict[Task, Answer]:
    """The answer to each task, from up to `jobs` processes.

    A task that fails in a worker is done again in this process, so that its error is raised with
    its own traceback, as it would be with one job.
    """
    answers: dict[Task, Answer] = {}

    def attempt(task: Task) -> dict[Task, Answer]:
        try:
            return {task: work(task)}
        except Exception:
            return {}

    progress(0, len(tasks))
    # A daemon, such as a cluster's worker, may not have children.
    if jobs > 1 and not multiprocessing.current_process().daemon:
        with ForkedWorkers(attempt, lambda *_: {}, jobs) as workers:
            for attempted in chain.from_iterable(workers.run(tasks)):
                answers |= attempted
                progress(len(answers), len(tasks))
    for task in tasks:
        if task not in answers:
            answers[task] = work(task)
            progress(len(answers), len(tasks))
    return answers


def _death(status: int) -> str:
    if status >= 0:
        return f"the worker died on this point, with exit status {status}"
    hint = ", as when memory runs out" if -status == signal.SIGKILL else ""
    return f"the worker died on this point, of signal {-status} ({signal.strsignal(-status)}){hint}"
