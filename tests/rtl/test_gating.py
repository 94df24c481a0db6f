"""The key `clock_gating`: its Verilog, its gates, and what it leaves of a secret."""

import re
from pathlib import Path
from random import Random

import pytest

import isosim
from isosim.design.point import resolve
from isosim.errors import ToolError
from isosim.models.technologies.clock_gates import ClockGate, clock_gate_among
from isosim.models.technologies.devices import OSU018
from isosim.models.technologies.liberty import read_library
from isosim.rtl.digest import verilog_digest
from isosim.rtl.flows.memories import memory_instances
from isosim.rtl.flows.tools import call, make
from isosim.rtl.gating import with_gating, without_gating
from isosim.rtl.remarks import with_feature
from tests.front_ends import check_front_ends
from tests.machines.systolic.random_designs import FormulaKeys
from tests.rtl.bus.test_wrapper import BranchingKeys, export, outcomes
from tests.support import GATED, long

TINY = {"workload": FormulaKeys, "prime_bits": 10, "registers": "auto", "scheduler": "list"}
PIPELINED = TINY | {"multiplier": "pipelined", "multiplier_interval": 4, "read_ports": 4}
NAND = 'cell (nand) { area : 1; pin (Y) { function : "!(A B)"; } pin (A, B) { direction : input; }}'
LATCH = """cell (%s) { area : %d; latch (S, SN) { data_in : "D"; enable : "%s"; }
  pin (QN) { function : "SN"; } pin (Q) { function : "S"; } }"""
INTEGRATED = """cell (%s) { area : %d; dont_use : true; clock_gating_integrated_cell : "%s";
  pin (C) { clock_gate_clock_pin : true; } pin (E) { clock_gate_enable_pin : true; }
  pin (T) { clock_gate_test_pin : true; } pin (G) { clock_gate_out_pin : true; } }"""


def library(*cells):
    Path("own.lib").write_text("library (own) {\n" + "\n".join((NAND, *cells)) + "\n}\n")
    return Path("own.lib")


def test_the_key_at_its_default_changes_no_id_and_else_no_cycle():
    plain = PIPELINED | {"device": "osu018"}
    assert resolve(plain).id == resolve(plain | {"clock_gating": False}).id
    assert resolve(plain).id != resolve(plain | GATED).id
    ungated, gated = isosim.run(**plain), isosim.run(**plain | GATED)
    assert gated.cycles == ungated.cycles
    assert gated.area.kge < ungated.area.kge


def test_a_device_that_cannot_gate_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for device, said in ("xc7a200t", "is an FPGA"), ({"liberty": str(library())}, "no latch"):
        with pytest.raises(isosim.InfeasibleError, match=f"clock_gating: .*{said}"):
            isosim.run(**TINY, device=device, clock_gating=True)


def test_a_sweep_keeps_the_key_for_its_standard_cells(tmp_path):
    space = {"device": ["xc7a200t", "osu018"], "clock_gating": [False, True]}
    isosim.sweep({"design": PIPELINED, "sweep": space}, tmp_path, jobs=1)
    designs = [row["design"] for row in isosim.load_sweep(tmp_path).rows]
    found = sorted((design["device"], "clock_gating" in design) for design in designs)
    assert found == [("osu018", False), ("osu018", True), ("xc7a200t", False)]


def test_an_integrated_gate_is_preferred_to_a_latch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    latches = LATCH % ("high", 3, "G"), LATCH % ("low", 2, "!G")
    gates = [("large", 9, "latch_posedge"), ("falling", 4, "latch_negedge")]
    gates += [("small", 5, "latch_posedge_precontrol")]

    def found(*cells):
        return clock_gate_among(read_library([library(*cells)]).cells.values())

    assert found(*latches) == ClockGate("low", {"G": "clock", "D": "enable", "Q": "latched"})
    pins = {"C": "clock", "E": "enable", "T": "test", "G": "out"}
    assert found(*latches, *(INTEGRATED % gate for gate in gates)) == ClockGate("small", pins)
    assert clock_gate_among(OSU018.library().cells.values()) == OSU018.clock_gate


def test_every_remark_becomes_code_and_none_is_a_part_of_the_plain_verilog():
    sources = [path.read_text() for path in Path(isosim.__file__).parent.rglob("*.sv")]
    sources = [with_feature(text, "loadable", is_built=False) for text in sources]
    remarked = [text for text in sources if re.search(r"// *(gated|clocked)", text)]
    assert len(remarked) > 20
    for text in remarked:
        plain, gated = without_gating(text), with_gating(text)
        assert not re.search(r"// *(gated|clocked)", plain + gated)
        digests = [verilog_digest({"rtl/a.sv": one}) for one in (text, plain, gated)]
        assert digests[0] == digests[1] != digests[2]


