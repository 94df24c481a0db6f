"""A workload with a retry loop has a distribution of cycles, and every output says so."""

import json
import statistics
from pathlib import Path
from random import Random

import pytest

import isosim
from isosim.experiments.config.axes import Weights, axis_errors
from isosim.experiments.evaluation.sampling import Spread
from isosim.experiments.results.store_migrations import migrate_errors
from tests.support import sets
from tests.sweep_support import made_up, outcome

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
CSIDH = {"workload": "csidh", "degrees": [3, 5, 7]}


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
    by_tables = 2.131  # Student's t with 15 degrees of freedom, at 97.5%.
    assert result.errors["cycles"] == pytest.approx(
        by_tables * statistics.stdev(cycles) / 4 / result.cycles, abs=1e-3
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


@pytest.mark.parametrize("samples", [2, 3, 4, 16])
def test_the_true_mean_lies_outside_the_error_five_times_in_a_hundred(samples):
    random, trials, true_mean, outside = Random(samples), 2000, 1_000_000, 0
    for _ in range(trials):
        cycles = [round(random.gauss(true_mean, 100_000)) for _ in range(samples)]
        mean = round(statistics.mean(cycles))
        outside += abs(mean - true_mean) > Spread.of(cycles).error(mean) * mean
    # That is three standard deviations of the count.
    assert outside / trials == pytest.approx(0.05, abs=0.015)


def test_a_row_that_was_stored_with_two_standard_errors_gets_students_interval():
    spread = {"samples": 2, "cycles_min": 990, "cycles_max": 1010, "cycles_deviation": 14.1}
    narrow = {"cycles": 0.0199, "clock_mhz": 0.1, "time_ms": 0.1219, "latency_ms": 0.1219}
    stored = outcome(1, errors=narrow, **spread)
    migrate_errors(stored)
    (row,) = made_up([stored]).rows
    errors = axis_errors(row, Weights())
    assert errors["cycles"] == pytest.approx(12.706 * 0.01, abs=1e-3)
    assert errors["time_ms"] == errors["latency_ms"] == pytest.approx(1.1 * 1.127 - 1, abs=1e-3)


def test_explain_ranks_the_changes_on_the_samples_of_run():
    design = CSIDH | {"machine": "carmela"}
    found, result = isosim.explain(**design), isosim.run(**design)
    best = found.best_change
    assert (found.result.cycles, found.result.errors) == (result.cycles, result.errors)
    assert (best.key, best.value, best.cycles) == (
        "batches",
        2,
        isosim.run(**design, batches=2).cycles,
    )


def test_explain_and_gains_take_the_seed_and_samples_of_the_config_or_of_the_options(cli):
    config = {"design": CSIDH, "seed": 7, "samples": 3}
    mean = isosim.run(config).cycles
    found = isosim.explain(config, changes=False)
    assert (found.result.cycles, isosim.gains(config)[0].cycles) == (mean, mean)
    (phase,) = (one for one in found.phases if one.totalled)
    parts = sum(phase.routines.values()) + phase.controller
    assert parts == pytest.approx(mean, abs=len(phase.routines) / 2)
    shares = sum(routine.share for routine in found.routines)
    assert shares == pytest.approx(1 - phase.controller / mean, abs=1e-3)

    options = *sets(**CSIDH), "--seed", 7, "--samples", 3, "--json"
    assert json.loads(cli("explain", "--no-changes", *options).stdout)["cycles"] == mean
    assert json.loads(cli("gains", *options).stdout)[0]["cycles"] == mean


def test_a_point_and_its_export_are_compared_on_the_same_samples(cli):
    Path("space.yaml").write_text(json.dumps({"design": CSIDH, "sweep": {"batches": [1, 2]}}))
    cli("sweep", "space.yaml", "--out", "s", "--seed", 7, "--samples", 3)
    row = isosim.load_sweep("s").choose("fastest")
    assert (row["samples"], isosim.dry_run("space.yaml", "s", seed=7, samples=3).stored) == (3, 2)
    assert isosim.dry_run("s/manifest.yaml", "s").stored == 2
    cli("export", "s", "--point", "fastest", "--out", "e")
    for sides in ("s:fastest", "e"), ("e", "s:fastest"):
        found = isosim.compare(*sides)
        assert (found.a.cycles, found.b.cycles) == (row["cycles"], row["cycles"])
        assert "--seed 7 --samples 3" in found.notes[0]
    printed = json.loads(cli("compare", "s:fastest", "e", "--samples", 5, "--json").stdout)
    expected = isosim.run({"design": row["design"]}, seed=7, samples=5).cycles
    assert (printed["figures"][0]["a"], printed["figures"][0]["b"]) == (expected, expected)


def test_two_configs_are_compared_on_the_samples_of_the_first():
    a, b = ({"design": DESIGN, "seed": seed, "samples": seed + 2} for seed in (1, 2))
    found = isosim.compare(a, b)
    assert found.a.cycles == found.b.cycles == isosim.run(a).cycles != isosim.run(b).cycles


def test_each_side_of_a_comparison_gets_the_plug_in_of_its_own_folder():
    for name, text in ("a", RETRY), ("b", RETRY.replace(".square()", ".square().square()")):
        Path(name).mkdir()
        Path(name, "retry.py").write_text(text)
        Path(name, "own.yaml").write_text(json.dumps({"design": DESIGN}))
    found = isosim.compare("a/own.yaml", "b/own.yaml", samples=1)
    squares = (one for one in found.a.routines + found.b.routines if one.routine == "square")
    assert [one.products for one in squares] == [1, 2]
