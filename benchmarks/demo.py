"""The sweep of configs/demo.yaml on 2 cores."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.footprint import sweep_footprint
from benchmarks.measuring import report


def main() -> None:
    """Prints the sweep's time, its CPU time and its peak memory."""
    with TemporaryDirectory() as folder:
        used = sweep_footprint(Path(__file__).parent.parent / "configs/demo.yaml", Path(folder))
    report("240 points at p503, with the figure and the report", used.seconds, "s", most=30)
    report("CPU time, all processes", used.worker_cpu_seconds + used.own_cpu_seconds, "s")
    report("peak memory, all processes", used.megabytes, "MB", most=500)
