"""The Keccak unit on the command port, against hashlib's digests and the model's cycles."""

import shutil

import pytest

import isosim
from isosim.errors import ToolError
from isosim.rtl.flows.tools import make
from tests.front_ends import check_front_ends
from tests.rtl.small_workload import DESIGN


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    return isosim.export({"design": DESIGN}, out=tmp_path_factory.mktemp("hashing"))


@pytest.mark.parametrize("unit", ["parallel", pytest.param("serial", marks=pytest.mark.slow)])
def test_an_export_hashes_in_the_cycles_that_run_counts(unit, tmp_path):
    written = isosim.export({"design": DESIGN | {"hash_unit": unit}}, out=tmp_path)
    check_front_ends(written.directory)
    assert "PASS" in make(written.directory, "icarus")
    lines = [line.split() for line in (written.directory / "tb/stimulus.txt").open()]
    checked = sum(int(value, 16) for action, _, value in lines if action in ("run", "hash"))
    assert checked == written.result.cycles


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [("8'd55", "8'd54", "unit gives"), ("Rounds = 24", "Rounds = 23", "not busy for 24")],
)
def test_the_test_bench_catches_a_wrong_keccak_unit(written, tmp_path, right, wrong, message):
    unit = shutil.copytree(written.directory, tmp_path / "copy") / "rtl/isosim_keccak.sv"
    unit.write_text(unit.read_text().replace(right, wrong))
    with pytest.raises(ToolError, match=message):
        make(tmp_path / "copy", "icarus")
