"""The models against what the tools measured of our own Verilog, with each prime left out."""

import statistics
from itertools import combinations
from typing import NamedTuple

import pytest

from isosim.design.point import resolve
from isosim.experiments.calibration.samples import observe
from isosim.experiments.calibration.sources import shipped
from isosim.experiments.evaluation.calibration_files import load_calibration
from isosim.models.technologies.calibration import Estimate
from isosim.models.technologies.fitting import held_out, relative_errors

pytestmark = pytest.mark.slow


class Core(NamedTuple):
    figures: dict
    estimate: Estimate
    errors: dict


def left_out(device, planted=lambda figures: figures):
    rows = [
        row._replace(figures=planted(dict(row.figures)))
        for row in shipped()
        if row.keys["device"] == device
    ]
    samples = [found.sample for found in observe(rows)]
    estimates = {id(sample): estimate for sample, estimate in held_out(samples, {})}
    return [
        Core(row.figures, estimates[id(sample)], relative_errors(sample, estimates[id(sample)]))
        for row, sample in zip(rows, samples, strict=True)
    ]


def errors(cores, figure):
    return [abs(core.errors[figure]) for core in cores]


@pytest.fixture(scope="module")
def routed():
    return left_out("lfe5u-85f")
