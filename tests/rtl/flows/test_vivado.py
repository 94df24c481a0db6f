"""Vivado's reports. The samples are of another design, and come from Edalize's tests."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import isosim
from isosim.errors import ToolError
from isosim.experiments.calibration.sources import read_source
from isosim.experiments.exports.export_record import read_record
from isosim.models.technologies.area import Area
from isosim.rtl.flows.tools import make
from isosim.rtl.flows.vivado import read_reports
from tests.machines.systolic.wide_units import MULTIPLY_ADD, WideUnit, add_units
from tests.rtl.flows.made_up_reports import write_reports
from tests.support import TOY21

DESIGN = {"prime": {"e2": 22, "e3": 3, "f": 13}, "workload": "chain", "multipliers": 2}


@pytest.fixture
def samples():
    if "VIVADO_REPORTS" not in os.environ:
        pytest.fail("set VIVADO_REPORTS to the folder with artix7 and kintex-ultrascale-plus")
    return Path(os.environ["VIVADO_REPORTS"]).resolve()


def routed_export(folder, device, reports):
    isosim.export({"design": DESIGN | {"device": device}}, out=folder, top="top")
    (folder / "build").mkdir()
    for report in reports.iterdir():
        shutil.copyfile(report, folder / "build" / report.name)
    return folder


@pytest.mark.vivado
@pytest.mark.parametrize(
    ("name", "family", "area", "slack_ns"),
    [
        ("artix7", "artix7", (1009, 920, 352, 0, 0), -3.463),
        ("kintex-ultrascale-plus", "ultrascale+", (999, 920, 204, 0, 0), 0.184),
    ],
)
def test_a_sample_is_read_as_it_is_printed(samples, name, family, area, slack_ns):
    run = read_reports(samples / name, "top")
    assert (run.family, run.measurement.area) == (family, Area(*area))
    assert run.measurement.clock_mhz == round(1000 / (5 - slack_ns), 2)


@pytest.mark.vivado
def test_one_report_replaces_the_assumed_clock_of_ultrascale(samples, tmp_path):
    core = routed_export(tmp_path / "core", "xczu3eg", samples / "kintex-ultrascale-plus")
    before = isosim.run(**DESIGN, device="xczu3eg")
    assert (before.basis["clock_mhz"], before.area.slices) == ("assumed", None)
    isosim.calibrate([core], machine="systolic", out=tmp_path / "fit.json")
    after = isosim.run(**DESIGN, device="xczu3eg", calibration=str(tmp_path / "fit.json"))
    assert (after.basis["clock_mhz"], after.clock_mhz) == ("estimated", 207.6)
    assert (after.area.luts, after.area.slices) == pytest.approx((999, 204), abs=3)
    assert "clock_mhz" not in after.errors, "one design measures no error"


@pytest.mark.vivado
def test_reports_of_another_technology_are_refused(samples, tmp_path):
    core = routed_export(tmp_path / "core", "xczu3eg", samples / "artix7")
    with pytest.raises(isosim.InputError, match="the reports are of 7a200t"):
        isosim.calibrate([core], machine="systolic")


def test_missing_and_foreign_reports_are_bad_input(tmp_path):
    with pytest.raises(isosim.InputError, match=r"utilization\.txt is missing"):
        read_reports(tmp_path, "top")
    for name in ("utilization.txt", "timing.txt"):
        (tmp_path / name).write_text("something else")
    with pytest.raises(isosim.InputError, match="not Vivado's reports"):
        read_reports(tmp_path, "top")


@pytest.mark.vivado
def test_the_samples_cannot_be_mixed(samples, tmp_path):
    shutil.copyfile(samples / "artix7/utilization.txt", tmp_path / "utilization.txt")
    shutil.copyfile(samples / "kintex-ultrascale-plus/timing.txt", tmp_path / "timing.txt")
    with pytest.raises(isosim.InputError, match=r"7a200tffv1156-2, and timing\.txt of xcku3p"):
        read_reports(tmp_path, "top")


@pytest.mark.vivado
def test_a_sample_with_fast_paths_is_held_back_by_its_lut_ram(samples, tmp_path):
    shutil.copyfile(samples / "artix7/utilization.txt", tmp_path / "utilization.txt")
    fast = (samples / "artix7/timing.txt").read_text().replace("-3.463", " 4.000")
    (tmp_path / "timing.txt").write_text(fast)
    assert read_reports(tmp_path, "top").measurement.clock_mhz == round(1000 / (2 * 1.130), 2)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"hold": -0.021}, "the hold slack is -0.021 ns"),
        ({"timed": "7a200t-csg324"}, "part xc7a100tcsg324-3, and timing.txt of 7a200t-csg324-3"),
        ({"speed": "-1"}, "timing.txt of 7a100t-csg324-1"),
        ({"top": "soc"}, "of the top module soc, and the export's is isogeny_core"),
        ({"timed_top": "soc"}, "of the top module soc"),
    ],
)
def test_calibrate_refuses_reports_that_measure_no_working_core(cli, fault, message):
    isosim.export({"design": DESIGN | {"device": "xc7a100t"}}, out="core")
    write_reports(Path("core/build"))
    assert read_source(Path("core"))[0].figures["clock_mhz"] == 250
    write_reports(Path("core/build"), **fault)
    done = cli("calibrate", "core", "--out", "fit.json")
    assert (done.exit_code, message in done.stderr, Path("fit.json").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("slack", "checks", "period"),
    [
        (0.6, [("Min Period", 4.4, 5.0), ("Low Pulse Width", 0.5, 2.5)], 4.4),
        (0.2, [("Min Period", 4.4, 5.0), ("High Pulse Width", 2.3, 2.5)], 4.6),
        (0.3, [("Min Period", 4.6, 5.0), ("Low Pulse Width", 2.2, 2.5)], 4.6),
        (-0.5, [("Min Period", 5.5, 5.0)], 5.5),
        (1.5, [("Low Pulse Width", 1.0, 2.5)], 4.0),
        (-0.5, [], 6.0),
        (0.5, [], 4.5),
    ],
)
def test_the_clock_respects_the_pulse_width(tmp_path, slack, checks, period):
    write_reports(tmp_path, pulse=slack, checks=checks)
    assert read_reports(tmp_path, "isogeny_core").measurement.clock_mhz == round(1000 / period, 2)


@pytest.mark.parametrize(
    ("device", "package", "speed", "family"),
    [
        ("xck26", "-sfvc784", "-2LV-c", "ultrascale+"),
        ("xck24", "-ubva530", "-2LV-c", "ultrascale+"),
        ("xazu3eg", "-sfvc784", "-1-i", "ultrascale+"),
        ("xqvu3p", "-ffrc1517", "-2-i", "ultrascale+"),
        ("xcau15p", "-ffvb676", "-2-e", "ultrascale+"),
        ("xcu250", "-figd2104", "-2L-e", "ultrascale+"),
        ("xa7a35t", "csg324", "-1I", "artix7"),
        ("xq7z020", "cl400", "-1I", "artix7"),
        ("xq7vx690t", "rf1761", "-1I", "virtex7"),
        ("xcku040", "-ffva1156", "-2-e", None),
        ("xc7k325t", "ffg900", "-2", None),
        ("xc7z045", "ffg900", "-2", None),
        ("xcvc1902", "-vsva2197", "-2MP-e-S", None),
    ],
)
def test_a_part_is_of_its_family(tmp_path, device, package, speed, family):
    timed = f"{device}-{package.lstrip('-')}"
    write_reports(tmp_path, part=device + package + speed, timed=timed, speed=speed)
    if family:
        assert read_reports(tmp_path, "isogeny_core").family == family
    else:
        with pytest.raises(isosim.InputError, match="none of the families"):
            read_reports(tmp_path, "isogeny_core")


def tcl(folder, script):
    """With a stand-in that prints its call for each command that is Vivado's own."""
    stand_ins = "proc unknown args {puts $args; return $args}; set argc 0"
    return subprocess.run(
        ["tclsh"], input=f"{stand_ins}; {script}", cwd=folder, text=True, capture_output=True
    )


