"""The public API, which `isosim` offers under its own name. All other modules are internal."""

from isosim.errors import CheckError, InfeasibleError, InputError, IsosimError
from isosim.experiments.calibrating import calibrate
from isosim.experiments.comparison import reproduce
from isosim.experiments.examples import init
from isosim.experiments.exporting import export
from isosim.experiments.front import Sweep, load_sweep, pareto
from isosim.experiments.known_answers import kat
from isosim.experiments.plotting import plot
from isosim.experiments.result import Result
from isosim.experiments.running import run
from isosim.experiments.sweeping import sweep
from isosim.experiments.verilog_checks import cosim, synth

__all__ = [
    "CheckError",
    "InfeasibleError",
    "InputError",
    "IsosimError",
    "Result",
    "Sweep",
    "calibrate",
    "cosim",
    "export",
    "init",
    "kat",
    "load_sweep",
    "pareto",
    "plot",
    "reproduce",
    "run",
    "sweep",
    "synth",
]
