"""The AXI4-Lite wrapper, under somebody else's master."""

from contextlib import suppress
from xml.etree import ElementTree

import pytest
from cocotb_tools.runner import get_runner

import isosim
from tests.front_ends import check_front_ends
from tests.rtl.small_workload import DESIGN

WRAPPER = "isogeny_core_axi_lite"


def export(folder, **keys):
    isosim.export({"design": DESIGN | (keys or {"multipliers": 2})}, out=folder, bus="axi-lite")
    return folder


def outcomes(folder, scenario):
    """Whether each scenario whose name matches has passed."""
    runner, results = get_runner("icarus"), folder / "results.xml"
    sources = sorted(folder.glob("rtl/*.sv"))
    runner.build(sources=sources, hdl_toplevel=WRAPPER, build_dir=folder)
    with suppress(SystemExit):  # That is how the runner reports a scenario that failed.
        runner.test(
            test_module="tests.rtl.bus.cocotb_scenarios",
            hdl_toplevel=WRAPPER,
            test_filter=scenario,
            results_xml=str(results),
            extra_env={"COCOTB_LOG_LEVEL": "WARNING"},
        )
    cases = ElementTree.parse(results).iter("testcase")
    return {case.get("name"): case.find("failure") is None for case in cases}


def test_the_wrapper_is_clean_and_runs_a_core(tmp_path):
    check_front_ends(export(tmp_path))
    assert list(outcomes(tmp_path, "tasks_and").values()) == [True]


@pytest.mark.slow
def test_the_wrapper_keeps_and_erases_secrets(tmp_path):
    passed = outcomes(export(tmp_path), "bad_accesses|no_read|a_wipe|after_erasing|a_reset")
    assert list(passed.values()) == [True] * 5


@pytest.mark.slow
def test_erasing_reaches_the_ram_of_every_write_port(tmp_path):
    keys = {"read_ports": 4, "write_ports": 2, "adders": 2, "multiplier": "pipelined"}
    assert list(outcomes(export(tmp_path, **keys), "after_erasing").values()) == [True]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "right", "wrong", "scenario"),
    [
        ("guard", "AtOutput && phase_q == Reading", "AtOutput", "no_read"),
        ("guard", "phase_q == Loading && !has_inputs", "phase_q == Loading", "bad_accesses"),
        ("eraser", " && !Constants[left_q]", "", "a_wipe"),
    ],
)
def test_the_scenarios_catch_a_planted_fault(tmp_path, module, right, wrong, scenario):
    source = export(tmp_path) / f"rtl/isosim_{module}.sv"
    assert right in source.read_text()
    source.write_text(source.read_text().replace(right, wrong))
    assert list(outcomes(tmp_path, scenario).values()) == [False]
