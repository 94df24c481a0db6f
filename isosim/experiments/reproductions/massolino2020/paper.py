"""Massolino, Longa, Renes and Batina 2020: Carmela's batches, SIKE, the NIST curves and area."""

from collections.abc import Iterator, Mapping

from isosim.experiments.evaluation.evaluating import evaluate_verified
from isosim.experiments.evaluation.result import Result, RoutineProfile
from isosim.experiments.reproductions.comparison import ComparedFigure, Reproduction
from isosim.experiments.reproductions.massolino2020 import batches, refit
from isosim.experiments.results.implementations import Implementation, published
from isosim.machines.carmela.model.encoding import LANES, PRODUCTS, Opcode
from isosim.machines.carmela.model.machine import CONTROL_CYCLES
from isosim.models.technologies.fitting import known_figures

CITATION = (
    "Massolino, Longa, Renes and Batina, A Compact and Scalable Hardware/Software Co-design of "
    "SIKE, IACR Transactions on Cryptographic Hardware and Embedded Systems, 2020"
)
NOTES = [
    "Table 3 is not simulated: a formula turns the state machine's word operations into cycles, "
    "and the engines charge that same formula for each batch. The compiler uses neither a product "
    "without reduction nor a sum with it.",
    "The control processor's three overheads are fitted to the rows of Table 4 that are marked. "
    "No protocol total is fitted.",
    "Table 4: our evaluations include loading the pointer to their queue slot, which the paper's "
    "rows leave to the caller. xDBL is half of our quadrupling. Our get_3 has one more batch of "
    "sums. Our 2-isogeny is one routine, and our inversion in GF(p) is part of that in GF(p²), so "
    "those three rows are left out.",
    "Table 2: our strategy ROM lists every call of a walk, where the paper's program loops over "
    "the tree. That takes the further block RAMs. The rule for the MAC RAM was chosen with this "
    "table in view. The model takes its DSP blocks from the table, so they are not compared.",
    "Table 6 is at our estimate of the Artix-7's clock, which slows every design by one factor. "
    "The paper's two designs slow by 6% and by 30%.",
]

_PHASES = {"Key generation": "keygen", "Encapsulation": "encaps", "Decapsulation": "decaps"}

# For each row of Table 4: the phase to look in, and the routines that make it up.
_ROUTINES = {
    "inversion (in Fp2)": ("keygen", ("invert",)),
    "j_invariant": ("encaps", ("j_start", "invert", "j_end")),
    "Get_A": ("encaps", ("get_a_start", "invert", "get_a_end")),
    "Get_4_Isogenies": ("encaps", ("get_4",)),
    "Eval_4_Isogenies": ("encaps", ("eval_4_x1",)),
    "xTPL": ("keygen", ("triple",)),
    "Get_3_Isogenies": ("keygen", ("get_3",)),
    "Eval_3_Isogenies": ("keygen", ("eval_3_x1",)),
}


def reproduce(seed: int) -> Reproduction:
    """Tables 2, 3, 4, 6 and 7, and a new fit of the control processor's overheads."""

    def run(keys: Mapping[str, object]) -> Result:
        return evaluate_verified({"preset": "massolino2020", **keys}, seed)

    columns = refit.table4()
    sike = {(bits, prime): run({"mac_bits": bits, "prime": prime}) for bits, prime in columns}
    curves = [
        (row, run({**row.keys, "workload": "ecc", "curve": _subject(row)})) for row in _rows(7)
    ]
    cells = [
        *(cell for row in _rows(2) for cell in _table2(row, run(row.keys))),
        *batches.table3(),
        *(cell for design in sike for cell in _table4(columns[design], sike[design])),
        *_overheads(),
        *(_table6(row, run({**row.keys, "prime": _subject(row)})) for row in _rows(6)),
        *(_table7(row, result) for row, result in curves),
    ]
    return Reproduction(CITATION, cells, [*NOTES, _ladder_note(curves)])


def _rows(table: int) -> list[Implementation]:
    return [row for row in published() if row.source == f"Massolino et al. 2020, Table {table}"]


