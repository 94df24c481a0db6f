"""Worker processes on this machine. One that dies costs the task that it was on, and no other.

A task may start outside tools, which start further ones. So each worker leads a process group,
which a time limit, Ctrl-C or even the command's own death stops as a whole. No tool then runs on
in a folder that the next run uses.
"""

import math
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from multiprocessing.connection import Connection, wait
from numbers import Integral
from typing import Any, Generic, NamedTuple, Self, TypeVar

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


class _Step(NamedTuple):
    """What a worker sends when its task begins a step. Any other message is an answer."""

    name: str


_to_command: "Connection[Any, Any]"
"""In a worker: its end of the pipe."""


def announce(step: str) -> None:
    """Names the step that a worker's task begins, such as "routing", in case it ends there."""
    _to_command.send(_Step(step))


def _serve(work: Callable[[Any], object], pipe: "Connection[Any, Any]", scratch: str) -> None:
    """The life of a worker, which only ever ends by being killed."""
    global _to_command
    _to_command = pipe
    os.setpgid(0, 0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The command answers Ctrl-C, and stops us.
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # Our group may still print to the terminal.
    limit_threads(1)  # The other cores have workers of their own.
    os.dup2(2, 1)  # What a plug-in or a tool prints is no result.
    sys.stdout = sys.stderr  # It has no buffer whose text a kill would lose.
    os.environ["TMPDIR"] = tempfile.tempdir = scratch  # A killed tool cannot tidy up.

    def end_with_the_command() -> None:
        command = multiprocessing.parent_process()
        assert command is not None
        command.join()
        shutil.rmtree(scratch, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=end_with_the_command, daemon=True).start()
    while True:
        pipe.send(work(pipe.recv()))


class _Worker(Generic[Task]):
    """It is forked, so it has the caches, and the plug-ins that the keys were made from."""

    def __init__(self, work: Callable[[Task], object], share: deque[Task]) -> None:
        self.share = share
        """The tasks that it is to be sent."""
        self.sent: deque[Task] = deque()
        self.begin_task()
        self.pipe, far_end = multiprocessing.Pipe()
        self._scratch = tempfile.mkdtemp(prefix="isosim-")
        context = multiprocessing.get_context("fork")
        self.process = context.Process(target=_serve, args=(work, far_end, self._scratch))
        self.process.start()
        far_end.close()

    def begin_task(self) -> None:
        self.since, self.doing = time.monotonic(), "on this point"

    def feed(self, ahead: int) -> None:
        if not self.sent:
            self.begin_task()
        # Near the end of its share, tasks stay where an idle worker can take them.
        while self.share and len(self.sent) < (ahead if len(self.share) > 4 * ahead else 1):
            self.sent.append(self.share.popleft())
            with suppress(ConnectionError):  # It has died, as its next answer will show.
                self.pipe.send(self.sent[-1])

    def stop(self) -> None:
        assert self.process.pid is not None
        self.process.kill()  # First, as it may not have made its group yet.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.join()
        self.pipe.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def death(self) -> str:
        self.process.join(1)
        status, died = self.process.exitcode or 0, f"the worker died {self.doing}"
        if status >= 0:
            return f"{died}, with exit status {status}"
        hint = ", as when memory runs out" if -status == signal.SIGKILL else ""
        return f"{died}, of signal {-status} ({signal.strsignal(-status)}){hint}"


class ForkedWorkers(Generic[Task, Answer]):
    """Each works along its own run of neighbours, then takes half of the longest run left.

    Neighbours share what a worker has cached. Long tasks gain little from that, and may start
    `in_order` instead. `lost` answers for a task whose worker died, or took over `timeout` seconds,
    and is told why. Leaving the `with` block stops the tasks that still run.
    """

    def __init__(
        self,
        work: Callable[[Task], Answer],
        lost: Callable[[Task, str], Answer],
        jobs: int,
        timeout: float | None = None,
        in_order: bool = False,
    ) -> None:
        self._work, self._lost, self._jobs = work, lost, jobs
        self._timeout, self._in_order = timeout, in_order
        self._workers: list[_Worker[Task]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.stop()

    def run(self, tasks: Sequence[Task]) -> Iterator[list[Answer]]:
        """Yields answers as they come. The workers start on first use, and stay for later calls."""
        workers, queue = self._workers, deque(tasks)
        while len(workers) < min(self._jobs, len(tasks)):
            workers.append(_Worker(self._work, deque()))
        for at, worker in enumerate(workers):
            start, end = (len(tasks) * edge // len(workers) for edge in (at, at + 1))
            worker.share = queue if self._in_order else deque(tasks[start:end])
        self._feed()
        while busy := {worker.pipe: worker for worker in workers if worker.sent}:
            answers = list(self._collect(busy))
            self._feed()
            if answers:
                yield answers

    def _feed(self) -> None:
        for worker in self._workers:
            if not worker.share and not worker.sent:
                longest = max((other.share for other in self._workers), key=len)
                half = math.ceil(len(longest) / 2)
                worker.share.extendleft([longest.pop() for _ in range(half)])
            worker.feed(1 if self._in_order else _AHEAD)

    def _collect(self, busy: dict[Any, _Worker[Task]]) -> Iterator[Answer]:
        """Waits for a message or for the first time limit, and gives the answers that follow."""
        limit, earliest = self._timeout, min(worker.since for worker in busy.values())
        ready = wait(busy, limit and max(earliest + limit - time.monotonic(), 0))
        for pipe, worker in busy.items():
            if pipe in ready:
                yield from self._receive(worker)
            elif limit and time.monotonic() >= worker.since + limit:
                reason = f"stopped {worker.doing}, at the limit of {limit:g} s"
                yield self._replace(worker, f"{reason}; give a longer --timeout")

    def _receive(self, worker: _Worker[Task]) -> list[Answer]:
        try:
            message = worker.pipe.recv()
        except (EOFError, OSError):
            return [self._replace(worker, worker.death())]
        if isinstance(message, _Step):
            worker.doing = f"while {message.name}"
            return []
        worker.sent.popleft()
        worker.begin_task()
        return [message]

    def _replace(self, worker: _Worker[Task], reason: str) -> Answer:
        """A new worker takes over its other tasks. The answer is for the one that it was on."""
        worker.stop()
        self._workers.remove(worker)
        task, *unstarted = worker.sent
        worker.share.extendleft(reversed(unstarted))
        self._workers.append(_Worker(self._work, worker.share))
        return self._lost(task, reason)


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
