"""Järvinen, Miele, Azarderakhsh and Longa, CHES 2016: Tables 1 to 3, and section 5.2."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import count

from isosim.design.point import resolve
from isosim.experiments.evaluation.evaluating import evaluate_verified
from isosim.experiments.evaluation.result import Result
from isosim.experiments.reproductions.comparison import (
    ComparedFigure,
    Reproduction,
    published_table,
)
from isosim.experiments.reproductions.jarvinen2016 import field_operations
from isosim.experiments.results.implementations import published
from isosim.machines.fourq.keys import FourQBuild
from isosim.machines.fourq.model.machine import PRODUCT_INTERVAL
from isosim.models.technologies.calibration import TILED

_CITATION = (
    "Järvinen, Miele, Azarderakhsh and Longa: FourQ on FPGA: New Hardware Speed Records for "
    "Elliptic Curve Cryptography over Large Prime Characteristic Fields. CHES 2016."
)
_PAPER = {"preset": "jarvinen2016"}
_LADDER = {"method": "ladder"}
_CLEARED = {"clear_cofactor": True}

_SCALAR_UNIT = "Scalar unit"
_TOTALS: dict[str, Mapping[str, object]] = {
    "Scalar multiplication": {},
    "Scalar multiplication with cofactor clearing": _CLEARED,
    "Ladder (246 bits)": _LADDER,
    "Ladder (256 bits)": {**_LADDER, "ladder_bits": 256},
}
# Each row of Table 3 as our routines, with the calls that it covers.
_TABLE_ROUTINES = {
    "Initialisation": {"initialise": 1},
    "Point validation": {"validate": 1},
    "Cofactor clearing": {"cofactor_start": 1, "cofactor_double": 8, "cofactor_add": 2},
    "Precomputation": {"endomorphisms": 1, "table": 1},
    "Main loop initialisation": {"loop_start": 1},
    "Double-and-add": {"double_and_add": 1},
    "Affine conversion": {"affine": 1},
}
_LADDER_ROUTINES = {
    "Ladder initialisation (256 bits)": {"ladder_start": 1},
    "Ladder initialisation (246 bits)": {"ladder_start": 1},
    "Ladder cofactor clearing": {"ladder_start": 1, "ladder_step": 9, "divide": 1},
    "Ladder step": {"ladder_step": 1},
    "Ladder coordinate": {"to_edwards": 1, "divide": 1},
}


# A row of Table 3, its design keys, its clock in MHz, and its published operations a second.
_THROUGHPUTS: tuple[tuple[str, Mapping[str, object], int, int], ...] = (
    ("1 core", {}, 190, 6389),
    ("1 core, with cofactor clearing", _CLEARED, 190, 6032),
    ("1 core, ladder", _LADDER, 190, 3222),
    ("11 cores", {"cores": 11}, 175, 64730),
    ("11 cores, with cofactor clearing", {"cores": 11, **_CLEARED}, 175, 61113),
)
_SATURATING_CORES, _SATURATED_THROUGHPUT, _MULTI_CORE_MHZ = 15, 88206, 175


def reproduce(seed: int) -> Reproduction:
    """Field operations, area, routines and throughput, with notes on where our code gains."""
    cycles = {
        row["operation"]: int(row["cycles"]) for row in published_table("jarvinen2016-table3")
    }
    cells = [*_table_1(seed), *_table_2(seed), *_table_3(cycles, seed), *_throughputs(seed)]
    return Reproduction(_CITATION, [*cells, *_saturation(seed)], list(_notes(cycles, seed)))


def _run(seed: int, keys: Mapping[str, object]) -> Result:
    return evaluate_verified({**_PAPER, **keys}, seed)


def _build(keys: Mapping[str, object]) -> FourQBuild:
    build = resolve({**_PAPER, **keys}).build()
    assert isinstance(build, FourQBuild)
    return build


def _total(result: Result, calls: Mapping[str, int], figure: str = "cycles") -> int:
    each = {routine.routine: getattr(routine, figure) for routine in result.routines}
    return sum(times * int(each[name]) for name, times in calls.items())


def _table_1(seed: int) -> Iterator[ComparedFigure]:
    for row in published_table("jarvinen2016-table1"):
        name = f"{row['operation']} in {row['field']}"
        degree = 1 if row["field"] == "GF(p)" else 2
        for column, measure in (
            ("latency", field_operations.latency),
            ("interval", field_operations.interval),
        ):
            if row[column]:
                ours = measure(row["operation"], degree, seed)
                yield ComparedFigure(
                    "Table 1", name, column, int(row[column]), ours, kind=row["field"]
                )


def _table_2(seed: int) -> Iterator[ComparedFigure]:
    for row in (row for row in published() if row.keys.get("machine") == "fourq"):
        result = _run(seed, row.keys)
        cell = partial(ComparedFigure, "Table 2", row.label, basis="estimated")
        for name, ours in result.area.known().items():
            yield cell(name, row.figures[name], ours, fitted=name not in TILED, kind="area")
        assert result.clock_mhz is not None
        clocks = row.figures["clock_mhz"], result.clock_mhz
        yield cell("clock_mhz", *clocks, fitted=True, kind="clock")


def _table_3(cycles: Mapping[str, int], seed: int) -> Iterator[ComparedFigure]:
    def cell(row: str, ours: int, kind: str) -> ComparedFigure:
        return ComparedFigure("Table 3", row, "cycles", cycles[row], ours, kind=kind)

    for keys, rows in (_CLEARED, _TABLE_ROUTINES), (_LADDER, _LADDER_ROUTINES):
        result = _run(seed, keys)
        yield from (cell(row, _total(result, calls), "routine") for row, calls in rows.items())
    # The scalar unit's steps are added up by a formula, and the rest of its cycles is fitted.
    scalar_unit = cell(_SCALAR_UNIT, _build({}).scalar_unit_cycles, "routine")
    yield replace(scalar_unit, fitted=True, basis="rule")
    yield from (cell(row, _run(seed, keys).cycles, "protocol") for row, keys in _TOTALS.items())


def _throughputs(seed: int) -> Iterator[ComparedFigure]:
    for row, keys, clock, figure in _THROUGHPUTS:
        ours = _build(keys).system_figures(_run(seed, keys).cycles, clock)["operations_per_second"]
        column = f"operations a second at {clock} MHz"
        yield ComparedFigure("Table 3", row, column, figure, ours, kind="throughput")


def _saturation(seed: int) -> Iterator[ComparedFigure]:
    """Both figures rest on the scalar unit's fitted cycles."""
    cycles = _run(seed, {}).cycles

    def throughput(cores: int) -> float:
        figures = _build({"cores": cores}).system_figures(cycles, _MULTI_CORE_MHZ)
        return figures["operations_per_second"]

    cores = next(cores for cores in count(1) if throughput(cores + 1) <= throughput(cores))
    cell = partial(
        ComparedFigure, "Section 5.2", "Scalar unit saturated", fitted=True, kind="throughput"
    )
    yield cell("cores", _SATURATING_CORES, cores)
    column = f"operations a second at {_MULTI_CORE_MHZ} MHz"
    yield cell(column, _SATURATED_THROUGHPUT, throughput(cores))


