"""The Keccak unit on the command port, against hashlib's digests and the model's cycles."""

import shutil

import pytest

import isosim
from isosim.errors import ToolError
from isosim.rtl.flows.tools import make
from isosim.rtl.package import KECCAK
from tests.front_ends import check_front_ends
from tests.rtl.small_workload import DESIGN, Small, SmallKeys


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


class OnFourQ(Small):
    """The hashes, and one task that FourQ's prime and controller allow."""

    program = isosim.Program(2**127 - 1, Small.program.tasks[1:])

    def perform(self, runner, inputs):
        digest = runner.shake256("all", inputs["message"][:135], 20)
        return {**runner.run("all", "scale it", {"low": (3, 0)}, 0), "digest": digest}


class OnFourQKeys(SmallKeys):
    def workload(self):
        return OnFourQ()


@pytest.mark.parametrize("machine", ["systolic", "carmela", "fourq"])
def test_every_machine_offers_each_unit(machine, tmp_path):
    design = {"workload": OnFourQKeys, "machine": machine, "device": "lfe5u-85f"}
    parallel, serial, none = (
        isosim.export({"design": design | {"hash_unit": unit}}, out=tmp_path / unit)
        for unit in ("parallel", "serial", "none")
    )
    assert serial.result.cycles - parallel.result.cycles == 3137 - 24
    assert none.result.cycles < parallel.result.cycles
    assert none.result.area.luts < serial.result.area.luts < parallel.result.area.luts
    assert ["the host hashes" in "".join(each.result.notes) for each in (serial, none)] == [0, 1]
    assert [KECCAK in each.files for each in (serial, none)] == [True, False]
    if machine == "fourq":  # The other two run with a unit in the tests of their Verilog.
        assert "PASS" in make(parallel.directory, "icarus")
