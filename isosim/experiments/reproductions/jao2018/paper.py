"""Jao's slides of 2018: parallel isogeny strategies, and two coprocessors."""

from functools import cache
from typing import Any

from isosim.experiments.evaluation.evaluating import evaluate_verified
from isosim.experiments.reproductions.comparison import (
    ComparedFigure,
    Reproduction,
    published_table,
)
from isosim.experiments.reproductions.jao2018.refit import published_rounds
from isosim.machines.word_serial.build import FITTED_HOST_CYCLES
from isosim.strategies.lockstep import Cores

_LENGTH = 186
_TENTHS = 10
_MULTIPLICATION, _EVALUATION = 258, 228
"""A quadrupling and a 4-isogeny's evaluation, in tenths of a GF(p) product."""

_MODELLED: dict[str, Any] = {"basis": "estimated", "kind": "count"}

NOTES = [
    f"Strategies: the slides give the two savings alone, and say n = 239. They come out at n = "
    f"{_LENGTH}, with a multiplication costing {_MULTIPLICATION / _TENTHS} and an evaluation "
    f"{_EVALUATION / _TENTHS}. That length and the two models were inferred from this match, so "
    "the savings are marked as fitted. The costs beside which ours stand are not on the slides: "
    "they come from a separate calculation with the same models. A consecutive-curve cost depends "
    "on which of the equally good per-curve trees is taken.",
    "PM32 and PM64: the slides give totals only. The loops' cycles are simulated, and one number "
    f"is fitted to these eight cells: {FITTED_HOST_CYCLES} cycles of the host for each field "
    "operation. `isosim calibrate --machine word-serial` refits it.",
]


def reproduce(seed: int) -> Reproduction:
    """The savings of parallel strategies, and the cycles of the two coprocessors."""
    return Reproduction("Jao, slides of 2018", strategy_cells() + coprocessor_cells(seed), NOTES)


def coprocessor_cells(seed: int) -> list[ComparedFigure]:
    """The four SIDH rounds on PM32 and on PM64. The host's overhead is fitted to them."""

    @cache
    def phases(word_bits: int) -> dict[str, int]:
        return evaluate_verified({"preset": "jao2018", "word_bits": word_bits}, seed).phases

    return [
        ComparedFigure(
            "Results (SIDH p751, cycles)", platform, phase, cycles, phases(bits)[phase], fitted=True
        )
        for platform, bits, phase, cycles in published_rounds()
    ]


def _costs(count: int) -> dict[str, float]:
    cores = Cores(count, _MULTIPLICATION, _EVALUATION)
    splits = cores.strategy(_LENGTH, queue_depth=_LENGTH)
    return {
        "per-curve": cores.per_curve_cost(_LENGTH, splits) / _TENTHS,
        "consecutive-curve": cores.consecutive_curve_cost(_LENGTH, splits) / _TENTHS,
    }


def strategy_cells() -> list[ComparedFigure]:
    """The slides' two savings, and the costs behind them. A cost model gives all of these."""
    serial, costs, savings = _costs(1)["per-curve"], [], []
    for row in published_table("jao2018-strategies"):
        cores, model, cost = int(row["cores"]), row["model"], float(row["recalculated_cost"])
        ours = serial if model == "serial" else _costs(cores)[model]
        costs.append(
            ComparedFigure(
                "Strategy costs (recalculated)", f"K = {cores}", model, cost, ours, **_MODELLED
            )
        )
        if row["published_saving"]:
            saving = float(row["published_saving"]), round(100 * (1 - ours / serial), 2)
            table = "Parallel strategies (% saved over serial)"
            savings.append(
                ComparedFigure(table, f"K = {cores}", model, *saving, fitted=True, **_MODELLED)
            )
    return savings + costs
