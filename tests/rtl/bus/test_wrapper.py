"""The AXI4-Lite wrapper, under somebody else's master."""

from contextlib import suppress
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from cocotb_tools.runner import get_runner

import isosim
from tests.front_ends import check_front_ends
from tests.rtl.small_workload import DESIGN, HIGH, KEY_BITS, LOADABLE, LOW, Small, SmallKeys, step
from tests.support import long, slow

WRAPPER = "isogeny_core_axi_lite"
HALF, KEPT = KEY_BITS // 2, isosim.Variable("kept", 1)
DIFFERS = isosim.Variable("differs", 1)


@isosim.routine("compare")
def compare(state):
    state[DIFFERS] = state[LOW] - state[HIGH]


@isosim.routine("keep")
def keep(state):
    """Leaves a secret in a register that nothing outside the branch writes."""
    state[KEPT] = state[LOW] * state[HIGH]


@isosim.routine("restore")
def restore(state):
    state[LOW] = state[KEPT].if_zero(0, state[LOW])


@isosim.routine("never")
def never(state):
    state[HIGH] = state[HIGH].square()


class Branching(Small):
    """The same power from two scalars, behind a branch that the eraser's inputs do not take."""

    halves = tuple(isosim.Call(step, HALF, HALF - 1, -1, name) for name in ("upper", "lower"))
    secret_work = *halves, isosim.Call(keep), isosim.Call(restore)
    power = replace(
        Small.program.tasks[0],
        steps=(
            isosim.Call(compare),
            isosim.Branch(DIFFERS, secret_work, otherwise=(isosim.Call(never),)),
        ),
        scalars={"lower": HALF, "upper": HALF},
        public=(LOW.name, HIGH.name),
    )
    program = replace(Small.program, tasks=(power, Small.program.tasks[1]))


class BranchingKeys(SmallKeys):
    def workload(self):
        return Branching()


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
    assert list(outcomes(tmp_path, "tasks_and|both_halves").values()) == [True] * 2


@pytest.mark.slow
def test_the_wrapper_keeps_and_erases_secrets(tmp_path):
    passed = outcomes(export(tmp_path), "bad_accesses|no_read|a_wipe|after_erasing|a_reset")
    assert list(passed.values()) == [True] * 5


def plant(source, right, wrong):
    assert right in source.read_text()
    source.write_text(source.read_text().replace(right, wrong))


def export_with_ports_and_a_branch(folder):
    keys = {"read_ports": 4, "write_ports": 2, "adders": 2, "multiplier": "pipelined"}
    return export(folder, workload=BranchingKeys, registers=24, **keys)


@pytest.mark.slow
def test_erasing_reaches_the_ram_of_every_write_port_behind_a_branch(tmp_path):
    check_front_ends(export_with_ports_and_a_branch(tmp_path))
    assert list(outcomes(tmp_path, "after_erasing|a_reset").values()) == [True] * 2


@pytest.mark.long
@pytest.mark.parametrize(
    ("module", "right", "wrong"),
    [("eraser", "16'h8000", "16'h0"), ("writer_table", "write_q == WRITES'(1)", "1'b0")],
)
def test_erasing_needs_the_skipped_steps_and_the_cleared_table(tmp_path, module, right, wrong):
    plant(export_with_ports_and_a_branch(tmp_path) / f"rtl/isosim_{module}.sv", right, wrong)
    assert list(outcomes(tmp_path, "after_erasing").values()) == [False]


@pytest.mark.parametrize("case", [slow("plain"), long("gated"), long("planted")])
def test_a_loadable_core_guards_its_job_and_forgets_its_secrets(tmp_path, case):
    keys = {"device": "sg13g2", "clock_gating": True} if case == "gated" else {}
    isosim.export({"design": LOADABLE | keys | {"hash_unit": "none"}}, out=tmp_path, bus="axi-lite")
    if case == "planted":
        plant(tmp_path / "rtl/isosim_mac.sv", " || rst_i)", ")")
    assert list(outcomes(tmp_path, "a_job").values()) == [case != "planted"]


@pytest.mark.slow
@pytest.mark.parametrize("keys", [{}, {"word": "fp2", "multiplier_depth": 2}])
def test_a_core_with_guard_bits_is_erased_and_survives_a_reset(keys, tmp_path):
    export(
        tmp_path, multiplier="folding", multiplier_interval=2, guard_bits=2, adder_bits=32, **keys
    )
    assert list(outcomes(tmp_path, "after_erasing|a_reset").values()) == [True] * 2


def test_an_export_gives_its_scalars(tmp_path):
    readme = (export(tmp_path, workload=BranchingKeys, registers=24) / "README.md").read_text()
    assert "`lower` of 17 bits, `upper` of 17 bits.\n" in readme
    assert "ISOSIM_TASK_POWER_KEY_UPPER 17\n" in (tmp_path / "driver/isosim_core.h").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "right", "wrong", "scenario"),
    [
        ("guard", "AtOutput && phase_q == Reading", "AtOutput", "no_read"),
        ("guard", "phase_q == Loading && !has_inputs", "phase_q == Loading", "bad_accesses"),
        ("eraser", " && !is_constant_i", "", "a_wipe"),
    ],
)
def test_the_scenarios_catch_a_planted_fault(tmp_path, module, right, wrong, scenario):
    plant(export(tmp_path) / f"rtl/isosim_{module}.sv", right, wrong)
    assert list(outcomes(tmp_path, scenario).values()) == [False]
