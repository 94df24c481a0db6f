"""What the preset `optimized` gains over the paper's designs, on their own hardware."""

from dataclasses import dataclass

from isosim.experiments.evaluation.evaluating import evaluate_verified
from isosim.experiments.results.implementations import published


@dataclass(frozen=True)
class Rival:
    """`optimized` on the hardware of one published design."""

    problem: str
    design: str
    published_cycles: int
    cycles: int
    ratio: float
    published_brams: float
    brams: float | None


def rivals(*, seed: int = 0) -> list[Rival]:
    """Each row of Koziel et al. 2018, Table 8."""
    rows = []
    for row in published():
        if row.source == "Koziel et al. 2018, Table 8":
            result = evaluate_verified({**row.keys, "preset": "optimized"}, seed)
            cycles, brams = int(row.figures["cycles"]), row.figures["brams"]
            ratio = round(cycles / result.cycles, 3)
            rows.append(
                Rival(
                    row.problem, row.label, cycles, result.cycles, ratio, brams, result.area.brams
                )
            )
    return rows
