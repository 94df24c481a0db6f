"""The search against CP-SAT, and what more steps gain, at p751 with 8 multipliers."""

import statistics
from dataclasses import replace

import isosim
from benchmarks.measuring import cpu_seconds, report
from isosim.compiler.scheduling.schedule import Schedule, scheduling_problem
from isosim.compiler.scheduling.schedulers.exact import Exact
from isosim.design.point import resolve

SHORT = 120
SOLVER = Exact(solver_budget=2)


def main() -> None:
    """Prints how far the search is from CP-SAT's schedules and from their bounds."""
    design = resolve({"preset": "optimized"})
    analysis = design.machine.analyse(design.workload.workload(), design.workload.walks())
    behind, gaps = [], []
    for schedule in analysis.routines.values():
        assert isinstance(schedule, Schedule)
        if 0 < len(schedule.code.operations) <= SHORT:
            problem = scheduling_problem(schedule.code, schedule.datapath)
            verdict = SOLVER.refine(problem, schedule.reads)
            behind.append(100 * (schedule.cycles / problem.cycles(verdict.issues) - 1))
            gaps.append(100 * replace(schedule, solver_bound=verdict.bound).gap)
    what = f"{len(behind)} routines of up to {SHORT} operations"
    report(f"{what}: most above CP-SAT's best", max(behind), "%", most=3)
    report(f"{what}: median above its bound", statistics.median(gaps), "%")
    report(f"{what}: most above its bound", max(gaps), "%")
    best = isosim.run(preset="optimized").cycles
    for steps in (0, 2000, 20_000, 200_000):
        keys = ["--set", "preset=optimized", "--set", f"search_steps={steps}"]
        taken = min(cpu_seconds(["run", *keys]) for _ in range(3))
        report(f"isosim run with {steps:,} steps", taken, "s")
        cycles = isosim.run(preset="optimized", search_steps=steps).cycles
        report("  its cycles above the default's", 100 * (cycles / best - 1), "%")
