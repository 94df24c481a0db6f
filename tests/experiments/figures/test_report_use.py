"""A reader at work in the report, with a real pointer and real keys, in a window 1,024 px wide."""

import csv
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from isosim.experiments.figures.report import report_html
from isosim.experiments.results.front_tables import pareto
from tests.browser import (
    chromium,
    drawn_ids,
    front_ids,
    marker_centres,
    open_report,
    table_ids,
    traces,
    watched,
)
from tests.sweep_support import AWKWARD_NAME, SPREAD, made_up, outcome


def core(number, slices, time_ms, problem="SIDH p751", **keys):
    keys = {"prime": problem.split()[1], "radix_bits": 16} | keys
    return outcome(number, problem, keys=keys, slices=slices, time_ms=time_ms, dsps=50 * number)


# Under each marker of the front lies a design that it dominates. d3 and d4 tie.
SWEPT = made_up(
    [
        *(core(2, 6000, 60), core(3, 9000, 45), core(4, 9000, 45), core(5, 14000, 30.1149)),
        *(core(12, 6001, 60.01), core(13, 9010, 45.1), core(15, 14001, 30.12, radix_bits=24)),
        core(6, 13990, 31),
        core(7, 20000, 70, name=AWKWARD_NAME),
        outcome(8, keys={"machine": "cortex-m4", "prime": "p751"}, time_ms=80),
        core(9, 7000, 16, "SIDH p503") | SPREAD,
    ]
)
FRONT = ["d2", "d3", "d4", "d6", "d5"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("report")
    details = [{"exports": "verilog"}] * len(SWEPT.rows)
    (made / "report.html").write_text(report_html(SWEPT, details, ""), "utf-8")
    return made


@pytest.fixture(scope="module")
def tab(folder):
    with chromium() as context:
        opened = context.new_page()
        opened.set_viewport_size({"width": 1024, "height": 768})
        open_report(opened, folder)
        yield opened


@pytest.fixture
def page(tab):
    """The tests share one page, as starting a browser costs more than most of them."""
    with watched(tab):
        visit(tab, "")
        yield tab


def visit(page, settings):
    script = """settings => new Promise(done => {
        scrollTo(0, 0);
        if (location.hash.slice(1) === settings) return done();
        addEventListener("hashchange", () => done(), {once: true});
        location.hash = settings;
    })"""
    page.evaluate(script, settings)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def tab_to(page, selector):
    for _ in range(60):
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        press(page, "Tab")
    pytest.fail(f"Tab does not reach {selector}")


def in_window(page, selector):
    box = page.locator(selector).first.bounding_box()
    return 0 <= box["y"] < 768 - box["height"] and box["x"] + box["width"] <= 1024


def test_a_click_on_a_front_marker_opens_its_design_and_not_the_one_under_it(page):
    centres = marker_centres(page, "front")
    assert list(centres) == FRONT
    for name, centre in centres.items():  # The second click on the tie goes on to d4.
        page.mouse.click(*centre)
        assert f"id {name}." in page.inner_text("#point")
        assert "On the front." in page.inner_text("#point")
        assert in_window(page, "#point h2")
        assert marker_centres(page, "front") == centres
    page.mouse.move(*centres["d2"])
    assert "2 multipliers, p751, 16-bit radix\nOn the front" in page.inner_text("#tooltip")
    page.mouse.click(*marker_centres(page, "dominated")["d7"])
    assert "Off the front. SIDH p751, id d7." in page.inner_text("#point")
    assert "Off the front" in page.inner_text("#tooltip")


@pytest.mark.slow
def test_the_keyboard_alone_filters_chooses_sorts_and_compares(page):
    tab_to(page, "#key-radix_bits")
    press(page, "ArrowDown")
    assert "d15" not in table_ids(page)
    tab_to(page, "#chart")
    press(page, "ArrowRight", "ArrowRight")
    assert drawn_ids(page, "ring") == ["d3"]
    tab_to(page, "#sort-slices")
    press(page, "Enter", "Enter")
    assert table_ids(page)[:2] == ["d7", "d5"]
    tab_to(page, "#compare")
    press(page, "Enter", "Shift+Tab", "Shift+Tab", "Shift+Tab", "ArrowDown", "Space")
    assert drawn_ids(page, "ring") == ["d5", "d3"]


def test_a_row_takes_its_own_keys_and_leaves_the_others_alone(page):
    page.focus("#designs tbody tr")
    page.evaluate("addEventListener('keydown', event => { window.lost = event.defaultPrevented })")
    for key in ("Control+c", "Control+End", "PageDown"):
        press(page, key)
        assert page.evaluate("window.lost") is False
    press(page, "ArrowDown", "Enter", "Tab")
    assert "id d3." in page.inner_text("#point:focus")


def test_two_designs_stand_side_by_side_in_view(page):
    page.click("tr[data-id=d2]")
    page.click("#compare")
    page.click("tr[data-id=d15]")
    details = page.inner_text("#point")
    for line in ("Radix (bits)\t16\t24", "Slices\t6,000\t14,001\t×2.33", "60\t30.12\t−49.8%"):
        assert line in details
    assert "Prime" not in details
    assert in_window(page, "#point h2")
    assert page.evaluate("[point, designs].every(box => box.scrollWidth <= box.clientWidth)")


def test_a_typed_limit_and_the_next_click_both_act_and_keep_the_figure_that_is_shown(page):
    page.click("#limit-time_ms")
    page.keyboard.type("30.11")
    page.click("tr[data-id=d5]")
    assert (table_ids(page), drawn_ids(page, "ring")) == (["d5"], ["d5"])
    page.fill("#limit-time_ms", "30.10")
    assert (table_ids(page), drawn_ids(page, "ring")) == ([], [])
    assert "d5" not in page.inner_text("#point")


def test_published_designs_follow_the_filters_and_show_their_source(page):
    visit(page, "limit-dsps=290")
    assert [trace["x"] for trace in traces(page, "published")] == [[11277], [11801]]
    listed = page.inner_text("#published-designs")
    assert ("6 multipliers" in listed, "8 multipliers" in listed) == (True, False)
    page.mouse.click(*next(iter(marker_centres(page, "published").values())))
    details = page.inner_text("#point")
    assert "as given in Koziel et al. 2018, Table 8." in details
    assert "Slices\t11,277" in details
    visit(page, "key-multipliers=12")
    assert next(trace["x"] for trace in traces(page, "published")) == [19892]


def test_processors_have_rows_and_lines_and_no_filter_contradicts_another(page):
    page.select_option("#key-machine", "cortex-m4")
    assert "\t80\t" in page.inner_text("#designs tbody")
    assert drawn_ids(page, "level")[0] == "d8"
    assert page.locator("#key-radix_bits option:enabled").all_inner_texts() == ["any"]
    assert page.locator("#key-prime").count() == 0
    page.click("tr[data-id=d8]")
    page.select_option("#problem", "SIDH p503")
    assert (table_ids(page), "design=" in page.url) == (["d9"], False)
    assert 19892 not in [x for trace in traces(page, "published") for x in trace["x"]]


@pytest.mark.slow
def test_a_zoom_and_a_hidden_series_outlast_clicks_and_toggles(page):
    (left, top), (right, bottom) = (marker_centres(page, "front")[name] for name in ("d2", "d3"))
    page.mouse.move(left - 15, top - 15)
    page.mouse.down()
    page.mouse.move(right + 30, bottom + 30, steps=3)
    page.mouse.up()
    page.wait_for_url("**zoom-y*")
    zoomed = page.evaluate("onChart.axes.x.range")
    assert 5000 < zoomed[0] < zoomed[1] < 12000
    page.click("#legend label:has-text('off the front')")
    page.mouse.click(*marker_centres(page, "front")["d2"])
    page.click("#published")
    page.click("#log-y")
    assert (drawn_ids(page, "ring"), traces(page, "dominated")) == (["d2"], [])
    assert page.evaluate("onChart.axes.x.range") == zoomed
    page.mouse.dblclick(*marker_centres(page, "front")["d2"])
    assert page.evaluate("onChart.axes.x.range") == zoomed
    frame = page.locator("#chart").bounding_box()
    page.mouse.dblclick(frame["x"] + frame["width"] - 30, frame["y"] + 60)
    assert page.evaluate("onChart.axes.x.range")[1] > 14000


@pytest.mark.slow
def test_the_address_gives_the_same_view_after_leaving_and_in_another_tab(page):
    def view(of):
        values = of.locator("form input, form select").evaluate_all(
            "controls => controls.map(own => own.type === 'checkbox' ? own.checked : own.value)"
        )
        return values, table_ids(of), drawn_ids(of, "front"), of.inner_text("#point")

    page.select_option("#key-radix_bits", "16")
    page.fill("#limit-slices", "10000")
    page.click("#published")
    page.click("#sort-time_ms")
    page.click("tr[data-id=d13]")
    before, address = view(page), page.url
    assert before[1] == ["d3", "d4", "d13", "d2", "d12"]
    page.goto("about:blank")
    page.go_back()
    other = page.context.new_page()
    other.goto(address)
    for reopened in (page, other):
        reopened.wait_for_selector("body[data-ready]")
        assert view(reopened) == before
    other.close()


def test_a_mean_of_samples_shows_its_spread(page):
    visit(page, "problem=SIDH+p503")
    assert "\t−25.0% to +50.0%\t" in page.inner_text("#designs tbody")
    page.mouse.click(*marker_centres(page, "front")["d9"])
    assert "Fewest cycles\t750\nMost cycles\t1,500" in page.inner_text("#point")
    page.mouse.move(*(at + 1 for at in marker_centres(page, "front")["d9"]))
    assert "Time (ms), fastest to slowest sample: 12 to 24" in page.inner_text("#tooltip")
    assert traces(page, "spread")[0]["bars"]["y"] == [[12, 24]]


@pytest.mark.parametrize(
    "settings", ["", "log-x=yes&log-y=yes", "log-x=yes&zoom-x=90~2000000&zoom-y=29.5~61"]
)
def test_each_marker_stands_where_the_numbers_on_the_axes_say(page, settings):
    visit(page, settings)
    script = """texts => texts.map(text => {
        const at = new DOMPoint(text.getAttribute("x"), text.getAttribute("y"));
        const {x, y} = at.matrixTransform(text.getScreenCTM());
        return [text.textContent.replaceAll(",", ""), text.getAttribute("text-anchor"), x, y - 4];
    })"""
    texts = page.locator("#chart text").evaluate_all(script)
    numbers = [(float(text), *rest) for text, *rest in texts if re.fullmatch(r"[\d.]+", text)]
    rows = {row["id"]: row for row in SWEPT.rows}
    for at, (side, name, anchor) in enumerate([("x", "slices", "middle"), ("y", "time_ms", "end")]):
        scaled = np.log if f"log-{side}" in settings else np.asarray
        values, pixels = np.array([(n, spot[at]) for n, own, *spot in numbers if own == anchor]).T
        assert 3 <= len(values) <= 12
        pixel_of = np.poly1d(np.polyfit(scaled(values), pixels, 1))
        assert pixel_of(scaled(values)) == pytest.approx(pixels, abs=0.1)
        centres = marker_centres(page, "front")
        expected = pixel_of(scaled([rows[drawn][name] for drawn in FRONT]))
        assert [centres[drawn][at] for drawn in FRONT] == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("zoom", ["-1e308~1e308", "1~1.0000000000000002", "0~5e-324"])
def test_no_zoom_in_an_address_breaks_the_chart(page, zoom):
    visit(page, f"zoom-x={zoom}&zoom-y={zoom}")
    assert "NaN" not in page.inner_html("#chart")


def test_what_an_address_gets_wrong_is_dropped(page):
    wrong = "problem=constructor&x=no&design=d9&key-no=1&key-radix_bits=9&limit-no=1&zoom-x=2~1"
    visit(page, f"{wrong}&tolerance=much&limit-slices=a&rows=constructor")
    assert (front_ids(page), page.url.partition("#")[2]) == (FRONT, "")


def test_the_tolerance_is_that_of_the_command(page):
    page.fill("#tolerance", "1")
    expected = pareto(SWEPT, tolerance=1).query("problem == 'SIDH p751'").id.tolist()
    assert front_ids(page) == drawn_ids(page, "front") == expected == ["d2", "d3", "d5"]


def test_the_search_finds_whole_numbers_and_the_downloads_hold_the_view(page):
    page.fill("#search", "2 multipliers")
    assert table_ids(page) == ["d2"]
    page.fill("#search", "(1)")
    with page.expect_download() as table:
        page.click("#download-csv")
    with table.value.path().open(encoding="utf-8", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["id"], row["name"], row["slices"]) == ("d7", f"'{AWKWARD_NAME}", "20000")
    with page.expect_download() as figure:
        page.click("#download-svg")
    words = " ".join(ElementTree.parse(figure.value.path()).getroot().itertext())
    for text in ("Area (slices)", "systolic, Pareto front", "Koziel et al. 2018", "are estimated"):
        assert text in words
