"""The words of a label, and the ends of a whisker."""

import pytest

from isosim.experiments.results.spread import sample_range
from isosim.experiments.results.wording import phrase
from tests.sweep_support import SPREAD


def test_a_count_of_one_has_its_singular():
    names = "multipliers", "batches", "stages", "copies", "passes", "read_ports"
    words = [phrase(name, 1) for name in names]
    assert words == ["1 multiplier", "1 batch", "1 stage", "1 copy", "1 pass", "1 read port"]


def test_latency_and_throughput_have_a_spread_too():
    row = SPREAD | {"cycles": 1000, "latency_ms": 2, "operations_per_second": 600, "slices": 9}
    assert sample_range(row, "latency_ms") == pytest.approx((1.5, 3))
    assert sample_range(row, "operations_per_second") == pytest.approx((800, 400))
    assert sample_range(row, "slices") is None
