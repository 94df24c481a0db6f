"""`compare`, the ranking of `explain` by an objective, and several cores."""

import json

import pytest

import isosim
from tests.support import TOY21, sets

SMALL = {"prime": TOY21, "radix_bits": 8, "multipliers": 2}


def by_name(comparison):
    return {row.figure: row for row in comparison.figures}


def test_a_change_below_the_estimates_error_is_called_so(cli, tmp_path):
    for name, count in ("a", 6), ("b", 8):
        (tmp_path / f"{name}.yaml").write_text(f"design: {{prime: p503, multipliers: {count}}}")
    found = isosim.compare(tmp_path / "a.yaml", tmp_path / "b.yaml")
    figures = by_name(found)
    assert [(key.key, key.a, key.b) for key in found.keys] == [("multipliers", 6, 8)]
    assert (figures["dsps"].a, figures["dsps"].b) == (192, 256)
    assert figures["cycles"].change == found.b.cycles / found.a.cycles - 1
    within = [figures[name].within_error for name in ("cycles", "clock_mhz", "luts")]
    assert within == [False, True, False]
    lines = {
        line.split()[0]: line
        for line in cli("compare", "a.yaml", "b.yaml").stdout.split("\n")
        if line
    }
    assert "smaller than the estimate's error" in lines["clock_mhz"]
    assert "larger than the estimate's error" in lines["luts"]


def test_an_export_and_a_point_of_a_sweep(cli, tmp_path):
    isosim.export({"design": SMALL}, out=tmp_path / "core")
    space = {"design": SMALL, "sweep": {"forwarding": [False, True]}}
    _, forwarding = isosim.sweep(space, tmp_path / "s", jobs=1).rows
    printed = json.loads(cli("compare", "core", f"s:{forwarding['id']}", "--json").stdout)
    assert printed["keys"] == [{"key": "forwarding", "a": False, "b": True}]
    clock = next(row for row in printed["figures"] if row["figure"] == "clock_mhz")
    assert (clock["error"], clock["within_error"]) == (None, None)  # It is extrapolated.
    for source, message in ("s", "name one of its points"), ("s:d0", "give an id"), ("no", "no"):
        done = cli("compare", "core", source)
        assert (done.exit_code, message in done.stderr) == (2, True)


def test_what_a_key_implies_is_named():
    found = isosim.compare({"design": SMALL}, {"design": SMALL | {"register_banks": 2}})
    assert [key.key for key in found.keys] == ["register_banks"]
    assert found.notes == ["The keys also change ports, from shared to separate."]


def test_areas_of_two_technologies_get_no_ratio():
    found = isosim.compare({"design": SMALL}, {"design": SMALL | {"device": "lfe5u-85f"}})
    assert (by_name(found)["luts"].change, by_name(found)["cycles"].change) == (None, 0)
    assert "cannot be compared" in found.notes[0]


def test_explain_ranks_by_the_objective_and_tries_the_new_keys(cli):
    found = isosim.explain(**SMALL, objective="area_time")
    products = [change.area.slices * change.time_ms for change in found.changes]
    assert (found.objective, products) == ("slices_time", sorted(products))
    own = found.result.area.slices * found.result.time_ms
    assert found.best_change.gain == pytest.approx(own / products[0], rel=1e-4)
    tried = {change.key for change in found.changes}
    assert {"read_ports", "write_ports", "read_latency", "forwarding", "register_memory"} <= tried
    done = cli("explain", *sets(**SMALL), "--objective", "kge")
    assert (done.exit_code, "kge is unknown for this design" in done.stderr) == (2, True)


@pytest.mark.parametrize("machine", ["systolic", "carmela", "word-serial"])
def test_cores_multiply_the_area_and_the_throughput(machine):
    one, three = (isosim.run(workload="x25519", machine=machine, cores=count) for count in (1, 3))
    assert one.system["operations_per_second"] == pytest.approx(1000 / one.time_ms, rel=1e-4)
    assert three.system["operations_per_second"] == pytest.approx(3000 / one.time_ms, rel=1e-4)
    assert three.system["latency_ms"] == three.time_ms == one.time_ms
    assert three.area.known() == {name: 3 * used for name, used in one.area.known().items()}
    assert "cores" in three.outside_fit


def test_an_export_of_several_cores_is_of_one_and_is_not_confirmed_as_all(tmp_path):
    design = SMALL | {"cores": 2}
    written = isosim.export({"design": design}, out=tmp_path / "core")
    record = json.loads((tmp_path / "core/isosim-export.json").read_bytes())
    assert "one of the design's 2 equal cores" in written.notes[0]
    assert record["resources"]["luts"] == isosim.run(**SMALL).area.luts
    isosim.sweep({"design": design}, tmp_path / "s", jobs=1)
    (reason,) = isosim.confirm(tmp_path / "s").failures.values()
    assert "the Verilog is of one core" in reason
