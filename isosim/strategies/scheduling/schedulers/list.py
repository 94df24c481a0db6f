"""List scheduling: in each cycle, the ready operation with the longest path to the end."""

from isosim.kernel.schedule import Problem


def schedule(problem: Problem) -> list[int]:
    return problem.critical_path()
