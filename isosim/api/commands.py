"""A function for each command, and the results that are worth naming."""

from isosim.experiments.calibration.calibrating import calibrate
from isosim.experiments.calibration.characterising import characterise
from isosim.experiments.config.examples import init
from isosim.experiments.evaluation.known_answers import kat
from isosim.experiments.evaluation.result import Result
from isosim.experiments.evaluation.running import run
from isosim.experiments.explanation.comparing import compare
from isosim.experiments.explanation.explaining import Explanation, explain
from isosim.experiments.explanation.gains import gains
from isosim.experiments.exports.confirming import confirm
from isosim.experiments.exports.cosimulating import cosim
from isosim.experiments.exports.exporting import export
from isosim.experiments.exports.measuring import route, synth
from isosim.experiments.figures.plotting import plot
from isosim.experiments.reproductions.comparison import reproduce
from isosim.experiments.results.front import Sweep, load_sweep
from isosim.experiments.results.front_tables import pareto, pareto_table
from isosim.experiments.sweeps.forecasting import dry_run
from isosim.experiments.sweeps.sweeping import sweep

__all__ = [
    "Explanation",
    "Result",
    "Sweep",
    "calibrate",
    "characterise",
    "compare",
    "confirm",
    "cosim",
    "dry_run",
    "explain",
    "export",
    "gains",
    "init",
    "kat",
    "load_sweep",
    "pareto",
    "pareto_table",
    "plot",
    "reproduce",
    "route",
    "run",
    "sweep",
    "synth",
]
