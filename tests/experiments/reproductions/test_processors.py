import csv

import pytest

from isosim.experiments.evaluation.evaluating import evaluate_verified
from isosim.experiments.figures.plotting import plot
from isosim.experiments.reproductions.comparison import reproduce
from isosim.experiments.reproductions.jao2018.paper import coprocessor_cells
from isosim.experiments.reproductions.jao2018.refit import fit_host_cycles, published_rounds, refit
from isosim.machines.word_serial.build import FITTED_HOST_CYCLES


@pytest.fixture(scope="module")
def seo():
    tables = {}
    for cell in reproduce("seo2021").cells:
        assert not cell.fitted
        tables.setdefault(cell.table, []).append(cell.error)
    return tables


@pytest.mark.parametrize(("table", "count"), [("Table 2", 40), ("Table 4", 1), ("Table 5", 1)])
def test_accesses_and_bare_products_are_within_a_tenth(seo, table, count):
    assert len(seo[table]) == count
    assert max(map(abs, seo[table])) <= 0.10


@pytest.mark.parametrize(("table", "count"), [("Table 6", 8), ("Table 7", 8), ("Table 8", 12)])
def test_field_kernels_and_totals_are_within_a_quarter(seo, table, count):
    assert len(seo[table]) == count
    assert max(map(abs, seo[table])) < 0.25


def test_with_the_papers_own_choices_the_errors_are_smaller(seo):
    assert max(map(abs, seo["Why: no overlap"])) <= 0.12
    assert max(map(abs, seo["Why: the paper's kernels"])) <= 0.10


def test_the_coprocessors_rounds_are_within_15_percent_and_labelled_fitted():
    rounds = coprocessor_cells(0)
    assert [cell.row for cell in rounds] == ["PM32"] * 4 + ["PM64"] * 4
    assert all(cell.fitted and abs(cell.error) <= 0.15 for cell in rounds)


def test_the_default_overhead_is_the_fit():
    assert refit() == {"host_cycles": FITTED_HOST_CYCLES}


def test_the_fit_recovers_an_overhead_that_it_is_given():
    phases = evaluate_verified({"preset": "jao2018", "host_cycles": 71}).phases
    made = [one._replace(cycles=phases[one.phase]) for one in published_rounds()[:4]]
    assert fit_host_cycles(made) == 71


@pytest.mark.slow
def test_the_shipped_config_reaches_from_the_microcontroller_to_the_largest_core(cli, tmp_path):
    assert cli("init", "small-to-large").exit_code == 0
    assert cli("sweep", "small-to-large.yaml", "--out", "out", "--jobs", 1).exit_code == 0
    rows = list(csv.DictReader((tmp_path / "out/results.csv").read_text().splitlines()))
    assert {row["status"] for row in rows} == {"ok"}
    front = {row["machine"] for row in rows if row["pareto"] == "true"}
    assert front == {"word-serial", "systolic"}
    axes = plot(tmp_path / "out").axes[0]
    assert (axes.get_xscale(), axes.get_yscale()) == ("log", "log")
    heights = {line.get_ydata()[0] for line in axes.lines if len(set(line.get_ydata())) == 1}
    times = {float(row["time_ms"]) for row in rows if row["machine"] == "cortex-m4"}
    assert len(times) == 2
    assert times <= heights
