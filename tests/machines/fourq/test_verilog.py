"""The FourQ processor's Verilog: small programs in Icarus, and the whole workload in Verilator."""

import json
import shutil
from dataclasses import replace
from itertools import product

import pytest

import isosim
from isosim.algorithms.program import Call, Program, Task, routine
from isosim.algorithms.state import Variable, choose
from isosim.errors import InputError, ToolError
from isosim.experiments.evaluation.host import Host
from isosim.machines.fourq.engine.scalar_unit import recode
from isosim.machines.fourq.model.machine import FourQMachine
from isosim.machines.fourq.model.scalar_unit import ScalarUnit
from isosim.machines.fourq.rtl.constants import scalar_unit
from isosim.models.technologies.devices import named_devices
from isosim.models.technologies.xilinx import SERIES_7
from isosim.rtl.flows.tools import make
from isosim.rtl.package import package_files, write_files
from tests.front_ends import check_front_ends
from tests.machines.fourq.support import CASES, ORDER, P, build_of, inputs_of, numbers

A, B, SUM, DIFFERENCE, PRODUCT = (Variable(name, 1) for name in ("a", "b", "s", "d", "m"))
PICKED, OTHER = choose((A, B), "key"), choose((B, A), "key")
EDGES = 0, 1, P - 1, P, 2**64 - 1, 2**64, 2**126


@routine("arithmetic")
def arithmetic(state):
    a, b = state[A], state[B]
    state.store((SUM, DIFFERENCE, PRODUCT), (a + b, a - b, a * b))


@routine("nothing")
def nothing(state):
    pass


@routine("keyed")
def keyed(state):
    state[PICKED] = state[PICKED] * state[OTHER] + state[SUM] - state[PRODUCT]


ARITHMETIC = Task("arithmetic", (Call(arithmetic),), (A, B), (SUM, DIFFERENCE, PRODUCT), 0)
# A first routine that repeats, one of a single word, and the key in both directions.
STEPS = Call(arithmetic, 2), Call(nothing, 3), Call(keyed, 5, 0, 1), Call(keyed, 3, 7, -1)
WALK = Task("walk", (*STEPS, Call(nothing)), (A, B), (A, B), 8)
SMALL = Program(P, (ARITHMETIC, WALK))


def export_small(folder, cores, runs):
    build = replace(build_of(SMALL), machine=FourQMachine(cores=cores))
    host, device = Host(build, P, "native", trace=True), named_devices()["xc7z020"]
    results = [host.run("", task, {"a": (a, 0), "b": (b, 0)}, key) for task, a, b, key in runs]
    options = {"top": "core", "clock_mhz": 100.0, "device": device, "notes": ()}
    hardware = build.hardware(device.technology)
    write_files(folder, package_files(hardware, build.image, host.transactions, **options))
    return results


def plant(path, old, new):
    text = path.read_text()
    assert text.count(old) == 1
    path.write_text(text.replace(old, new))


def flip_bit(folder, address):
    words = (folder / "rom/program.hex").read_text().split()
    words[address] = f"{int(words[address], 16) ^ 1:07x}"
    (folder / "rom/program.hex").write_text("\n".join(words) + "\n")


def test_the_units_are_right_at_the_edges_of_the_field(tmp_path):
    pairs = list(product(EDGES, EDGES))
    results = export_small(tmp_path, 1, [("arithmetic", a, b, 0) for a, b in pairs])
    assert [[result[name][0] for name in "sdm"] for result in results] == [
        [(a + b) % P, (a - b) % P, a * b % P] for a, b in pairs
    ]
    assert f"PASS: {3 * len(pairs)} registers" in make(tmp_path, "icarus")


@pytest.fixture
def three_cores(tmp_path):
    export_small(tmp_path, 3, [("walk", 3, 5, key) for key in (0b10110100, 0b01001011)])
    return tmp_path


def test_several_cores_follow_any_steps_without_a_gap(three_cores):
    check_front_ends(three_cores)
    assert "PASS: 4 registers" in make(three_cores, "icarus")


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("core", ".key_i  (key_q)", ".key_i  (key)", "of core 0 holds"),
        ("core", "address_b_q <= address_b", "address_b_q <= address_b ^ (place == 2)", "core 2"),
        ("isosim_dispatcher", "(meant_o & running_i) != '0", "1'b0", "of core 0 holds"),
        ("isosim_dispatcher", "!argument_i[31]", "1'b1", "kept the port busy"),
    ],
)
def test_the_test_bench_finds_a_fault_that_one_core_alone_would_not_show(
    three_cores, file, old, new, message
):
    plant(three_cores / f"rtl/{file}.sv", old, new)
    with pytest.raises(ToolError, match=message):
        make(three_cores, "icarus")


