import json
import re
from pathlib import Path

import pytest

import isosim
from isosim.experiments.sweeps.sweeping import sweep
from tests.sweep_support import TOY

OTHER = {"e2": 18, "e3": 13}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("sweep")
    sweep({"design": TOY, "sweep": {"prime": [TOY["prime"], OTHER], "multipliers": [2, 4]}}, out)
    return out


def test_options_choose_the_problems_and_the_weights(cli, folder):
    def front(*words):
        return json.loads(cli("pareto", folder, "--json", *words).stdout)

    assert len({row["problem"] for row in front()}) == 2
    assert all(row["design"]["prime"] == TOY["prime"] for row in front("--shared-front"))
    assert all(
        row["design"]["prime"]["e2"] == 18 for row in front("--problem", "sidh 2^18·3^13 − 1")
    )
    for row in front("--x", "Slice_Equivalents", "--weight", "dsps=7", "--weight", "brams=0"):
        assert row["slice_equivalents"] == row["slices"] + 7 * row["dsps"]


def test_a_suffix_chooses_the_table_and_a_figure_repeats_exactly(cli, folder, tmp_path):
    assert cli("pareto", folder, "--out", "front.tex").exit_code == 0
    assert (tmp_path / "front.tex").read_text("utf-8") == cli(
        "pareto", folder, "--format", "LaTeX"
    ).stdout
    for name, log in (("a.svg", "xy"), ("b.svg", "xy"), ("c.svg", "none")):
        assert cli("plot", folder, "--out", name, "--log", log, "--shared-front").exit_code == 0
    first, again, linear = ((tmp_path / f"{name}.svg").read_bytes() for name in "abc")
    assert first == again != linear


def test_the_chosen_columns_and_the_tolerance_hold_in_text_and_in_json(cli, folder):
    words = "pareto", folder, "--columns", "design,Slices", "--tolerance", "100%"
    records = json.loads(cli(*words, "--json").stdout)
    assert [list(record) for record in records] == [["design", "slices"]] * 2
    printed = cli(*words, "--published").stdout
    assert all(record["design"] in printed for record in records)
    assert "isosim knows no published design" in printed


@pytest.mark.parametrize(
    ("words", "cure"),
    [
        (["pareto", "--x", "slice"], "did you mean slices?"),
        (["pareto", "--x", "dsps", "--y", "dsps"], "choose two figures"),
        (["pareto", "--problem", "SIKE p751"], "choose 'SIDH 2^8"),
        (["pareto", "--weight", "luts=1"], "{dsps: SLICES, brams: SLICES}"),
        (["pareto", "--out", "front.docx"], ".csv, .md, .tex"),
        (["pareto", "--columns", "id,multiplers"], "did you mean multipliers?"),
        (["pareto", "--tolerance", "nan"], "a percentage from 0 to 100"),
        (["pareto", "--tolerance", "a few"], "a percentage, such as 2"),
        (["plot", "--out", "a.png", "--width", "2"], "one-column or two-column"),
        (["plot", "--out", "a.png", "--colour", "slices"], "a key of this sweep's designs"),
        (["plot", "--out", "a.png", "--caption", "a.png"], ".tex, .txt"),
        (["plot", "--out", "front.jpg"], ".png, .svg, .pdf"),
    ],
)
def test_a_bad_option_says_what_is_accepted(cli, folder, words, cure):
    result = cli(*words, folder)
    assert (result.exit_code, cure in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("bounds", "multipliers", "figure"),
    [
        ({"limits": {"slices": 10}}, 2, "slices"),
        ({"limits": {"dsps": 0}}, 2, "dsps"),
        ({"limits": {"cycles": 10}}, 6, "cycles"),
        ({"design": TOY | {"device": {"family": "virtex7", "luts": 10}}}, 2, "luts"),
    ],
)
def test_where_no_point_is_feasible_the_nearest_miss_is_named(cli, bounds, multipliers, figure):
    config = {"design": TOY, "sweep": {"multipliers": [4, 2, 3, 6]}} | bounds
    Path("space.yaml").write_text(json.dumps(config))
    printed = cli("sweep", "space.yaml", "--out", "out", "--jobs", 1).stdout
    assert printed == cli("pareto", "out").stdout
    miss, parts = printed.splitlines()[1:3]
    assert re.match(rf"The nearest miss is \w+ \({multipliers} multipliers\): {figure}: ", miss)
    result = isosim.run(**config["design"] | {"multipliers": multipliers})
    areas = {name: getattr(area, figure, None) for name, area in result.components.items()}
    sizes = result.phases if figure == "cycles" else areas
    largest = max(sizes, key=sizes.get)
    assert parts.partition(": ")[2].startswith(f"{largest} ({sizes[largest]:,})")
    # The odd count cannot be built at all, which no miss explains.
    assert ["must be even" in line for line in printed.splitlines() if "For example" in line] == [
        True
    ]
