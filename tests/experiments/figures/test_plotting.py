import itertools
import math
from dataclasses import replace
from random import Random

import pytest
from matplotlib.artist import getp
from matplotlib.colors import to_hex

from isosim.errors import InputError
from isosim.experiments.figures.plotting import plot
from isosim.experiments.results import published_designs
from isosim.experiments.results.implementations import Implementation
from tests.sweep_support import AWKWARD_NAME, SPREAD, made_up, outcome

PAIR = [outcome(2, slices=9000, time_ms=50), outcome(4, slices=12000, time_ms=40)]


def marks(axes, size, **style):
    lines = [
        line for line in axes.lines if line.get_markersize() == size and line.get_ls() == "None"
    ]
    ours = (line for line in lines if line.get_color() != "black")
    chosen = (line for line in ours if all(getp(line, k) == v for k, v in style.items()))
    return sorted(tuple(spot) for line in chosen for spot in line.get_xydata())


def lines(axes, kind):
    return [line.get_xydata().tolist() for line in axes.lines if line.get_gid() == kind]


def labels(axes):
    return [text.get_text().replace("\n", " ") for text in axes.texts]


def notes(figure):
    return " ".join(text.get_text().replace("\n", " ") for text in figure.texts)


def legend(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_each_format_is_written_and_takes_any_name(tmp_path, name, start):
    named = made_up([outcome(2, keys={"name": AWKWARD_NAME[-24:]}, slices=9000, time_ms=50)])
    (axes,) = plot(named, tmp_path / name).axes
    assert (tmp_path / name).read_bytes().startswith(start)
    assert AWKWARD_NAME[-24:] in labels(axes)
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Area (slices)", "Time (ms)")


@pytest.mark.parametrize(("name", "cause"), [("a.jpg", "ends in"), ("no/a.png", "that exists")])
def test_a_figure_that_cannot_be_written_says_why(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        plot(made_up(PAIR), tmp_path / name)


@pytest.mark.parametrize("log", ["", "xy"])
def test_labels_cover_no_label_and_no_front_point(log):
    random = Random(1)
    sizes = sorted(random.uniform(3000, 30000) for _ in range(60))
    keys = {"radix_bits": 16}
    swept = made_up(
        outcome(100 + at, keys=keys, slices=size, time_ms=4e5 / size)
        for at, size in enumerate(sizes)
    )
    figure = plot(swept, log=log)
    (axes,) = figure.axes
    figure.canvas.draw()
    boxes = [text.get_window_extent() for text in axes.texts]
    assert len(boxes) > 15
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))
    spots = axes.transData.transform(marks(axes, 5))
    assert len(spots) == 60
    assert not any(box.contains(*spot) for box in boxes for spot in spots)
    assert all(axes.bbox.contains(*corner) for box in boxes for corner in box.corners())


@pytest.mark.parametrize("last_time", [2.15, 2.05, 1.95])
def test_a_label_without_a_leader_keeps_well_away_from_other_markers(last_time):
    """Along a flat front, a long label would lie right over or under the next marker."""
    spots = [(2450, 120), (12000, 2.2), (15000, last_time)]
    swept = made_up(
        outcome(100 + at, keys={"adder_bits": 100 + at}, slices=size, time_ms=time)
        for at, (size, time) in enumerate(spots)
    )
    figure = plot(swept, log="xy", published=False)
    (axes,) = figure.axes
    figure.canvas.draw()

    def gap(box, x, y):
        return math.hypot(max(box.x0 - x, x - box.x1, 0), max(box.y0 - y, y - box.y1, 0))

    markers = axes.transData.transform(spots)
    leaders = [line for line in axes.lines if line.get_linewidth() == 0.4]
    gaps = (sorted(gap(text.get_window_extent(), *at) for at in markers) for text in axes.texts)
    assert len(axes.texts) == 3
    assert sum(other < 2.2 * own for own, other, _ in gaps) <= len(leaders)


def test_errors_are_bars_and_extrapolated_points_are_hollow():
    errors = {"slices": 0.25, "time_ms": 0.5}
    swept = made_up([PAIR[0] | {"errors": errors}, PAIR[1] | {"extrapolated": ["time_ms"]}])
    (axes,) = plot(swept).axes
    assert lines(axes, "error") == [[[6750, 50], [11250, 50]], [[9000, 25], [9000, 75]]]
    assert marks(axes, 5, markerfacecolor="white") == [(12000, 40)]
    assert marks(plot(swept, y="cycles").axes[0], 5, markerfacecolor="white") == []


def test_a_mean_of_samples_has_whiskers_on_the_axes_that_follow_the_cycles():
    swept = made_up([PAIR[0], PAIR[1] | SPREAD | {"errors": {"cycles": 0.1}}])
    figure = plot(swept)
    assert lines(figure.axes[0], "spread") == [[[12000, 30], [12000, 60]]]
    assert "fastest to slowest sample" in legend(figure.axes[0])
    assert "mean of 8 samples, which lie at most 25% below it and 50% above." in notes(figure)
    turned = plot(made_up([PAIR[1] | SPREAD | {"errors": {"cycles": 0.1}}]), x="cycles", y="slices")
    assert lines(turned.axes[0], "spread") == [[[750, 12000], [1500, 12000]]]
    assert "with the mean cycles' 95% confidence interval" in notes(turned)


