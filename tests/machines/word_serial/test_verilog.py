"""The word-serial core's Verilog, against its engines."""

import pytest

import isosim
from isosim.errors import ToolError
from isosim.rtl.flows.tools import make
from tests.front_ends import check_front_ends
from tests.machines.word_serial.support import FREE, random_core, random_design, random_workload
from tests.rtl.bus.test_several_drivers import rtl_of
from tests.rtl.bus.test_wrapper import outcomes, plant
from tests.rtl.small_workload import SmallKeys
from tests.rtl.test_every_kind import run_as_yosys_reads_it
from tests.support import long, seeds, slow

SMALL_JOBS = {
    "loadable": True,
    "max_prime_bits": 127,
    "max_key_bits": 200,
    "max_registers": 100,
    "max_program_words": 1024,
    "max_steps": 32,
}


@pytest.mark.parametrize("seed", seeds(2, 5, 200))
def test_a_random_core_runs_a_random_program_as_the_engines_do(seed, tmp_path):
    # In standard cells the product is written out, by Booth's recoding.
    device = {"device": "osu018"} if seed % 3 == 1 else {}
    isosim.export({"design": random_design(seed) | device}, out=tmp_path)
    check_front_ends(tmp_path)
    assert "PASS" in make(tmp_path, "icarus")


@pytest.mark.parametrize("seed", seeds(0, 1, 20))
def test_one_loadable_core_runs_random_programs(seed, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    for number, folder in enumerate((first, second)):
        design = random_core(seed) | SMALL_JOBS | {"workload": random_workload(seed + number)}
        written = isosim.export({"design": design}, out=folder)
        assert "PASS" in (run_as_yosys_reads_it(written) if number else make(folder, "icarus"))
    check_front_ends(first)
    assert rtl_of(first) == rtl_of(second)


@pytest.mark.parametrize(
    ("file", "right", "wrong"),
    [
        slow("isosim_serial_columns", "place_o << 1 != column_i", "place_o != column_i"),
        slow("isosim_serial_key", "32'(step_i[0])", "32'(step_i[1])"),
        long("isogeny_core", "OnePort && writes && wait", "writes && wait"),
    ],
)
def test_the_test_bench_catches_a_planted_fault(file, right, wrong, tmp_path):
    isosim.export({"design": FREE | {"workload": random_workload(5)}}, out=tmp_path)
    plant(tmp_path / f"rtl/{file}.sv", right, wrong)
    with pytest.raises(ToolError, match="FAIL"):
        make(tmp_path, "icarus")


@pytest.mark.slow
def test_it_hashes_in_its_ram_and_matches_in_verilator(tmp_path):
    design = FREE | {"workload": SmallKeys, "hash_unit": "serial", "ram_ports": 1, "word_bits": 24}
    written = isosim.export({"design": design}, out=tmp_path)
    check_front_ends(tmp_path)
    assert isosim.cosim(tmp_path).difference is None
    lines = [line.split() for line in (tmp_path / "tb/stimulus.txt").open()]
    checked = sum(int(value, 16) for action, _, value in lines if action in ("run", "hash"))
    assert checked == written.result.cycles


SMALL_LOADABLE = FREE | {"workload": SmallKeys, "guard_bits": 2, "sums_of_products": True}
SMALL_LOADABLE |= {"loadable": True, "max_prime_bits": 64, "max_key_bits": 64, "max_registers": 8}
SMALL_LOADABLE |= {"max_program_words": 32, "max_steps": 8, "word_bits": 24, "host_cycles": 20}


@pytest.mark.parametrize(
    ("keys", "right", "wrong"),
    [
        slow({}, None, None),
        slow({}, ".clear_i(CLEARS && rst_i)", ".clear_i(CLEARS && rst_i && number < 2)"),
        long({"ram_ports": 1, "hash_unit": "serial"}, None, None),
        long({"device": "osu018", "clock_gating": True}, None, None),
    ],
)
def test_a_load_leaves_no_secret_in_any_memory_or_register(keys, right, wrong, tmp_path):
    isosim.export({"design": SMALL_LOADABLE | keys}, out=tmp_path, bus="axi-lite")
    if right:  # The quotient's buffer would keep the last product's.
        plant(tmp_path / "rtl/isosim_serial_datapath.sv", right, wrong)
    assert list(outcomes(tmp_path, "a_job_is_guarded").values()) == [right is None]
