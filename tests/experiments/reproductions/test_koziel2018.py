import statistics

import pytest

import isosim

LATER = "Massolino et al. 2020, Table 5 (Koziel et al. 2019)"


def errors(cells, table, column=None):
    return [abs(c.error) for c in cells if c.table == table and column in (None, c.column)]


@pytest.mark.slow
def test_the_published_figures_are_met():
    cells = isosim.reproduce("koziel2018").cells
    for table, column, count, limit in [
        ("Table 4", None, 16, 0),
        ("Table 7", None, 16, 0.03),
        ("Table 8", "cycles", 16, 0.08),
        ("Table 8", "dsps", 16, 0),
        ("Table 8", "brams", 16, 0.25),
        ("Table 8", "ffs, left out", 16, 0.10),
        ("Table 8", "clock_mhz, left out", 16, 0.10),
        ("Table 8", "luts, left out", 16, 0.12),
        ("Table 8", "slices, left out", 16, 0.12),
        (LATER, "cycles", 2, 0.12),
        (LATER, "dsps", 2, 0),
        (LATER, "slices, left out", 2, 0.20),
        (LATER, "clock_mhz, left out", 2, 0.15),
    ]:
        found = errors(cells, table, column)
        assert len(found) == count
        assert max(found) <= limit, (table, column)
    assert statistics.median(errors(cells, "Table 6")) <= 0.05
    assert {cell.column for cell in cells if cell.fitted} == {"luts", "ffs", "slices", "clock_mhz"}


@pytest.mark.parametrize("engine", ["native", "simpy"])
def test_randomisation_adds_the_papers_products_and_keeps_the_secret(engine):
    design = {"prime": {"e2": 8, "e3": 6, "f": 7}, "radix_bits": 8, "engine": engine}
    plain, masked = (isosim.run(**design, randomize=flag) for flag in (False, True))
    assert masked.outputs == plain.outputs
    before, after = ({one.routine: one.products for one in r.routines} for r in (plain, masked))
    assert after["base_ladder_step"] - before["base_ladder_step"] == 1
    assert after["three_point_step"] - before["three_point_step"] == 2 * 3
