"""The sweep of configs/demo.yaml on 2 cores."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.footprint import sweep_footprint
from benchmarks.measuring import ROOT, report
from tests.browser import chromium, marker_centres, open_report


def _missed_clicks(sweep: Path) -> int:
    """The front markers of a report whose centre opens another design, in a narrow window."""
    with chromium() as browser:
        page = browser.new_page()
        page.set_viewport_size({"width": 1024, "height": 768})
        open_report(page, sweep)
        centres, missed = marker_centres(page, "front"), 0
        assert centres
        for name, centre in centres.items():
            page.mouse.click(*centre)
            missed += f"id {name}." not in page.inner_text("#point")
        return missed


def main() -> None:
    """Prints the sweep's time, its CPU time and its peak memory, and tries its report."""
    with TemporaryDirectory() as folder:
        used = sweep_footprint(ROOT / "configs/demo.yaml", Path(folder))
        missed = _missed_clicks(Path(folder))
    report("the sweep, with the figure and the report", used.seconds, "s", most=60)
    report("CPU time, all processes", used.worker_cpu_seconds + used.own_cpu_seconds, "s")
    report("peak memory, all processes", used.megabytes, "MB", most=500)
    report("clicks on a front marker that open another design", missed, "", most=0)
