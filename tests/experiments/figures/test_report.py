"""The report in headless Chromium, beside the table, the figure and the API."""

import json
import shlex

import pytest

from isosim.experiments.figures.plotting import plot
from isosim.experiments.figures.report import report_html
from isosim.experiments.results.front_tables import pareto
from isosim.experiments.sweeps.sweeping import sweep
from tests.browser import chromium, open_report
from tests.sweep_support import AWKWARD_NAME, TOY, made_up, measured_outcome, outcome, results


@pytest.fixture(scope="module")
def browser():
    with chromium() as context:
        yield context.new_page()


@pytest.fixture
def page(browser):
    """A test fails if its page raises, opens a dialog, or asks for anything but itself."""
    troubles = []
    listeners = {
        "pageerror": lambda error: troubles.append(error),
        "dialog": lambda dialog: troubles.append(dialog.message) or dialog.dismiss(),
        "console": lambda message: message.type == "error" and troubles.append(message.text),
        "request": lambda one: one.url.endswith("report.html") or troubles.append(one.url),
    }
    for event, listener in listeners.items():
        browser.on(event, listener)
    yield browser
    for event, listener in listeners.items():
        browser.remove_listener(event, listener)
    assert troubles == []


def table_ids(page):
    return page.locator("#front tbody tr").evaluate_all("rows => rows.map(row => row.dataset.id)")


def traces(page, kind):
    script = "kind => chart.data.filter(trace => trace.meta === kind)"
    return page.evaluate(script, kind)


def show(page, folder, swept):
    (folder / "report.html").write_text(report_html(swept, [{}] * len(swept.rows), ""), "utf-8")
    open_report(page, folder)


@pytest.mark.parametrize(
    ("space", "count"),
    [
        ({"multipliers": [2, 4, 5], "radix_bits": [4, 8], "name": ["a", "b"]}, 4),
        ({"multipliers": 2}, 1),
        ({"multipliers": [3, 5]}, 0),
        ({"multipliers": 2, "search_seed": [1, 2, 3]}, 1),
    ],
    ids=["ties", "one point", "none", "a key without effect"],
)
def test_every_output_shows_the_same_front(cli, page, tmp_path, space, count):
    swept = sweep({"design": TOY, "sweep": space}, tmp_path)
    front = pareto(tmp_path)
    ids = front.id.tolist()
    assert len(ids) >= count
    assert len(ids) == count or front.duplicated(["slices", "time_ms"], keep=False).all()
    assert {row["id"] for row in results(tmp_path) if row["pareto"] == "true"} == set(ids)
    assert [row["id"] for row in json.loads(cli("pareto", ".", "--json").stdout)] == ids
    everyone = {row["id"] for row in swept.rows}
    for words in ([], *(["--format", form] for form in ("csv", "markdown", "latex"))):
        lines = cli("pareto", ".", *words).stdout.splitlines()
        assert [one for line in lines if (one := line.lstrip("| ")[:12]) in everyone] == ids
    drawn = [line for line in plot(tmp_path).axes[0].lines if line.get_zorder() == 5]
    spots = sorted(xy for line in drawn for xy in line.get_xydata().tolist())
    assert spots == front[["slices", "time_ms"]].to_numpy().tolist()
    open_report(page, tmp_path)
    assert table_ids(page) == ids
    assert [one for trace in traces(page, "front") for one in trace["customdata"]] == ids