def test_an_edit_to_a_word_that_is_also_a_constant_stops_the_simulation(three_cores):
    entry = build_of(SMALL).image.routines["arithmetic"]
    flip_bit(three_cores, entry + 3)
    with pytest.raises(ToolError, match=f"word {entry + 3} of rom/program.hex is not what"):
        make(three_cores, "icarus")


def test_a_scalar_unit_that_is_simulated_faster_than_its_verilog_is_refused():
    ones = ScalarUnit(ell=(1,) * 4, basis=((1,) * 4,) * 4, offset=(0,) * 4, control_cycles=0)
    with pytest.raises(InputError, match=r"scalar_control_cycles: .* give at least 760"):
        scalar_unit(ones, recode(ones, 0).cycles, SERIES_7)


@pytest.mark.parametrize("first", [Call(nothing), Call(keyed, 2, 0, 1)])
def test_a_task_whose_first_words_cannot_be_constants_is_refused(first):
    build = build_of(Program(P, (Task("odd", (first, Call(arithmetic)), (A, B), (A,), 2),)))
    with pytest.raises(InputError, match="task odd must begin with a routine that stores"):
        build.hardware(SERIES_7)


@pytest.fixture(scope="module")
def papers_core(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fourq")
    simulated = isosim.export({"design": {"preset": "jarvinen2016"}}, out=folder).result
    verilog = isosim.cosim(folder)
    assert (verilog.difference, verilog.cycles) == (None, simulated.cycles)
    return folder


@pytest.mark.slow
def test_the_papers_core_gives_the_vectors_and_recodes_any_scalar(papers_core):
    check_front_ends(papers_core)
    for case in CASES[:3]:
        outputs = isosim.cosim(papers_core, inputs=inputs_of(case)).outputs
        assert numbers(outputs["result_x"]) == numbers(case["result_x"])
    for scalar in (0, 1, ORDER, 2**256 - 1):
        assert isosim.cosim(papers_core, inputs={"scalar": scalar}).difference is None


@pytest.mark.slow
def test_a_changed_word_of_the_main_loop_is_named_by_its_first_cycle(papers_core, tmp_path):
    folder = shutil.copytree(papers_core, tmp_path / "changed")
    image = json.loads((folder / "isosim-export.json").read_text())["image"]
    flip_bit(folder, image["routines"]["double_and_add"])
    assert "multiply first differs at cycle" in isosim.cosim(folder).difference


# The resets come in the scalar unit's rows, in its recoding, and in the core's main loop.
RESETS = """
    for (int age = 700; age < 4000; age = age + 1000) begin
      for (word = 0; word < KeyWords; word = word + 1) issue(Key, 32'h9e3779b9 * (age + word));
      issue(Start, 0);
      repeat (age) tick;
      rst = 1'b1;
      repeat (4) tick;
      rst = 1'b0;
      if (busy !== 1'b0) $fatal(1, "FAIL: busy after a reset");
    end
    repeat (65) tick;
    for (word = 0; word < 65; word = word + 1)
      if (dut.g_core[0].u_digits.digits[word] !== '0) $fatal(1, "FAIL: a digit is left");
    issue(Start, 0);
    repeat (900) tick;
    rst = 1'b1;
    repeat (4) tick;
    rst = 1'b0;
"""


@pytest.mark.long
def test_a_reset_in_mid_task_leaves_no_digit_and_a_core_that_works(papers_core, tmp_path):
    folder = shutil.copytree(papers_core, tmp_path / "reset")
    start = "    checks = 0;\n"
    plant(folder / "tb/isogeny_core_tb.sv", start, RESETS + start)
    assert "PASS" in make(folder, "icarus")


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {"method": "ladder", "ladder_bits": 256, "clear_cofactor": True, "device": "osu018"},
        {"cores": 2, "clear_cofactor": True, "scalar_control_cycles": 0, "device": "lfe5u-85f"},
    ],
)
def test_other_designs_match_in_every_write(keys, tmp_path):
    design = {"machine": "fourq", "inversion": "overlapped", **keys}
    simulated = isosim.export({"design": design}, out=tmp_path, bus="axi-lite").result
    check_front_ends(tmp_path)
    verilog = isosim.cosim(tmp_path)
    assert (verilog.difference, verilog.cycles) == (None, simulated.cycles)
    if "cores" in keys:
        assert "PASS: the driver" in make(tmp_path, "test-driver")
