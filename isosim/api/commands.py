"""A function for each command, and the results that are worth naming."""

from isosim.experiments.calibration.calibrating import calibrate as calibrate
from isosim.experiments.calibration.characterising import characterise as characterise
from isosim.experiments.config.examples import init as init
from isosim.experiments.evaluation.known_answers import kat as kat
from isosim.experiments.evaluation.result import Result as Result
from isosim.experiments.evaluation.running import run as run
from isosim.experiments.explanation.comparing import compare as compare
from isosim.experiments.explanation.explaining import Explanation as Explanation
from isosim.experiments.explanation.explaining import explain as explain
from isosim.experiments.explanation.gains import gains as gains
from isosim.experiments.exploration.exploring import Exploration as Exploration
from isosim.experiments.exploration.exploring import explore as explore
from isosim.experiments.exports.confirming import confirm as confirm
from isosim.experiments.exports.cosimulating import cosim as cosim
from isosim.experiments.exports.exporting import export as export
from isosim.experiments.exports.measuring import route as route
from isosim.experiments.exports.measuring import synth as synth
from isosim.experiments.exports.metering import power as power
from isosim.experiments.figures.plotting import plot as plot
from isosim.experiments.reproductions.comparison import reproduce as reproduce
from isosim.experiments.results.front import Sweep as Sweep
from isosim.experiments.results.front import load_sweep as load_sweep
from isosim.experiments.results.front_tables import pareto as pareto
from isosim.experiments.results.front_tables import pareto_table as pareto_table
from isosim.experiments.sweeps.forecasting import dry_run as dry_run
from isosim.experiments.sweeps.sweeping import sweep as sweep
