"""`isosim route`, on a core that is small enough to place and route in a test."""

import json
import os
import shutil
from pathlib import Path

import pytest

import isosim
from isosim.rtl.flows.tools import make
from tests.fake_tools import FakeTools

TINY = {"prime": {"e2": 12, "e3": 1, "f": 29}, "workload": "chain", "multipliers": 2}
TINY |= {"radix_bits": 8, "queue_depth": 2, "parallel_evaluations": 1, "device": "lfe5u-85f"}


@pytest.fixture
def core(cli):
    isosim.export({"design": TINY}, out="a core")
    return Path("a core")


@pytest.fixture
def tools(tmp_path, monkeypatch):
    return FakeTools(tmp_path / "tools", monkeypatch)


def stand_in(monkeypatch, folder, script):
    """Puts a `nextpnr-ecp5` that runs this shell script first on the PATH."""
    program = folder.resolve() / "nextpnr-ecp5"
    program.write_text(f'#!/bin/sh\n[ "$1" = --version ] && exit 0\n{script}\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.slow
def test_a_tiny_core_routes_and_teaches_the_calibration(core, cli):
    routed = json.loads(cli("route", core, "--json").stdout)
    assert routed["basis"] == {"area": "routed", "estimate": "estimated"}
    for exact in ("dsps", "brams"):
        assert routed["area"][exact] == routed["estimate"][exact]
    assert routed["area"]["ffs"] < 256 * 20, "the register file is not in block RAM"
    assert routed["clocks_mhz"] == [routed["clock_mhz"]]
    path = routed["critical_path"]
    assert path["delay_ns"] == pytest.approx(1000 / routed["clock_mhz"], rel=0.02)
    assert path["modules"]
    assert all((core / f"rtl/{module}.sv").is_file() for module in path["modules"])

    assert "prime" in isosim.run(**TINY).outside_fit
    isosim.calibrate([core], machine="systolic", out="fit.json")
    assert "prime" not in isosim.run(**TINY, calibration="fit.json").outside_fit

    # The export's own Makefile gives the same figure without isosim.
    assert f"{routed['clocks_mhz'][0]:.2f} MHz" in make(core, "route")

    with (core / "rtl/isosim_rom.sv").open("a") as source:
        source.write("// An edit.\n")
    with pytest.raises(isosim.InputError, match="not measured as it now stands"):
        isosim.calibrate([core], machine="systolic")


@pytest.mark.long
def test_yosys_maps_a_core_with_wide_wires_of_which_luts_drive_only_a_part(tmp_path):
    """Yosys 0.23 gives two of this core's LUTs one name, unless the wires are split first."""
    keys = {"prime": {"e2": 60, "e3": 0, "f": 17}, "workload": "chain", "device": "lfe5u-85f"}
    keys |= {"multiplier": "folding", "word": "fp2", "guard_bits": 6, "registers": "auto"}
    estimate = isosim.export({"design": keys}, out=tmp_path).result.area
    assert isosim.synth(tmp_path).area.dsps == estimate.dsps


def test_the_clock_of_two_seeds_is_the_lower_one(core, cli, tools):
    routed = json.loads(cli("route", core, "--seeds", 2, "--json").stdout)
    assert (routed["clocks_mhz"], routed["clock_mhz"]) == ([100, 101], 100)


def test_a_missing_router_is_named_with_its_source(core, cli, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name, path=None: None)
    done = cli("route", core)
    assert done.exit_code == 1
    assert "nextpnr-ecp5 is not installed" in done.stderr
    assert "isosim[route]" in done.stderr


def test_a_time_limit_stops_the_tools(core, cli):
    done = cli("route", core, "--timeout", 0.01)
    assert done.exit_code == 1
    assert "yosys was stopped" in done.stderr
    assert "--timeout" in done.stderr


def test_the_routers_own_error_is_shown(core, cli, tools, monkeypatch, tmp_path):
    stand_in(monkeypatch, tmp_path, "echo Info: chatter; echo ERROR: Unable to place cell; exit 1")
    done = cli("route", core)
    assert done.exit_code == 1
    assert "was not routed" in done.stderr
    assert "ERROR: Unable to place cell" in done.stderr
    assert "chatter" not in done.stderr


def test_a_router_that_is_killed_is_reported_so(core, cli, tools, monkeypatch, tmp_path):
    stand_in(monkeypatch, tmp_path, "kill -KILL $$")
    done = cli("route", core)
    assert (done.exit_code, "nextpnr-ecp5 was killed" in done.stderr) == (1, True)


def test_a_campaign_starts_the_router_once_before_any_other_work(cli, monkeypatch, tmp_path):
    # The WebAssembly build writes a cache at its first start, which two at once would spoil.
    program = tmp_path / "nextpnr-ecp5"
    program.write_text("#!/bin/sh\necho ERROR: first start with $1; exit 1\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    done = cli("characterise", "--device", "lfe5u-85f", "--out", "fit.json", "--work", "cores")
    assert (done.exit_code, "first start with --version" in done.stderr) == (1, True)
    assert not Path("cores").exists()


def test_a_design_that_is_too_large_is_refused_before_routing(cli, tools):
    device = {"family": "ecp5", "luts": 999}
    isosim.export({"design": TINY | {"device": device}}, out="core")
    done = cli("route", "core")
    assert done.exit_code == 1
    assert "too large. luts: needs 1,000, and the device has 999" in done.stderr
    assert tools.routed() == []


@pytest.mark.parametrize(("device", "advice"), [("xc7z020", "vivado"), ("osu018", "isosim synth")])
def test_another_technology_says_what_to_do_instead(cli, device, advice):
    isosim.export({"design": TINY | {"device": device}}, out="core")
    done = cli("route", "core")
    assert done.exit_code == 2
    assert advice in done.stderr
