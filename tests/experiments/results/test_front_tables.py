import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isosim.experiments.results.front_tables import pareto, pareto_table
from isosim.experiments.results.implementations import published
from isosim.experiments.results.tolerance import thinned
from isosim.experiments.results.wording import describe, heading, in_words
from tests.sweep_support import made_up, measured_outcome, outcome

POINTS = [
    outcome(2, "SIDH p503", slices=3000, ffs=10, time_ms=1234.5),
    outcome(4, "SIDH p503", slices=5000, ffs=20, time_ms=30.1, extrapolated=["slices"]),
    outcome(6, "SIDH p503", slices=7000, ffs=30, time_ms=9.876),
]


@pytest.mark.parametrize(
    ("design", "words"),
    [
        ({"strategy": "ratio", "strategy_ratio": 1.5, "adders": 1}, "1 adder, strategy ratio 1.5"),
        ({"machine": "carmela", "mac_bits": 128}, "carmela, 128-bit MAC"),
        ({"scheduler": "list", "forwarding": False}, "list scheduler, no forwarding"),
        ({"read_ports": 4, "frequency_mhz": 24.0}, "4 read ports, 24 MHz"),
    ],
)
def test_a_design_is_put_into_words(design, words):
    assert describe({"design": design}, design) == words


def test_figures_are_put_into_words():
    assert str(heading("ffs")) == "Flip-flops"
    assert str(heading("slice_equivalents_time")) == "Area × time (slice equivalents × ms)"
    assert in_words("Unknown: luts, ffs, clock_mhz.") == "Unknown: LUTs, flip-flops, clock."


def test_every_published_design_has_authors_and_a_year():
    for design in published():
        assert re.fullmatch(r"[^\d\[\]]+ 20\d\d", design.authors)
        assert "[" not in design.label


def test_latex_has_headers_in_words_and_aligned_decimals():
    lines = pareto_table(made_up(POINTS), "latex", columns="design,ffs,time_ms", published=True)
    lines = lines.partition("\\toprule\n")[2].splitlines()
    assert lines[:8] == [
        r"Design & Flip-flops & Time \\",
        r" &  & (ms) \\",
        r"\midrule",
        r"2 multipliers & 10 & 1,234\phantom{.000} \\",
        r"4 multipliers & 20 & 30.10\phantom{0} \\",
        r"6 multipliers & 30 & 9.876 \\",
        r"\midrule",
        r"Koziel et al. 2017, 511-bit prime & 30,031 & 33.7\phantom{00} \\",
    ]


def test_latex_leaves_out_a_key_without_effect_and_csv_keeps_it():
    swept = made_up([POINTS[0] | {"idle_keys": ["multipliers"]}, POINTS[1]])
    assert "\n-- \\\\\n4 \\\\\n" in pareto_table(swept, "latex", columns="multipliers")
    assert pareto_table(swept, "csv", columns="multipliers") == "multipliers\n2\n4\n"


def test_published_rows_say_whose_they_are_and_stay_on_their_technology():
    rows = list(csv.DictReader(io.StringIO(pareto_table(made_up(POINTS), "csv", published=True))))
    assert [row["source"] for row in rows[:3]] == ["this sweep"] * 3
    (six,) = (row for row in rows if row["source"] == "Koziel et al. 2018, 6 multipliers")
    assert (six["multipliers"], float(six["slices"]), six["extrapolated"]) == ("6", 7491, "")
    assert pareto(made_up(POINTS), published=True).source.tolist() == [r["source"] for r in rows]
    on_ecp5 = made_up([measured_outcome(1, (100, 50))], objectives=["luts", "time_ms"])
    assert pareto(on_ecp5, published=True).id.tolist() == ["d1"]


def test_a_table_without_the_column_still_tells_of_extrapolated_figures():
    assert "extrapolated figure: 1 of 3." in pareto_table(made_up(POINTS), columns=["slices"])
    assert "extrapolated figure" not in pareto_table(made_up(POINTS), columns=["ffs"])


def test_a_tolerance_keeps_the_best_of_close_designs_and_every_measured_one():
    close = [outcome(1, slices=6839, time_ms=15.48), outcome(2, slices=6840, time_ms=14.99)]
    assert pareto(made_up(close)).id.tolist() == ["d1", "d2"]
    assert pareto(made_up(close), tolerance=0.1).id.tolist() == ["d2"]
    pair = [measured_outcome(1, (100, 50), (100, 50)), measured_outcome(2, (101, 60))]
    swept = made_up(pair, objectives=["luts", "time_ms"])
    assert pareto(swept, tolerance=5).id.tolist() == ["d1", "d2"]
    repeated = [measured_outcome(0, (100, 50)) | {"effective_id": "d1"}, *pair]
    swept = made_up(repeated, objectives=["luts", "time_ms"])
    assert pareto(swept, tolerance=5).id.tolist() == ["d0", "d2"]


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 30)), max_size=20), st.integers(1, 50))
def test_a_kept_design_is_within_the_tolerance_of_each_dropped_one_and_of_no_kept_one(
    points, limit
):
    objectives, factor = ["dsps", "clock_mhz"], 1 + (limit + 0.01) / 100
    swept = made_up(outcome(at, dsps=dsps, clock_mhz=mhz) for at, (dsps, mhz) in enumerate(points))
    front = swept.front(objectives)
    kept = thinned(front, objectives, limit + 0.01)

    def covers(other, row):
        is_small = other["dsps"] <= row["dsps"] * factor
        return is_small and other["clock_mhz"] * factor >= row["clock_mhz"]

    for row in front:
        assert any(covers(other, row) for other in kept if other is not row) == (row not in kept)
