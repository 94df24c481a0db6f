"""A workload with a retry loop has a distribution of cycles, and every output says so."""

import json
import statistics
from pathlib import Path
from random import Random

import pytest

import isosim

RETRY = """
import isosim
X = isosim.Variable("x", 1)

@isosim.routine("square")
def square(state):
    state[X] = state[X].square() + 1

class Retry(isosim.Workload):
    counted_phases = ("search",)
    program = isosim.Program(2**61 - 1, (isosim.Task("step", (isosim.Call(square),), (X,), (X,)),))

    def inputs(self, given, random):
        return {"x": isosim.parse_integer("x", given.get("x", random.randrange(2**60)))}

    def perform(self, runner, inputs):
        x, tries = inputs["x"], 0
        while not tries or x % 4:
            (x, _), tries = runner.run("search", "step", {"x": (x, 0)}, 0)["x"], tries + 1
        return {"tries": tries}

class Keys(isosim.WorkloadKeys):
    problem = property(lambda self: "Retry")

    def workload(self):
        return Retry()
"""
DESIGN = {"workload": "retry:Keys", "multipliers": 2}


@pytest.fixture(autouse=True)
def plug_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("retry.py").write_text(RETRY)


def tries(x):
    count = 0
    while not count or x % 4:
        x, count = (x * x + 1) % (2**61 - 1), count + 1
    return count


def test_the_mean_and_the_spread_are_those_of_the_samples():
    first = isosim.run(**DESIGN, samples=1)
    a_try = first.cycles // int(first.outputs["tries"], 16)
    seeds = [0, *(f"0/{sample}" for sample in range(1, 16))]
    cycles = [a_try * tries(Random(seed).randrange(2**60)) for seed in seeds]
    result = isosim.run(**DESIGN)
    assert (first.cycles_spread, result.outputs) == (None, first.outputs)
    assert result.cycles == result.phases["search"] == round(statistics.mean(cycles))
    assert result.cycles_spread == {
        "samples": 16,
        "min": min(cycles),
        "max": max(cycles),
        "deviation": round(statistics.stdev(cycles), 1),
    }
    assert result.errors["cycles"] == pytest.approx(
        statistics.stdev(cycles) / 2 / result.cycles, abs=1e-3
    )
    assert "mean of 16 samples" in result.notes[0]


def test_given_inputs_and_fixed_workloads_take_one_sample(cli):
    assert isosim.run(**DESIGN, inputs={"x": 5}).cycles_spread is None
    assert isosim.run(workload="x25519").cycles_spread is None
    printed = json.loads(cli("run", "--set", "workload=x25519", "--samples", 3, "--json").stdout)
    cycles = printed["cycles"]
    assert printed["cycles_spread"] == {"samples": 3, "min": cycles, "max": cycles, "deviation": 0}
    done = cli("run", "--set", "workload=x25519", "--samples", 0)
    assert (done.exit_code, "samples: expected an integer from 1" in done.stderr) == (2, True)


def test_a_declared_retry_is_sampled_even_if_no_probe_meets_it():
    rare = RETRY.replace("x % 4", "x % 2**40 == 0")
    Path("rare.py").write_text(rare)
    Path("declared.py").write_text(rare.replace("    counted_", "    varies = True\n    counted_"))
    assert isosim.run(workload="rare:Keys").cycles_spread is None
    assert isosim.run(workload="declared:Keys").cycles_spread["samples"] == 16


def test_all_points_of_a_sweep_get_the_same_samples_and_the_front_shows_them(tmp_path):
    config = {"design": DESIGN, "sweep": {"radix_bits": [8, 16]}, "samples": 5}
    swept = isosim.sweep(config, "out", jobs=1)
    narrow, wide = swept.rows
    assert (
        narrow["cycles_max"] / narrow["cycles_min"] == wide["cycles_max"] / wide["cycles_min"] > 1
    )
    assert wide["cycles"] == isosim.run(config).cycles
    assert "samples,cycles_min,cycles_max,cycles_deviation" in Path("out/results.csv").read_text()
    table = isosim.pareto_table(swept)
    assert ("cycles_deviation" in table.replace("\\", ""), "mean of 5 samples" in table) == (
        True,
        True,
    )
    assert isosim.export("out", out="core", point=wide["id"]).result.verified

    more = isosim.sweep(config | {"samples": 9}, "out", jobs=1)
    assert [row["samples"] for row in more.rows] == [9, 9]


def test_explain_says_that_the_time_depends_on_the_inputs():
    note = isosim.explain(**DESIGN, changes=False).result.notes[0]
    assert note.startswith("The cycles depend on the inputs.")


def test_a_single_sample_of_varying_cycles_says_so():
    assert "those of one sample" in isosim.run(samples=1, **DESIGN).notes[0]
    assert "sample" not in " ".join(isosim.run(samples=1, inputs={"x": 3}, **DESIGN).notes)


@pytest.mark.parametrize("samples", [1.5, "3"])
def test_samples_are_a_whole_number(samples):
    with pytest.raises(isosim.InputError, match="samples: expected an integer"):
        isosim.run(samples=samples, **DESIGN)


def test_a_front_of_single_samples_says_so():
    swept = isosim.sweep({"design": DESIGN, "samples": 1}, "out", jobs=1)
    assert "those of one sample" in isosim.pareto_table(swept, "latex")
    assert "those of one sample" in Path("out/report.html").read_text()
