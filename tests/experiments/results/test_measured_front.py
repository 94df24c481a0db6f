"""Fronts on several technologies, and what measurement changes, on made-up figures."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import isosim
from isosim.experiments.results.front_tables import results_csv
from isosim.experiments.results.measured_front import compared_front, measured_fronts, preference
from tests.fake_tools import TINY, made_up_fit
from tests.sweep_support import made_up, measured_outcome, outcome

OBJECTIVES = ["luts", "time_ms"]


def sweep_of(*figures, **settings):
    points = [measured_outcome(number, *both) for number, both in enumerate(figures, 1)]
    return made_up(points, **{"objectives": OBJECTIVES} | settings)


def findings(swept):
    compared = measured_fronts(swept.rows, swept.objectives(), swept.settings)
    return [sentence for measured in compared for sentence in measured.sentences()]


def test_figures_that_are_all_off_by_one_factor_keep_the_order():
    swept = sweep_of([(100, 50), (200, 25)], [(200, 80), (400, 40)], [(900, 90)])
    assert findings(swept) == [
        "Routed by a router: 2 of the front's 3 designs, and 0 off it.",
        "The routed designs keep their order.",
    ]
    assert preference(swept, "best-area-time", swept.choose("best-area-time")) == []
    assert "changes" not in isosim.pareto_table(swept, "csv")


def test_a_measurement_settles_a_limit_on_area_that_no_estimate_could_check():
    points = [measured_outcome(at, (None, 50 * at), (100 * at, 50 * at)) for at in (1, 2)]
    swept = made_up(points, limits={"luts": 150})
    assert all("unchecked_limits" in row for row in swept.rows)
    (measured,) = measured_fronts(swept.rows, OBJECTIVES, swept.settings)
    assert [row["id"] for row in measured.front] == ["d1"]


def test_every_table_says_what_changed():
    swept = sweep_of([(100, 50), (300, 40)], [(200, 80), (250, 100)], [(400, 70), (400, 125)])
    changes = [
        "When routed, d1 is dominated by d2.",
        "When routed, d3 joins the front.",
        "When routed, d1 and d2 swap places in luts.",
        "When routed, d2 and d3 swap places in time_ms.",
        "When routed, the least luts_time is that of d2, not of d1.",
    ]
    assert findings(swept)[1:] == ["The order changed.", *changes]
    rows = list(csv.DictReader(io.StringIO(isosim.pareto_table(swept, "csv"))))
    shown = ("id", "luts", "routed_luts", "pareto", "routed_pareto")
    assert [[row[name] for name in shown] for row in rows] == [
        ["d1", "100", "300", "true", "false"],
        ["d2", "200", "250", "true", "true"],
        ["d3", "400", "400", "false", "true"],
    ]
    assert rows[2]["changes"] == f"{changes[1]} {changes[3]}"
    assert changes[0] in isosim.pareto_table(swept, "markdown")
    assert "{l}{Measurement changes the order" in isosim.pareto_table(swept, "latex")
    assert isosim.pareto(swept).measured_luts.tolist() == [300, 250, 400]
    assert [row["id"] for row in swept.front()] == ["d1", "d2"]


def test_the_figure_draws_each_measurement_and_names_the_change():
    swept = sweep_of([(100, 50), (300, 40)], [(200, 80), (250, 100)])
    figure = isosim.plot(swept)
    drawn = (line for line in figure.axes[0].lines if line.get_gid() == "measured")
    assert [line.get_xydata().tolist() for line in drawn] == [[[250, 0.01]], [[300, 0.025]]]
    assert "When routed, “1 multiplier” is dominated by “2 multipliers”." in " ".join(
        figure.texts[0].get_text().split()
    )


def test_a_design_that_only_an_unmeasured_one_beats_changes_nothing():
    swept = sweep_of([(100, 50), (100, 50)], [(200, 90)], [(300, 80), (300, 80)])
    assert findings(swept) == ["Routed by a router: 1 of the front's 2 designs, and 1 off it."]


def test_a_measured_figure_can_break_a_limit():
    swept = sweep_of([(100, 60), (100, 40)], [(200, 80), (200, 70)], limits={"clock_mhz": 50})
    assert "When routed, d1 breaks a limit (clock_mhz: 40 is beyond the limit of 50)." in findings(
        swept
    )
    (note,) = preference(swept, "smallest", swept.choose("smallest"))
    assert "d2 is the best: its luts is 200, and this one breaks a limit" in note


def test_two_tools_are_not_compared():
    points = [
        measured_outcome(1, (100, 50), (900, 10), tool="one"),
        measured_outcome(2, (200, 80), (200, 80), tool="another"),
    ]
    swept = made_up(points, objectives=OBJECTIVES)
    assert [row["measured"]["pareto"] for row in compared_front(swept, OBJECTIVES)] == [True, True]
    assert "The order changed." not in findings(swept)
    assert "routed_tool" in isosim.pareto_table(swept, "csv")


def test_synthesis_without_a_clock_gives_no_time_and_no_front():
    swept = sweep_of([(100, 50), (300,), "xczu9eg"], [(200, 80), (250,), "xczu9eg"])
    assert [row["measured"]["time_ms"] for row in swept.rows] == [None, None]
    assert findings(swept)[1:] == [
        "That gives no time_ms, so it cannot confirm the front.",
        "The order changed.",
        "When synthesised, d1 and d2 swap places in luts.",
    ]
    assert results_csv(swept).splitlines()[0].endswith("measured_tool,measured_luts")


def test_yosys_is_not_drawn_beside_estimates_of_vivado():
    swept = sweep_of([(100, 50), (60,), "xc7a100t"], objectives=["luts", "cycles"])
    assert not [line for line in isosim.plot(swept).axes[0].lines if line.get_gid() == "measured"]
    assert "Yosys's counts are not Vivado's, which are what the model estimates." in findings(swept)


FIGURES = st.tuples(st.integers(1, 4), st.sampled_from([10, 20, 40]))


@given(st.lists(st.tuples(FIGURES, FIGURES), min_size=1, max_size=6))
def test_the_measured_front_is_that_of_the_definition(figures):
    swept = sweep_of(*figures)
    routed = [measured for _, measured in figures]
    expected = {
        f"d{number}"
        for number, own in enumerate(routed, 1)
        if not any(other != own and other[0] <= own[0] and other[1] >= own[1] for other in routed)
    }
    (measured,) = measured_fronts(swept.rows, OBJECTIVES, swept.settings)
    assert {row["id"] for row in measured.front} == expected
    assert measured.changes or expected == {row["id"] for row in swept.front()}


def test_technologies_never_share_a_front():
    cells = {"time_ms": 1, "kge": 20, "total_kge": 30, "um2": 720_000, "memory_bits": 9000}
    points = [
        measured_outcome(1, (100, 50)),
        measured_outcome(2, (900, 10), device="xczu9eg"),
        measured_outcome(3, (800, 10), device={"family": "ultrascale+"}),
        outcome(4, keys={"device": "osu018"}, **cells),
        outcome(5, keys={"device": {"liberty": "/gone.lib"}}, **cells | {"total_kge": 90}),
        outcome(6, keys={"device": "xc7a100t"}, slices=5, time_ms=9),
        outcome(7, keys={"device": "xc7vx690t"}, slices=6, time_ms=9),
    ]
    swept = made_up(points, objectives=["area", "time_ms"], shared_front=True)
    assert {title: [row["id"] for row in front] for title, front in swept.fronts().items()} == {
        "SIDH p751 on ECP5": ["d1"],
        "SIDH p751 on UltraScale+": ["d3"],
        "SIDH p751 on osu018": ["d4"],
        "SIDH p751 on /gone.lib": ["d5"],
        "SIDH p751 on 7 series": ["d6"],
    }
    assert [axes.get_xlabel() for axes in isosim.plot(swept).axes] == [
        f"Area ({unit})" for unit in ("LUTs", "LUTs", *2 * ["kGE with memories"], "slices")
    ]
    with pytest.raises(isosim.InputError, match="each have one; give an id"):
        swept.choose("best-area-time")


def test_the_figures_of_cells_are_columns_objectives_and_limits():
    figures = [(30, 2, 500), (20, 2.5, 500), (10, 1, 9000)]
    points = [
        outcome(at, keys={"device": "osu018"}, kge=kge, um2=24_000 * kge, time_ms=ms, memory_bits=m)
        for at, (kge, ms, m) in enumerate(figures)
    ]
    points = [point | {"total_kge": point["kge"] + 1} for point in points]
    swept = made_up(points, objectives=["kge_time", "um2"], limits={"memory_bits": 1000})
    assert [row["status"] for row in swept.rows] == ["ok", "ok", "infeasible"]
    assert (swept.choose("best-area-time")["kge_time"], swept.front()[0]["id"]) == (50, "d1")
    assert results_csv(swept).splitlines()[0].endswith("pareto,kge,um2,memory_bits,total_kge")
    assert isosim.pareto(swept).kge.tolist() == [20]


def test_a_sweep_takes_its_technologys_usual_area(tmp_path):
    design = TINY | {"calibration": str(made_up_fit(tmp_path))}
    config = {"design": design, "sweep": {"multipliers": [2, 4, 6, 8]}, "search": {"budget": 3}}
    swept = isosim.sweep(config, tmp_path / "one", jobs=1, seed=1)
    assert swept.objectives() == ("luts", "time_ms")
    best = min(swept.rows, key=lambda row: row["luts"] * row["time_ms"])
    assert swept.choose("best-area-time") is best
    both = {"design": design, "sweep": {"device": ["lfe5u-85f", "xc7a100t"]}}
    assert len(isosim.sweep(both, tmp_path / "two", jobs=1).front()) == 2
    with pytest.raises(isosim.InputError, match="one for each of 7 series, ECP5"):
        isosim.sweep(both | {"search": {"budget": 1}}, tmp_path / "three")
