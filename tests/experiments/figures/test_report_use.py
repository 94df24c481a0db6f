"""A reader at work in the report, with a real pointer and real keys, in small windows."""

import csv
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from isosim.experiments.figures.report import report_html
from isosim.experiments.results.front_tables import pareto, results_csv
from tests.browser import (
    chromium,
    drawn_ids,
    front_ids,
    marker_centres,
    open_report,
    table_ids,
    traces,
    visit,
    watched,
)
from tests.sweep_support import AWKWARD_NAME, SPREAD, made_up, measured_outcome, outcome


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


def routed(number, estimate, measurement=None, **changes):
    row = measured_outcome(number, estimate, measurement)
    if measurement:
        clocks, path = (
            [measurement[1] - 0.5, measurement[1] + 0.5],
            {"modules": ["adder", "registers"]},
        )
        row["measured"] = replace(row["measured"], clocks_mhz=clocks, critical_path=path)
    return row | {"latency_ms": row["time_ms"], "extrapolated": ["luts"]} | changes


def sike(number, slices, time_ms, dsps=10, **keys):
    keys = {"workload": "sike", "prime": "p751", "device": "xc7vx690t"} | keys
    figures = {"slices": slices, "luts": slices, "dsps": dsps, "time_ms": time_ms}
    return outcome(number, "SIKE p751", keys=keys, **figures)


# By the estimates, d2, d4, d6 and d8 are the front. When routed, d2 beats d4, d5 joins the front,
# and d8 breaks the sweep's limit. d7 repeats d4, and only d9 has an estimate within the fit.
OTHER = made_up(
    [
        routed(2, (2000, 50), (1500, 80)),
        routed(4, (3000, 60), (2500, 70)),
        routed(5, (4500, 62), (2800, 90)),
        routed(6, (4000, 70), (3500, 100)),
        routed(7, (3000, 60), effective_id="d4"),
        routed(8, (5000, 80), (9500, 120)),
        routed(9, (5500, 55), extrapolated=[]),
        sike(11, 5000, 50, dsps=0, radix_bits=16, adders=2, multiplier_interval=1),
        sike(12, 6000, 40, radix_bits=24, adders=1, multiplier_interval=2),
        sike(13, 7000, 30, radix_bits=24, adders=1, multiplier_interval=16),
        sike(14, 9000, 45, radix_bits=24, adders=2, multiplier_interval=2),
        sike(15, 4000, 170, machine="carmela", multipliers=None),
        sike(16, None, 2000, dsps=None, machine="cortex-m4", multipliers=None),
    ],
    objectives=["area", "time_ms"],
    limits={"luts": 9000},
)
SIKE = "problem=SIKE+p751+on+7+series"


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


@pytest.fixture(scope="module")
def other_tab(tab, tmp_path_factory):
    made = tmp_path_factory.mktemp("confirmed")
    (made / "report.html").write_text(report_html(OTHER, [{}] * len(OTHER.rows), ""), "utf-8")
    opened = tab.context.new_page()
    opened.set_viewport_size({"width": 800, "height": 700})
    open_report(opened, made)
    return opened


@pytest.fixture
def narrow(other_tab):
    """The report of `OTHER`, in a window 800 px wide."""
    with watched(other_tab):
        visit(other_tab, "")
        yield other_tab


def saved(page, kind):
    with page.expect_download() as download:
        page.click(f"#download-{kind}")
    return download.value.path().read_text("utf-8")


def saved_rows(page):
    return {row["id"]: row for row in csv.DictReader(saved(page, "csv").splitlines())}


def saved_words(page):
    return " ".join(ElementTree.fromstring(saved(page, "svg")).itertext())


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
    assert "SIDH p751, id d7.\n\nOff the front." in page.inner_text("#point")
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
    press(page, "Enter", *["Shift+Tab"] * 4, "ArrowDown", "Space")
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
    (row,) = saved_rows(page).values()
    assert (row["id"], row["name"], row["slices"]) == ("d7", f"'{AWKWARD_NAME}", "20000")
    words = saved_words(page)
    for text in ("Area (slices)", "systolic, Pareto front", "Koziel et al. 2018", "are estimated"):
        assert text in words


def test_the_saved_table_has_every_measured_figure_of_results_csv(narrow):
    ours, compared = saved_rows(narrow), 0
    for row in csv.DictReader(results_csv(OTHER).splitlines()):
        for name in row.keys() - {"extrapolated"} if row["id"] in ours else ():
            if text := row[name]:
                assert ours[row["id"]][name] == text
                compared += name.startswith("measured_")
    assert compared == 5 * 8
    assert (ours["d4"]["place"], ours["d2"]["measured_luts_time"]) == ("off front", "18.75")


