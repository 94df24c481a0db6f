"""A user's program for the release cfabf64, which uses every name of its docs/api.md.

It runs in a copy of its folder, and must keep running unchanged. Its arguments name the parts to
run, and without any it runs them all. Where it checks cycles, a later release may need fewer.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd

import isosim

PRIME = {"e2": 8, "e3": 6, "f": 7}
SMALL = {"prime": PRIME, "radix_bits": 8, "multipliers": 2}
CYCLES = 27_246
TINY = {"workload": "csidh", "degrees": [3, 5, 7], "multiplier": "pipelined"}


def has(thing, names):
    return all(hasattr(thing, name) for name in names.split())


def ignore(*_):
    pass


def running():
    result = isosim.run(None, inputs={"alice_key": 2}, seed=1, engine="simpy", **SMALL)
    assert isinstance(result, isosim.Result)
    assert (result.cycles, result.verified, result.fits) == (CYCLES, True, True)
    assert min(result.operations["mul"], result.operations["add"], result.registers_used) > 0
    assert result.inputs["alice_key"] == "0x2"
    assert (result.area.dsps, result.basis["slices"]) == (6, "estimated")
    for area in (result.area, *result.components.values()):
        assert has(area, "luts ffs slices dsps brams")
    fields = "design problem cycles phases operations routines inputs outputs verified "
    fields += "cycles_spread registers_used area components clock_mhz time_ms paths_ns system fits "
    fields += "exceeded basis errors extrapolated outside_fit notes"
    assert has(result, fields)
    printed = json.loads(json.dumps(result.as_dict()))
    assert printed.keys() >= set(fields.split())
    assert printed["area"].keys() >= {"luts", "ffs", "slices", "dsps", "brams"}
    cells = isosim.run(device="osu018", **SMALL).area
    assert min(cells.kge, cells.um2, cells.ffs, cells.memory_bits) > 0
    assert cells.luts is None
    spread = isosim.run(samples=4, **TINY).cycles_spread
    assert spread.keys() >= {"samples", "min", "max", "deviation"}
    isosim.run(trace="trace.vcd", window=(0, 100), **SMALL)
    assert "$enddefinitions" in Path("trace.vcd").read_text()


def explaining():
    explanation = isosim.explain(None, seed=0, changes=True, objective="time_ms", jobs=1, **SMALL)
    assert isinstance(explanation, isosim.Explanation)
    assert explanation.result.cycles == explanation.as_dict()["cycles"] == CYCLES
    for table in ("phases", "routines", "units", "key_dependence", "changes"):
        assert len(pd.DataFrame(getattr(explanation, table)))
    assert has(explanation.timing, "depends_on_secret verdict decisions")
    assert explanation.changes_tried >= len(explanation.changes)
    assert explanation.routine("triple").calls > 0
    assert explanation.best_change.speedup > 1
    assert explanation.gantt("triple", "gantt.png").axes
    assert explanation.triangle("triangle.png").axes
    first, *_, last = isosim.gains({"design": SMALL}, seed=0)
    assert (first.technique, first.cycles, first.step) == ("koziel2018", CYCLES, 1)
    assert last.total > 1
    compared = isosim.compare({"design": SMALL}, {"design": SMALL | {"multipliers": 4}}, seed=0)
    assert compared.b.cycles < compared.a.cycles == CYCLES
    assert len(compared.keys) == 1
    assert has(compared, "notes")
    assert all(has(figure, "change error within_error") for figure in compared.figures)


def sweeping():
    assert isosim.init("starter", out="starter.yaml").read_text()
    config = {"design": SMALL, "sweep": {"multipliers": [2, 4]}}
    forecast = isosim.dry_run(config, "out", jobs=1, overrides={}, seed=0)
    assert (forecast.points, forecast.stored, forecast.waiting) == (2, 0, 2)
    assert forecast.seconds > 0
    heard = []
    isosim.sweep(config, "out", jobs=1, cluster=None, progress=ignore, notify=heard.append)
    assert heard
    swept = isosim.load_sweep("out", problem=None, shared_front=True, weights={"dsps": 50})
    assert isinstance(swept, isosim.Sweep)
    assert list(swept.frame()["status"]) == [row["status"] for row in swept.rows] == ["ok"] * 2
    assert list(swept.fronts().values()) == [swept.front()]
    assert swept.choose("smallest")["cycles"] == CYCLES
    front = {"x": "dsps", "y": "cycles", "published": False, "tolerance": 1}
    assert list(isosim.pareto(swept, columns=["multipliers"], **front)["multipliers"]) == [2, 4]
    assert isosim.pareto_table("out", "csv", x="dsps", y="cycles").startswith("id,")
    assert all(isosim.pareto_table(swept, format, **front) for format in ("markdown", "latex"))
    marks = {"colour": "multipliers", "shape": "multipliers", "labels": "none", "caption": "a.tex"}
    assert isosim.plot(
        swept, "front.svg", log="xy", crop=False, width="one-column", **front, **marks
    )


def exporting():
    isosim.sweep({"design": SMALL}, "one", jobs=1)
    written = isosim.export("one", out="core", point="smallest", seed=2, top="mine", bus="axi-lite")
    assert (written.directory, written.notes, written.result.cycles) == (Path("core"), [], CYCLES)
    assert {"rtl/mine.sv", "rtl/mine_axi_lite.sv", "driver/isosim_core.h"} <= set(written.files)
    checked = isosim.cosim("core", inputs={"bob_key": 5}, seed=4)
    assert (checked.match, checked.difference, checked.cycles) == (True, None, CYCLES)
    assert "shared_j" in checked.outputs
    assert isosim.export(None, out="image", overrides=SMALL, inputs={}, image_only=True).files
    assert isosim.export("own.yaml", out="own").result.area.dsps == 6
    assert isosim.cosim("own").match


def measuring():
    isosim.sweep({"design": TINY | {"device": "lfe5u-85f"}, "samples": 1}, "tiny", jobs=1)
    options = {"seeds": 1, "timeout": 600, "jobs": 1, "progress": ignore, "notify": ignore}
    done = isosim.confirm("tiny", points=["fastest"], all_points=False, **options)
    (row,) = done.sweep.rows
    assert (list(done.confirmed), dict(done.failures)) == ([row["id"]], {})
    synthesised = isosim.synth(f"tiny/confirmed/{row['id']}", timeout=600)
    assert synthesised.area.dsps == synthesised.estimate.dsps == synthesised.cells["MULT18X18D"]
    routed = isosim.route(f"tiny/confirmed/{row['id']}", seeds=1, timeout=600)
    assert (routed.area.luts, routed.estimate.luts) == (row["measured"]["luts"], row["luts"])
    assert routed.clock_mhz > 0
    assert routed.critical_path
    isosim.calibrate(["tiny"], machine=None, out="tiny.json")
    assert isosim.run(device="lfe5u-85f", calibration="tiny.json", samples=1, **TINY).area.luts
    Path("cores.csv").write_text('workload,degrees,multiplier\ncsidh,"[3, 5, 7]",pipelined\n')
    files = {"out": "cells.json", "table": "cells.csv", "designs": "cores.csv", "work": "cores"}
    fitted = isosim.characterise("osu018", cosim=False, **files, **options)
    assert (len(fitted.measured), dict(fitted.failures)) == (1, {})
    assert fitted.calibration


def comparing():
    paper = isosim.reproduce("jarvinen2016", seed=0)
    assert "FourQ" in paper.citation
    assert all((paper.cells, paper.notes, paper.summaries()))
    sike = isosim.run(workload="sike", prime="p434").outputs
    answers = "".join(f"{name} = {sike[name]}\n" for name in ("pk", "sk", "ct", "ss"))
    Path("own.rsp").write_text(f"count = 0\n{answers}")
    done = isosim.kat("own.rsp", None, overrides={}, engine="native", progress=ignore)
    assert (done.problem, done.vectors, done.passed, done.failures) == ("SIKE p434", 1, 1, [])


def own_machines():
    mine = isosim.run(machine="mine:Keys", prime=PRIME, latency=6, trace="mine.vcd")
    assert mine.verified
    assert mine.cycles <= 11_753
    assert (mine.area.luts, mine.clock_mhz, mine.basis["luts"]) == (3360, 90, "given")
    assert isosim.run(machine="mine:Keys", prime=PRIME, preset="optimized").verified
    assert [row["status"] for row in isosim.sweep("both.yaml", "both", jobs=1).rows] == ["ok"] * 6
    assert isosim.export("both", point="fastest", image_only=True, out="words").files
    assert isosim.explain(machine="mine:Keys", prime=PRIME, changes=False).units

    assert [int(kind) for kind in (isosim.Kind.ADD, isosim.Kind.SUBTRACT)] == [1, 2]
    assert [int(kind) for kind in (isosim.Kind.MULTIPLY, isosim.Kind.INVERT)] == [3, 4]
    assert [int(kind) for kind in (isosim.Kind.IF_ZERO, isosim.Kind.IF_ODD)] == [5, 6]
    richer = isosim.run(machine="richer:Keys", prime=PRIME, scheduler="list")
    assert richer.verified
    assert richer.cycles <= 7677
    assert "This machine is made up." in richer.notes
    assert any(note.startswith("It made ") for note in richer.notes)
    assert isosim.run(machine="richer:Keys", workload="descent:DescentKeys", samples=1).verified
    design = {"machine": "richer:Keys", "workload": "parity:ParityKeys"}
    for x, answer in (6, 3), (7, pow(7, -1, 2**61 - 1)):
        result = isosim.run(inputs={"x": x}, **design)
        assert (result.verified, result.outputs["x"]) == (True, [hex(answer), "0x0"])
    isosim.export({"design": design}, image_only=True, out="listed")
    listed = set(Path("listed/listing.txt").read_text().split())
    assert listed >= {"ADD", "MULTIPLY", "INVERT", "IF_ZERO", "IF_ODD"}


def own_workloads():
    for machine in ("systolic", "word-serial", "mine:Keys"):
        power = isosim.run(workload="power:PowerKeys", machine=machine, inputs={"key": 2})
        assert (power.verified, power.outputs["power"]) == (True, ["0x8", "0x6"])
    descent = isosim.run(workload="descent:DescentKeys", multipliers=4, overlap=True)
    assert descent.verified
    assert descent.cycles_spread["samples"] == 16


def own_parts():
    greedy, listed = (isosim.run(scheduler=name, **SMALL).cycles for name in ("greedy", "list"))
    assert isosim.run(scheduler="choosing:shorter", **SMALL).cycles <= min(greedy, listed)
    assert isosim.run(scheduler=_in_turn, **SMALL).cycles > greedy
    assert isosim.run("figures.yaml").area.dsps == 600
    rows = isosim.run(prime=PRIME, multiplier="rows:one_row_a_cycle", radix_bits=17, multipliers=1)
    assert (rows.verified, rows.area.dsps) == (True, 4)
    unit = isosim.MultiplierFigures(latency=9, interval=2, luts=90, ffs=70, dsps=9, clock_mhz=180)
    assert isosim.run(prime=PRIME, multiplier=unit, multipliers=1).area.dsps == 9
    assert isosim.run(formulas="tripling:FORMULAS", strategy="splitting:thirds", **SMALL).verified
    isosim.register("strategy", "halves", _halves, replace=True)
    balanced = isosim.run(strategy="balanced", **SMALL)
    assert isosim.run(strategy="halves", **SMALL).cycles == balanced.cycles
    sike = isosim.lookup("formulas", "sike")
    assert isinstance(sike.three, isosim.IsogenyFormulas)

    def start(point, curve):
        assert isinstance(point.x, isosim.Element)
        return isosim.Point(*point), curve

    run = isosim.RunFormulas(2, start, lambda *at: (sike.three.multiply(*at), at[1]))
    mine = isosim.FormulaSet(sike.four, replace(sike.three, run=run), sike.three_point_ladder)
    assert isosim.run(formulas=mine, **SMALL).verified


def _halves(walk):
    return isosim.unfold(walk.length, lambda leaves, queued: leaves // 2)


def _in_turn(problem):
    """A scheduler that reads the whole problem, and starts an operation when the last is over."""
    _, interval, phases = problem.lanes
    assert min(problem.capacities) >= 1
    issues, idle_from, products = [], 0, 0
    for at, kind in enumerate(problem.kinds):
        holds, write, takes_lane = problem.timings[kind]
        ready = (issues[first] + distance for first, then, distance in problem.edges if then == at)
        issue = max([idle_from, *ready])
        if takes_lane:
            issue += (products - issue) % phases
            products += 1
        issues.append(issue)
        idle_from = issue + 1 + max(write, interval, *(offset for _, offset in holds))
    return issues


def failing():
    assert issubclass(isosim.InfeasibleError, isosim.InputError)
    assert issubclass(isosim.HazardError, isosim.CheckError)
    assert issubclass(isosim.InputError, isosim.IsosimError)
    assert issubclass(isosim.CheckError, isosim.IsosimError)
    assert isinstance(_error_of(machine="mine:Keys", interval=20), isosim.InfeasibleError)
    hasty = Path("mine.py").read_text().replace("= self.latency\n", "= self.latency - 1\n")
    Path("hasty.py").write_text(hasty)
    hazard = _error_of(machine="hasty:Keys")
    assert isinstance(hazard, isosim.HazardError)
    assert has(hazard, "kind cycle detail")


def _error_of(**keys):
    try:
        isosim.run(prime=PRIME, **keys)
    except isosim.IsosimError as error:
        return error
    raise AssertionError(f"{keys} was accepted")


PARTS = (
    *(running, explaining, sweeping, exporting, measuring, comparing),
    *(own_machines, own_workloads, own_parts, failing),
)
for part in PARTS:
    if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
        part()
        print(part.__name__, "works.")
