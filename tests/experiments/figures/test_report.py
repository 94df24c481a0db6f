"""The report in headless Chromium, beside the table, the figure and the API."""

import json
import shlex
from random import Random
from urllib.parse import urlencode

import pytest

from isosim.experiments.config.axes import on_technology
from isosim.experiments.config.fabrics import technology_shown
from isosim.experiments.figures.plotting import plot
from isosim.experiments.figures.report import report_html
from isosim.experiments.results.front import effective_id, plane
from isosim.experiments.results.front_tables import pareto, select
from isosim.experiments.results.measured_front import is_like_estimate, measured_fronts
from isosim.experiments.results.measurements import KeptMeasurement
from isosim.experiments.sweeps.sweeping import sweep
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
    assert (table_ids(page), page.input_value("#x")) == (["d3", "d2"], "luts")
    assert traces(page, "published") == []
    (routed,) = traces(page, "measured")
    assert (routed["x"], routed["y"]) == ([300, 250], [0.025, 0.01])
    assert "When routed, d2 is dominated by d3." in page.inner_text("#findings")
    assert "LUTs, estimated\tLUTs, routed" in page.inner_text("#measured")
    page.click("#measured tbody tr")
    assert f"Measured by {AWKWARD_NAME}" in page.inner_text("#point")


# Few values, so that designs tie, and close ones, so that a tolerance matters.
AMOUNTS = {
    "luts": [100, 101, 102, 110, 125, 150, 200],
    "slices": [40, 41, 44, 50, 80],
    "dsps": [0, 1, 2, 4],
    "clock_mhz": [50, 51, 55, 62.5, 80, 100],
}
OBJECTIVES = [["area", "time_ms"], ["dsps", "clock_mhz"], ["luts", "time_ms", "dsps"], ["time_ms"]]


def random_outcomes(random):
    """Of two problems on two fabrics, with unknown figures, repeats and measurements."""
    outcomes = []
    for number in range(100):
        figures = {name: random.choice(values) for name, values in AMOUNTS.items()}
        figures["time_ms"] = 1 / figures["clock_mhz"]
        unknown = random.choice([[]] * 9 + [["dsps"], ["time_ms"], ["luts", "slices", "dsps"]])
        figures = {name: value for name, value in figures.items() if name not in unknown}
        keys = {"device": random.choice(["lfe5u-85f", "xc7vx690t"])}
        row = outcome(number, random.choice(["one", "another"]), keys=keys, **figures)
        if outcomes and random.random() < 0.2:
            original = random.choice(outcomes)
            row = original | {"id": row["id"], "effective_id": effective_id(original)}
            row.pop("measured", None)
        row["status"] = "failed" if random.random() < 0.1 else "ok"
        if row["status"] == "ok" and random.random() < 0.25:
            tool = random.choice(["a router", "a router", "another router", "no router"])
            names = ["luts", "dsps", *["clock_mhz"] * (tool != "no router")]
            measured = {name: random.choice(AMOUNTS[name]) for name in names}
            row["measured"] = KeptMeasurement(1, "", "routed", tool, measured)
        outcomes.append(row)
    return outcomes


def python_fronts(outcomes, settings, objectives, tolerance):
    """The estimated front's ids in order, and the designs on a measured front."""
    rows = select(made_up(outcomes, **settings), objectives, tolerance=tolerance).rows
    measured = {effective_id(row) for row in rows if row.get("measured", {}).get("pareto")}
    return [row["id"] for row in rows if row.get("pareto", True)], measured


def compared_views(page, folder, seed, planted=("", "")):
    """For random views of a random sweep, their address and the fronts of the page and Python."""
    random = Random(seed)
    outcomes = random_outcomes(random)
    limits = random.choice([{}, {"luts": 150}, {"clock_mhz": 55}])
    settings = {"objectives": OBJECTIVES[seed % len(OBJECTIVES)], "limits": limits}
    swept = made_up(outcomes, **settings)
    html = report_html(swept, [{}] * len(outcomes), "")
    assert planted[0] in html
    (folder / "report.html").write_text(html.replace(*planted), "utf-8")
    open_report(page, folder)
    originals = {row["id"]: effective_id(row) for row in outcomes}
    for title, rows in [*swept.groups().items()] * 4:
        view = {"problem": title, "tolerance": random.choice([0, 1, 2, 10, 25, 100])}
        technology = technology_shown(rows)
        objectives = on_technology(settings["objectives"], technology)
        axes = tuple(random.sample([*AMOUNTS, "time_ms", "luts_time"], 2))
        if random.random() < 0.6 and axes != plane(objectives, technology.usual_area):
            objectives, view["x"], view["y"] = axes, *axes
        kept, further = {effective_id(row) for row in rows}, {}
        compared = measured_fronts(rows, objectives, swept.settings)
        # The page's limit acts as the config's, and hides a design whose measurement breaks it.
        # Where a measurement cannot rank its design, the config has nothing like it.
        if not is_like_estimate(rows[0]) or all(own.front is not None for own in compared):
            view["limit-dsps"] = further["dsps"] = random.choice(AMOUNTS["dsps"])
            for row in (row for own in compared for row in own.rows if is_like_estimate(row)):
                if row["measured"]["dsps"] > further["dsps"]:
                    kept.remove(effective_id(row))
        own = [row for row in outcomes if effective_id(row) in kept]
        limited = settings | {"limits": limits | further}
        visit(page, urlencode(view))
        estimated, measured = page.evaluate(
            """[shownView.estimated.front, shownView.byTools.flatMap(({front}) => front)]
                .map(front => front.map(point => data.ids[point]))"""
        )
        shown = estimated, {originals[name] for name in measured}
        yield view, shown, python_fronts(own, limited, objectives, view["tolerance"])


@pytest.mark.parametrize(
    "seed",
    [
        *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(8)),
        *(pytest.param(seed, marks=pytest.mark.long) for seed in range(8, 40)),
    ],
)
def test_the_page_and_python_find_the_same_fronts_of_a_random_sweep(page, tmp_path, seed):
    views = list(compared_views(page, tmp_path, seed))
    assert [view for view, shown, expected in views if shown != expected] == []
    assert any(len(estimated) > 1 for _, (estimated, _), _ in views)


@pytest.mark.slow
@pytest.mark.parametrize(
    "planted",
    [
        (" && compare(a, b) < 0", ""),
        ("maximise ? 1 / value : value", "maximise ? value : value"),
        ('standIn && !cell("measured", point)', "standIn"),
        ('isComplete && !measured("why", point)', "isComplete"),
        ("number <= limit", "number < limit"),
    ],
    ids=["ties", "maximising", "measured designs stay", "measured limits", "a limit met exactly"],
)
def test_a_fault_in_the_pages_fronts_is_caught(page, tmp_path, planted):
    views = (view for seed in range(8) for view in compared_views(page, tmp_path, seed, planted))
    assert any(shown != expected for _, shown, expected in views)
