"""The table, the figure and the report that a sweep's folder holds beside its store."""

from pathlib import Path

from isosim.experiments.config import folder
from isosim.experiments.figures.report import report_html
from isosim.experiments.figures.view import View
from isosim.experiments.results.front import Sweep
from isosim.experiments.results.front_tables import results_csv
from isosim.experiments.results.store import open_store
from isosim.writing import write_whole


def write_outputs(swept: Sweep, directory: Path) -> None:
    """Writes `results.csv`, `pareto.png` and `report.html`, which quotes the manifest."""
    from isosim.experiments.figures.plotting import draw_view

    write_whole(directory / folder.RESULTS, results_csv(swept))
    view = View(swept.objectives(), swept.settings.log)
    draw_view(swept, view, directory / folder.FIGURE)
    path = directory / folder.MANIFEST
    manifest = path.read_text("utf-8", errors="replace") if path.is_file() else ""
    with open_store(directory) as store:
        write_whole(directory / folder.REPORT, report_html(swept, store.details(), manifest))
