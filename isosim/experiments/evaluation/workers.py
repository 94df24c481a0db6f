"""Worker processes on this machine. One that dies costs the point that it was on, and no other."""

import math
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Protocol, Self

from isosim.errors import InputError
from isosim.experiments.results.records import Record
from isosim.experiments.sweeps.planning import Plan
from isosim.experiments.sweeps.points import PointTask, record, simulate
from isosim.strategies.scheduling.searching import limit_threads

MAX_JOBS = 256

_AHEAD = 4
"""Points sent to a worker before it answers, so that it never waits for the store."""


class Workers(Protocol):
    """What simulates points for a sweep: local processes, or a cluster."""

    def run(self, tasks: Sequence[PointTask]) -> Iterator[list[Record]]:
        """A record for each task, in any order, as soon as it is there."""


def job_count(jobs: int | None) -> int:
    """The number of workers: as the user asked, or else one for each usable core."""
    if jobs is None:
        # A batch system or a container may allow fewer cores than the machine has.
        allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
        return min(allowed or os.cpu_count() or 1, MAX_JOBS)
    if not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs: expected an integer from 1 to {MAX_JOBS}, not {jobs}")
    return jobs


class _Worker:
    """It is forked, so it has the plan and the plug-ins that the keys were made from."""

    def __init__(self, plan: Plan, others: Sequence["_Worker"]) -> None:
        self.pipe, far_end = multiprocessing.Pipe()
        self.sent: deque[PointTask] = deque()
        self.share: deque[PointTask] = deque()
        near_ends = [worker.pipe for worker in (self, *others)]
        context = multiprocessing.get_context("fork")
        self.process = context.Process(target=_serve, args=(plan, far_end, near_ends))
        self.process.start()
        far_end.close()

    def feed(self) -> None:
        # Near the end of its share, points stay where an idle worker can take them.
        while self.share and len(self.sent) < (_AHEAD if len(self.share) > 4 * _AHEAD else 1):
            self.sent.append(self.share.popleft())
            with suppress(ConnectionError):  # It has died, as its next answer will show.
                self.pipe.send(tuple(self.sent[-1]))

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(plan: Plan, pipe: "Connection[Any, Any]", near_ends: list[Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The sweep answers Ctrl-C, and stops us.
    limit_threads(1)  # The other cores have workers of their own.
    os.dup2(2, 1)  # What a plug-in prints is no result.
    for end in near_ends:
        end.close()  # Now the pipe breaks if the sweep is killed, and no worker is left behind.
    with suppress(EOFError, ConnectionError):
        while True:
            position, key = pipe.recv()
            pipe.send(simulate(plan.config.design_at(position), key, plan.draw))


class LocalWorkers:
    """Each works along its own run of neighbours, then takes half of the longest run left."""

    def __init__(self, plan: Plan, jobs: int) -> None:
        self._plan, self._jobs = plan, jobs
        self._workers: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.stop()

    def run(self, tasks: Sequence[PointTask]) -> Iterator[list[Record]]:
        """Yields records as workers answer. They start on first use, and stay for later calls."""
        workers = self._workers
        while len(workers) < min(self._jobs, len(tasks)):
            workers.append(_Worker(self._plan, workers))
        for at, worker in enumerate(workers):
            start, end = (len(tasks) * edge // len(workers) for edge in (at, at + 1))
            worker.share.extend(tasks[start:end])
        self._feed()
        while busy := {worker.pipe: worker for worker in workers if worker.sent}:
            ready: list[Any] = wait(busy)
            records = [self._answer(busy[pipe]) for pipe in ready]
            self._feed()
            yield records

    def _feed(self) -> None:
        for worker in self._workers:
            if not worker.share and not worker.sent:
                longest = max((other.share for other in self._workers), key=len)
                half = math.ceil(len(longest) / 2)
                worker.share.extendleft([longest.pop() for _ in range(half)])
            worker.feed()

    def _answer(self, worker: _Worker) -> Record:
        task = worker.sent.popleft()
        try:
            answer: Record = worker.pipe.recv()
        except (EOFError, OSError):
            worker.process.join(1)
            worker.stop()
            self._workers.remove(worker)
            self._workers.append(_Worker(self._plan, self._workers))
            self._workers[-1].share = worker.sent + worker.share
            design = self._plan.config.design_at(task.position)
            return record(design, task.key, "failed", _death(worker.process.exitcode or 0))
        return answer


def _death(status: int) -> str:
    if status >= 0:
        return f"the worker died on this point, with exit status {status}"
    hint = ", as when memory runs out" if -status == signal.SIGKILL else ""
    return f"the worker died on this point, of signal {-status} ({signal.strsignal(-status)}){hint}"
