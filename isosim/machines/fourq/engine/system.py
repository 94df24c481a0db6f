"""Several cores, one scalar unit and a host (Järvinen et al. 2016, section 5.2).

The cores take instructions in turn, and give their results in the same order. The host always has
more work, and reads each result as soon as it can.
"""

from typing import NamedTuple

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
    start: int
    """The host's first write."""
    end: int
    """Its last read, after which the core is free again."""


def steady_state(cores: int, operation: JobCycles) -> SteadyState:
    """Follows a few jobs on each core, and measures those after the first rounds."""
    skipped, jobs = _WARM_UP_ROUNDS * cores, list[_Job]()
    scalar_unit_free = reader_free = 0
    for _ in range(skipped + _MEASURED_ROUNDS * cores):
        core_free = jobs[-cores].end if len(jobs) >= cores else 0
        # The busy signal is high while the scalar unit computes, or no core is free.
        start = max(scalar_unit_free, core_free)
        instruction = start + operation.write
        scalar_unit_free = instruction + operation.scalar_unit
        reader_free = max(instruction + operation.core, reader_free) + operation.read
        jobs.append(_Job(start, reader_free))
    measured = jobs[skipped:]
    interval = (measured[-1].end - jobs[skipped - 1].end) / len(measured)
    latency = sum(end - start for start, end in measured) / len(measured)
    return SteadyState(
        interval, latency, operation.core / (cores * interval), operation.scalar_unit / interval
    )
