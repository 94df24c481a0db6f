"""A user's program for the first release, which uses every name of its docs/api.md.

It runs in an empty folder, and must keep running unchanged.
"""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd

import isosim

SMALL = {"prime": {"e2": 8, "e3": 6, "f": 7}, "radix_bits": 8, "multipliers": 2}
CYCLES = 27_246


def running():
    result = isosim.run(None, inputs={"alice_key": 2}, seed=1, engine="simpy", **SMALL)
    assert isinstance(result, isosim.Result)
    assert (result.cycles, result.verified, result.fits) == (CYCLES, True, True)
    assert result.cycles == sum(result.phases.values())
    assert result.inputs["alice_key"] == "0x2"
    assert (result.area.dsps, result.basis["slices"]) == (6, "estimated")
    fields = "design problem cycles phases inputs outputs verified operations area clock_mhz "
    fields += "time_ms fits exceeded extrapolated errors basis components paths_ns system routines "
    fields += "notes engine_seconds"
    printed = json.loads(json.dumps(result.as_dict()))
    assert all(name in printed and hasattr(result, name) for name in fields.split())
    isosim.run(trace="trace.vcd", window=(0, 100), **SMALL)
    assert "$enddefinitions" in Path("trace.vcd").read_text()


def explaining():
    explanation = isosim.explain(seed=0, changes=True, **SMALL)
    assert isinstance(explanation, isosim.Explanation)
    assert explanation.result.cycles == explanation.as_dict()["cycles"] == CYCLES
    for table in ("phases", "routines", "units", "key_dependence", "changes"):
        assert len(pd.DataFrame(getattr(explanation, table)))
    assert explanation.routine("triple").calls > 0
    assert explanation.best_change.speedup > 1
    assert explanation.gantt("triple", "gantt.png").axes
    assert explanation.triangle("triangle.png").axes
    first, *_, last = isosim.gains({"design": SMALL}, seed=0)
    assert (first.technique, first.cycles, first.step) == ("koziel2018", CYCLES, 1)
    assert last.total > 1


def sweeping():
    assert isosim.init("starter", out="starter.yaml").read_text()
    config = {"design": SMALL, "sweep": {"multipliers": [2, 4]}}
    forecast = isosim.dry_run(config, "out", jobs=1, overrides={}, seed=0)
    assert (forecast.points, forecast.stored, forecast.waiting) == (2, 0, 2)
    assert forecast.seconds > 0
    heard = []
    isosim.sweep(config, "out", jobs=1, progress=lambda *_: None, notify=heard.append)
    assert heard
    swept = isosim.load_sweep("out", problem=None, shared_front=True, weights={"dsps": 50})
    assert isinstance(swept, isosim.Sweep)
    assert list(swept.frame()["status"]) == [row["status"] for row in swept.rows] == ["ok"] * 2
    assert list(swept.fronts().values()) == [swept.front()]
    assert swept.choose("smallest")["cycles"] == CYCLES
    assert list(isosim.pareto(swept, x="dsps", y="cycles")["multipliers"]) == [2, 4]
    assert isosim.pareto_table("out", "csv", x="dsps", y="cycles").startswith("id,")
    assert isosim.plot(swept, "front.svg", log="xy", published=False, crop=False).axes


def exporting():
    written = isosim.export("out", out="core", point="smallest", seed=2, top="mine")
    assert (written.directory, written.notes, written.result.cycles) == (Path("core"), [], CYCLES)
    assert "rtl/mine.sv" in written.files
    checked = isosim.cosim("core", inputs={"bob_key": 5}, seed=4)
    assert (checked.match, checked.difference, checked.cycles) == (True, None, CYCLES)
    assert "shared_j" in checked.outputs
    synthesised = isosim.synth("core")
    assert synthesised.area.dsps == synthesised.estimate.dsps == synthesised.cells["DSP48E1"]
    assert isosim.export({"design": SMALL}, out="image", image_only=True).files


def comparing():
    paper = isosim.reproduce("jarvinen2016", seed=0)
    assert "FourQ" in paper.citation
    assert all((paper.cells, paper.notes, paper.summaries()))
    isosim.calibrate([], machine="fourq", out="fit.json")
    assert isosim.run(machine="fourq", calibration="fit.json").area.dsps == 27
    sike = isosim.run(workload="sike", prime="p434").outputs
    answers = "".join(f"{name} = {sike[name]}\n" for name in ("pk", "sk", "ct", "ss"))
    Path("own.rsp").write_text(f"count = 0\n{answers}")
    done = isosim.kat("own.rsp", None, overrides={}, engine="native", progress=lambda *_: None)
    assert (done.vectors, done.passed, done.failures) == (1, 1, [])


LOW, HIGH = isosim.Variable("low"), isosim.Variable("high")
SQUARED, MULTIPLIED = isosim.choose((LOW, HIGH), "key"), isosim.choose((HIGH, LOW), "key")


@isosim.routine("step")
def step(state):
    assert isinstance(state[SQUARED], isosim.Element)
    state[MULTIPLIED] = state[MULTIPLIED] * state[SQUARED]
    state[SQUARED] = state[SQUARED].square()


class Power(isosim.Workload):
    counted_phases = ("power",)
    ladder = isosim.Call(step, repeat=8, index=7, key_step=-1)
    task = isosim.Task("power", (ladder,), inputs=(LOW, HIGH), outputs=(LOW,), key_bits=8)
    program = isosim.Program(2**61 - 1, (task,))

    def inputs(self, given, random):
        return {"key": isosim.parse_integer("key", given.get("key", random.getrandbits(8)))}

    def perform(self, processor, inputs):
        values = {"low": (1, 0), "high": (3, 0)}
        return {"power": processor.run("power", "power", values, inputs["key"])["low"]}


class PowerKeys(isosim.WorkloadKeys):
    unused: int = isosim.integer_key(1, "A key of the user's own", 1, 9)

    @property
    def problem(self):
        return "A power"

    def workload(self):
        return Power()


def extending():
    power = isosim.run(workload=PowerKeys, unused=2, inputs={"key": "0x5"})
    assert power.outputs["power"] == [hex(3**5), "0x0"]
    isosim.register("strategy", "halves", lambda walk: isosim.unfold(walk.length, _halves))
    balanced = isosim.run(strategy="balanced", **SMALL)
    assert isosim.run(strategy="halves", **SMALL).cycles == balanced.cycles
    sike = isosim.lookup("formulas", "sike")
    assert isinstance(sike.three, isosim.IsogenyFormulas)
    run = isosim.RunFormulas(
        2,
        lambda point, curve: (isosim.Point(*point), curve),
        lambda point, curve: (sike.three.multiply(point, curve), curve),
    )
    mine = isosim.FormulaSet(sike.four, replace(sike.three, run=run), sike.three_point_ladder)
    assert isosim.run(formulas=mine, **SMALL).verified
    unit = isosim.MultiplierFigures(latency=9, interval=2, luts=90, ffs=70, dsps=9, clock_mhz=180)
    assert isosim.run(prime=SMALL["prime"], multiplier=unit, multipliers=1).area.dsps == 9


def _halves(leaves, queued):
    return leaves // 2


def failing():
    assert issubclass(isosim.InfeasibleError, isosim.InputError)
    assert issubclass(isosim.InputError, isosim.IsosimError)
    assert issubclass(isosim.CheckError, isosim.IsosimError)
    try:
        isosim.run(multipliers=3)
    except isosim.InfeasibleError:
        return
    raise AssertionError("three multipliers were accepted")


for part in (running, explaining, sweeping, exporting, comparing, extending, failing):
    part()
print("Every name works.")
