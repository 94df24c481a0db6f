import json
from dataclasses import replace

import pytest

import isosim
from isosim.compiler.scheduling.schedule import SCHEDULERS, scheduling_problem
from isosim.design.point import resolve
from isosim.experiments.explanation.gains import gains
from isosim.experiments.reproductions.jao2018 import paper as jao2018
from tests.optional import needs_ortools
from tests.support import TOY21, TOY128, sets

HARDWARE = [
    {"multipliers": 2},
    {"multipliers": 16, "radix_bits": 32},
    {"multipliers": 4, "adder_bits": 8},
    {"queue_depth": 2, "registers": 128},
    {"multiplier": "pipelined"},
    {"multiplier": "pipelined", "multiplier_interval": 15},
    {"adders": 2, "inversion_unit": True},
]


@pytest.mark.parametrize("hardware", HARDWARE, ids=str)
def test_optimized_beats_the_paper_in_every_round_on_the_same_hardware(hardware):
    paper = isosim.run(preset="koziel2018", prime=TOY128, **hardware)
    ours = isosim.run(preset="optimized", prime=TOY128, search_steps=0, **hardware)
    assert ours.outputs == paper.outputs
    assert all(ours.phases[phase] < cycles for phase, cycles in paper.phases.items())


def test_optimized_runs_sike_with_an_odd_power_of_two():
    assert isosim.run(preset="optimized", workload="sike", prime="p610", search_steps=0).verified


def test_a_forged_public_key_is_rejected_alike_by_every_strategy():
    keys = {"workload": "sike", "prime": "p434"}
    honest = isosim.run(**keys).outputs
    forged = {"sk": honest["sk"], "ct": f"{int(honest['ct'][:2], 16) ^ 1:02x}{honest['ct'][2:]}"}
    result = isosim.run(**keys, inputs=forged)
    assert result.verified
    assert result.outputs["ss"] != honest["ss"]


def test_gains_lead_from_the_paper_to_optimized(cli):
    keys = {"prime": TOY21, "radix_bits": 8, "search_steps": 100}
    rows = json.loads(cli("gains", "--json", *sets(**keys, preset="optimized")).stdout)
    paper, best = (isosim.run(preset=one, **keys).cycles for one in ("koziel2018", "optimized"))
    assert [row["technique"] for row in rows[:3]] == [
        "koziel2018",
        "formulas: sike",
        "scheduler: list",
    ]
    assert (rows[0]["cycles"], rows[-1]["cycles"]) == (paper, best)
    assert rows[-1]["total"] == round(paper / best, 3)
    assert f"{best:,}" in cli("gains", *sets(**keys)).stdout


def test_gains_follow_another_machines_own_preset():
    keys = {"machine": "word-serial", "prime": TOY128}
    rows = gains(**keys)
    assert rows[0].technique == "jao2018"
    assert rows[-1].cycles == isosim.run(preset="optimized", **keys).cycles < rows[0].cycles


def test_published_designs_take_no_keys(cli):
    result = cli("gains", "--published", "--set", "prime=p503")
    assert result.exit_code == 2
    assert "leave out" in result.stderr


def test_the_strategy_costs_of_jao2018():
    ours = {(cell.row, cell.column, cell.fitted): cell.ours for cell in jao2018.strategy_cells()}
    assert ours["K = 1", "serial", False] == 34256.4
    assert ours["K = 2", "per-curve", False] == 25942.2
    assert ours["K = 8", "per-curve", False] == 16617.0
    assert ours["K = 2", "consecutive-curve", True] >= 29.6
    assert ours["K = 8", "consecutive-curve", True] >= 55


@pytest.mark.slow
@pytest.mark.parametrize(
    ("prime", "multipliers", "cycles", "brams", "ratio"),
    [
        ("p503", 12, 2.94e6, 40, 1.2),
        ("p751", 8, 6.86e6, 58.5, 1.35),
        ("p1533", 6, 30.06e6, 90, 1.2),
    ],
)
def test_optimized_beats_table_8(prime, multipliers, cycles, brams, ratio):
    result = isosim.run(preset="optimized", prime=prime, multipliers=multipliers)
    assert result.verified
    assert result.cycles * ratio <= cycles
    assert result.area.brams <= 1.5 * brams


@pytest.mark.slow
@needs_ortools
def test_search_is_within_three_percent_of_cp_sat_on_short_routines():
    design = resolve({"preset": "optimized"})
    analysis = design.machine.analyse(design.workload.workload(), design.workload.walks())
    exact = replace(SCHEDULERS["exact"], solver_budget=0.2)
    short = [one for one in analysis.routines.values() if len(one.code.operations) <= 120]
    assert len(short) > 20
    for schedule in short:
        problem = scheduling_problem(schedule.code, schedule.datapath)
        assert schedule.cycles <= 1.03 * problem.cycles(
            exact.refine(problem, schedule.reads).issues
        )
