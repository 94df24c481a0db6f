"""Standard cells: reading a library, and area and timing from Yosys and OpenSTA."""

import json
import re
from pathlib import Path

import pytest

import isosim
from isosim.models.technologies.devices import OSU018
from isosim.models.technologies.liberty import read_library
from isosim.rtl.flows.tools import make
from tests.support import sets

TINY = {"prime": {"e2": 12, "e3": 1, "f": 29}, "workload": "chain", "multipliers": 2}
TINY |= {"radix_bits": 8}


def library(folder, *cells):
    body = "".join(
        f'cell ("c{at}") {{ area : {area}; pin(Y) {{ function : "{function}"; }} }}\n'
        for at, (function, area) in enumerate(cells)
    )
    path = folder / "own.lib"
    path.write_text(f"/* library (comment) */\nlibrary (own) {{\n{body}}}\n")
    return path


def test_the_named_library_is_debians_file():
    found = OSU018.library()
    assert (found.family, found.gate_area) == (OSU018.family, OSU018.gate_area)
    assert found.buffer_name == OSU018.buffer_name


@pytest.mark.parametrize(
    "nand", ["(!(A B))", "!(A1 & A2)", "(!A) | (!B)", "(A*B)'", "!A+!B", "(!A1) + (!A2)"]
)
def test_a_gate_equivalent_is_the_smallest_nand_however_it_is_written(tmp_path, nand):
    others = [(one, 1) for one in ("!A", "(A B)", "!(A+B)", "!(A B C)", "(!A) & (!B)", "!A | B")]
    found = read_library([library(tmp_path, *others, (nand, 5), (nand, 3.75))])
    assert found.gate_area == 3.75
    assert found.family.startswith("own@")


def test_a_library_that_cannot_be_used_is_bad_input(cli, tmp_path):
    Path("text.lib").write_text("no library here")
    without_nand = library(tmp_path, ("!A", 1))
    for path, said in (
        ("absent.lib", "No such file"),
        ("text.lib", "not a Liberty file"),
        (without_nand, "give gate_area"),
    ):
        done = cli("run", *sets(**TINY, device={"liberty": str(path)}))
        assert (done.exit_code, said in done.stderr) == (2, True)


def test_a_library_that_was_never_characterised_has_no_figures(tmp_path):
    result = isosim.run(**TINY, device={"liberty": str(library(tmp_path, ("!(A B)", 2)))})
    assert (result.area.kge, result.clock_mhz, result.verified) == (None, None, True)
    assert "isosim characterise" in " ".join(result.notes)


@pytest.mark.slow
def test_a_core_is_mapped_and_timed_and_its_area_follows_the_library(cli):
    isosim.export({"design": TINY | {"device": "osu018"}}, out="core")
    found = json.loads(cli("synth", "core", "--json").stdout)
    area = found["area"]
    assert area["um2"] == pytest.approx(area["kge"] * 24_000, rel=1e-3)
    assert area["memory_bits"] == found["estimate"]["memory_bits"]
    assert area["ffs"] == found["cells"]["DFFPOSX1"] < 256 * 20
    assert found["critical_path"]["modules"]
    slack = re.search(r"([\d.]+) +slack", make(Path("core"), "timing"))
    assert found["clock_mhz"] == pytest.approx(1000 / (100 - float(slack[1])), rel=1e-3)

    # The same cells at twice the size, under a name that no shell or script may interpret.
    larger = Path("my $(cells) [x]; 'too'.lib")
    text = OSU018.files[0].read_text()
    larger.write_text(re.sub(r"area : (\d+)", lambda area: f"area : {2 * int(area[1])}", text))
    isosim.export({"design": TINY | {"device": {"liberty": str(larger)}}}, out="larger")
    doubled = isosim.synth("larger").area
    assert (doubled.um2, doubled.kge) == pytest.approx((2 * area["um2"], area["kge"]), rel=0.02)
    assert "slack" in make(Path("larger"), "timing")
