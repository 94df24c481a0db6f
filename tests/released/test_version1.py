"""The first release's searches, its demo, and a program that was written for it."""

import shutil
import sqlite3
from contextlib import closing

import pytest

import isosim
from tests.released.stored import VERSION1, read_csv, run_program


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_search_is_unfinished_unless_it_wrote_its_results(tmp_path):
    """That release's store does not say whether its search ended."""
    stored = shutil.copytree(VERSION1 / "sweep", tmp_path / "sweep")
    with closing(sqlite3.connect(stored / "sweep.sqlite")) as store, store:
        search = '{"budget": 20}'
        store.execute("UPDATE settings SET json = json_set(json, '$.search', json(?))", (search,))
    assert isosim.load_sweep(stored).unfinished == 0
    (stored / "results.csv").unlink()
    assert isosim.load_sweep(stored).unfinished == 20 - 12


@pytest.mark.slow
def test_the_demo_has_the_same_ids_and_cycles(tmp_path):
    isosim.sweep(VERSION1 / "demo.yaml", tmp_path)
    now = [{"id": row["id"], "cycles": row["cycles"]} for row in read_csv(tmp_path / "results.csv")]
    assert now == read_csv(VERSION1 / "demo-cycles.csv")


@pytest.mark.slow
def test_a_program_that_uses_every_public_name_runs(tmp_path):
    done = run_program(VERSION1.with_name("every_public_name.py"), folder=tmp_path)
    assert done.stdout == "Every name works.\n", done.stderr
