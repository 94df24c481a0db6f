"""The first release's demo keeps its cycles, and a program written for that release still runs."""

import pytest

import isosim
from tests.released.stored import VERSION1, read_csv, run_program


@pytest.mark.slow
def test_the_demo_has_the_same_ids_and_cycles(tmp_path):
    isosim.sweep(VERSION1 / "demo.yaml", tmp_path)
    now = [{"id": row["id"], "cycles": row["cycles"]} for row in read_csv(tmp_path / "results.csv")]
    assert now == read_csv(VERSION1 / "demo-cycles.csv")


@pytest.mark.slow
def test_a_program_that_uses_every_public_name_runs(tmp_path):
    done = run_program(VERSION1.with_name("every_public_name.py"), folder=tmp_path)
    assert done.stdout == "Every name works.\n", done.stderr
