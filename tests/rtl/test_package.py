import subprocess
import sys
from pathlib import Path

import pytest

import isosim
from isosim.rtl.flows.tools import make
from tests.support import TOY21, sets

SMALL = sets(prime=TOY21, radix_bits=8, multipliers=2)


def test_a_moved_export_passes_its_own_test_bench(export):
    make(export, "clean")
    assert "PASS" in make(export, "test")
    assert "PASS" in make(export, "icarus")


def test_the_fusesoc_lint_target_passes_and_can_fail(export):
    fusesoc = Path(sys.executable).with_name("fusesoc")
    command = [fusesoc, "--cores-root", ".", "run", "--clean", "--target", "lint", "isogeny_core"]
    assert subprocess.run(command, cwd=export, capture_output=True).returncode == 0
    top = export / "rtl/isogeny_core.sv"
    top.write_text(top.read_text().replace("endmodule", "logic spare;\nendmodule"))
    failed = subprocess.run(command, cwd=export, capture_output=True, text=True)
    assert failed.returncode != 0
    assert "spare" in failed.stdout + failed.stderr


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
    assert make(tmp_path, "lint") == ""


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
