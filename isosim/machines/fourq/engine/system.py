"""Several cores, one scalar unit and a host, in SimPy (Järvinen et al. 2016, section 5.2).

The cores take instructions in turn, and give their results in the same order. The host always has
more work, and reads each result as soon as it can.
"""

from typing import NamedTuple

import simpy

from isosim.simulator.reference import Process

_WARM_UP_ROUNDS, _MEASURED_ROUNDS = 2, 4


class JobCycles(NamedTuple):
    """The cycles of one scalar multiplication's stages. None of them depends on data."""

    write: int
    scalar_unit: int
    """From the instruction on, beside the core."""
    core: int
    read: int


class SteadyState(NamedTuple):
    """The system's figures once every core has work. A utilisation is a share of cycles."""

    interval: float
    """The mean cycles from one result to the next."""
    latency: float
    """The mean cycles from the host's first write to its last read."""
    core_utilisation: float
    scalar_unit_utilisation: float


class _Job(NamedTuple):
    start: float
    computed: simpy.Process


class _FinishedJob(NamedTuple):
    start: float
    end: float


class _System:
    def __init__(self, cores: int, operation: JobCycles) -> None:
        self.env = env = simpy.Environment()
        self.finished: list[_FinishedJob] = []
        self._operation = operation
        self._free_cores = simpy.Container(env, cores, init=cores)
        self._unread = simpy.Store(env)

    def issue(self) -> Process:
        """The busy signal is high while the scalar unit computes, or no core is free."""
        env, operation = self.env, self._operation
        while True:
            yield self._free_cores.get(1)
            start = env.now
            yield env.timeout(operation.write)
            yield self._unread.put(_Job(start, env.process(self._compute(operation.core))))
            yield env.process(self._compute(operation.scalar_unit))

    def collect(self, jobs: int) -> Process:
        """A core is free again once the host has read its result."""
        for _ in range(jobs):
            job = yield self._unread.get()
            yield job.computed
            yield self.env.timeout(self._operation.read)
            self.finished.append(_FinishedJob(job.start, self.env.now))
            yield self._free_cores.put(1)

    def _compute(self, cycles: int) -> Process:
        yield self.env.timeout(cycles)


def steady_state(cores: int, operation: JobCycles) -> SteadyState:
    """Simulates a few jobs on each core, and measures those after the first rounds."""
    system, skipped = _System(cores, operation), _WARM_UP_ROUNDS * cores
    env = system.env
    env.process(system.issue())
    env.run(env.process(system.collect(skipped + _MEASURED_ROUNDS * cores)))
    measured = system.finished[skipped:]
    interval = (measured[-1].end - system.finished[skipped - 1].end) / len(measured)
    latency = sum(end - start for start, end in measured) / len(measured)
    return SteadyState(
        interval, latency, operation.core / (cores * interval), operation.scalar_unit / interval
    )
