import re
import subprocess
import sys
from pathlib import Path

import pytest

import isosim
from isosim.rtl.flows.tools import make
from tests.front_ends import check_lint, quartus_obstacles, slang_errors
from tests.support import ROOT, TOY21, sets

SMALL = sets(prime=TOY21, radix_bits=8, multipliers=2)


def test_a_moved_export_passes_its_own_test_bench(export):
    make(export, "clean")
    assert "PASS" in make(export, "test")
    assert "PASS" in make(export, "icarus")


def fusesoc(folder, target):
    program = Path(sys.executable).with_name("fusesoc")
    command = [program, "--cores-root", ".", "run", "--clean", "--target", target, "isogeny_core"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def add_to_top(folder, text):
    top = folder / "rtl/isogeny_core.sv"
    top.write_text(top.read_text().replace("endmodule", f"{text}\nendmodule"))


def test_the_fusesoc_targets_pass_and_can_fail(tmp_path):
    design = {"workload": "chain", "prime": {"e2": 31}, "chain_length": 2, "multipliers": 2}
    isosim.export({"design": design}, out=tmp_path)
    status, printed = fusesoc(tmp_path, "sim")
    assert (status, "PASS" in printed, "deprecated" in printed) == (0, True, False)
    status, printed = fusesoc(tmp_path, "lint")
    assert (status, "deprecated" in printed) == (0, False)
    add_to_top(tmp_path, "logic spare;")
    status, printed = fusesoc(tmp_path, "lint")
    assert (status != 0, "spare" in printed) == (True, True)


def test_slang_and_the_rules_of_quartus_find_planted_faults(export):
    packed = 'logic [79:0] name;\ninteger file;\ninitial file = $fopen(name, "r");'
    add_to_top(export, f"{packed}\nif (Width > 1) begin : g_bare\nend")
    sources = sorted(export.glob("rtl/*.sv"))
    assert "$fopen(name" in slang_errors(sources)
    assert quartus_obstacles(sources) == ["$fopen", "if (Width > 1) begin : g_bare"]


@pytest.mark.parametrize("top", ["2fast", "a-b", "module", "isosim_rom", "x]; exit", ""])
def test_an_illegal_top_name_is_refused(cli, top):
    done = cli("export", *SMALL, "--top", top, "--out", "core")
    assert done.exit_code == 2
    assert "top-level name" in done.stderr
    assert not Path("core").exists()


def test_a_design_name_stays_out_of_code(tmp_path):
    name = '*/ $(shell false) "]\n[exec x]'
    design = {"prime": TOY21, "radix_bits": 8, "name": name}
    files = isosim.export({"design": design}, out=tmp_path, top="my_core").files
    assert [one for one in files if "exec x" in (tmp_path / one).read_text()] == ["design.yaml"]
    assert isosim.run(tmp_path / "design.yaml").design["name"] == name
    check_lint(tmp_path)


def test_a_foreign_folder_is_never_overwritten(cli):
    Path("mine").mkdir()
    Path("mine/README.md").write_text("mine")
    assert cli("export", *SMALL, "--out", "mine").exit_code == 2
    assert [(one.name, one.read_text()) for one in Path("mine").iterdir()] == [
        ("README.md", "mine")
    ]


def test_exporting_again_replaces_only_its_own_files(cli):
    assert cli("export", *SMALL, "--out", "core", "--top", "first").exit_code == 0
    Path("core/notes.txt").write_text("mine")
    assert cli("export", *SMALL, "--out", "core", "--top", "second").exit_code == 0
    assert [one.name for one in Path("core").glob("*.core")] == ["second.core"]
    assert Path("core/notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("top", "device"), [("DSP48E1", "xc7z020"), ("MULT18X18D", "lfe5u-85f"), ("FAX1", "osu018")]
)
def test_a_top_name_that_a_tool_has_already_is_refused(top, device, tmp_path):
    design = {"workload": "chain", "prime": {"e2": 31}, "device": device}
    with pytest.raises(isosim.InputError, match="primitive or a library's cell"):
        isosim.export({"design": design}, out=tmp_path / "core", top=top)
    assert not (tmp_path / "core").exists()


def test_no_verilog_has_a_form_that_yosys_misreads():
    """Yosys drops a sign before a cast, and its version 0.23 takes a localparam's '1 for 1."""
    misread = re.compile(r"\blocalparam\b[^;]*'1\b|[=(,?:{&|^+*] *[-~!] *\w+'\(")
    assert misread.search("localparam logic [7:0] Mask = ~('1 << 3);")
    assert misread.search("assign a = b + (-Bits'(1) << 3);")
    sources = [path for path in (ROOT / "isosim").rglob("*") if {".sv", ".svh"} & {*path.suffixes}]
    assert len(sources) > 50
    assert [path.name for path in sources if misread.search(path.read_text("utf-8"))] == []
