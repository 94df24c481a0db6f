"""Workers here or on a Dask cluster. The store stays with the sweep, and workers write no file."""

import logging
import math
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

from isosim.compiler.scheduling.searching import limit_threads
from isosim.design.point import Design, Parcel
from isosim.errors import InputError, IsosimError, ToolError
from isosim.experiments.evaluation.workers import ForkedWorkers, job_count
from isosim.experiments.sweeps.points import calibration_digest, model_version, reason_of

Task = TypeVar("Task", contravariant=True)
Answer = TypeVar("Answer", covariant=True)

CONNECT_SECONDS = 10

_BATCH_SECONDS = 0.5
"""Long beside Dask's cost for a task, and short beside what a user minds losing."""
_MAX_BATCH = 64
_RESUME = "the points that are stored are kept, so run the same command again"

_one_at_a_time = threading.Lock()
"""Plug-ins are loaded for a whole process, and a Dask worker may have several threads."""


class Work(Protocol[Task, Answer]):
    """Tasks that each do something with one design."""

    @property
    def calibrations(self) -> Mapping[Any, str]:
        """The digest of each that a design may name, as it was when the work began."""

    def design_of(self, task: Task, /) -> Design:
        """The task's design."""

    def work_for(self, task: Task, /) -> Callable[[Design], Answer]:
        """What a worker does with it. This function can be pickled."""

    def lost(self, task: Task, reason: str, /) -> Answer:
        """The answer to a task that its worker died on."""


Workers: TypeAlias = "ForkedWorkers[Task, Answer] | ClusterWorkers[Task, Answer]"


def workers_for(
    work: Work[Task, Answer],
    jobs: int | None,
    cluster: object = None,
    notify: Callable[[str], None] = print,
) -> AbstractContextManager["Workers[Task, Answer]"]:
    """`cluster` is a scheduler's address, a cluster object such as dask-jobqueue's, or None."""
    if cluster is None:
        return ForkedWorkers(
            lambda task: work.work_for(task)(work.design_of(task)), work.lost, job_count(jobs)
        )
    if jobs is not None:
        raise InputError("jobs: a cluster has its own workers; give jobs or cluster, not both")
    return _cluster_workers(work, cluster, notify)


@contextmanager
def _cluster_workers(
    work: Work[Task, Answer], cluster: object, notify: Callable[[str], None]
) -> Iterator["ClusterWorkers[Task, Answer]"]:
    try:
        import distributed
    except ImportError:
        raise ToolError("a cluster needs Dask: pip install 'isosim[cluster]'") from None
    if not cluster:
        raise InputError("cluster: expected an address such as tcp://HOST:8786")
    connect: Any = distributed.Client
    try:
        client = connect(cluster, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"cluster: no Dask scheduler answers at {cluster} ({error}); "
            "give the address that `dask scheduler` prints"
        ) from None
    try:
        if not client.nthreads():
            notify("The cluster has no worker yet; waiting for one")
        yield ClusterWorkers(work, client)
    finally:
        # Closing a client that has lost its scheduler logs a traceback, beside our own message.
        log = logging.getLogger("distributed.client")
        log.disabled, before = True, log.disabled
        with suppress(TimeoutError):
            client.close(timeout=1)
        log.disabled = before


class ClusterWorkers(Generic[Task, Answer]):
    """Sends points to a Dask client in batches, whose size follows the time they take."""

    def __init__(self, work: Work[Task, Answer], client: Any) -> None:
        self._work, self._client = work, client
        self._batch = 1
        self._counted, self._threads = 0.0, 1

    def run(self, tasks: Sequence[Task]) -> Iterator[list[Answer]]:
        """Yields answers as batches finish. A point that kills each of its workers fails."""
        suspects: list[Task] = []
        try:
            yield from self._stream(deque(tasks), suspects)
            # Dask blames every task that a dying worker held. Alone, only the guilty fail again.
            for task in suspects:
                guilty: list[Task] = []
                yield from self._stream(deque([task]), guilty)
                if guilty:
                    yield [self._work.lost(task, "each worker died on this point")]
        except IsosimError:
            raise
        except (Exception, CancelledError) as error:
            raise ToolError(f"the cluster failed ({reason_of(error)}); {_RESUME}") from None

    def _stream(self, waiting: deque[Task], killed: list[Task]) -> Iterator[list[Answer]]:
        import distributed

        watch: Any = distributed.as_completed
        finished, running = watch(loop=self._client.loop), dict[Any, list[Task]]()
        while waiting or running:
            room = 2 * self._thread_count()
            while waiting and len(running) < room:
                size = min(self._batch, math.ceil(len(waiting) / room))
                batch = [waiting.popleft() for _ in range(size)]
                running[future := self._submit(batch)] = batch
                finished.add(future)
            future = next(finished)
            batch = running.pop(future)
            try:
                answers, seconds = future.result()
            except distributed.KilledWorker:
                killed += batch
                continue
            fitting = int(_BATCH_SECONDS * len(batch) / seconds)
            self._batch = max(1, min(fitting, 2 * self._batch, _MAX_BATCH))
            yield answers

    def _thread_count(self) -> int:
        """Workers come and go, as a batch system starts and ends their jobs."""
        if time.monotonic() > self._counted + 1:
            self._threads = max(sum(self._client.nthreads().values()), 1)
            self._counted = time.monotonic()
        return self._threads

    def _submit(self, batch: list[Task]) -> Any:
        work = self._work
        parcels = [(work.design_of(task).pack(), work.work_for(task)) for task in batch]
        # Dask would search plain arguments for futures, and rebuild each container.
        whole = partial(_work_on, parcels, model_version(), work.calibrations)
        return self._client.submit(whole, key=f"isosim-{uuid.uuid4()}")


def _work_on(
    parcels: Sequence[tuple[Parcel, Callable[[Design], Answer]]],
    model: str,
    calibrations: Mapping[str | None, str],
) -> tuple[list[Answer], float]:
    """On a worker, which must compute exactly what the keys stand for."""
    if model_version() != model:
        raise ToolError(
            f"a worker has isosim {model_version()}, and this sweep has {model}; "
            "install the same wheel everywhere"
        )
    limit_threads(1)  # The cluster's other cores have workers of their own.
    with _one_at_a_time:
        start = time.perf_counter()
        try:
            opened = [(parcel.open(), work) for parcel, work in parcels]
            for path in {design.common.calibration for design, _ in opened}:
                if calibration_digest(path) != calibrations[path]:
                    raise IsosimError(f"{path} differs from the sweep's")
        except IsosimError as error:
            raise ToolError(f"on a worker: {error}; {_RESUME}") from None
        return [work(design) for design, work in opened], time.perf_counter() - start