@pytest.mark.parametrize(
    "design",
    [
        TINY | {"multipliers": 2, "radix_bits": 8, "inversion_unit": True},
        TINY | {"multiplier": "folding", "guard_bits": 2, "sums_of_products": True},
        long({"workload": "csidh", "degrees": [3, 5, 7], "machine": "carmela", "mac_bits": 64}),
        long({"machine": "fourq", "cores": 2}),
        long({"machine": "word-serial", "workload": FormulaKeys, "prime_bits": 40}),
    ],
)
def test_a_gated_core_is_clean_and_makes_every_write(design, tmp_path):
    isosim.export({"design": design | GATED}, out=tmp_path)
    check_front_ends(tmp_path)
    assert "PASS" in make(tmp_path, "icarus")


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {"multiplier": "pipelined", "read_ports": 4, "write_ports": 2, "workload": BranchingKeys},
        long({"multipliers": 2}),
        long({"multiplier": "folding", "multiplier_interval": 2, "word": "fp2", "adder_bits": 32}),
        long({"multiplier": "folding", "guard_bits": 2, "sums_of_products": True}),
    ],
)
def test_no_stopped_stage_keeps_a_secret_or_outlasts_a_reset(keys, tmp_path):
    export(tmp_path, **keys, **GATED, registers=24)
    assert list(outcomes(tmp_path, "after_erasing|a_reset").values()) == [True] * 2


def memory_module(memory):
    """The black box of a netlist, as the export's own module. Gates would spread an unknown bit."""
    ports = [f"{way} [{bits - 1}:0] {name}" for name, (way, bits) in memory.ports.items()]
    values = (f".{name}({value!r})".replace("'", '"') for name, value in memory.parameters.items())
    outputs = {name: bits for name, (way, bits) in memory.ports.items() if way == "output"}
    pins = (f".{name}({name}{'_x' * (name in outputs)})" for name in memory.ports)
    known = "".join(
        f"wire [{bits - 1}:0] {name}_x; bit [{bits - 1}:0] {name}_q;\n"
        f"always @* {name}_q = {name}_x; assign {name} = {name}_q;\n"
        for name, bits in outputs.items()
    )
    instance = f"{memory.module} #({', '.join(values)}) u ({', '.join(pins)});"
    # At power-up any core may write once, which must not hit a constant that the RAM starts with.
    instance = instance.replace("(write_i)", "(write_i && !isogeny_core_tb.rst)")
    return f"module \\{memory.type} ({', '.join(ports)});\n{known}{instance}\nendmodule\n"


def simulate_gates(folder, netlist):
    """The export's own test bench on a netlist, whose flip-flops start with random values."""
    memories = {memory.type: memory for memory in memory_instances(folder / "build")}
    (folder / "mapped.v").write_text(netlist)
    (folder / "memories.sv").write_text("".join(map(memory_module, memories.values())))
    steps = "read_liberty -ignore_miss_func build/cells.lib; read_verilog mapped.v; flatten"
    steps += "; hierarchy -top isogeny_core; opt_clean -purge; write_verilog -noattr flat.v"
    call(["yosys", "-q", "-p", steps], folder)
    flat, random = folder / "flat.v", Random(0)

    def started(register):
        return f"{register[1]} = {random.getrandbits(1)};"

    flat.write_text(re.sub(r"(?m)^( *reg .*);", started, flat.read_text()))
    modules = {f"rtl/{memory.module}.sv" for memory in memories.values()}
    sources = "flat.v", "memories.sv", "tb/isogeny_core_tb.sv", *modules
    call(["iverilog", "-g2012", "-DNETLIST", "-sisogeny_core_tb", "-ogates.vvp", *sources], folder)
    return call(["vvp", "-n", "gates.vvp"], folder)


@pytest.mark.slow
def test_the_gates_pass_the_test_bench_and_every_enable_is_timed(tmp_path):
    isosim.export({"design": PIPELINED | GATED}, out=tmp_path)
    measured = isosim.synth(tmp_path)
    netlist = (tmp_path / "build/gates.v").read_text()
    assert "PASS" in simulate_gates(tmp_path, netlist)
    assert len(re.findall(r"DFFPOSX1 \S+ +\(\s*\.CLK\(clk_i\)", netlist)) < measured.area.ffs / 6
    assert measured.clock_mhz == pytest.approx(measured.estimated_clock_mhz, rel=0.25)

    # OpenSTA finds a clock for every flip-flop, and gives each enable nearly the whole cycle.
    checks = "report_checks -to [all_registers -level_sensitive -data_pins]\n"
    script = (tmp_path / "synth/timing.tcl").read_text() + checks + "check_setup -no_clock\n"
    (tmp_path / "enables.tcl").write_text(script)
    printed = call(["sta", "-no_init", "-no_splash", "-exit", "enables.tcl"], tmp_path)
    assert "Warning" not in printed
    slack = float(re.findall(r"([\d.]+) +slack", printed)[-1])
    assert 100 - measured.critical_path["delay_ns"] - 0.01 <= slack < 99.5

    # The gate of the key's register gets a wrong enable: it never closes.
    clock = re.search(r"[\\.]key(?:_[qo])?\[\d+\]\S* +\(\s*\.CLK(\(.*?\))", netlist)[1]
    gate = re.search(rf"AND2X\d \S+ +\(([^;]*)\.Y{re.escape(clock)}", netlist)[1]
    inputs = "|".join(map(re.escape, re.findall(r"\.[AB](\(.*?\))", gate)))
    wrong, count = re.subn(rf"\.D\(.*\)(,\s*\.Q({inputs}))", r".D(1'b1)\1", netlist)
    assert count == 1
    with pytest.raises(ToolError, match="FAIL"):
        simulate_gates(tmp_path, wrong)
