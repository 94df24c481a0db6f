"""Koziel, Azarderakhsh and Mozaffari Kermani 2018, and two later designs of their architecture."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import TypeAlias

from isosim.design.prime_key import prime_of
from isosim.experiments.calibration.calibrating import families, samples
from isosim.experiments.evaluation.evaluating import evaluate_verified
from isosim.experiments.evaluation.result import Result
from isosim.experiments.reproductions.comparison import (
    ComparedFigure,
    Reproduction,
    published_table,
)
from isosim.experiments.results.implementations import Implementation, published
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.models.technologies.calibration import TILED
from isosim.models.technologies.fitting import Fitter, known_figures
from isosim.workloads.sidh.workload import Sidh

CITATION = (
    "Koziel, Azarderakhsh and Mozaffari Kermani, A High-Performance and Scalable Hardware "
    "Architecture for Isogeny-Based Cryptography, IEEE Transactions on Computers 67(11), 2018"
)
NOTES = [
    "No cycle count is fitted. Table 4's latencies are the model's rules, not results of it.",
    "The paper does not give its assembly order, which decides a greedy schedule. Ours is the "
    "order of the formulas, so single routines differ by more than whole protocols do.",
    "Section 4.4: our evaluation of one point is faster than the paper's, so running several side "
    "by side gains less.",
    "Section 6.1.2: the added cycles are a small difference of two schedules. Our plain "
    "three-point step already has the idle slots that the two further products need.",
    "Table 10 is our simulated cycles at the paper's own clock.",
    "'Left out' cells come from a fit without any design of that prime.",
]

_Run: TypeAlias = Callable[..., Result]

_ROUTINES = {
    "Mont. Ladder Step (counted in GF(p))": "base_ladder_step",
    "3-point Ladder Step": "three_point_step",
    "Mont. Quadruple": "quadruple",
    "Mont. Triple": "triple",
    "Get 4 Isog.": "get_4",
    "Get 3 Isog.": "get_3",
    "Inversion (counted in GF(p))": "invert",
}


def reproduce(seed: int) -> Reproduction:
    """Tables 4, 6, 7, 8 and 10, and the figures in the text of sections 4.4 and 6.1.2."""

    @cache
    def run(**keys: object) -> Result:
        return evaluate_verified({"preset": "koziel2018", **keys}, seed)

    rows = [row for row in published() if row.keys.get("machine") == "systolic"]
    designs = [(row, run(**row.keys)) for row in rows]
    table8 = [(row, result) for row, result in designs if _table(row) == "Table 8"]
    widest = {
        result.design["prime"]: (row, result)
        for row, result in table8
        if _multipliers(result) == 12
    }
    cells = [
        *_table4(),
        *_table6(run),
        *_table7(widest),
        *(_total(row, result) for row, result in designs),
        *_area_and_clock(designs),
        *_table10(widest),
        *_prose("4.4", _parallel_evaluation(run)),
        *_prose("6.1.2", _randomisation(run)),
    ]
    order = list(dict.fromkeys(cell.table for cell in cells))
    return Reproduction(CITATION, sorted(cells, key=lambda cell: order.index(cell.table)), NOTES)


def _table(row: Implementation) -> str:
    return "Table 8" if row.source.startswith("Koziel") else f"{row.source} ({row.authors})"


def _multipliers(result: Result) -> int:
    return int(result.design["multipliers"])


def _name(result: Result) -> str:
    return f"{result.problem}, {_multipliers(result)} multipliers"


def _routine_cycles(result: Result, name: str) -> int:
    return next(use.cycles for use in result.routines if use.routine == name)


def _table4() -> Iterator[ComparedFigure]:
    for row in published_table("koziel2018-table4"):
        machine = SystolicMachine(prime_of(row["prime"]).value)
        for column, ours in (
            ("read", machine.read_latency),
            ("add", machine.wiring.adder_units[0].timing.latency // 2),
            ("multiply", machine.unit.timing.latency),
            ("interleave", machine.unit.timing.interval),
        ):
            yield ComparedFigure(
                "Table 4", row["prime"], column, int(row[column]), ours, basis="rule", kind="unit"
            )


def _table6(run: _Run) -> Iterator[ComparedFigure]:
    for row in published_table("koziel2018-table6"):
        label = row["routine"]
        points = re.fullmatch(r"Eval\. (\d) Isog\.(?: \((\d+) times\))?", label)
        name = f"eval_{points[1]}_x{points[2] or 1}" if points else _ROUTINES[label]
        for count in range(2, 13, 2):
            ours = _routine_cycles(run(multipliers=count), name)
            theirs = int(row[f"cycles_{count}"])
            yield ComparedFigure(
                "Table 6", label, f"{count} multipliers", theirs, ours, kind="routine"
            )


def _table7(widest: Mapping[str, tuple[Implementation, Result]]) -> Iterator[ComparedFigure]:
    for row in published_table("koziel2018-table7"):
        _, result = widest[row["prime"]]
        uses = (use for use in result.routines if use.phase == row["phase"])
        ours = sum(use.calls * use.products for use in uses)
        yield ComparedFigure(
            "Table 7", row["prime"], row["phase"], int(row["products"]), ours, kind="count"
        )


def _total(row: Implementation, result: Result) -> ComparedFigure:
    figures = row.figures
    cycles = figures.get("cycles") or 1000 * figures["time_ms"] * figures["clock_mhz"]
    return ComparedFigure(_table(row), _name(result), "cycles", round(cycles), result.cycles)


def _area_and_clock(designs: list[tuple[Implementation, Result]]) -> Iterator[ComparedFigure]:
    fitted = samples("systolic")
    left_out = {id(sample): estimate for sample, estimate in Fitter(families()).held_out(fitted)}
    for (row, result), sample in zip(designs, fitted, strict=True):
        cell = partial(ComparedFigure, _table(row), _name(result), basis="estimated")
        unseen = left_out[id(sample)]
        ours = known_figures(result.area, result.clock_mhz)
        blind = known_figures(unseen.area, unseen.clock_mhz)
        for figure, theirs in sample.measured.items():
            fitted_to = figure not in TILED
            yield cell(figure, theirs, ours[figure], fitted=fitted_to, kind=figure)
            if fitted_to:
                yield cell(f"{figure}, left out", theirs, blind[figure], kind=figure)


def _table10(widest: Mapping[str, tuple[Implementation, Result]]) -> Iterator[ComparedFigure]:
    for row in published_table("koziel2018-table10"):
        theirs, result = widest[row["prime"]]
        for phase in (phase for phase in Sidh.counted_phases if row[phase]):
            ours = round(result.phases[phase] / theirs.figures["clock_mhz"] / 1000, 3)
            yield ComparedFigure("Table 10", row["prime"], f"{phase}, ms", float(row[phase]), ours)


def _parallel_evaluation(run: _Run) -> dict[tuple[str, str], float]:
    """Bob's first round at p751, on four arrays."""

    def evaluations(result: Result) -> int:
        bob = (use for use in result.routines if use.phase == "bob_round1")
        return sum(use.calls * use.cycles for use in bob if use.routine.startswith("eval_"))

    both = run(multipliers=8, parallel_evaluations=1), run(multipliers=8)
    ours: dict[tuple[str, str], float] = {}
    for row, (serial, parallel) in (
        ("evaluations", map(evaluations, both)),
        ("whole round", (result.phases["bob_round1"] for result in both)),
    ):
        ours[row, "serial cycles"], ours[row, "parallel cycles"] = serial, parallel
        ours[row, "speed-up"] = round(serial / parallel, 3)
    return ours


def _randomisation(run: _Run) -> dict[tuple[str, str], float]:
    ours: dict[tuple[str, str], float] = {}
    for count in (8, 12):
        row = f"{count} multipliers"
        plain, masked = run(multipliers=count), run(multipliers=count, randomize=True)
        ours[row, "ladder step"] = _routine_cycles(masked, "base_ladder_step")
        ours[row, "three-point ladder step"] = _routine_cycles(masked, "three_point_step")
        ours[row, "added cycles"] = masked.cycles - plain.cycles
        ours[row, "added per cent"] = round(100 * (masked.cycles / plain.cycles - 1), 3)
    return ours


def _prose(section: str, ours: Mapping[tuple[str, str], float]) -> Iterator[ComparedFigure]:
    for row in published_table("koziel2018-prose"):
        if row["section"] == section:
            place = row["row"], row["column"]
            kind = "difference" if row["column"].startswith("added") else "part"
            yield ComparedFigure(
                f"Section {section}", *place, float(row["value"]), ours[place], kind=kind
            )
