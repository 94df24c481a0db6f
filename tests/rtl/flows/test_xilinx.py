import json

import pytest

import isosim
from isosim.rtl.flows.tools import make
from tests.support import long, slow

# p + 1 has a whole zero word at each radix below.
PRIME = {"e2": 64, "e3": 6, "f": 5}


@pytest.mark.parametrize(
    "design",
    [
        slow({"prime": PRIME, "multipliers": 2, "radix_bits": 16, "zero_words": "drop"}),
        long({"prime": PRIME, "multipliers": 2, "radix_bits": 24}),
        long({"prime": PRIME, "multipliers": 2, "radix_bits": 32}),
        long({"prime": "p503", "multipliers": 6}),
    ],
)
def test_yosys_infers_the_models_dsps_with_block_ram_and_no_latch(design, cli):
    estimate = isosim.export({"design": design}, out="core").result.area
    report = json.loads(cli("synth", "core", "--json").stdout)
    assert report["area"]["dsps"] == estimate.dsps
    assert report["area"]["brams"] > 0
    assert (report["area"]["slices"], report["latches"]) == (None, 0)


@pytest.mark.slow
def test_a_planted_latch_fails_synthesis(export, cli):
    top = export / "rtl/isogeny_core.sv"
    latch = "logic held;\nalways @* if (rst_i) held = data_i[0];\nassign held_o = held;\nendmodule"
    text = top.read_text().replace("input  logic", "output logic held_o, input logic", 1)
    top.write_text(text.replace("endmodule", latch))
    done = cli("synth", export)
    assert done.exit_code == 1
    assert "1 latches" in done.stderr


@pytest.mark.long
def test_the_netlist_of_a_small_core_passes_the_test_bench(tmp_path):
    design = {"prime": {"e2": 4, "e3": 1, "f": 1}, "radix_bits": 4, "multipliers": 2}
    design |= {"queue_depth": 1, "parallel_evaluations": 1, "registers": 112, "formulas": "sike"}
    isosim.export({"design": design}, out=tmp_path)
    assert "PASS" in make(tmp_path, "netlist-test")
