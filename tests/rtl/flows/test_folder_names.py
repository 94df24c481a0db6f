"""Every flow in a folder whose name no tool may interpret. `make test-conda` runs this too."""

import re

import pytest

import isosim
from isosim.rtl.flows.tools import make
from tests.fake_tools import TINY

ODD = "My Project; $(x) `y` 'a' \"b\" [c] {d} #1 50% é*"


def exported(folder, device, **options):
    return isosim.export(
        {"design": TINY | {"multipliers": 2, "device": device}}, out=folder, **options
    ).directory


@pytest.mark.slow
def test_standard_cells_give_the_figures_that_they_give_in_a_plain_folder(tmp_path):
    plain = isosim.synth(exported(tmp_path / "plain", "osu018"))
    assert plain.area.memory_bits == plain.estimate.memory_bits
    assert plain.area.ffs == plain.cells["DFFPOSX1"]

    core = exported(tmp_path / ODD / "core", "osu018")
    slack = re.search(r"([\d.]+) +slack", make(core, "timing"))
    assert 1000 / (100 - float(slack[1])) == pytest.approx(plain.clock_mhz, rel=1e-3)
    assert isosim.synth(core) == plain


@pytest.mark.slow
def test_the_simulators_and_the_drivers_test_pass(tmp_path):
    core = exported(tmp_path / ODD, "xc7a100t", bus="axi-lite")
    assert isosim.cosim(core).difference is None
    assert "PASS" in make(core, "test-driver")
    assert "PASS" in make(core, "icarus")


@pytest.mark.slow
def test_a_xilinx_core_is_synthesised(tmp_path):
    assert isosim.synth(exported(tmp_path / ODD, "xc7a100t")).area.luts > 0


@pytest.mark.long
def test_an_ecp5_core_is_routed(tmp_path):
    assert isosim.route(exported(tmp_path / ODD, "lfe5u-85f")).clock_mhz > 0
