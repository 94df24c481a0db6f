"""The report in headless Chromium, beside the table, the figure and the API."""

import json
import shlex

import pytest

from isosim.experiments.figures.plotting import plot
from isosim.experiments.figures.report import report_html
from isosim.experiments.results.front_tables import pareto
from isosim.experiments.sweeps.sweeping import sweep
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
from tests.sweep_support import AWKWARD_NAME, TOY, made_up, measured_outcome, outcome, results


@pytest.fixture(scope="module")
def tab():
    with chromium() as context:
        yield context.new_page()


@pytest.fixture
def page(tab):
    with watched(tab):
        yield tab


def show(page, folder, swept):
    (folder / "report.html").write_text(report_html(swept, [{}] * len(swept.rows), ""), "utf-8")
    open_report(page, folder)


@pytest.mark.slow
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
    assert front_ids(page) == drawn_ids(page, "front") == ids
    assert sorted(table_ids(page)) == sorted(everyone)


def test_a_reader_explores_a_sweep_and_exports_a_point(cli, page, tmp_path):
    space = {"multipliers": [2, 3, 4, 8], "radix_bits": [4, 8], "name": [AWKWARD_NAME, "plain"]}
    swept = sweep({"design": TOY, "sweep": space}, tmp_path)
    open_report(page, tmp_path)
    page.select_option("#x", "dsps")
    page.select_option("#y", "clock_mhz")
    assert front_ids(page) == pareto(swept, x="dsps", y="clock_mhz").id.tolist()
    page.click("#clear")
    page.select_option("#key-name", AWKWARD_NAME)
    page.select_option("#key-multipliers", label="4")
    page.select_option("#key-radix_bits", label="8")
    wanted = {"name": AWKWARD_NAME, "multipliers": 4, "radix_bits": 8}
    (row,) = (row for row in swept.rows if row["design"].items() >= wanted.items())
    assert table_ids(page) == [row["id"]]

    page.mouse.move(*marker_centres(page, "front")[row["id"]])
    assert AWKWARD_NAME in page.locator("#tooltip").text_content()
    page.mouse.down()
    page.mouse.up()
    command = page.inner_text("#export")
    details = page.inner_text("#point")
    for text in (
        AWKWARD_NAME,
        f"{row['cycles']:,}",
        "register file",
        "alice round1",
        "Adder (bits)",
    ):
        assert text in details
    assert page.locator("img").count() == 0
    assert cli(*shlex.split(command)[1:]).exit_code == 0
    assert "multipliers: 4" in (tmp_path / row["id"] / "design.yaml").read_text()

    page.click("#clear")
    page.fill("#limit-slices", "1")
    page.keyboard.press("Enter")
    assert table_ids(page) == []
    page.click("#clear")
    assert "4 infeasible, such as" in page.inner_text("#rejected")
    page.select_option("#rows", "rejected")
    assert page.locator("#designs tbody tr", has_text="must be even").count() == 4


@pytest.mark.slow
def test_each_machines_export_command_works_and_its_counted_phases_add_up(cli, page, tmp_path):
    blocks = [{"machine": ["systolic", "word-serial", "cortex-m4"]}]
    swept = sweep({"design": {"workload": "sike", "prime": "p434"}, "sweep": blocks}, tmp_path)
    open_report(page, tmp_path)
    for row in swept.rows:
        page.click(f"#designs tr[data-id={row['id']}]")
        command = page.inner_text("#export")
        assert cli(*shlex.split(command)[1:]).exit_code == 0
        is_bare = not list((tmp_path / row["id"]).rglob("*.[sS]*"))  # No .sv and no .S file.
        assert ("--image-only" in command) == is_bare
        phases = page.locator("#point table", has_text="Phase").locator("tbody tr")
        cycles = dict(line.split("\t") for line in phases.all_inner_texts())
        assert cycles.pop("keygen (not counted)")
        assert sum(int(text.replace(",", "")) for text in cycles.values()) == row["cycles"]


def test_a_crowd_is_thinned_and_zooming_brings_it_back(page, tmp_path):
    grid = [outcome(at, slices=100 + at % 60, time_ms=100 + at // 60) for at in range(3000)]
    show(page, tmp_path, made_up(row | {"problem": "a grid"} for row in grid))
    assert front_ids(page) == ["d0"]
    assert len(traces(page, "dominated")[0]["x"]) <= 2000
    page.click("#later")
    assert page.inner_text("#count") == "51 to 100 of 3,000 designs"
    with page.expect_download() as saved:
        page.click("#download-csv")
    assert len(saved.value.path().read_text().splitlines()) == 3001
    page.goto(f"{page.url.partition('#')[0]}#zoom-x=109.5~119.5&zoom-y=109.5~119.5")
    page.wait_for_function("() => onChart.axes.x.range[0] === 109.5")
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
    assert "LUTs, estimated\tLUTs, routed" in page.inner_text("#measured")
    page.click("#measured tbody tr")
    assert f"Measured by {AWKWARD_NAME}" in page.inner_text("#point")