def test_machines_differ_in_colour_and_shape():
    other = outcome(6, keys={"machine": "carmela"}, slices=4000, time_ms=90)
    (axes,) = plot(made_up([*PAIR, other]), published=False).axes
    assert legend(axes) == ["systolic", "carmela", "Pareto front"]
    first, second, _ = axes.get_legend().legend_handles
    assert first.get_color() != second.get_color()
    assert first.get_marker() != second.get_marker()


def test_each_problem_has_a_panel_with_its_own_published_designs():
    swept = made_up([*PAIR, outcome(6, "SIDH p503", slices=7000, time_ms=16)])
    large, small = plot(swept).axes
    assert (large.get_title(), small.get_title()) == ("SIDH p751", "SIDH p503")
    assert "Koziel et al. 2018 (published)" in legend(small)
    assert {"Koziel et al. 2016", "Koziel et al. 2017, 511-bit prime"} <= set(labels(small))
    assert [text for text in labels(small) if not text.startswith("Koziel")] == ["systolic"]
    spots = [
        {tuple(xy) for line in one.lines for xy in line.get_xydata()} for one in (large, small)
    ]
    assert [(7491, 16.5) in drawn for drawn in spots] == [False, True]
    assert [(19892, 31.6) in drawn for drawn in spots] == [True, False]


def test_designs_without_area_are_labelled_lines(monkeypatch):
    software = Implementation(
        "", "", "x64", "SIDH p751", "", {}, {"time_ms": 9000}, authors="A 2020"
    )
    monkeypatch.setattr(published_designs, "published", lambda: [software])
    processor = outcome(1, keys={"machine": "cortex-m4"}, time_ms=30)
    (axes,) = plot(made_up([*PAIR, processor], log=["y"]), crop=False).axes
    assert (axes.get_xscale(), axes.get_yscale()) == ("linear", "log")
    assert lines(axes, "level") == [[[0, 30], [1, 30]], [[0, 9000], [1, 9000]]]
    assert marks(axes, 5) == [(9000, 50), (12000, 40)]
    texts = {text.get_text() for text in axes.texts}
    assert texts >= {"cortex-m4 (this sweep): 30 ms", "A 2020, x64: 9,000 ms"}
    cropped = plot(made_up([*PAIR, processor]))
    assert len(lines(cropped.axes[0], "level")) == 1
    assert "off this scale: 1, by A 2020." in notes(cropped)


def test_a_label_leaves_auto_to_a_note():
    points = [
        outcome(2, keys={"read_ports": "auto"}, slices=1000, time_ms=90),
        outcome(4, keys={"read_ports": 4}, slices=9000, time_ms=10),
    ]
    figure = plot(made_up(points), published=False)
    assert labels(figure.axes[0]) == ["2 multipliers", "4 multipliers, 4 read ports"]
    assert "Unless a label gives them, read ports are auto." in notes(figure)


def test_a_label_reads_alone_and_the_notes_hold_for_points_under_its_marker_too():
    points = [
        outcome(2, keys={"radix_bits": 16, "adders": 1}, slices=1000, time_ms=90),
        outcome(4, keys={"radix_bits": 24, "adders": 1}, slices=8999, time_ms=10.01),
        outcome(6, keys={"radix_bits": 16, "adders": 1}, slices=9000, time_ms=10),
        outcome(8, keys={"radix_bits": 16, "adders": 2}, slices=9500, time_ms=50),
    ]
    figure = plot(made_up(points), published=False)
    assert labels(figure.axes[0]) == [
        "2 multipliers, 16-bit radix",
        "6 multipliers, 16-bit radix (and 1 more)",
    ]
    assert "The labelled systolic designs all have 1 adder." in notes(figure)
    chosen = plot(made_up(points), published=False, labels="adders")
    assert labels(chosen.axes[0]) == ["1 adder", "1 adder (and 1 more)"]
    assert "also differ in multipliers and radix bits." in notes(chosen)
    assert labels(plot(made_up(points), labels="none").axes[0]) == []


def test_a_label_gives_no_key_that_its_design_lacks_or_that_has_no_effect():
    swept = made_up(
        [
            outcome(2, keys={"multiplier": "systolic"}, slices=1000, time_ms=90),
            outcome(4, keys={"multiplier": "systolic"}, slices=9500, time_ms=50),
            outcome(6, keys={"multiplier": "pipelined"}, slices=9000, time_ms=10),
        ]
    )
    del swept.rows[2]["design"]["multipliers"]
    swept.rows[1]["idle_keys"] = ["multipliers"]
    assert sorted(labels(plot(swept, published=False).axes[0])) == [
        "2 multipliers, systolic multiplier",
        "pipelined multiplier",
        "systolic multiplier",
    ]


