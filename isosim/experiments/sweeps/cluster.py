"""Workers of a Dask cluster. The store stays with the sweep, and workers write no file."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from isosim.compiler.scheduling.searching import limit_threads
from isosim.design.point import Parcel
from isosim.errors import InputError, IsosimError, ToolError
from isosim.experiments.config.loading import Settings
from isosim.experiments.results.records import Record
from isosim.experiments.sweeps.planning import Plan
from isosim.experiments.sweeps.points import (
    PointTask,
    calibration_digest,
    model_version,
    reason_of,
    simulate,
)

CONNECT_SECONDS = 10

_BATCH_SECONDS = 0.5
"""Long beside Dask's cost for a task, and short beside what a user minds losing."""
_MAX_BATCH = 64
_RESUME = "the points that are stored are kept, so run the same command again"

_one_at_a_time = threading.Lock()
"""Plug-ins are loaded for a whole process, and a Dask worker may have several threads."""


@contextmanager
def cluster_workers(
    plan: Plan, cluster: object, notify: Callable[[str], None]
) -> Iterator["ClusterWorkers"]:
    """`cluster` is a scheduler's address, or a cluster object such as dask-jobqueue's."""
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
        yield ClusterWorkers(plan, client)
    finally:
        # Closing a client that has lost its scheduler logs a traceback, beside our own message.
        log = logging.getLogger("distributed.client")
        log.disabled, before = True, log.disabled
        with suppress(TimeoutError):
            client.close(timeout=1)
        log.disabled = before


class ClusterWorkers:
    """Sends points to a Dask client in batches, whose size follows the time they take."""

    def __init__(self, plan: Plan, client: Any) -> None:
        self._plan, self._client = plan, client
        self._batch = 1
        self._counted, self._threads = 0.0, 1

    def run(self, tasks: Sequence[PointTask]) -> Iterator[list[Record]]:
        """Yields records as batches finish. A point that kills each of its workers fails."""
        suspects: list[PointTask] = []
        try:
            yield from self._stream(deque(tasks), suspects)
            # Dask blames every task that a dying worker held. Alone, only the guilty fail again.
            for task in suspects:
                guilty: list[PointTask] = []
                yield from self._stream(deque([task]), guilty)
                if guilty:
                    yield [self._plan.lost(task, "each worker died on this point")]
        except IsosimError:
            raise
        except (Exception, CancelledError) as error:
            raise ToolError(f"the cluster failed ({reason_of(error)}); {_RESUME}") from None

    def _stream(self, waiting: deque[PointTask], killed: list[PointTask]) -> Iterator[list[Record]]:
        import distributed

        watch: Any = distributed.as_completed
        finished, running = watch(loop=self._client.loop), dict[Any, list[PointTask]]()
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
                records, seconds = future.result()
            except distributed.KilledWorker:
                killed += batch
                continue
            fitting = int(_BATCH_SECONDS * len(batch) / seconds)
            self._batch = max(1, min(fitting, 2 * self._batch, _MAX_BATCH))
            yield records

    def _thread_count(self) -> int:
        """Workers come and go, as a batch system starts and ends their jobs."""
        if time.monotonic() > self._counted + 1:
            self._threads = max(sum(self._client.nthreads().values()), 1)
            self._counted = time.monotonic()
        return self._threads

    def _submit(self, batch: list[PointTask]) -> Any:
        plan = self._plan
        parcels = {task.key: plan.config.design_at(task.position).pack() for task in batch}
        # Dask would search plain arguments for futures, and rebuild each container.
        work = partial(_simulate, parcels, plan.config.settings, model_version(), plan.calibrations)
        return self._client.submit(work, key=f"isosim-{batch[0].key}-{time.time_ns()}")


def _simulate(
    parcels: dict[str, Parcel], settings: Settings, model: str, calibrations: dict[str | None, str]
) -> tuple[list[Record], float]:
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
            designs = {key: parcel.open() for key, parcel in parcels.items()}
            for path in {design.common.calibration for design in designs.values()}:
                if calibration_digest(path) != calibrations[path]:
                    raise IsosimError(f"{path} differs from the sweep's")
        except IsosimError as error:
            raise ToolError(f"on a worker: {error}; {_RESUME}") from None
        records = [simulate(design, key, settings) for key, design in designs.items()]
        return records, time.perf_counter() - start