def _notes(cycles: Mapping[str, int], seed: int) -> Iterator[str]:
    paper, calls = _run(seed, {}), _TABLE_ROUTINES["Precomputation"]
    ours, products = _total(paper, calls), _total(paper, calls, "products")
    yield (
        f"Precomputation gains {cycles['Precomputation'] - ours:,} cycles. φ(P) and ψ(P) share "
        "τ(P), a factor that several products use has its parts summed once, and the three "
        "images, like the table's additions, are scheduled side by side. So its "
        f"{products} products keep the multiplier busy in {products * PRODUCT_INTERVAL / ours:.0%} "
        "of the cycles. The paper does not list its code, so the gain cannot be split further."
    )
    yield from _optimized_notes(cycles, seed)
    yield (
        "Table 1 has two hand-written products in GF(p²): one of 38 cycles that repeats after 31, "
        "and one of 45 that repeats after 21. The rows here hold the better figure of each."
    )
    yield (
        "Initialisation copies each part of the point through the adder, in 2 cycles each. "
        "One routine starts the ladder for both lengths of scalar. The ladder's last "
        "routines give the Edwards y, which costs two more sums in GF(p²) than the paper's x."
    )
    yield "Our throughput includes the host's transfers, which the paper leaves out."


def _optimized_notes(cycles: Mapping[str, int], seed: int) -> Iterator[str]:
    searched = "a search over the order of its operations leaves the multiplier fewer gaps"
    overlapped = "the inversion's products run between its squarings, and not after them"
    for total, rows, causes in (
        (
            "Scalar multiplication",
            _TABLE_ROUTINES,
            {
                "Precomputation": "as above",
                "Double-and-add": searched,
                "Affine conversion": overlapped,
            },
        ),
        (
            "Ladder (246 bits)",
            _LADDER_ROUTINES,
            {"Ladder step": searched, "Ladder coordinate": overlapped},
        ),
    ):
        result = _run(seed, {"preset": "optimized", "machine": "fourq", **_TOTALS[total]})
        gains = (
            f"{row}: {_total(result, rows[row]):,} against {cycles[row]:,} ({cause})."
            for row, cause in causes.items()
        )
        yield (
            f"{total} with preset optimized takes {result.cycles:,} cycles "
            f"({result.cycles / cycles[total] - 1:+.1%}). {' '.join(gains)}"
        )
