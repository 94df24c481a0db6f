"""The two coprocessors in the results of Jao's slides."""

from functools import cache

from isosim.experiments.evaluation.evaluating import evaluate_verified
from isosim.experiments.reproductions.comparison import ComparedFigure
from isosim.experiments.reproductions.jao2018.refit import published_rounds
from isosim.machines.word_serial.keys import FITTED_HOST_CYCLES

NOTES = [
    "PM32 and PM64: the slides give totals only. The loops' cycles are simulated, and one number "
    f"is fitted to these eight cells: {FITTED_HOST_CYCLES} cycles of the host for each field "
    "operation. `isosim calibrate --machine word-serial` refits it.",
]


def cells(seed: int) -> list[ComparedFigure]:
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
