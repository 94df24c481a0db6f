"""A function for each command, and the results that are worth naming."""

from isosim.experiments.calibrating import calibrate
from isosim.experiments.comparison import reproduce
from isosim.experiments.examples import init
from isosim.experiments.explanation.explaining import Explanation, explain
from isosim.experiments.exporting import export
from isosim.experiments.forecasting import dry_run
from isosim.experiments.front import Sweep, load_sweep, pareto
from isosim.experiments.front_tables import pareto_table
from isosim.experiments.gains import gains
from isosim.experiments.known_answers import kat
from isosim.experiments.plotting import plot
from isosim.experiments.result import Result
from isosim.experiments.running import run
from isosim.experiments.sweeping import sweep
from isosim.experiments.verilog_checks import cosim, synth

__all__ = [
    "Explanation",
    "Result",
    "Sweep",
    "calibrate",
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
    "run",
    "sweep",
    "synth",
]
