"""The user's own multiplier in Verilog, beyond the example that the manual runs."""

import re

import pytest

import isosim
from isosim.experiments.config.loading import load_config
from isosim.rtl.flows.tools import make
from tests.front_ends import check_front_ends, slang_errors
from tests.support import ROOT, TOY21

MANUAL = (ROOT / "docs/extending/multiplier.md").read_text("utf-8")
(VERILOG,) = re.findall(r"```systemverilog\n(.*?)```", MANUAL, re.S)
FIGURES = {"latency": 3, "interval": 1, "luts": 100, "ffs": 130, "dsps": 6, "clock_mhz": 120}


def config(folder, text=VERILOG, figures=None, **keys):
    (folder / "mine.sv").write_text(text, "utf-8", newline="")
    named = {"verilog": str(folder / "mine.sv"), "module": "three_steps"}
    multiplier = FIGURES | named | (figures or {})
    return {"design": {"prime": TOY21, "multipliers": 1, "multiplier": multiplier, **keys}}


@pytest.mark.slow
def test_several_copies_with_a_wider_r_match_without_the_original_file(tmp_path):
    saved = "\ufeff" + VERILOG.replace("\n", "\r\n")
    keys = {"multipliers": 3, "adders": 2, "forwarding": True, "inversion_unit": True}
    design = config(tmp_path, saved, {"interval": 2, "word_bits": 16}, **keys)
    isosim.export(design, out=tmp_path / "core")
    (tmp_path / "mine.sv").unlink()
    check_front_ends(tmp_path / "core")
    assert isosim.cosim(tmp_path / "core").difference is None


@pytest.mark.slow
def test_a_file_with_a_timescale_and_an_include_and_without_casts_matches(tmp_path):
    without_casts, casts = re.subn(r"\b(Bits|WIDTH|R_BITS)'", "", VERILOG)
    assert casts
    bits = "localparam int Bits = WIDTH + R_BITS;"
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/outer.svh").write_text('`include "bits.svh" // no end of line')
    (tmp_path / "parts/bits.svh").write_text(f'`include "outer.svh"\n{bits}')
    text = without_casts.replace(bits, '`include "parts/outer.svh" // `include "absent.svh"')
    design = config(tmp_path, f"`timescale 1ns / 1ps\n{text}")
    core = isosim.export(design, out=tmp_path / "core", bus="axi-lite").directory
    assert isosim.cosim(core).difference is None
    assert slang_errors(sorted(core.glob("rtl/*.sv"))) == ""
    assert "PASS" in make(core, "test-driver")


def test_an_included_file_is_tracked_and_a_missing_one_is_named(tmp_path):
    design = config(tmp_path, f'`include "sizes.svh"\n{VERILOG}')
    with pytest.raises(isosim.InputError, match=r"sizes\.svh, which mine\.sv includes"):
        isosim.export(design, out=tmp_path / "core")
    fingerprints = set()
    for size in (1, 2):
        (tmp_path / "sizes.svh").write_text(f"`define SIZE {size}")
        fingerprints.add(load_config(design).design().fingerprint)
    assert len(fingerprints) == 2


@pytest.mark.slow
def test_cosim_names_a_wrong_latency(tmp_path):
    isosim.export(config(tmp_path, figures={"latency": 5}), out=tmp_path / "core")
    assert "has a wrong latency: it takes 3" in isosim.cosim(tmp_path / "core").difference


@pytest.mark.parametrize(
    ("figures", "message"),
    [
        ({"verilog": "missing.sv"}, "cannot read .*missing.sv"),
        ({"module": "other"}, "has no module other, but three_steps"),
        ({"module": "x; $finish"}, "use up to 100 letters"),
        ({"module": "isosim_adder"}, "prefix of the core's own modules"),
        ({"module": None}, "verilog: give `module` beside it"),
        ({"verilog": 7}, "verilog: expected text"),
    ],
)
def test_a_bad_file_or_name_is_refused(tmp_path, figures, message):
    with pytest.raises(isosim.InputError, match=message):
        isosim.export(config(tmp_path, figures=figures), out=tmp_path / "core")
    assert not (tmp_path / "core").exists()


def test_an_edit_of_the_file_makes_a_sweep_simulate_again(tmp_path):
    messages = []
    for text in (VERILOG, VERILOG, VERILOG + "// edited\n"):
        isosim.sweep(config(tmp_path, text), tmp_path / "out", jobs=1, notify=messages.append)
    counts = [message.split()[1] for message in messages if message.startswith("Simulated")]
    assert counts == ["1", "0", "1"]


def test_a_plug_ins_path_starts_from_the_configs_folder_and_is_tracked(tmp_path):
    folder = tmp_path / "elsewhere"
    folder.mkdir()
    (folder / "mine.sv").write_text(VERILOG, "utf-8")
    figures = FIGURES | {"verilog": "mine.sv", "module": "three_steps"}
    (folder / "unit.py").write_text(f"import isosim\nUNIT = isosim.MultiplierFigures(**{figures})")
    (folder / "own.yaml").write_text("design: {workload: x25519, multiplier: 'unit:UNIT'}")
    assert "rtl/three_steps.sv" in isosim.export(folder / "own.yaml", out=tmp_path / "core").files
    assert f"the file {folder / 'mine.sv'}" in load_config(folder / "own.yaml").design().files


@pytest.mark.long
def test_it_is_routed_where_it_has_no_estimate_and_joins_no_fit(tmp_path):
    design = config(tmp_path, workload="chain", chain_length=2, queue_depth=1, device="lfe5u-85f")
    isosim.export(design, out=tmp_path / "core")
    routed = isosim.route(tmp_path / "core")
    assert (routed.estimate.luts, routed.area.dsps > 0, routed.clock_mhz > 0) == (None, True, True)
    with pytest.warns(UserWarning, match="left out of the fit"):
        isosim.calibrate([tmp_path / "core"], machine="systolic")
