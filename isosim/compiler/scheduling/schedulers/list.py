"""List scheduling: in each cycle, the ready operation with the longest path to the end."""

from isosim.kernel.schedule import Problem


def schedule(problem: Problem) -> list[int]:
    """The cycle in which each operation starts. The kernel's `list.rs` does the work."""
    return problem.critical_path()