def _subject(row: Implementation) -> str:
    """The prime or the curve."""
    return row.problem.split()[-1]


def _profile(result: Result, phase: str, routine: str) -> RoutineProfile:
    uses = (use for use in result.routines if use.phase == phase)
    return next(use for use in uses if use.routine.partition("#")[0] == routine)


def _table2(row: Implementation, result: Result) -> Iterator[ComparedFigure]:
    ours, name = known_figures(result.area, result.clock_mhz), f"{row.label}, {row.keys['device']}"
    for figure, value in row.figures.items():
        kind = "clock" if figure == "clock_mhz" else "area"
        yield ComparedFigure(
            "Table 2", name, figure, value, ours[figure], fitted=True, basis="estimated", kind=kind
        )


def _table4(column: Mapping[str, int], result: Result) -> Iterator[ComparedFigure]:
    def cell(row: str, ours: float, kind: str) -> ComparedFigure:
        name, prime = f"Carmela{result.design['mac_bits']}, {row}", result.design["prime"]
        fitted = row in (*refit.FITTED_ROUTINES, *refit.LADDERS)
        return ComparedFigure("Table 4", name, f"SIKE{prime}", column[row], ours, fitted, kind=kind)

    for row, (phase, routines) in _ROUTINES.items():
        yield cell(row, sum(_profile(result, phase, name).cycles for name in routines), "routine")
    yield cell("xDBL", _profile(result, "encaps", "quadruple").cycles / 2, "routine")
    for row, phase in zip(refit.LADDERS, ("encaps", "keygen"), strict=True):
        start, step = (_profile(result, phase, f"three_point_{part}") for part in ("start", "step"))
        yield cell(row, start.cycles + step.cycles * step.calls // start.calls, "routine")
    for row, phase in _PHASES.items():
        yield cell(row, result.phases[phase], "protocol")


def _overheads() -> Iterator[ComparedFigure]:
    """The keys' defaults, beside what a new fit to Table 4 gives."""
    for name, cycles in refit.fit_control_cycles().items():
        yield ComparedFigure(
            "Overheads refitted to Table 4",
            name,
            "cycles",
            cycles,
            getattr(CONTROL_CYCLES, name),
            fitted=True,
            basis="estimated",
            kind="fit",
        )


def _table6(row: Implementation, result: Result) -> ComparedFigure:
    assert result.time_ms is not None
    theirs, ours = row.figures["time_ms"], round(result.time_ms, 3)
    return ComparedFigure(
        "Table 6", row.label, f"{row.problem}, ms", theirs, ours, basis="estimated", kind="time"
    )


def _table7(row: Implementation, result: Result) -> ComparedFigure:
    ours = round(result.cycles / row.figures["clock_mhz"] / 1000, 4)
    return ComparedFigure(
        "Table 7", row.label, f"{_subject(row)}, ms", row.figures["time_ms"], ours
    )


def _ladder_note(curves: list[tuple[Implementation, Result]]) -> str:
    """Where Table 7's difference arises, on the design that gains most."""
    row, result = min(curves, key=lambda pair: _table7(*pair).error)
    step = _profile(result, next(iter(result.phases)), "ladder_step")
    counts = refit.batches_of(result.design)["ladder_step"]
    product_batches = sum(counts[opcode] for opcode in PRODUCTS)
    rest = result.cycles - step.calls * step.cycles
    implied = (row.figures["time_ms"] * row.figures["clock_mhz"] * 1000 - rest) / step.calls
    return (
        f"Table 7 is our simulated cycles at the paper's clock, and ladder_step is what gains. For "
        f"{_subject(row)} on {row.label} ours takes {step.cycles:,} cycles, and the paper's time "
        f"leaves {implied:,.0f} for it. Our scheduler packs its {step.products} products into "
        f"{product_batches} batches of {LANES[Opcode.MULTIPLY]}, and its "
        f"{step.additions} sums into {counts[Opcode.ADD]} of {LANES[Opcode.ADD]}, by moving "
        "operations into the idle lanes of earlier batches. No schedule needs fewer of either. The "
        "paper does not give its own."
    )
