"""What simulates the points of a sweep."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from isosim.experiments.evaluation.workers import ForkedWorkers
from isosim.experiments.results.records import Record
from isosim.experiments.sweeps.planning import Plan
from isosim.experiments.sweeps.points import PointTask, record, simulate


class Workers(Protocol):
    """Local processes, or a cluster."""

    def run(self, tasks: Sequence[PointTask]) -> Iterator[list[Record]]:
        """A record for each task, in any order, as soon as it is there."""


def local_workers(plan: Plan, jobs: int) -> ForkedWorkers[PointTask, Record]:
    """Processes on this machine. One that dies costs the point that it was on, and no other."""

    def simulated(task: PointTask) -> Record:
        return simulate(plan.config.design_at(task.position), task.key, plan.config.settings)

    def lost(task: PointTask, reason: str) -> Record:
        return record(plan.config.design_at(task.position), task.key, "failed", reason)

    return ForkedWorkers(simulated, lost, jobs)