def test_two_routed_designs_are_compared_by_their_routed_figures_first(narrow):
    visit(narrow, "beside=d2&design=d4")
    details = narrow.inner_text("#point")
    measurements, estimates = details.split("Simulated and estimated")
    assert "Figure, routed\tA\tB\tChange\nLUTs\t1,500\t2,500\t+66.7%" in measurements
    assert "Time (ms)\t0.0125\t0.01429\t+14.3%" in measurements
    assert "Clock with each seed (MHz)\t79.5, 80.5\t69.5, 70.5\t\n" in measurements
    assert "Time (ms)\t0.02\t0.01667\t−16.7%" in estimates
    visit(narrow, "beside=d9&design=d4")
    assert "B alone: Measured by a router\nFigure, routed\tValue\n" in narrow.inner_text("#point")
    visit(narrow, "design=d4")
    assert narrow.locator("#point h3").first.inner_text() == "Measured by a router"


def test_a_routed_design_has_the_place_of_its_measurement(narrow):
    narrow.mouse.move(*marker_centres(narrow, "measured")["d4"])
    assert "Among the routed designs, off the front\nLUTs, routed" in narrow.inner_text("#tooltip")
    narrow.mouse.move(*marker_centres(narrow, "front")["d4"])
    assert "off the front\nBy the estimates, on the front" in narrow.inner_text("#tooltip")
    assert "off front, routed\t2,500\nest. 3,000" in narrow.inner_text("#designs [data-id=d4]")
    assert "3 of 5 routed designs, and 4 of 6 feasible" in narrow.inner_text("#front-title")
    visit(narrow, "rows=front")
    assert table_ids(narrow) == ["d2", "d5", "d6"]
    visit(narrow, "rows=rejected")
    assert table_ids(narrow) == ["d8"]
    assert "routed, such as: LUTs: 9,500 is beyond the limit" in narrow.inner_text("#rejected")


@pytest.mark.parametrize(
    ("settings", "listed", "estimates"),
    [
        ("limit-luts=2600", ["d2", "d4", "d7"], ["d2"]),
        ("limit-luts=5500", ["d2", "d4", "d5", "d6", "d7", "d9"], ["d2", "d4", "d6"]),
        ("limit-clock_mhz=90", ["d5", "d6", "d8"], []),
        ("extrapolated=no", ["d2", "d4", "d5", "d6", "d7", "d8", "d9"], ["d9"]),
    ],
)
def test_the_filters_go_by_what_was_measured(narrow, settings, listed, estimates):
    visit(narrow, settings)
    assert sorted(table_ids(narrow)) == listed
    assert drawn_ids(narrow, "measured") == [name for name in listed if name not in ("d7", "d9")]
    assert drawn_ids(narrow, "front") == estimates


@pytest.mark.slow
def test_in_a_narrow_window_the_focus_stays_in_view_and_escape_closes_the_details(narrow):
    is_in_view = """() => {
        const {top, bottom} = document.activeElement.getBoundingClientRect();
        const isInDetails = point.contains(document.activeElement);
        return top >= -1 && bottom <= 1 + (isInDetails ? innerHeight : point.offsetTop);
    }"""
    narrow.focus("#designs tr[data-id=d4]")
    narrow.evaluate("document.activeElement.scrollIntoView({block: 'end'})")
    press(narrow, "Enter")
    assert narrow.evaluate(is_in_view)
    tab_to(narrow, "#compare")
    press(narrow, "Escape")
    assert narrow.is_hidden("#point")
    assert narrow.evaluate("document.activeElement.dataset.id") == "d4"
    press(narrow, "Enter")
    narrow.focus("#download-svg")
    for _ in range(60):
        press(narrow, "Tab")
        assert narrow.evaluate(is_in_view)
        if narrow.evaluate("document.activeElement.matches('summary')"):
            break
    else:
        pytest.fail("Tab does not reach the end of the page")
    press(narrow, "Escape")
    assert narrow.is_hidden("#point")


@pytest.mark.parametrize(
    ("settings", "note"),
    [
        (f"{SIKE}&published=no", ""),
        (f"{SIKE}&published=no&x=dsps&log-x=yes", "1 design with 0 on the log axis of DSP blocks"),
        (f"{SIKE}&published=no&zoom-x=4500~5500&key-radix_bits=24", "3 designs outside the zoom"),
        (f"{SIKE}&published=no&zoom-y=1~100", "2 designs outside the zoom"),
        ("y=latency_ms", "5 measurements without a figure for Latency (ms)"),
        (
            f"{SIKE}&y=latency_ms&key-machine=carmela",
            "1 design without a figure for Latency (ms); "
            "4 published designs without a figure for Latency (ms)",
        ),
    ],
)
def test_marks_that_are_not_drawn_are_counted(narrow, settings, note):
    visit(narrow, settings)
    assert narrow.inner_text("#chart-notes") == (note and f"Not drawn: {note}.")


