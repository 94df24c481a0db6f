"""Simulated cycles a second for every machine, beside its clock."""

import isosim
from benchmarks.engine import engine_seconds
from benchmarks.measuring import report
from isosim.design.machine import MACHINES


def main() -> None:
    """Prints each machine's simulated cycles a second, on its default design."""
    for name in MACHINES.names():
        design: dict[str, object] = {"machine": name}
        result = isosim.run({"design": design})
        rate = sum(result.phases.values()) / engine_seconds(design, 3) / 1e6
        report(f"{name}, {result.problem}; its clock is {result.clock_mhz} MHz", rate, "MHz")
