"""Fits the host's overhead to the rounds that Jao's slides give for two coprocessors."""

from collections.abc import Sequence
from typing import NamedTuple

from isosim.experiments.evaluation.evaluating import evaluate_verified
from isosim.experiments.reproductions.comparison import published_table


class Round(NamedTuple):
    """The cycles of one SIDH round on one coprocessor."""

    platform: str
    word_bits: int
    phase: str
    cycles: int


def published_rounds() -> list[Round]:
    """The slides' eight rounds, which they give in millions of cycles."""
    rounds: list[Round] = []
    for row in published_table("jao2018-coprocessors"):
        platform, word_bits = row.pop("platform"), int(row.pop("word_bits"))
        rounds += (Round(platform, word_bits, phase, int(row[phase]) * 10**6) for phase in row)
    return rounds


def fit_host_cycles(rounds: Sequence[Round]) -> int:
    """The whole number with the least sum of squared relative errors."""
    bare = {
        bits: evaluate_verified({"preset": "jao2018", "word_bits": bits, "host_cycles": 0})
        for bits in {published.word_bits for published in rounds}
    }
    # A round's relative error is linear in the overhead: its slope is the round's operations over
    # its published cycles. So the least squares have the closed form moment / norm.
    moment = norm = 0.0
    for _, bits, phase, published in rounds:
        used = (routine for routine in bare[bits].routines if routine.phase == phase)
        slope = sum(use.calls * (use.products + use.additions) for use in used) / published
        moment += slope * (1 - bare[bits].phases[phase] / published)
        norm += slope**2
    return round(moment / norm)


def refit() -> dict[str, float]:
    """The default of `host_cycles`."""
    return {"host_cycles": fit_host_cycles(published_rounds())}
