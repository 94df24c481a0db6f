"""Runs jobs side by side, each in a process group that ends with the command that started it.

A job starts outside tools, which start further ones. The group lets a time limit, Ctrl-C or even
the command's own death stop them all, so that none runs on in a folder that the next run uses.
"""

import math
import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, TypeAlias

from isosim.experiments.evaluation.workers import print_to_stderr
from isosim.experiments.sweeps.points import reason_of

Announce: TypeAlias = Callable[[str], None]
"""Takes the step that a job begins, such as "co-simulating", for the message if it is stopped."""
Work: TypeAlias = Callable[[Announce], object]


class Failure(NamedTuple):
    """Why a job has no result."""

    reason: str


class _Step(NamedTuple):
    name: str


class _Running:
    """One job's process. It is forked, so it has the plug-ins that the command has."""

    def __init__(self, work: Work, timeout: float | None, others: Sequence["_Running"]) -> None:
        self.pipe, far_end = multiprocessing.Pipe()
        self.step, self.timeout = "starting", timeout
        self.deadline = math.inf if timeout is None else time.monotonic() + timeout
        self._scratch = tempfile.mkdtemp(prefix="isosim-")
        near_ends = [job.pipe for job in (self, *others)]
        self._process = multiprocessing.get_context("fork").Process(
            target=_serve, args=(work, far_end, near_ends, self._scratch)
        )
        self._process.start()
        far_end.close()

    def result(self) -> object | None:
        """What the work returned, or a `Failure`. None while it runs."""
        try:
            while self.pipe.poll():
                message: object = self.pipe.recv()
                if not isinstance(message, _Step):
                    return message
                self.step = message.name
        except (EOFError, OSError):
            return Failure(f"its process died while {self.step}, as when memory runs out")
        if time.monotonic() < self.deadline:
            return None
        return Failure(
            f"stopped while {self.step}, at the limit of {self.timeout:g} s; "
            "give a longer --timeout"
        )

    def stop(self) -> None:
        assert self._process.pid is not None
        self._process.kill()  # First, as it may not have made its group yet.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.join()
        self.pipe.close()
        shutil.rmtree(self._scratch, ignore_errors=True)


def _serve(work: Work, pipe: "Connection[Any, Any]", near_ends: list[Any], scratch: str) -> None:
    os.setsid()
    print_to_stderr()
    os.environ["TMPDIR"] = tempfile.tempdir = scratch  # A killed tool cannot tidy up.
    for end in near_ends:
        end.close()  # Now the pipe breaks when the command dies.

    def end_with_the_command() -> None:
        wait([pipe])  # The command never writes, so this is the pipe's end.
        shutil.rmtree(scratch, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)

    watcher = threading.Thread(target=end_with_the_command)
    watcher.start()
    try:
        result = work(lambda step: pipe.send(_Step(step)))
    except Exception as error:
        result = Failure(reason_of(error))
    with suppress(ConnectionError):
        pipe.send(result)
    watcher.join()


def run_apart(
    works: Sequence[Work], jobs: int, timeout: float | None
) -> Generator[tuple[int, Any], None, None]:
    """Starts the works in order. Yields each one's index, and its result or `Failure`, as it ends.

    Closing the generator stops those that still run.
    """
    waiting = deque(enumerate(works))
    running: dict[int, _Running] = {}
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                index, work = waiting.popleft()
                running[index] = _Running(work, timeout, list(running.values()))
            left = min(job.deadline for job in running.values()) - time.monotonic()
            wait([job.pipe for job in running.values()], None if timeout is None else max(left, 0))
            for index, job in list(running.items()):
                if (result := job.result()) is not None:
                    job.stop()
                    del running[index]
                    yield index, result
    finally:
        for job in running.values():
            job.stop()