def test_a_shortened_label_is_never_a_mere_part_of_another():
    arrays = {"multiplier": "systolic", "adders": 1}
    points = [outcome(count, keys=arrays, slices=500 * count, time_ms=90) for count in (2, 4)]
    for at, (interval, adders) in enumerate([(16, 1), (8, 1), (8, 2), (4, 2)], 1):
        keys = {"multiplier": "pipelined", "multiplier_interval": interval, "adders": adders}
        points.append(outcome(6 + at, keys=keys, slices=2000 * at, time_ms=50 - 10 * at))
    swept = made_up(points)
    for row in swept.rows[2:]:
        del row["design"]["multipliers"]
    found = labels(plot(swept, published=False, width="one-column").axes[0])
    assert {"2 multipliers, 1 adder", "1 adder, multiplier interval 16"} <= set(found)


def test_the_title_names_a_device_that_all_points_share():
    first, second = (
        outcome(number, keys={"device": device}, slices=1, time_ms=1)
        for number, device in enumerate("ab")
    )
    assert plot(made_up([first])).axes[0].get_title() == "SIDH p751 on a"
    assert plot(made_up([first, second])).axes[0].get_title() == "SIDH p751"


def test_throughput_is_maximised():
    points = [
        outcome(cores, slices=1000 * cores, operations_per_second=rate)
        for cores, rate in ((1, 6000), (2, 12000), (3, 11000))
    ]
    (axes,) = plot(made_up(points), y="operations_per_second").axes
    assert marks(axes, 5) == [(1000, 6000), (2000, 12000)]


def test_colour_and_shape_stand_for_the_chosen_keys():
    points = [
        outcome(count, keys={"radix_bits": bits}, slices=count * bits, time_ms=1 / count / bits)
        | {"id": f"{count} of {bits}"}
        for count in (2, 4)
        for bits in (16, 24)
    ]
    (axes,) = plot(made_up(points), colour="multipliers", shape="radix_bits", published=False).axes
    assert legend(axes)[:4] == ["2 multipliers", "4 multipliers", "16-bit radix", "24-bit radix"]
    _, four, narrow, _, _ = axes.get_legend().legend_handles
    assert [x for x, _ in marks(axes, 5, color=to_hex(four.get_facecolor()))] == [64, 96]
    assert [x for x, _ in marks(axes, 5, marker=narrow.get_marker())] == [32, 64]
    with pytest.raises(InputError, match="9 values, and only 8 can be told apart"):
        plot(made_up(outcome(count) for count in range(9)), shape="multipliers")


@pytest.mark.parametrize(("width", "inches"), [("one-column", 3.4), ("127mm", 5)])
def test_all_text_lies_on_a_figure_of_the_chosen_width(width, inches):
    figure = plot(made_up([PAIR[0] | {"errors": {"slices": 0.1}}, PAIR[1]]), width=width)
    assert figure.get_figwidth() == pytest.approx(inches)
    assert all(figure.bbox_inches.contains(*corner) for corner in figure.get_tightbbox().corners())
    (axes,), (text,) = figure.axes, figure.texts
    parts = axes.xaxis.label, axes.get_legend(), text
    for upper, lower in itertools.pairwise(part.get_window_extent() for part in parts):
        assert lower.y1 < upper.y0


def test_a_caption_takes_the_title_and_the_notes_but_not_the_mark_of_an_unfinished_sweep(tmp_path):
    swept = made_up([PAIR[0] | {"problem": "50% of a_b"}])
    figure = plot(swept, caption=tmp_path / "a.tex")
    assert (figure.axes[0].get_title(), figure.texts) == ("", [])
    start = r"\caption{The Pareto front of 50\% of a\_b. Cycles are simulated;"
    assert (tmp_path / "a.tex").read_text().startswith(start)
    with pytest.warns(UserWarning, match="unfinished"):
        figure = plot(replace(swept, unfinished=3), caption=tmp_path / "a.txt")
    assert figure.axes[0].get_title() == "(unfinished sweep)"
    assert "50% of a_b. 3 points of this sweep" in (tmp_path / "a.txt").read_text()


def test_a_machine_that_is_not_in_the_figure_is_named():
    far = outcome(6, keys={"machine": "carmela"}, slices=9500, time_ms=900)
    unfit = outcome(8, status="infeasible", keys={"machine": "fourq"})
    sentence = "Wholly beyond these axes: carmela, whose best has 9,500 slices and 900 ms."
    with pytest.warns(UserWarning, match=sentence):
        figure = plot(made_up([*PAIR, far, unfit]), published=False)
    assert sentence in notes(figure)
    assert "That is every design of fourq." in notes(figure)


def test_a_tolerance_takes_a_close_design_off_the_drawn_front():
    figure = plot(made_up([*PAIR, outcome(6, slices=8999, time_ms=55)]), tolerance=1)
    assert marks(figure.axes[0], 5) == [(9000, 50), (12000, 40)]
    assert "at most 1% worse in each objective: 1." in notes(figure)