def test_the_constraints_leave_the_stated_margin_and_cover_the_ports(built_export):
    estimate = read_record(built_export).clock_mhz
    printed = tcl(built_export, "source synth/clock.xdc").stdout
    period = float(re.search(r"create_clock -name clk -period (\S+)", printed)[1])
    assert period == pytest.approx(1.1 * 1000 / estimate, abs=1e-3)
    for way, ports in (("input", "IN && NAME != clk_i"), ("output", "OUT")):
        delay = re.search(rf"set_{way}_delay -clock clk (\S+) .*DIRECTION == {ports}", printed)
        assert float(delay[1]) == pytest.approx(period / 4)
    assert "a period 10% longer" in (built_export / "README.md").read_text()


def test_a_core_without_an_estimate_gets_a_period_that_is_called_none(monkeypatch, tmp_path):
    add_units(monkeypatch, WideUnit(MULTIPLY_ADD, 4, 1))
    isosim.export({"design": DESIGN}, out=tmp_path)
    assert read_record(tmp_path).clock_mhz is None
    assert "create_clock -name clk -period 10 " in tcl(tmp_path, "source synth/clock.xdc").stdout
    assert "the clock has no estimate" in (tmp_path / "README.md").read_text()


def test_a_part_that_vivado_lacks_is_named(export):
    stopped = tcl(export, "proc get_parts args {}; source synth/vivado.tcl")
    assert "has no part xc7vx690tffg1157-3. Its free edition" in stopped.stderr
    assert "synth_design" not in stopped.stdout


def test_the_script_splits_the_roms_into_the_banks_that_the_verilog_reads(tmp_path):
    design = {"prime": TOY21, "multipliers": 2, "radix_bits": 8}
    isosim.export({"design": design}, out=tmp_path)
    called = tcl(tmp_path, "source synth/vivado.tcl")
    assert called.stderr == ""
    assert "-verilog_define ISOSIM_BANK_FILES" in called.stdout
    banks = sorted(tmp_path.glob("rom/program.hex.*"))
    assert len(banks) > 1
    assert "".join(bank.read_text() for bank in banks) == (tmp_path / "rom/program.hex").read_text()

    makefile = tmp_path / "Makefile"
    makefile.write_text(makefile.read_text().replace("--binary", "--binary -DISOSIM_BANK_FILES"))
    assert "PASS" in make(tmp_path, "test")
    banks[0].write_text(banks[1].read_text())
    with pytest.raises(ToolError, match="FAIL"):
        make(tmp_path, "test")
