import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isosim.errors import InputError
from isosim.experiments.config.axes import axis_errors, extrapolated_axes
from isosim.experiments.results.front_tables import pareto, pareto_table, results_csv
from tests.sweep_support import AWKWARD_NAME, made_up, outcome


def ids(rows):
    return [row["id"] for row in rows]


@given(st.lists(st.tuples(*[st.integers(1, 5)] * 3), max_size=30), st.integers(1, 3))
def test_the_front_is_what_nothing_dominates(points, count):
    objectives = ["slices", "clock_mhz", "time_ms"][:count]
    swept = made_up(
        outcome(at, slices=slices, clock_mhz=10 - slowness, time_ms=time)
        for at, (slices, slowness, time) in enumerate(points)
    )
    costs = [point[:count] for point in points]
    expected = [
        f"d{at}"
        for at, own in enumerate(costs)
        if not any(other != own and all(map(int.__le__, other, own)) for other in costs)
    ]
    assert sorted(ids(swept.front(objectives))) == sorted(expected)


def test_only_feasible_points_with_every_figure_reach_the_front():
    swept = made_up(
        [
            outcome(0, slices=1, dsps=500, time_ms=1),
            outcome(1, slices=1, time_ms=1, exceeded=["brams: too many"]),
            outcome(2, slices=1, time_ms=1, status="failed"),
            outcome(3, time_ms=1),
            outcome(4, slices=1, dsps=1, time_ms=1, clock_mhz=99),
            outcome(5, slices=9, dsps=400, time_ms=9, clock_mhz=100),
        ],
        limits={"dsps": 400, "clock_mhz": 100},
    )
    assert ids(swept.front()) == ["d5"]
    assert [row["reason"].partition(":")[0] for row in swept.rows] == [
        *("dsps", "brams", "", "clock_mhz", "clock_mhz", "")
    ]


def test_a_design_without_area_is_on_no_front_that_limits_area():
    processor, unknown = outcome(0, time_ms=1), outcome(1, slices=1, time_ms=2)
    points = [processor, unknown, outcome(2, dsps=1, time_ms=3)]
    swept = made_up(points, limits={"dsps": 9}, objectives=["time_ms"])
    assert [row["status"] for row in swept.rows] == ["ok", "infeasible", "ok"]
    assert (ids(swept.front()), swept.choose("fastest")["id"]) == (["d2"], "d2")


def test_problems_share_a_front_only_when_asked():
    points = [outcome(0, "SIDH p503", slices=1, time_ms=1), outcome(1, slices=2, time_ms=2)]
    assert ids(made_up(points).front()) == ["d0", "d1"]
    assert ids(made_up(points, shared_front=True).front()) == ["d0"]
    with pytest.raises(InputError, match="each have one"):
        made_up(points).choose("fastest")


def test_weights_decide_the_slice_equivalents():
    points = [
        outcome(0, slices=1000, dsps=10, brams=2, time_ms=2),
        outcome(1, slices=1500, dsps=1, brams=2, time_ms=2),
    ]
    assert pareto(made_up(points), x="slice_equivalents").slice_equivalents_time.tolist() == [4000]
    assert pareto(made_up(points, weights={"dsps": 1}), x="slice_equivalents").id.tolist() == ["d0"]


def test_errors_and_extrapolation_carry_over_to_derived_axes():
    errors = {"slices": 0.1, "brams": 0.5, "dsps": 0, "clock_mhz": 0.2, "time_ms": 0.2}
    figures = {"slices": 700, "dsps": 1, "brams": 1, "time_ms": 1}
    outside = outcome(0, errors=errors, extrapolated=["slices"], **figures)
    swept = made_up([outside, outcome(1, errors=errors, **figures)])
    assert not any("slice" in name for name in axis_errors(swept.rows[0], swept.settings.weights))
    derived = axis_errors(swept.rows[1], swept.settings.weights)
    assert (derived["slices_time"], derived["slice_equivalents"]) == (0.32, 0.17)
    assert (derived["operations_per_second"], "luts" in derived) == (0.2, False)
    assert extrapolated_axes(swept.rows[0]) == [
        *("slices", "slice_equivalents", "area", "slices_time", "slice_equivalents_time"),
        "area_time",
    ]


def test_points_are_chosen_by_role_or_id():
    sizes = [(1, 90), (5, 10), (20, 5), (21, 5)]
    swept = made_up(outcome(at, slices=s, time_ms=t) for at, (s, t) in enumerate(sizes))
    chosen = map(swept.choose, ("smallest", "Best-Area-Time", "fastest", "D3"))
    assert ids(chosen) == ["d0", "d1", "d2", "d3"]


def test_one_axis_that_is_given_gets_the_other_objective():
    assert made_up([]).objectives(x="time_ms") == ("time_ms", "slices")
    assert made_up([]).objectives(y="cycles") == ("slices", "cycles")


def test_a_name_stays_text_in_every_table():
    swept = made_up([outcome(0, keys={"name": AWKWARD_NAME + "\r\nx"}, slices=1, time_ms=1)])
    for text in (results_csv(swept), pareto_table(swept, "csv")):
        (row,) = csv.DictReader(io.StringIO(text, newline=""))
        assert row["name"] == f"'{AWKWARD_NAME} \nx"
    markdown = r"""=1+1 \</script\>\<img src=x onerror="alert(1)"\> \$\\frac\$ \& \|a\_b\| '%# x"""
    assert f"| {markdown} |" in pareto_table(swept, "markdown")
    latex = r"\$\textbackslash{}frac\$ \& \textbar{}a\_b\textbar{} {'}\%\# x &"
    assert latex in pareto_table(swept, "latex")


def test_a_sum_has_no_error_if_that_of_a_part_was_not_measured():
    figures = {"slices": 700, "brams": 0, "errors": {"slices": 0.1}}
    swept = made_up([outcome(0, dsps=1, **figures), outcome(1, dsps=0, **figures)])
    errors = [axis_errors(row, swept.settings.weights) for row in swept.rows]
    assert [known.get("slice_equivalents") for known in errors] == [None, 0.1]
