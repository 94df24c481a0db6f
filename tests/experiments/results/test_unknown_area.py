"""An area that is unknown is never said to fit."""

import json

import pytest

import isosim
from isosim.design.point import resolve
from isosim.experiments.results.measurements import KeptMeasurement
from isosim.models.technologies.area import Area
from tests.support import TOY21, sets
from tests.sweep_support import made_up, outcome, results, write_config

SMALL_ECP5 = {"family": "ecp5", "luts": 12000, "dsps": 72, "brams": 108}
JOB = {"prime": TOY21, "workload": "chain"}
SMALL_ARTIX = {"family": "artix7", "luts": 12000, "dsps": 72, "brams": 400}
# Only the published coprocessor has a fit there, so of another word-serial core only the blocks do.
UNMEASURED = {"machine": "word-serial", "pacing": "none", "ram_ports": 1}
UNKNOWN = JOB | UNMEASURED | {"device": SMALL_ARTIX}
NO_AREA = dict.fromkeys(Area._fields)


def test_a_run_says_that_it_cannot_tell(cli):
    done = cli("run", *sets(**UNKNOWN), "--json")
    printed = json.loads(done.stdout)
    assert (printed["area"]["luts"], printed["fits"], printed["exceeded"]) == (None, None, [])
    assert "not known to fit" in done.stderr


def test_a_known_resource_that_runs_out_still_decides():
    assert isosim.run(**UNKNOWN | {"device": SMALL_ARTIX | {"brams": 0}}).fits is False


@pytest.mark.parametrize(
    ("keys", "fits"),
    [
        (UNMEASURED, None),
        ({"machine": "cortex-m4"}, None),
        ({"radix_bits": 8, "device": "osu018"}, True),
        ({"radix_bits": 8, "device": "xczu3eg"}, True),
        ({"radix_bits": 8, "device": {"family": "ultrascale+", "slices": 10}}, None),
        ({"radix_bits": 8, "device": {"family": "ultrascale+", "slices": 10, "luts": 9000}}, None),
    ],
)
def test_on_every_technology(keys, fits):
    assert isosim.run(**JOB, **keys).fits is fits


def test_a_sweep_keeps_it_off_the_front(tmp_path):
    blocks = [UNMEASURED, {"machine": "cortex-m4"}]
    design = JOB | {"device": SMALL_ARTIX}
    swept = isosim.sweep(
        write_config(tmp_path, blocks, design=design, objectives=["cycles"]), tmp_path / "out"
    )
    unknown, processor = results(tmp_path / "out")
    assert (unknown["status"], unknown["pareto"]) == ("infeasible", "false")
    assert unknown["reason"].startswith("luts: unknown for this design, so it may not fit")
    assert [row["id"] for row in swept.front()] == [processor["id"]]


def test_a_sweep_of_nothing_else_says_why_it_has_no_front(cli, tmp_path):
    done = cli("sweep", write_config(tmp_path, {"word_bits": [32]}, design=UNKNOWN), "--out", "out")
    assert "0 ok, 1 infeasible" in done.stdout
    assert "may not fit the 12,000" in done.stdout


@pytest.mark.slow
def test_explain_still_advises_but_promises_no_fit(cli):
    explained = isosim.explain(**UNKNOWN)
    assert {change.fits for change in explained.changes} == {None}
    assert explained.best_change.gain > 1
    assert "may not fit" in cli("explain", *sets(**UNKNOWN)).stdout


def stored(device, routed_luts=None, **figures):
    """A row from what every release has stored of a point."""
    keys = {"device": resolve({"device": device}).as_dict()["device"]}
    point = outcome(1, keys=keys, exceeded=[], **NO_AREA | figures)
    if routed_luts:
        point["measured"] = KeptMeasurement(1, "", "routed", "a router", {"luts": routed_luts})
    (row,) = made_up([point]).rows
    return row


def test_a_stored_point_is_judged_anew_and_a_measurement_settles_it():
    blocks = {"dsps": 64, "brams": 45}
    assert stored(SMALL_ECP5, **blocks)["status"] == "infeasible"
    assert stored(SMALL_ECP5, 11000, **blocks)["status"] == "ok"
    assert stored(SMALL_ECP5, 16607, **blocks)["reason"].startswith("luts: needs 16,607")
    assert stored({"family": "ecp5", "dsps": 72}, **blocks)["status"] == "ok"


def test_a_machine_without_any_area_is_ok_only_where_no_device_was_chosen():
    assert stored("xc7vx690t")["status"] == "ok"
    assert stored("xc7a100t")["status"] == "infeasible"