def test_further_clicks_on_a_marker_go_through_the_designs_under_it(page):
    page.mouse.click(*marker_centres(page, "dominated")["d7"])
    x, y = marker_centres(page, "front")["d3"]
    chosen = []
    for shake in (0, 1, -1, 0):  # No hand clicks the same pixel twice.
        page.mouse.click(x + shake, y)
        chosen += drawn_ids(page, "ring")
    assert chosen == ["d3", "d4", "d13", "d3"]


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("multiplier interval 1", ["d11"]),
        ("multiplier_interval=2", ["d12", "d14"]),
        ("multiplier interval 2 1 adder", ["d12"]),
        ("2 adders multiplier interval 2", ["d14"]),
        ("interval 1 systolic", ["d11"]),
        ("adders 2, radix 16", ["d11"]),
    ],
)
def test_a_number_in_the_search_goes_with_its_own_key(narrow, search, found):
    visit(narrow, f"{SIKE}&search={search.replace(' ', '+')}")
    assert sorted(table_ids(narrow)) == found


@pytest.mark.slow
def test_published_designs_follow_the_keys_and_show_their_own(narrow):
    def listed(settings):
        visit(narrow, f"{SIKE}&{settings}")
        return narrow.locator("#published-designs tbody tr").all_inner_texts()

    assert listed("key-radix_bits=16") == []
    (koziel,) = listed("key-radix_bits=24")
    assert koziel.startswith("Koziel et al. 2019")
    assert re.search(r"systolic, 8 multipliers, 24-bit radix.*\txc7vx690t\t", koziel)
    assert listed("key-machine=systolic") == [koziel]
    assert [row[:9] for row in listed("key-machine=carmela")] == ["Massolino"] * 4
    narrow.click("#published-designs tbody tr:last-child")
    assert "SIKE p751 on xc7a100t, as given in" in narrow.inner_text("#point")
    assert "Machine\tcarmela" in narrow.inner_text("#point")
    assert [row[:3] for row in listed("key-machine=cortex-m4")] == ["Seo"] * 2


@pytest.mark.slow
def test_the_saved_figure_lists_every_filter(narrow):
    filters = "key-adders=1&limit-slices=8000&published=no&extrapolated=no&tolerance=2"
    visit(narrow, f"{SIKE}&{filters}&zoom-x=5000~8000&hide-steps=yes")
    assert (
        "Adders: 1; Slices ≤ 8000; Without published figures; Without extrapolated figures; "
        "Tolerance: 2%; Zoom: Slices from 5,000 to 8,000; Hidden: edge of what the front beats"
    ) in saved_words(narrow)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "words", "rival"),
    [
        ("design=d9", "Off the front. It is beaten by systolic, 4 multipliers", "d4"),
        ("design=d4", "Among the routed designs, off the front. It is beaten by", "d2"),
        ("design=d7", "But for keys without effect, it is", "d4"),
        (f"{SIKE}&tolerance=20&design=d12", "Nearly as good, and on the front, is", "d13"),
    ],
)
def test_a_design_off_the_front_links_to_the_one_that_beats_or_equals_it(
    narrow, settings, words, rival
):
    visit(narrow, settings)
    assert words in narrow.inner_text("#point")
    narrow.locator("#point a").first.click()
    assert f"id {rival}." in narrow.inner_text("#point")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "entries"),
    [
        ("", ["edge of what the front beats", "from an estimate to its measurement", "(grey: off"]),
        (SIKE, ["2020 (published)", "Seo et al. 2021 (published, no area)", "cortex-m4 (no area)"]),
    ],
)
def test_the_legends_explain_each_kind_of_mark(narrow, settings, entries):
    visit(narrow, settings)
    for legend in (narrow.inner_text("#legend"), saved_words(narrow)):
        assert [entry for entry in entries if entry not in legend] == []


def test_a_number_that_cannot_be_applied_gets_a_message(narrow):
    def message():
        return "".join(narrow.get_by_role("alert").all_inner_texts())

    for wrong in ("-5", "101"):
        narrow.fill("#tolerance", wrong)
        assert message().startswith("Tolerance (%) takes a number from 0 to 100")
    narrow.fill("#tolerance", "5")
    assert message() == ""
    narrow.fill("#limit-luts", "-1")
    assert message().startswith("LUTs ≤ takes a number from 0 up")
    visit(narrow, "tolerance=-5")
    assert message().endswith(": tolerance=-5.")
