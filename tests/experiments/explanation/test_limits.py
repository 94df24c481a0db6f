"""A config's limits, in the commands that take one design."""

import json
from pathlib import Path

import pytest

import isosim
from tests.support import ROOT, TOY21, TOY128, sets

DESIGN = {"workload": "chain", "prime": TOY21, "radix_bits": 8, "multipliers": 4}
BROKEN = r"breaks the config's limits\. dsps: 12 is beyond the limit of 6"


def limited(**limits):
    Path("limited.yaml").write_text(json.dumps({"design": DESIGN, "limits": limits}))
    return "limited.yaml"


def test_the_advice_keeps_to_the_limits(cli):
    wide = {"prime": TOY128, "chain_length": 2}
    free = isosim.explain({"design": DESIGN | wide})
    assert free.best_change.area.luts > free.result.area.luts
    best = next(one for one in free.changes if one.area.luts <= free.result.area.luts)
    done = cli("explain", limited(luts=free.result.area.luts), *sets(**wide))
    assert f"{best.key}={best.value} gains most within".lower() in done.stdout
    assert ("breaks a limit" in done.stdout, "Warning" in done.stderr) == (True, False)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:this design breaks")
def test_a_design_beyond_its_limits_or_its_device_is_led_back_within(cli):
    device = {"name": "small", "family": "virtex7", "dsps": 6}
    for config in limited(dsps=6), {"design": DESIGN | {"device": device}}:
        assert isosim.explain(config).best_change.area.dsps <= 6
    assert isosim.explain(limited(luts=1)).best_change is None


@pytest.mark.parametrize(
    "words",
    [
        ["run"],
        ["explain", "--no-changes"],
        ["gains", "--set", "search_steps=10"],
        ["export", "--image-only", "--out", "core"],
        ["compare", "limited.yaml"],
    ],
)
def test_each_command_says_that_a_limit_is_broken(cli, words):
    done = cli(*words, limited(dsps=6))
    assert (done.exit_code, "dsps: 12 is beyond the limit of 6" in done.stderr) == (0, True)
    assert "limit" not in cli(*words, limited(dsps=12)).stderr


def test_known_answers_say_it_too(cli):
    first = (ROOT / "tests/data/sqisign_edges.rsp").read_text().split("count")[1]
    Path("one.rsp").write_text(f"count{first}")
    Path("own.yaml").write_text("limits: {dsps: 6}")
    assert "is beyond the limit of 6" in cli("kat", "one.rsp", "own.yaml").stderr


def test_python_warns_and_the_result_names_the_limit(cli):
    with pytest.warns(UserWarning, match=BROKEN):
        assert isosim.run(limited(dsps=6)).broken_limits == ["dsps: 12 is beyond the limit of 6"]
    (row,) = isosim.sweep("limited.yaml", "s", jobs=1).rows
    with pytest.warns(UserWarning, match=BROKEN):
        assert isosim.export("s", point=row["id"], out="core").result.broken_limits


def test_limits_and_the_objective_go_by_the_configs_weights():
    config = {"design": DESIGN, "weights": {"dsps": 0, "brams": 0}}
    slices = isosim.run(config).area.slices
    config["limits"] = {"slice_equivalents": slices}
    found = isosim.explain(config, objective="slice_equivalents", changes=False)
    assert (found.objective_value, found.result.broken_limits) == (slices, [])