def test_a_reader_explores_a_sweep_and_exports_a_point(cli, page, tmp_path):
    space = {"multipliers": [2, 3, 4, 8], "radix_bits": [4, 8], "name": [AWKWARD_NAME, "plain"]}
    swept = sweep({"design": TOY, "sweep": space}, tmp_path)
    open_report(page, tmp_path)
    page.select_option("#x", "dsps")
    page.select_option("#y", "clock_mhz")
    assert table_ids(page) == pareto(swept, x="dsps", y="clock_mhz").id.tolist()
    page.click("#clear")
    page.select_option("#key-name", AWKWARD_NAME)
    page.select_option("#key-multipliers", label="4")
    page.select_option("#key-radix_bits", label="8")
    wanted = {"name": AWKWARD_NAME, "multipliers": 4, "radix_bits": 8}
    (row,) = (row for row in swept.rows if row["design"].items() >= wanted.items())
    assert table_ids(page) == [row["id"]]

    marker = page.locator("#chart .point").first.bounding_box()
    page.mouse.move(marker["x"] + marker["width"] / 2, marker["y"] + marker["height"] / 2)
    assert AWKWARD_NAME in page.locator("#chart .hovertext").text_content()
    page.mouse.down()
    page.mouse.up()
    command = page.inner_text("#export")
    details = page.inner_text("#point")
    for text in (AWKWARD_NAME, f"{row['cycles']:,}", "register file", "alice_round1", "adder_bits"):
        assert text in details
    assert page.locator("img").count() == 0
    assert cli(*shlex.split(command)[1:]).exit_code == 0
    assert "multipliers: 4" in (tmp_path / row["id"] / "design.yaml").read_text()

    page.click("#clear")
    page.fill("#most-slices", "1")
    page.keyboard.press("Enter")
    assert table_ids(page) == []
    page.click("#clear")
    page.click("#rejected summary")
    page.wait_for_selector("#rejected tbody tr")
    assert page.locator("#rejected tbody tr", has_text="must be even").count() == 4


def test_problems_published_designs_and_processors_keep_apart(page, tmp_path):
    points = [
        outcome(1, slices=9000, time_ms=50),
        outcome(2, keys={"machine": "cortex-m4"}, time_ms=20),
        outcome(3, "SIDH p503", slices=7000, time_ms=16),
    ]
    show(page, tmp_path, made_up(points, log=["x", "y"]))
    assert table_ids(page) == ["d1"]
    assert [trace["y"][0] for trace in traces(page, "level") if "d2" in trace["customdata"]] == [20]
    assert "Koziel et al. 2018, Table 8" in page.inner_text("#published-designs")
    assert 19892 in [x for trace in traces(page, "published") for x in trace["x"]]
    page.select_option("#problem", "SIDH p503")
    assert table_ids(page) == ["d3"]
    assert 19892 not in [x for trace in traces(page, "published") for x in trace["x"]]
    page.uncheck("#published")
    assert traces(page, "published") == []


def test_a_crowd_is_thinned_and_zooming_brings_it_back(page, tmp_path):
    grid = [outcome(at, slices=100 + at % 60, time_ms=100 + at // 60) for at in range(3000)]
    show(page, tmp_path, made_up(row | {"problem": "a grid"} for row in grid))
    assert table_ids(page) == ["d0"]
    assert len(traces(page, "dominated")[0]["x"]) <= 2000
    window = {"xaxis.range": [109.5, 119.5], "yaxis.range": [109.5, 119.5]}
    page.evaluate("window => Plotly.relayout(chart, window).then(() => null)", window)
    assert len(traces(page, "dominated")[0]["x"]) == 100


def test_each_technology_has_its_own_axes_and_its_measured_designs(page, tmp_path):
    points = [
        outcome(1, slices=9000, luts=30000, time_ms=50),
        measured_outcome(2, (100, 50), (300, 40), tool=AWKWARD_NAME),
        measured_outcome(3, (200, 80), (250, 100), tool=AWKWARD_NAME),
    ]
    show(page, tmp_path, made_up(points, objectives=["area", "time_ms"]))
    assert (table_ids(page), page.input_value("#x")) == (["d1"], "slices")
    assert traces(page, "published")
    assert page.is_hidden("#measured-section")
    page.select_option("#problem", "SIDH p751 on ECP5")
    assert (table_ids(page), page.input_value("#x")) == (["d2", "d3"], "luts")
    assert traces(page, "published") == []
    (routed,) = traces(page, "measured")
    assert (routed["x"], routed["y"]) == ([300, 250], [0.025, 0.01])
    assert "When routed, d2 is dominated by d3." in page.inner_text("#findings")
    assert "estimated luts\trouted luts" in page.inner_text("#measured")
    page.click("#measured tbody tr")
    assert f"Measured by {AWKWARD_NAME}" in page.inner_text("#point")
