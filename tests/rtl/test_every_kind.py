"""Every kind of export, in every tool. `make test-conda` runs this with conda-forge's."""

import pytest

import isosim
from isosim.errors import ToolError
from isosim.rtl.flows.tools import call, make
from tests.front_ends import check_front_ends
from tests.rtl.changed_roms import try_100_changes
from tests.rtl.small_workload import LOADABLE, SmallKeys
from tests.support import TOY21

pytestmark = pytest.mark.slow

CHAIN = {"workload": "chain", "prime": {"e2": 12, "e3": 1, "f": 29}}
ARRAYS = {"multipliers": 2, "radix_bits": 8}
WIDE = {"multiplier": "pipelined", "multiplier_interval": 2, "multiplier_depth": 2}
KARATSUBA = {"prime": {"e2": 61}, "chain_length": 2, "karatsuba_levels": 1}
MORE_UNITS = {"adders": 4, "register_banks": 2, "forwarding": True, "inversion_unit": True}
CSIDH = {"workload": "csidh", "degrees": [3, 5, 7], "exponent_bound": 1}
CARMELA = {"machine": "carmela", "mac_bits": 64}
SERIAL = {"machine": "word-serial", "pacing": "none", "host_cycles": 0, "word_bits": 16}
FOURQ = {"machine": "fourq"}
FOLDING = {"multiplier": "folding", "multiplier_interval": 2, "adder_bits": 8}
WORDS = {**FOLDING, "word": "fp2", "guard_bits": 3, "multiplier_depth": 2}
SEGMENTS = {**KARATSUBA, "prime": {"e2": 127}, "multiplier_depth": 4, "adder_bits": 48}
"""So wide that a product's carries pass through whole segments."""

KINDS = {
    "arrays": {"prime": TOY21, **ARRAYS},
    "pipelined": {**CHAIN, **WIDE, **MORE_UNITS, "device": "xczu9eg"},
    "karatsuba": {**CHAIN, **WIDE, **KARATSUBA, "device": "osu018"},
    "jumps": {**CSIDH, **ARRAYS, "device": "lfe5u-85f"},
    "keccak-bus": {"workload": SmallKeys, "registers": 16, "multipliers": 2},
    "lazy-jumps": {**CSIDH, **FOLDING, "guard_bits": 2, "sums_of_products": True},
    "words-bus": {"prime": TOY21, **WORDS, "inversion_unit": True, "device": "lfe5u-85f"},
    "words-in-segments": {**CHAIN, **WORDS, **SEGMENTS, "device": "lfe5u-85f"},
    "fourq": FOURQ,
    "fourq-cores-bus": {**FOURQ, "cores": 2, "device": "lfe5u-85f"},
    "carmela-jumps": {**CSIDH, **CARMELA, "device": "osu018"},
    "carmela-keccak-bus": {"workload": SmallKeys, **CARMELA},
    "carmela-loadable": {**LOADABLE, "hash_unit": "none"},
    "serial-booth": {**CHAIN, **SERIAL, "chain_length": 2, "ram_ports": 1, "device": "osu018"},
}
"""The design of each. Those whose names end in `-bus` get the AXI4-Lite wrapper."""


@pytest.fixture(scope="module", params=KINDS)
def written(request, tmp_path_factory):
    bus = "axi-lite" if request.param.endswith("-bus") else None
    folder = tmp_path_factory.mktemp(request.param)
    return isosim.export({"design": KINDS[request.param]}, out=folder, bus=bus)


def test_verilator_slang_and_icarus_accept_it(written):
    check_front_ends(written.directory)


def test_yosys_elaborates_it_without_a_latch_or_a_wire_with_two_drivers(written):
    sources = " ".join(name for name in written.files if name.startswith("rtl/"))
    wrapped = "rtl/isogeny_core_axi_lite.sv" in written.files
    top = "isogeny_core_axi_lite" if wrapped else "isogeny_core"
    steps = f"hierarchy -check -top {top}; proc; check -assert; select -assert-none t:$dlatch"
    call(["yosys", "-q", "-p", f"read_verilog -sv -defer {sources}; {steps}"], written.directory)


def run_as_yosys_reads_it(written):
    """What the test bench prints of the circuit that synthesis would start from."""
    sources = " ".join(name for name in written.files if name.startswith("rtl/"))
    steps = "hierarchy -top isogeny_core; proc; opt_clean; write_verilog -noattr read.v"
    call(["yosys", "-q", "-p", f"read_verilog -sv -defer {sources}; {steps}"], written.directory)
    files = "read.v", "tb/isogeny_core_tb.sv"
    call(["iverilog", "-g2012", "-DNETLIST", "-o", "read.vvp", *files], written.directory)
    return call(["vvp", "-n", "read.vvp"], written.directory)


def test_it_passes_its_test_bench_in_icarus_and_as_yosys_reads_it(written):
    assert "PASS" in make(written.directory, "icarus")
    assert "PASS" in run_as_yosys_reads_it(written)


def test_a_constant_that_only_yosys_reads_wrongly_is_caught(tmp_path):
    written = isosim.export({"design": KINDS["words-in-segments"]}, out=tmp_path)
    resolver = tmp_path / "rtl/isosim_carry_resolver.sv"
    ones = "{(To - From) {1'b1}}"
    misread = f"\n`ifdef YOSYS\n1\n`else\n{ones}\n`endif\n"
    resolver.write_text(resolver.read_text().replace(ones, misread))
    with pytest.raises(ToolError, match="FAIL: register"):
        run_as_yosys_reads_it(written)


def test_it_passes_its_own_tests_in_verilator_and_matches_the_simulator(written):
    assert "PASS" in make(written.directory, "test")
    assert isosim.cosim(written.directory).difference is None


def test_its_test_bench_catches_each_changed_bit_that_changes_a_write(written):
    make(written.directory, "build/testbench")
    verdicts = try_100_changes(written.directory)
    print({verdict: len(changes) for verdict, changes in verdicts._asdict().items()})
    assert verdicts.caught
