"""An export is the design that was chosen, and replacing one loses nothing."""

import shutil
from pathlib import Path

import pytest

import isosim
from tests.support import ROOT, sets

DESIGN = {"prime": {"e2": 22, "e3": 3, "f": 13}, "workload": "chain"}
SMALL = sets(**DESIGN, multipliers=2)
UNIT = """
from pathlib import Path
import isosim

def from_file(modulus):
    latency = int(Path("latency.txt").read_text())
    return isosim.MultiplierFigures(
        latency=latency, interval=1, luts=100, ffs=100, dsps=1, clock_mhz=100
    )
"""
PIN = "set_property PACKAGE_PIN E3 [get_ports clk_i]\n"


@pytest.fixture
def swept(cli):
    Path("unit.py").write_text(UNIT)
    Path("latency.txt").write_text("5")
    space = {"multiplier": ["unit:from_file"], "multipliers": [1]}
    return isosim.sweep({"design": DESIGN, "sweep": space}, "swept", jobs=1)


@pytest.mark.parametrize(
    ("name", "old", "new", "figure"),
    [
        ("latency.txt", "5", "500", "cycles"),
        ("unit.py", "interval=1", "interval=9", "cycles"),
        ("unit.py", "luts=100", "luts=900", "luts"),
    ],
)
def test_a_point_that_is_no_longer_its_stored_row_is_refused(swept, cli, name, old, new, figure):
    assert cli("export", "swept", "--image-only", "--out", "before").exit_code == 0
    Path(name).write_text(Path(name).read_text().replace(old, new))
    done = cli("export", "swept", "--image-only", "--out", "after", "--seed", 4)
    assert done.exit_code == 1
    assert f"{figure} " in done.stderr
    assert f"(stored: {swept.rows[0][figure]:,})" in done.stderr
    assert not Path("after").exists()


def test_a_point_with_another_key_is_not_compared_with_the_row(swept):
    written = isosim.export("swept", out="core", image_only=True, overrides={"adder_bits": 8})
    assert written.result.cycles > swept.rows[0]["cycles"]


@pytest.mark.parametrize("options", [[], ["--top", "other"], ["--image-only"]])
def test_an_edited_file_is_kept_and_named(cli, options):
    assert cli("export", *SMALL, "--out", "core").exit_code == 0
    edits = {}
    for name in ("synth/clock.xdc", "rtl/isogeny_core.sv"):
        edits[name] = Path("core", name).read_text() + PIN
        Path("core", name).write_text(edits[name])
    done = cli("export", *SMALL, "--out", "core", *options)
    kept = Path("core/edited/1")
    assert {str(file.relative_to(kept)): file.read_text() for file in kept.rglob("*.*")} == edits
    assert "kept in core/edited/1: rtl/isogeny_core.sv, synth/clock.xdc" in done.stdout


def test_a_second_edit_does_not_replace_the_first_and_no_edit_keeps_nothing(cli):
    cli("export", *SMALL, "--out", "core")
    for text in ("first", "second"):
        Path("core/Makefile").write_text(text)
        cli("export", *SMALL, "--out", "core")
    assert "kept" not in cli("export", *SMALL, "--set", "radix_bits=8", "--out", "core").stdout
    kept = sorted(Path("core/edited").glob("*/*"))
    assert [file.read_text() for file in kept] == ["first", "second"]


def test_an_edit_to_an_export_of_the_first_release_is_kept(cli):
    shutil.copytree(ROOT / "tests/released/version1/export", "core")
    Path("core/synth/clock.xdc").write_text(PIN)
    assert cli("export", "core/design.yaml", "--out", "core").exit_code == 0
    assert Path("core/edited/1/synth/clock.xdc").read_text() == PIN


def test_vivados_reports_of_another_design_are_moved_away(cli):
    cli("export", *SMALL, "--out", "core")
    Path("core/build").mkdir()
    Path("core/build/timing.txt").write_text("slack")
    cli("export", *SMALL, "--out", "core")
    assert Path("core/build/timing.txt").exists()
    cli("export", *SMALL, "--set", "radix_bits=8", "--out", "core")
    assert not Path("core/build/timing.txt").exists()
    assert Path("core/edited/1/build/timing.txt").read_text() == "slack"
